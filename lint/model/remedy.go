package model

// Remedy is what would settle a doubt: a common remedy, words that are particular to one place, or both.
// Like a sentinel error, a common remedy is compared with its variable, and never with a sentence.
type Remedy struct {
	// Own comes before the words of the common remedy.
	Own    string
	common string
}

// The common remedies.
var (
	// RemedyRender is for whatever was not rendered.
	RemedyRender = common("render it and check the output: COMMAND | taintlint -")
	// RemedyFetch is for a remote source that the cache lacks.
	RemedyFetch = common("run taintlint fetch, or pass --fetch")
	// RemedyRepoURLs is for a source whose URL is another's, and whose path is found here all the same.
	RemedyRepoURLs = common("if that URL is this repository, list it under repoURLs in .taintlint.yaml")
	// RemedyShowJSON is for what only Terraform can tell.
	RemedyShowJSON = common("run taintlint snapshot, or pass the output of terraform show -json to --pools")
	// RemedyGivePools is for a cluster of which no pool is known.
	RemedyGivePools = common("run taintlint snapshot, or pass the cluster's pools with --pools")
	// RemedyMorePools is for an open cluster.
	RemedyMorePools = common("if the cluster has more pools, run taintlint snapshot or pass them with --pools; " +
		"if these are all, set open: false for it in .taintlint.yaml")
	// RemedySnapshot is for labels and taints that only the nodes can tell.
	RemedySnapshot = common("run taintlint snapshot")
	// RemedyListWorkloads is for a workload whose cluster is not known.
	RemedyListWorkloads = common("run taintlint snapshot for each cluster, " +
		"or list each cluster's workloads in .taintlint.yaml, which taintlint init starts")
)

func common(words string) Remedy { return Remedy{common: words} }

// Advice returns a remedy that is particular to one place.
func Advice(words string) Remedy { return Remedy{Own: words} }

// After returns the remedy with some words before it.
func (r Remedy) After(words string) Remedy { return Remedy{words + r.Own, r.common} }

func (r Remedy) String() string { return r.Own + r.common }
