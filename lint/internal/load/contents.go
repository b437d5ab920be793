package load

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// Contents is what files hold, in the order of their names.
type Contents struct {
	Files          int
	Graph          deploy.Graph
	Workloads      []Workload
	RuntimeClasses []RuntimeClass
	Companions     []Companion
	Declarations   []*pools.Declaration
	TaintLists     []model.TaintList
	Unread         []model.Unread
	Skipped        []model.Skipped
	Suppressions   []model.Suppression
	Manifests      []model.Manifest
	Losses         []model.Loss
	// Objects is filled only in a trial.
	Objects           []Object
	MissingSeparators []model.MissingSeparator
	// Used holds the files that Terraform or a release deploys.
	Used       []string
	PassedOver []PassedOver
	// DroppedPools is set if pools were found that nothing deploys.
	DroppedPools bool
	// UnreadClusters holds the files that make a cluster in a language that is not read.
	UnreadClusters []string

	// specs are kept whole until all are read, since one may refer to another. So are deployers.
	specs, deployers []document.Document
	// readNamed reads a file that one of the specs names.
	readNamed pools.FileReader
	// referred holds the kinds in the file that other objects may name.
	referred []string
	// hidesPods is set on a file whose pods no build can show, since their kind is encrypted.
	hidesPods bool
	// misspaced is the part of Unread that stands even if a build takes the file, since a build sees no fault in an odd space.
	misspaced []model.Unread
}

// Object is a whole object with where it is deployed.
type Object struct {
	document.Document
	Origin deploy.Origin
}

// Workload is a workload that has no clusters yet.
type Workload struct {
	*model.Workload
	Destination deploy.Destination
	// Edge is nil unless it was rendered.
	Edge *deploy.Edge
	// PartOf is the chart from whose values it was told, if any.
	PartOf *render.Absent
}

// Origin returns what decides its clusters.
func (w Workload) Origin() deploy.Origin {
	if slices.ContainsFunc(w.Doubts, func(d model.Doubt) bool { return d.Kind == workloads.DoubtOtherCluster }) {
		return deploy.Origin{}
	}
	return deploy.Origin{Destination: w.Destination, Entries: w.Entries, File: w.Span.File}
}

// RuntimeClass is a class with where it is deployed.
type RuntimeClass struct {
	*model.RuntimeClass
	Origin deploy.Origin
}

// Companion is a companion with where it is deployed.
type Companion struct {
	admission.Companion
	Origin deploy.Origin
	// Doubted is set when it may not be deployed as it was read.
	Doubted bool
}

// Add appends other contents.
func (c *Contents) Add(other *Contents) {
	c.Files += other.Files
	c.Workloads = append(c.Workloads, other.Workloads...)
	c.RuntimeClasses = append(c.RuntimeClasses, other.RuntimeClasses...)
	c.Declarations = append(c.Declarations, other.Declarations...)
	c.TaintLists = append(c.TaintLists, other.TaintLists...)
	c.Unread = append(c.Unread, other.Unread...)
	c.Skipped = append(c.Skipped, other.Skipped...)
	c.Suppressions = append(c.Suppressions, other.Suppressions...)
	c.Manifests = append(c.Manifests, other.Manifests...)
	c.Losses = append(c.Losses, other.Losses...)
	c.Objects = append(c.Objects, other.Objects...)
	c.MissingSeparators = append(c.MissingSeparators, other.MissingSeparators...)
	c.Graph.Add(other.Graph.Edges...)
	c.Graph.Links = append(c.Graph.Links, other.Graph.Links...)
	c.specs = append(c.specs, other.specs...)
	c.UnreadClusters = append(c.UnreadClusters, other.UnreadClusters...)
	c.Used = append(c.Used, other.Used...)
	c.PassedOver = append(c.PassedOver, other.PassedOver...)
	c.DroppedPools = c.DroppedPools || other.DroppedPools
	c.Companions = append(c.Companions, other.Companions...)
}

// readPools reads the specs of plain files. One that lies in a cluster's folder goes to that cluster.
func (c *Contents) readPools(clusters []deploy.Destination) {
	c.AddPools(pools.ReadAmongFiles(c.specs, c.readNamed))
	c.specs = nil
	for _, cluster := range clusters {
		for _, declaration := range c.Declarations {
			if !declaration.Destination.Known() && !declaration.Scripted && cluster.Kind == deploy.Folder && source.Under(declaration.Source, cluster.Name) {
				declaration.Destination = cluster
			}
		}
	}
}

// AddPools appends what was found of pools.
func (c *Contents) AddPools(found pools.Found) {
	c.Add(&Contents{Declarations: found.Declarations, TaintLists: found.TaintLists, Unread: found.Unread})
	for _, addon := range found.Addons {
		request := Request{deployment: deployment{destination: addon.Destination}}
		request.addWorkloads(c, addon.Values, addon.Object, workloads.ReadShaped(addon.Values, addon.Object))
	}
}

func (c *Contents) skip(file, reason string) {
	c.Skipped = append(c.Skipped, model.Skipped{File: file, Reason: reason})
}

func (c *Contents) unread(unread model.Unread) {
	c.Unread = append(c.Unread, unread)
	c.skip(unread.Span.File, unread.Reason)
}

func (c *Contents) unreadablePools(file string, destination deploy.Destination) {
	c.Declarations = append(c.Declarations, &pools.Declaration{Source: file, Destination: destination, Unreadable: true, OpenBecause: "a pool spec could not be read"})
}
