package rules

import (
	"cmp"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// noRoom is the topic of pods that stay Pending because of other pods.
const noRoom topic = "no room"

// room reports whether there is room for at most so many of the workload's pods, and no unknown pool can take more.
func (p *workloadPass) room(atMost int, inRollout bool) (placement.Room, bool) {
	w := p.workload
	isReported := p.alreadyReported(nowhereToRun, model.Warning) || p.alreadyReported(noRoom, model.Note)
	if w.MayBeRewritten() || !p.placed() || isReported {
		return placement.Room{}, false
	}
	if !p.needsKnownPools(w, p.cluster) {
		return placement.Room{}, false
	}
	return p.table.Room(w, p.cluster, atMost, inRollout)
}

// whyFull says what bounds the pods.
func whyFull(room placement.Room) string {
	key := room.Written.Text
	switch room.Cause {
	case placement.ByHostPort:
		return "each pod takes port " + key + " of its node, and " + nodesOf(room)
	case placement.ByAntiAffinity:
		if key == "kubernetes.io/hostname" {
			return "anti-affinity allows one pod on a node, and " + nodesOf(room)
		}
		return "anti-affinity allows one pod for each value of " + key
	case placement.BySkew:
		return "its spread over " + key + " also counts nodes that can take no more of its pods"
	case placement.ByMinDomains:
		return key + " has fewer values than minDomains, so each takes only maxSkew pods"
	default:
		return "the requests of " + english.Count(room.Pods, "pod") + " fill all the nodes that it can have"
	}
}

func nodesOf(room placement.Room) string { return "it can use " + english.Count(room.Pods, "node") }

// howToMakeRoom completes "..., or ...".
func howToMakeRoom(room placement.Room) string {
	switch room.Cause {
	case placement.ByHostPort:
		return "add nodes, or use a Service in place of the host port"
	case placement.ByAntiAffinity:
		return "add nodes, or make the anti-affinity preferred"
	case placement.BySkew:
		return "set nodeTaintsPolicy: Honor or whenUnsatisfiable: ScheduleAnyway on the spread"
	case placement.ByMinDomains:
		return "lower minDomains"
	default:
		return "lower the requests, or let the pools grow"
	}
}

// relatedRoom points at what keeps the pods apart, and at the bounds of the first few pools.
func relatedRoom(room placement.Room) []model.Related {
	const shown = 5
	var related []model.Related
	if !room.Written.Span.IsZero() {
		related = append(related, model.Related{Span: room.Written.Span, Message: "this keeps its pods apart"})
	}
	for _, each := range room.Pools[:min(len(room.Pools), shown)] {
		related = append(related, model.Related{Span: cmp.Or(each.At, each.Pool.Span), Message: boundOf(each)})
	}
	return related
}

func boundOf(room placement.PoolRoom) string {
	switch {
	case room.Nodes > 0 && !room.Pool.IsNode():
		return room.Pool.Title() + " has at most " + english.Count(room.Nodes, "node")
	case room.At != room.Pool.Span:
		return room.Pool.Title() + " grows no further than this"
	}
	return room.Pool.Title() + " can take some of them"
}
