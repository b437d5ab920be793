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

func textOf(t model.Toleration) string { return t.Key.Text + "=" + t.Value.Text }

// labelUsers holds the workloads that select one label.
type labelUsers struct {
	byFile map[string][]*model.Workload
	// folders holds the files in each folder.
	folders map[string][]string
	// tolerations are in the order in which they were first seen.
	tolerations []*sharedToleration
	byText      map[string]*sharedToleration
}

type sharedToleration struct {
	model.Toleration
	// files and holders have it as it is written.
	files   map[string]bool
	holders map[*model.Workload]bool
}

func (t *sharedToleration) mayBeHeldBy(w *model.Workload) bool {
	return t.holders[w] || mayHave(w, t.Toleration)
}

func checkUsualTolerations(p *pass) {
	byLabel := usersByLabel(p.inventory.Workloads)
	for _, w := range p.inventory.Workloads {
		entries := labelsSelectedBy(w)
		for _, entry := range entries {
			users := byLabel[labelOf(entry)]
			usual := users.lackedBy(w, entry.Span.File)
			if usual == nil || isKnownLabel(entry, w.Tie.Clusters) {
				continue
			}
			// With tolerations of its own and a label that the others do not select, it is for another pool.
			isOwn := func(other model.Requirement) bool {
				return byLabel[labelOf(other)].byText[textOf(usual.Toleration)] == nil
			}
			if len(w.Tolerations) == 0 || !slices.ContainsFunc(entries, isOwn) {
				p.reportFor(w, "", users.finding(w, entry, usual))
				break
			}
		}
	}
}

func usersByLabel(workloads []*model.Workload) map[selectedLabel]*labelUsers {
	byLabel := map[selectedLabel]*labelUsers{}
	for _, w := range workloads {
		for _, entry := range labelsSelectedBy(w) {
			label := labelOf(entry)
			if byLabel[label] == nil {
				byLabel[label] = &labelUsers{
					byFile: map[string][]*model.Workload{}, folders: map[string][]string{},
					byText: map[string]*sharedToleration{},
				}
			}
			byLabel[label].add(w, entry.Span.File)
		}
	}
	for _, users := range byLabel {
		users.tolerations = list.Filter(users.tolerations, users.isUsual)
	}
	return byLabel
}

// isUsual does not count a file that also selects the label without the toleration: its author takes the label to be
// on untainted nodes too.
func (u *labelUsers) isUsual(t *sharedToleration) bool {
	witnesses := 0
	for file := range t.files {
		if list.All(u.byFile[file], t.mayBeHeldBy) {
			witnesses++
		}
	}
	return witnesses >= fewestWitnesses && float64(witnesses) >= usualShare*float64(len(u.byFile)-1)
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

func (u *labelUsers) add(w *model.Workload, file string) {
	isOpen := func(t model.Toleration) bool { return !t.Known() || t.Key.Empty() }
	if slices.ContainsFunc(w.Tolerations, isOpen) {
		return // it tells nothing either way
	}
	if u.byFile[file] == nil {
		u.folders[path.Dir(file)] = append(u.folders[path.Dir(file)], file)
	}
	u.byFile[file] = append(u.byFile[file], w)
	for _, t := range w.Tolerations {
		mayRepel := platform.LifetimeOf(t.Key.Text) == platform.Lasting && !t.Effect.Is(model.PreferNoSchedule)
		if !mayRepel || isRemote(t.Span) {
			continue
		}
		text := textOf(t)
		if u.byText[text] == nil {
			u.byText[text] = &sharedToleration{t, map[string]bool{}, map[*model.Workload]bool{}}
			u.tolerations = append(u.tolerations, u.byText[text])
		}
		u.byText[text].files[file], u.byText[text].holders[w] = true, true
	}
}

// lackedBy returns a usual toleration in whose place the workload has none, or nil.
func (u *labelUsers) lackedBy(w *model.Workload, file string) *sharedToleration {
	// A folder may be that of another cluster, whose nodes have the label and not the taint.
	neighbours := u.folders[path.Dir(file)]
	for _, usual := range u.tolerations {
		if usual.mayBeHeldBy(w) {
			continue
		}
		hasIt := func(other string) bool { return usual.files[other] }
		if len(neighbours) <= 1 || slices.ContainsFunc(neighbours, hasIt) {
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

func (u *labelUsers) finding(w *model.Workload, entry model.Requirement, usual *sharedToleration) model.Finding {
	label, have, all := placement.Describe(&entry), len(usual.files), len(u.byFile)
	return model.Finding{
		Message: fmt.Sprintf("%s selects %s and does not tolerate %s, as others that select it do",
			w.Title(), label, usual),
		Span: entry.Span, Subject: label + " " + usual.Key.Text,
		Label:   fmt.Sprintf("%d of the %d files that select this have the toleration", have, all),
		Related: []model.Related{{Span: usual.Anchor(), Message: "one of them has it here"}},
		Help:    "if those nodes are tainted, copy the toleration",
		IfNew:   model.Warning,
	}
}
