package assist

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Completion is something to type. Insert replaces the partial word before the cursor: all that follows the last space,
// quote, colon, comma, bracket, brace or list's dash. Its further lines are indented already.
type Completion struct {
	Label, Detail, Insert string
	// Replaces is the number of characters in the partial word.
	Replaces int
}

// Complete returns the taints or labels that fit a position in a file's text, which may be newer than the workspace.
// It leaves it to the editor to narrow them by the partial word.
func Complete(ws *inventory.Result, file string, text []byte, line, column int) []Completion {
	o := offers{ws: ws, at: typingAt(text, line, column), inserts: map[string]string{}}
	switch {
	case o.at.section == "tolerations" && o.at.entry:
		o.tolerations(clustersOf(ws, file), document.LineEnd(text))
	case o.at.section == "tolerations":
		o.taintParts(clustersOf(ws, file))
	case o.at.section == "nodeSelector":
		o.labels(clustersOf(ws, file))
	}
	var completions []Completion
	for _, label := range slices.Sorted(maps.Keys(o.inserts)) {
		completion := Completion{
			Label:    report.Clean(label),
			Insert:   o.at.gap() + o.inserts[label],
			Replaces: column - 1 - utf8.RuneCountInString(o.at.lead),
		}
		if pools := o.pools.names[label]; len(pools) > 0 {
			completion.Detail = poolList(pools, report.Clean)
		}
		completions = append(completions, completion)
	}
	return completions
}

// clustersOf returns the clusters that the workloads which a file helps to make meet, or else all.
func clustersOf(ws *inventory.Result, file string) []*model.Cluster {
	met := map[*model.Cluster]bool{}
	for _, w := range ws.Inventory.Workloads {
		if w.Span.File == file || slices.Contains(w.Entries, file) ||
			slices.ContainsFunc(w.Via, func(via model.Related) bool { return via.Span.File == file }) {
			for _, cluster := range w.Tie.Candidates {
				met[cluster] = true
			}
		}
	}
	for _, release := range ws.Unrendered {
		if release.Span.File == file || slices.Contains(release.Entries, file) {
			for _, cluster := range release.Tie.Candidates {
				met[cluster] = true
			}
		}
	}
	return clustersOr(ws, list.Filter(ws.Inventory.Clusters, func(cluster *model.Cluster) bool { return met[cluster] }))
}

// offers collects completions by their labels, with the pools that they come from.
type offers struct {
	ws      *inventory.Result
	at      typing
	inserts map[string]string
	pools   groups
}

func (o *offers) add(label, insert string, from site) {
	o.inserts[label] = insert
	o.pools.add(label, from.name(o.ws))
}

func (o *offers) scalar(text string) string {
	if o.at.inQuotes() {
		return text
	}
	return fix.Scalar(text)
}

func told(value model.Value) bool { return value.Known() && value.Text != "" }

func (o *offers) tolerations(clusters []*model.Cluster, lineEnd string) {
	// A whole entry would run into what follows on its line.
	hasRoom := o.at.flow || noStructure.MatchString(o.at.rest)
	if o.at.inQuotes() || !hasRoom {
		return
	}
	for from, taint := range taintsIn(clusters) {
		if !told(taint.Key) || taint.KubernetesEffect() == "" {
			continue
		}
		fields := fix.TolerationFields(taint)
		insert := strings.Join(fields, lineEnd+strings.Repeat(" ", len(o.at.lead+o.at.gap())))
		if o.at.flow {
			insert = "{" + strings.Join(fields, ", ") + "}"
		}
		o.add(taint.String(), insert, from)
	}
}

func (o *offers) taintParts(clusters []*model.Cluster) {
	key := o.at.key()
	for from, taint := range taintsIn(clusters) {
		part := map[string]model.Value{
			"key":    taint.Key,
			"value":  taint.Value,
			"effect": model.Literal(taint.KubernetesEffect()),
		}[o.at.field]
		suitsKey := o.at.field == "key" || key == "" || taint.Key.Is(key)
		if told(part) && suitsKey {
			o.add(part.Text, o.scalar(part.Text), from)
		}
	}
	if o.at.field == "effect" && len(o.inserts) == 0 {
		for _, effect := range model.CamelCase.Effects() {
			o.inserts[effect] = effect
		}
	}
}

func (o *offers) labels(clusters []*model.Cluster) {
	colon := ": "
	if next, _, _ := strings.Cut(o.at.rest, ","); o.at.inQuotes() || strings.Contains(next, ":") {
		colon = ""
	}
	for from := range sitesIn(clusters) {
		if o.at.field != "" {
			for _, value := range placement.LabelOf(from.pool, o.at.field).Values {
				o.add(value, o.scalar(value), from)
			}
			continue
		}
		for key, label := range from.pool.Labels {
			// A key with a star stands for many.
			if label.State != model.LabelAbsent && !strings.Contains(key, "*") {
				o.add(key, o.scalar(key)+colon, from)
			}
		}
	}
}
