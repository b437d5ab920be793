package model

// Unread is a file, or a part of one, that could not be judged.
type Unread struct {
	Span   Span
	Reason string
	Help   string
	// Broken is set when the file is at fault. Otherwise it only needs something that is not here.
	Broken bool
}

// Skipped is a file that was not read, or not all of it.
type Skipped struct {
	File   string
	Reason string
}

// Inventory is everything that rules and policies judge.
type Inventory struct {
	Workloads      []*Workload
	RuntimeClasses []*RuntimeClass
	Clusters       []*Cluster
	TaintLists     []TaintList
	Unread         []Unread
	Suppressions   []Suppression
}
