package placement

import (
	"iter"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Pods finds the workloads whose pods a term of pod affinity selects.
type Pods struct {
	byLabel func() map[podLabel][]*model.Workload
	// unseen holds a thing in each namespace that may have pods with labels which are not known.
	unseen map[string]model.Object
}

// podLabel is a label in a namespace. Each part may be anyName.
type podLabel struct{ namespace, key, value string }

const anyName = "*"

// PodsOf indexes an inventory's pods, once they are first asked for.
func PodsOf(inventory *model.Inventory) *Pods {
	pods := &Pods{unseen: map[string]model.Object{}}
	pods.byLabel = sync.OnceValue(func() map[podLabel][]*model.Workload {
		byLabel := map[podLabel][]*model.Workload{}
		for _, w := range slices.Concat(inventory.Workloads, inventory.Residents) {
			for _, namespace := range []string{w.Namespace, anyName} {
				add := func(key, value string) {
					label := podLabel{namespace, key, value}
					byLabel[label] = append(byLabel[label], w)
				}
				add(anyName, anyName)
				for key, value := range w.PodLabels {
					add(key, anyName)
					add(key, value)
				}
			}
			if w.PartialPodLabels && !w.Tie.IsSample {
				pods.unseen[w.Namespace] = w.Object
			}
		}
		for _, object := range inventory.Unseen {
			pods.unseen[object.Namespace] = object
		}
		return byLabel
	})
	return pods
}

// HasKey reports whether any known pod has a label with this key.
func (x *Pods) HasKey(key string) bool { return len(x.byLabel()[podLabel{anyName, key, anyName}]) > 0 }

// Unseen returns something that may make pods which are not known, in a namespace of a workload's term.
func (x *Pods) Unseen(w *model.Workload, term model.AffinityTerm) (found model.Object, exists bool) {
	x.byLabel()
	namespaces := namespacesOf(w, term)
	for _, namespace := range namespaces {
		if object, has := x.unseen[namespace]; has {
			return object, true
		}
	}
	if namespaces[0] == anyName {
		for _, object := range x.unseen {
			if !exists || object.Title() < found.Title() {
				found, exists = object, true
			}
		}
	}
	return found, exists
}

// namespacesOf returns those in which a term may find pods. An object without a namespace may be applied to any.
func namespacesOf(w *model.Workload, term model.AffinityTerm) []string {
	names := list.Map(term.Namespaces, func(name model.Value) string { return name.Text })
	if len(names) == 0 {
		names = []string{w.Namespace}
	}
	if term.NamespaceSelector.Exists() || names[0] == "" || !list.All(term.Namespaces, model.Value.Known) {
		return []string{anyName}
	}
	return append(names, "")
}

// Selected yields each other workload whose pods may match all of a workload's terms, by the labels that are known.
func (x *Pods) Selected(w *model.Workload, terms ...model.AffinityTerm) iter.Seq2[*model.Workload, Match] {
	return func(yield func(*model.Workload, Match) bool) {
		for _, others := range x.candidates(w, terms[0]) {
			for _, other := range others {
				if other == w || !mayMeet(w.Tie, other.Tie) {
					continue
				}
				if match := TermsSelect(w, other, terms...); match != No && !yield(other, match) {
					return
				}
			}
		}
	}
}

// candidates returns the pods with the rarest of the labels that a term asks for.
func (x *Pods) candidates(w *model.Workload, term model.AffinityTerm) (fewest [][]*model.Workload) {
	namespaces, least := namespacesOf(w, term), many
	try := func(key string, values ...model.Value) {
		var found [][]*model.Workload
		count := 0
		for _, namespace := range namespaces {
			for _, value := range values {
				found = append(found, x.byLabel()[podLabel{namespace, key, value.Text}])
				count += len(found[len(found)-1])
			}
		}
		if count < least {
			fewest, least = found, count
		}
	}
	if !term.Selector.Exists() {
		return nil
	}
	try(anyName, model.Literal(anyName))
	for _, r := range term.Selector.Requirements {
		switch {
		case !isPlain(r) || slices.Contains(controllerLabels, r.Key.Text):
		case r.Operator.Is("In"):
			try(r.Key.Text, r.Values...)
		case r.Operator.Is("Exists"):
			try(r.Key.Text, model.Literal(anyName))
		}
	}
	return fewest
}

func mayMeet(a, b model.Tie) bool {
	isShared := func(cluster *model.Cluster) bool { return slices.Contains(b.Clusters, cluster) }
	areTied := a.InEach && b.InEach && len(a.Clusters) > 0 && len(b.Clusters) > 0
	return !areTied || slices.ContainsFunc(a.Clusters, isShared)
}

// mostPartners bounds the work for one workload. More of them hardly leave out a pool.
const mostPartners = 16

// WithPartners returns an inventory's workloads, with a copy in the place of each that must run beside known others.
func WithPartners(inventory model.Inventory) []*model.Workload {
	for _, cluster := range inventory.Clusters {
		inventory.Residents = slices.Concat(inventory.Residents, cluster.Residents)
	}
	pods, all := PodsOf(&inventory), slices.Clone(inventory.Workloads)
	for i, w := range inventory.Workloads {
		if partners := pods.partners(w); partners != nil {
			all[i] = new(*w)
			all[i].Spacing = new(*w.Spacing)
			all[i].Spacing.Partners = partners
		}
	}
	return all
}

// partners is nil unless all are known. A workload that matches its own terms has none, since its first pod may start
// anywhere.
func (x *Pods) partners(w *model.Workload) (partners []*model.Workload) {
	terms := w.RequiredAffinity()
	if len(terms) == 0 || TermsSelect(w, w, terms...) != No {
		return nil
	}
	for other := range x.Selected(w, terms...) {
		if other.IsFragment() {
			continue // what it patches is there too
		}
		if len(partners) == mostPartners || !Placed(other) {
			return nil
		}
		partners = append(partners, other)
	}
	return partners
}
