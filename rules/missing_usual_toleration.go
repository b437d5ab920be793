package rules

import (
	"fmt"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

var missingUsualToleration = rule{
	name: "missing-usual-toleration", severity: model.Note, inventory: checkUsualTolerations,
}

// A toleration is usual if so many other files have it, and they are this share of all that select the label.
const (
	fewestWitnesses = 2
	usualShare      = 0.75
)

type selectedLabel struct{ key, value string }

func labelOf(entry model.Requirement) selectedLabel {
	return selectedLabel{entry.Key.Text, entry.Values[0].Text}
}

func textOf(t model.Toleration) string { return t.Key.Text + "=" + t.Value.Text }

// custom tells how the files that select one label tolerate taints.
type custom struct {
	files map[string]bool
	// folders holds the files in each folder.
	folders map[string][]string
	// tolerations are in the order in which they were first seen.
	tolerations []*customToleration
	byText      map[string]*customToleration
}

type customToleration struct {
	model.Toleration
	files map[string]bool
}

func checkUsualTolerations(p *pass) {
	customs := map[selectedLabel]*custom{}
	for _, w := range p.inventory.Workloads {
		for _, entry := range labelsSelectedBy(w) {
			label := labelOf(entry)
			if customs[label] == nil {
				customs[label] = &custom{
					files: map[string]bool{}, folders: map[string][]string{}, byText: map[string]*customToleration{},
				}
			}
			customs[label].add(w, entry.Span.File)
		}
	}
	for _, each := range customs {
		each.tolerations = list.Filter(each.tolerations, func(t *customToleration) bool {
			return len(t.files) >= fewestWitnesses && float64(len(t.files)) >= usualShare*float64(len(each.files)-1)
		})
	}
	for _, w := range p.inventory.Workloads {
		entries := labelsSelectedBy(w)
		for _, entry := range entries {
			usual := customs[labelOf(entry)]
			t := usual.lackedBy(w, entry.Span.File)
			if t == nil || isKnownLabel(entry, w.Tie.Clusters) {
				continue
			}
			// With tolerations of its own and a label that the others do not select, it is for another pool.
			isOwn := func(other model.Requirement) bool { return customs[labelOf(other)].byText[textOf(t.Toleration)] == nil }
			if len(w.Tolerations) == 0 || !slices.ContainsFunc(entries, isOwn) {
				p.reportFor(w, "", usual.finding(w, entry, t))
				break
			}
		}
	}
}

// labelsSelectedBy returns the entries by which a workload asks for one value of a label. Every pool has an os.
func labelsSelectedBy(w *model.Workload) []model.Requirement {
	if len(w.NodeSelector)+len(w.Required) == 0 || w.Tie.IsSample || !placement.HasVerdicts(w) {
		return nil
	}
	return list.Filter(certainEntries(w), func(r model.Requirement) bool {
		isOneValue := r.Operator.Is("In") && len(r.Values) == 1 && r.Values[0].Known()
		isOnMostNodes := isOneValue && slices.Contains([]string{"linux", "amd64"}, r.Values[0].Text)
		return r.Key.Known() && isOneValue && !isOnMostNodes && !isRemote(r.Span)
	})
}

// isKnownLabel reports whether a pool that the workload meets has the label, so that its taints decide.
func isKnownLabel(entry model.Requirement, clusters []*model.Cluster) bool {
	has := func(pool *model.Pool) bool {
		return slices.Contains(placement.LabelOf(pool, entry.Key.Text).Values, entry.Values[0].Text)
	}
	return slices.ContainsFunc(clusters, func(c *model.Cluster) bool {
		return c.Closed() || slices.ContainsFunc(c.Pools, has)
	})
}

func (c *custom) add(w *model.Workload, file string) {
	isOpen := func(t model.Toleration) bool { return !t.Known() || t.Key.Empty() }
	if slices.ContainsFunc(w.Tolerations, isOpen) {
		return // it tells nothing either way
	}
	if !c.files[file] {
		c.files[file], c.folders[path.Dir(file)] = true, append(c.folders[path.Dir(file)], file)
	}
	for _, t := range w.Tolerations {
		mayRepel := platform.LifetimeOf(t.Key.Text) == platform.Lasting && !t.Effect.Is(model.PreferNoSchedule)
		if !mayRepel || isRemote(t.Span) {
			continue
		}
		text := textOf(t)
		if c.byText[text] == nil {
			c.byText[text] = &customToleration{t, map[string]bool{}}
			c.tolerations = append(c.tolerations, c.byText[text])
		}
		c.byText[text].files[file] = true
	}
}

// lackedBy returns a usual toleration in whose place the workload has none, or nil.
func (c *custom) lackedBy(w *model.Workload, file string) *customToleration {
	for _, usual := range c.tolerations {
		witnesses := len(usual.files)
		if usual.files[file] {
			witnesses--
		}
		if witnesses < fewestWitnesses || mayHave(w, usual.Toleration) {
			continue
		}
		// A folder may be that of another cluster, whose nodes have the label and not the taint.
		neighbours := c.folders[path.Dir(file)]
		if len(neighbours) <= 1 || slices.ContainsFunc(neighbours, func(other string) bool { return usual.files[other] }) {
			return usual
		}
	}
	return nil
}

// mayHave reports whether a workload's pods may tolerate what a toleration does, by their own or by admission.
func mayHave(w *model.Workload, usual model.Toleration) bool {
	mayCover := func(t model.Toleration) bool {
		takesValue := t.Operator.Is("Exists") || usual.Operator.Is("Exists") || t.Value.Is(usual.Value.Text)
		isSame := t.Key.Is(usual.Key.Text) && takesValue
		return isSame || !t.Known() || t.Key.Empty()
	}
	adds := func(a model.Addition) bool { return slices.ContainsFunc(a.Tolerations, mayCover) }
	_, asksForDevice := w.Requests[usual.Key.Text]
	mayGain := asksForDevice || !w.RuntimeClass.Empty() || slices.ContainsFunc(w.Added, adds)
	return mayGain || slices.ContainsFunc(w.Tolerations, mayCover)
}

func (c *custom) finding(w *model.Workload, entry model.Requirement, usual *customToleration) model.Finding {
	label := placement.Describe(&entry)
	return model.Finding{
		Message: fmt.Sprintf("%s selects %s and does not tolerate %s, as others that select it do",
			w.Title(), label, usual),
		Span: entry.Span, Subject: label + " " + usual.Key.Text,
		Label:   fmt.Sprintf("%d of the %d files that select this have the toleration", len(usual.files), len(c.files)),
		Related: []model.Related{{Span: usual.Anchor(), Message: "one of them has it here"}},
		Help:    "if those nodes are tainted, copy the toleration",
		IfNew:   model.Warning,
	}
}
