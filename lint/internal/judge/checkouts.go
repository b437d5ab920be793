package judge

import (
	"cmp"
	"slices"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/rules"
)

// blamePools gives a place in this repository to the findings that say its pools fail the workloads of another.
// The place is their Cause, so that they are compared with a base one by one, and a comment there suppresses them.
func blamePools(s *inventory.Result, findings []model.Finding) {
	type token struct {
		at   model.Span
		rule string
	}
	type listing struct {
		token
		title string
	}
	isListed := map[listing]bool{}
	workloads := sync.OnceValue(func() map[model.Object][]*model.Workload {
		byObject := map[model.Object][]*model.Workload{}
		for _, w := range s.Inventory.Workloads {
			byObject[w.Object] = append(byObject[w.Object], w)
		}
		return byObject
	})
	causes, affected := map[token]*model.Finding{}, map[token][]string{}
	for i := range findings {
		f := &findings[i]
		checkout, _ := s.Visitor(f.Span.File, f.Clusters...)
		if !checkout.Foreign || f.Severity < model.Warning || !rules.RestsOnPools(*f) {
			continue
		}
		f.Fix = model.Fix{}
		if f.Cause != nil && !f.Cause.Span.IsZero() {
			continue
		}
		places := poolsAtFault(s, *f, workloads()[f.Object])
		if poolIsGone := f.Regressed || f.Cause != nil; poolIsGone || len(places) == 0 {
			places = []model.Related{{Span: checkout.Entry, Message: "the workloads are named here"}}
		}
		if f.Regressed {
			*f = movedTo(places, *f)
			continue
		}
		if f.Cause != nil {
			f.Cause.Span = places[0].Span
			continue
		}
		key := token{places[0].Span, f.Rule}
		if causes[key] == nil {
			causes[key] = new(movedTo(places, *f))
			causes[key].Group = ""
		} else if cause := causes[key]; cause.Object != f.Object && !isListed[listing{key, f.Object.Title()}] {
			isListed[listing{key, f.Object.Title()}] = true
			affected[key] = append(affected[key], f.Object.Title())
			cause.Related = append(cause.Related, model.Related{
				Span: f.Span, Message: f.Object.Title() + " is affected too",
			})
		}
		causes[key].Clusters = union(causes[key].Clusters, f.Clusters)
		f.Cause, f.Related = causes[key], append(slices.Clip(f.Related), places[0])
	}
	for key, others := range affected {
		causes[key].Message += "; it also affects " + english.FirstFew(others, 1)
	}
}

// movedTo returns a finding at the first of some places. The others, and its old one, are related.
func movedTo(places []model.Related, f model.Finding) model.Finding {
	was := model.Related{Span: f.Span, Message: f.Object.Title() + " is defined here"}
	rest := list.Without(f.Related, func(r model.Related) bool {
		return slices.ContainsFunc(places, func(place model.Related) bool { return place.Span == r.Span })
	})
	if !f.Regressed {
		if f.Label != "" {
			was.Message = f.Object.Title() + ": " + f.Label
		}
		f.Label = places[0].Message
		f.Help = "change a pool to suit it; or, in its own repository, " + cmp.Or(f.Help, "change the workload")
	}
	f.Span, f.Related = places[0].Span, slices.Concat([]model.Related{was}, places[1:], rest)
	return f
}

func isOwn(s *inventory.Result, at model.Span) bool {
	_, inCheckout := s.Visitor(at.File)
	return !at.IsZero() && !inCheckout && s.InRevision(at.File)
}

func ownPlaces(s *inventory.Result, places []model.Related) []model.Related {
	return list.Filter(places, func(place model.Related) bool { return isOwn(s, place.Span) })
}

// poolsAtFault returns what keeps a workload from the pools that it comes nearest to.
// It is empty if this repository has no such place.
func poolsAtFault(s *inventory.Result, f model.Finding, workloads []*model.Workload) []model.Related {
	if !f.PerWorkload {
		return ownPlaces(s, f.Related)
	}
	var misses []miss
	for _, w := range workloads {
		for _, cluster := range w.Tie.Candidates {
			if !slices.Contains(f.Clusters, cluster.Name) {
				continue
			}
			pod := placement.Admit(w, cluster)
			for _, pool := range cluster.Pools {
				if each := missOf(pod, pool); each.obstacles > 0 {
					misses = append(misses, each)
				}
			}
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int {
		return cmp.Or(a.compare(b), cmp.Compare(a.taints, b.taints), cmp.Compare(a.edits, b.edits))
	})
	var places []model.Related
	for _, each := range misses {
		if each.compare(misses[0]) == 0 {
			places = append(places, each.place)
		}
	}
	return ownPlaces(s, places)
}

// miss says how far a pod is from landing on a pool, and where the first obstacle is.
type miss struct {
	place model.Related
	// named counts the pool's own labels that the pod selects, and its taints that the pod tolerates.
	obstacles, named int
	// taints and edits only order the pools that are equally near. edits counts the letters by which labels differ.
	taints, edits int
}

func (m miss) compare(other miss) int {
	return cmp.Or(cmp.Compare(other.named, m.named), cmp.Compare(m.obstacles, other.obstacles))
}

func missOf(pod *placement.Pod, pool *model.Pool) (m miss) {
	for _, reason := range pod.Explain(pool) {
		if reason.Verdict != placement.Blocked {
			if reason.Label.Own || reason.Toleration != nil {
				m.named++
			}
			continue
		}
		if reason.Taint != nil {
			m.taints, reason.PoolSpan = m.taints+1, reason.Taint.Anchor()
		}
		m.obstacles++
		place := model.Related{Span: cmp.Or(reason.PoolSpan, pool.Span), Message: pool.Title() + ": " + reason.String()}
		m.place = cmp.Or(m.place, place)
		if entry := reason.Requirement; entry != nil && len(entry.Values) > 0 {
			has := append(slices.Clip(reason.Label.Values), "")[0]
			m.edits += levenshtein.ComputeDistance(entry.Values[0].Text, has)
		}
	}
	return m
}

// withoutCheckoutsText drops the findings that are only about the text of workloads from beside the root,
// which has its own runs.
func withoutCheckoutsText(s *inventory.Result, findings []model.Finding) []model.Finding {
	return slices.DeleteFunc(findings, func(f model.Finding) bool {
		_, inCheckout := s.Visitor(f.Span.File)
		hasOwnCause := f.Cause != nil && isOwn(s, f.Cause.Span)
		return inCheckout && !rules.RestsOnPools(f) && !hasOwnCause
	})
}
