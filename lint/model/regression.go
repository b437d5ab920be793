package model

// RegressionKind says what a change took from a workload.
type RegressionKind uint8

// The kinds of Regression.
const (
	// Stranded says that it fitted a pool, and now has none.
	Stranded RegressionKind = iota
	// MissesPool says that a DaemonSet ran on all of a cluster's pools, and misses a new or changed one.
	MissesPool
	// Unjudged says that its placement was judged, and is no longer.
	Unjudged
	// Unreadable says that it is Unjudged because it, or its pool, can no longer be read.
	Unreadable
	// ShutOut says that a toleration let it onto a pool, and no longer matches the taint there.
	ShutOut
	// Evicted says that a NoExecute taint now removes its running pods from a pool.
	Evicted
)

// Regression is a harm to one workload that the earlier revision is evidence of.
type Regression struct {
	Kind RegressionKind
	// Workload and Cluster are the earlier ones if they are gone. Cluster may be nil for what is unjudged.
	Workload *Workload
	Cluster  *Cluster
	// Pool names the pool that it lost or misses, or is evicted from, After so many seconds.
	Pool  string
	After int64
	// Taint is the one in its way, if any.
	Taint *Taint
	// Span is the token that changed, or else the nearest that is left. It is zero if no pool of its file is.
	Span Span
	// InPool is set when the pool changed, and not the workload.
	InPool bool
	// Why says what is in its way now.
	Why string
	// Doubts limit its finding.
	Doubts []Doubt
	// TooLarge is set when its size is what keeps it from the pool.
	TooLarge bool
}

// IsSure reports whether its doubts allow a finding that fails a run.
func (r Regression) IsSure() bool { return Ceiling(r.Doubts) >= Warning }
