package inventory

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// admissionIndex holds the objects that bear on pods, such as policies and Namespaces, with their clusters.
type admissionIndex struct {
	byKey  map[admission.Key][]tiedObject
	solved *topology.Topology
	// poolOf holds the group of each node.
	poolOf map[string]string
}

type tiedObject struct {
	reader.Companion
	tie model.Tie
}

func indexAdmission(all []reader.Companion, solved *topology.Topology) admissionIndex {
	index := admissionIndex{map[admission.Key][]tiedObject{}, solved, map[string]string{}}
	for _, c := range solved.Clusters {
		maps.Copy(index.poolOf, poolNames(c.Cluster))
	}
	for _, each := range all {
		index.byKey[each.Key()] = append(index.byKey[each.Key()], tiedObject{each, solved.Tie(each.Origin, nil)})
	}
	// The files say what will be.
	for key, objects := range index.byKey {
		index.byKey[key] = list.Without(objects, func(seen tiedObject) bool {
			return seen.IsObserved() && slices.ContainsFunc(objects, func(written tiedObject) bool {
				return !written.IsObserved() && written.tie.Grade != model.Ungraded && written.mayMeet(seen.tie)
			})
		})
	}
	return index
}

// admit applies to a workload what admission does to it in its clusters.
func (x admissionIndex) admit(read reader.Workload) *model.Workload {
	w := read.Workload
	if w.Controlled && w.NodeName.Known() {
		w.RunsOn = []string{w.NodeName.Text}
	}
	if len(x.byKey) > 0 {
		admission.Apply(w, x.finder(read.Site, w.Tie))
	}
	for i, name := range w.RunsOn {
		w.RunsOn[i] = cmp.Or(x.poolOf[name], name)
	}
	return w
}

func (x admissionIndex) finder(site topology.Site, tie model.Tie) admission.Finder {
	return func(key admission.Key) iter.Seq2[admission.Companion, bool] {
		return func(yield func(admission.Companion, bool) bool) {
			for _, each := range x.byKey[key] {
				if x.solved.Apart(each.Origin.Site, site) || !each.mayMeet(tie) {
					continue
				}
				if !yield(each.Companion.Companion, !each.Doubted && each.meets(tie, site)) {
					return
				}
			}
		}
	}
}

func (o tiedObject) mayMeet(workload model.Tie) bool {
	if o.tie.Grade == model.Ungraded || len(workload.Clusters) == 0 {
		return true
	}
	return slices.ContainsFunc(o.tie.Clusters, func(c *model.Cluster) bool { return slices.Contains(workload.Clusters, c) })
}

// meets reports whether the object is wherever the workload is.
func (o tiedObject) meets(workload model.Tie, site topology.Site) bool {
	switch sameSite := o.Origin.Site == site; {
	case sameSite && site.Kind != topology.Plain:
		return true
	case !o.tie.InEach:
		return sameSite && (len(o.tie.Candidates) <= 1 || o.tie.Path != "" && o.tie.Path == workload.Path)
	}
	return list.All(workload.Candidates, func(c *model.Cluster) bool { return slices.Contains(o.tie.Clusters, c) })
}
