package coverage

import (
	"iter"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// State says whether an item was judged. Its values are part of the JSON.
type State string

// The states.
const (
	// Judged means that a mistake in its placement would fail the run.
	Judged      State = "judged"
	Undecided   State = "undecided"
	NoPools     State = "no-pools"
	NotRendered State = "not-rendered"
)

// Status is an item's state and, unless it was judged, the reason and what would change that.
type Status struct {
	Cause
	Why    string
	Remedy model.Remedy
}

// Cause is a reason that many items may share. One and Many are its words after a count.
type Cause struct {
	State     State
	One, Many string
}

var (
	judged  = Status{Cause: Cause{Judged, "is judged", "are judged"}}
	noPools = Status{
		Cause{NoPools, "meets no known pools", "meet no known pools"},
		"no pools are known for it", model.RemedyGivePools,
	}
	shapeOnly = Status{
		Cause{Undecided, "is only a part of a pod", "are only parts of pods"},
		"it sets no selector, and its operator or chart decides the rest of the pod",
		model.Advice("give it a nodeSelector, or check its rendered pods on standard input"),
	}
	outsidePools = Status{
		Cause{Undecided, "may run outside the known pools", "may run outside the known pools"},
		"Fargate, a virtual node or a pool that is made on demand may take it",
		model.Advice("select a known pool, if it is meant for one"),
	}
	alternatives = Status{
		Cause{Undecided, "meets alternative pools", "meet alternative pools"},
		"it depends on a pool that is written several times, of which only one is applied",
		model.Advice("name the pool files that are applied, under clusters in .taintlint.yaml"),
	}
	noKnownCluster = Cause{Undecided, "meets no known cluster", "meet no known cluster"}
	unlistedNodes  = Cause{Undecided, "may run on nodes that no file shows", "may run on nodes that no file shows"}
	inDoubt        = Cause{Undecided, "is known only in part", "are known only in part"}
	unknownVerdict = Cause{Undecided, "has an unknown verdict", "have an unknown verdict"}

	unfetchedCauses = map[model.DoubtKind]Cause{
		render.RemoteChart:  {NotRendered, "chart is not fetched (run taintlint fetch)", "charts are not fetched (run taintlint fetch)"},
		render.RemoteSource: {NotRendered, "source is not fetched (run taintlint fetch)", "sources are not fetched (run taintlint fetch)"},
	}
	renderCauses = map[model.DoubtKind]Cause{
		render.RemoteChart:   {NotRendered, "chart is remote", "charts are remote"},
		render.RemoteSource:  {NotRendered, "source is remote", "sources are remote"},
		render.MissingSource: {NotRendered, "source is missing", "sources are missing"},
		render.Plugin:        {NotRendered, "needs a plug-in", "need a plug-in"},
		render.FailedBuild:   {NotRendered, "fails to build", "fail to build"},
		render.Template:      {NotRendered, "is a template", "are templates"},
	}
)

// destinations yields the candidate clusters of each item. Without a tie, several clusters make one item.
func destinations(tie model.Tie) iter.Seq[[]*model.Cluster] {
	if tie.InEach {
		return slices.Chunk(tie.Clusters, 1)
	}
	return slices.Values([][]*model.Cluster{tie.Clusters})
}

// decider remembers the status of each row, which many workloads share.
type decider struct {
	table *placement.Table
	names placement.Names
	byRow map[*placement.Verdicts]Status
}

// status decides the state of a workload that runs in one of the candidate clusters.
func (d *decider) status(w *model.Workload, candidates []*model.Cluster) Status {
	doubts := list.Without(w.Doubts, model.Doubt.MarksFragment) // a fragment is listed only for its other doubts
	ceiling := model.Ceiling(doubts)
	strictest := slices.IndexFunc(doubts, func(doubt model.Doubt) bool { return doubt.Allows == ceiling })
	switch {
	case !placement.HasVerdicts(w):
		return doubted(doubts[max(strictest, 0)])
	case !slices.ContainsFunc(candidates, func(c *model.Cluster) bool { return len(c.Pools) > 0 }):
		return noPools
	case w.Tie.Doubt != nil && w.Tie.Doubt.Allows < model.Warning:
		return Status{noKnownCluster, w.Tie.Doubt.Why, w.Tie.Doubt.Remedy}
	case ceiling < model.Warning:
		return doubted(doubts[strictest])
	case !placement.Placed(w):
		return shapeOnly
	}
	// A finding must hold in each cluster that it names.
	for _, cluster := range candidates {
		if status := d.byVerdicts(w, cluster); status.State != Judged {
			return status
		}
		if doubt := d.names.DoubtOfAbsence(w, cluster); doubt != nil {
			return Status{unlistedNodes, doubt.Why, doubt.Remedy}
		}
		if !d.names.NeedsKnownPool(w, cluster) && !cluster.OnDemand {
			return outsidePools
		}
	}
	return judged
}

func (d *decider) byVerdicts(w *model.Workload, cluster *model.Cluster) Status {
	row := d.table.Verdicts(w, cluster)
	switch {
	case len(cluster.Pools) == 0:
		return Status{unlistedNodes, "it may run in " + cluster.Name + ", which has no known pools", model.RemedySnapshot}
	case row.Best == placement.Blocked && placement.NeedsNoPool(w, cluster):
		return outsidePools
	}
	if status, seen := d.byRow[row]; seen {
		return status
	}
	status := judged
	if row.Best == placement.Unknown {
		status = unknown(w, cluster, row)
	} else if restsOnAlternatives(cluster, row) {
		status = alternatives
	} else if pool := withUnknownLabels(cluster, row); pool != nil {
		status = Status{unknownVerdict, "it may run on " + pool.Name + ", whose labels are known only in part", remedyFor(pool)}
	}
	d.byRow[row] = status
	return status
}

// restsOnAlternatives holds when the workload selects a pool that may not be applied, and lands on no other.
func restsOnAlternatives(cluster *model.Cluster, row *placement.Verdicts) bool {
	selectsOne := false
	for i, result := range row.Where(func(r placement.Result) bool { return r.Selector != placement.Blocked }) {
		pool := cluster.Pools[i]
		if !pool.Alternative && result.Verdict.Lands() {
			return false
		}
		if pool.Alternative {
			selectsOne = true
		}
	}
	return selectsOne
}

// unknown explains the first unknown verdict of a row.
func unknown(w *model.Workload, cluster *model.Cluster, row *placement.Verdicts) Status {
	pool := cluster.Pools[row.First(func(r placement.Result) bool { return r.Verdict == placement.Unknown })]
	status := Status{unknownVerdict, "its verdict on " + pool.Name + " is unknown", remedyFor(pool)}
	reasons := placement.Admit(w, cluster).Explain(pool)
	if at := slices.IndexFunc(reasons, func(r placement.Reason) bool { return r.Verdict == placement.Unknown }); at >= 0 {
		status.Why += ": " + reasons[at].String()
	}
	return status
}

// withUnknownLabels returns a pool that may take the workload, whatever else it selects, or nil.
func withUnknownLabels(cluster *model.Cluster, row *placement.Verdicts) *model.Pool {
	for i := range row.Where(func(r placement.Result) bool { return r.Verdict != placement.Blocked }) {
		if cluster.Pools[i].PartialLabels {
			return cluster.Pools[i]
		}
	}
	return nil
}

func remedyFor(pool *model.Pool) model.Remedy {
	if pool.Complete() || pool.Gaps[0].Remedy == (model.Remedy{}) {
		return model.RemedySnapshot
	}
	return pool.Gaps[0].Remedy.After("for " + pool.Title() + ", ")
}

func doubted(doubt model.Doubt) Status {
	if doubt.Kind == render.Template || doubt.Kind == render.FailedBuild {
		return notRendered(doubt)
	}
	return Status{inDoubt, doubt.Why, doubt.Remedy}
}

func notRendered(doubt model.Doubt) Status {
	if cause, found := unfetchedCauses[doubt.Kind]; found && doubt.Remedy == model.RemedyFetch {
		return Status{cause, doubt.Why, doubt.Remedy}
	}
	cause, found := renderCauses[doubt.Kind]
	if !found {
		cause = Cause{NotRendered, "cannot be rendered", "cannot be rendered"}
	}
	return Status{cause, doubt.Why, doubt.Remedy}
}
