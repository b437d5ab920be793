package admission

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const residentKind = "resident"

// resident is a workload that runs in a cluster, and shows what admission adds to it, whichever webhook does.
type resident struct{ *model.Workload }

func (r resident) Key() Key { return Key{residentKind, r.Namespace, r.ID()} }

// usualTolerations are added to all residents of a namespace, so the next workload there may get them too.
type usualTolerations struct {
	namespace string
	added     model.Addition
}

func (u usualTolerations) Key() Key { return Key{Kind: residentKind, Namespace: u.namespace} }

// OfResidents returns the companions that one cluster's residents give.
func OfResidents(residents []*model.Workload) (companions []Companion) {
	usual, namespaces := map[string]model.Addition{}, []string(nil)
	for _, w := range residents {
		companions = append(companions, resident{w}, everywhere{resident{w}})
		if w.Resident.NoTemplate {
			continue
		}
		added, seen := usual[w.Namespace]
		if !seen {
			added, namespaces = w.Resident.Added, append(namespaces, w.Namespace)
		}
		shared := list.Filter(added.Tolerations, toleratedIn(w.Resident.Added.Tolerations))
		usual[w.Namespace] = model.Addition{By: added.By, Tolerations: shared, Late: true, Uncertain: true}
	}
	for _, name := range namespaces {
		if len(usual[name].Tolerations) > 0 {
			companions = append(companions, usualTolerations{name, usual[name]})
		}
	}
	return companions
}

func toleratedIn(all []model.Toleration) func(model.Toleration) bool {
	return func(t model.Toleration) bool {
		return slices.ContainsFunc(all, func(other model.Toleration) bool { return other.String() == t.String() })
	}
}

// applyResidents adds what the workload's running pods were given.
func applyResidents(w *model.Workload, find Finder) {
	isRunning := false
	for each, proven := range foundNear[resident](find, resident{w}.Key()) {
		added := each.Resident.Added
		isRunning, added.Uncertain = true, !proven || each.Resident.NoTemplate
		// Without the template, what the files lack may have been added, or taken out of them. A typo is neither.
		if each.Resident.NoTemplate && list.All(w.Tolerations, toleratedIn(each.Tolerations)) {
			added.Tolerations = list.Without(each.Tolerations, toleratedIn(w.Tolerations))
		}
		added.NodeSelector = list.Without(added.NodeSelector, func(theirs model.Requirement) bool {
			isSet := func(own model.Requirement) bool { return own.Key.Is(theirs.Key.Text) }
			return slices.ContainsFunc(slices.Concat(w.NodeSelector, w.AddedSelector()), isSet)
		})
		add(w, added)
		if each.Resident.Seen == model.Now { // since a file was written, its pods may have moved
			w.RunsOn = slices.Concat(w.RunsOn, each.RunsOn)
		}
	}
	for each := range found[usualTolerations](find, Key{Kind: residentKind, Namespace: w.Namespace}) {
		if !isRunning {
			add(w, each.added)
		}
	}
}
