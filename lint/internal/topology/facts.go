// Package topology decides which pools form a cluster, and which workloads meet it. It reads no file.
//
// Readers record [Facts] about sites. A site is a place to which things are deployed together: a Terraform root, a
// Flux root, an Argo CD destination, a helmfile environment or an overlay. Each fact has a grade:
//
//	declared (config, flags) > observed (a snapshot) > referenced (one file names another) > hinted
//
// [Solve] works in three steps.
//
//  1. It sets aside the specs that do not count, such as a module that nothing calls (counted.go), and gives each
//     cluster of the config the specs that it lists (config.go).
//  2. It joins sites into clusters (form.go), by falling grade. Marks keep sites apart: two clusters that Terraform
//     makes are never one, unless a fact of a higher grade says so. A link with two equally good answers is not
//     applied, so the order of the facts never matters (groups.go).
//  3. It says of each cluster whether all of its pools are known (complete.go).
//
// [Topology.Tie] then gives a workload its candidates: the cluster of its site, or those whose snapshots show it
// (observed.go), or else every cluster and one that is in no file.
// Four hints narrow them, and the weakest link caps the severity of a finding (tie.go):
//
//	like names     its path shares words with one cluster alone (like_names.go)   a warning
//	names a pool   it selects or tolerates what is one pool's own                 an error
//	no other       there is no sign of another cluster than the known ones        a warning; an error if that is one
//	sample         it is an example or a test that nothing deploys                not counted
package topology

import (
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/model"
)

// Site is a place to which things are deployed together.
type Site = model.Destination

// The kinds of Site.
const (
	// Plain is that of a file which nothing deploys. Only its folder tells where it may go.
	Plain      model.DestinationKind = 0
	Root                             = model.FolderDestination
	Named                            = model.NamedDestination
	Made                             = model.MadeDestination
	Configured                       = model.ConfiguredDestination
	Observed                         = model.ObservedDestination
)

// Origin is how an object comes to its site.
type Origin struct {
	Site Site
	// Entries are the files through which it is deployed, outermost first, and File the one that it is written in.
	Entries []string
	File    string
	// Deployer is the outermost thing that deploys it, if anything does.
	Deployer model.Span
	// InLoneChart is set when it comes from a chart that nothing deploys, whose Chart.yaml is then its first entry.
	InLoneChart bool
}

// Outermost returns the file through which the object is deployed.
func (o Origin) Outermost() string {
	if len(o.Entries) > 0 {
		return o.Entries[0]
	}
	return o.File
}

// isRetired holds for what nothing deploys, in a folder such as legacy or archive.
func (o Origin) isRetired() bool { return o.Deployer.IsZero() && words.IsRetired(o.Outermost()) }

// Deployment is the fact that a workload, or a release whose pods are not known, goes to a site.
type Deployment struct {
	Origin
	Object *model.Object
}

// RuntimeClass is the fact that a class goes to a site.
type RuntimeClass struct {
	*model.RuntimeClass
	Origin Origin
}

// Spec is the fact that a file gives pools to a site, or says whether it has more.
type Spec struct {
	*poolspec.Declaration
	// Listings are the places where the user names it.
	Listings []Listing
}

// Listing is an entry of a cluster's pools in the config, or of --pools if Cluster is "".
type Listing struct {
	Cluster string
	// Index is the entry's place among them.
	Index int
}

// Reason says why two sites are one cluster. The strongest comes first.
type Reason uint8

// The reasons.
const (
	listed Reason = iota
	// Runs says that a cluster was seen to deploy a site.
	Runs
	madeBy
	namesCluster
	deployedTo
	// PointsAt says that a provider or a data source of Terraform refers to a cluster.
	PointsAt
	// Bootstraps says that one site installs the Flux or Argo CD that deploys another.
	Bootstraps
	sameName
	discoveryTag
	sharesPools
	soleCluster
	likeNames
)

func (r Reason) grade() model.Grade {
	switch {
	case r == listed:
		return model.Declared
	case r < soleCluster: // Runs comes first among these, and cannot make one cluster of two
		return model.Referenced
	}
	return model.Hinted
}

// Link is the fact that two sites are one cluster. A Named site stands for the clusters of that name.
type Link struct {
	From, To Site
	Reason   Reason
	At       model.Span
	// Environment is that of From, if it is one of several evaluations of a Terraform root.
	Environment string
}

// Entry is a cluster of the config.
type Entry struct {
	Name string
	At   model.Span
	// Takes reports whether it lists a file under workloads. It is nil if it lists none.
	Takes func(file string) bool
	// Open overrides what its specs say, if it is not nil.
	Open         *bool
	FeatureGates []string
	// FromPattern is set on one of the clusters that an entry with each gives.
	FromPattern bool
}

// Facts are all that Solve goes by. Only the order of Entries has a meaning: it is that of the clusters.
type Facts struct {
	Specs          []*Spec
	Deployments    []Deployment
	Links          []Link
	RuntimeClasses []RuntimeClass
	// TaintLists holds the commands that label running nodes, among others.
	TaintLists []model.TaintList
	// Clusters are the sites that are known to be exactly one cluster.
	Clusters []Site
	// Unread holds the files that make a cluster whose pools are not read.
	Unread []string

	Entries []Entry
	// Machines are the types that the config describes.
	Machines map[string]*model.Machine
	// Piped holds the names of the streams that --cluster sends to PipedTo.
	Piped   []string
	PipedTo string
	// Ungrouped names the Nodes that stay out of their groups.
	Ungrouped []string
	// Named holds the paths that the user gave. What they lead into is no sample.
	Named []string
}
