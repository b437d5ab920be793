package reader

import (
	"bytes"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// Contents is what files hold, in the order of their names.
type Contents struct {
	Files          int
	Graph          deploy.Graph
	Workloads      []Workload
	RuntimeClasses []topology.RuntimeClass
	Companions     []Companion
	Specs          []*topology.Spec
	TaintLists     []model.TaintList
	Unread         []model.Unread
	Skipped        []model.Skipped
	Suppressions   []model.Suppression
	Manifests      []model.Manifest
	Losses         []model.Loss
	// Objects is filled only in a trial.
	Objects           []Object
	MissingSeparators []model.MissingSeparator
	PassedOver        []PassedOver
	// StandsAlone is set when only the files under the paths were read.
	StandsAlone bool
	// UnreadClusters holds the files that make a cluster in a language that is not read.
	UnreadClusters []string

	// used holds the files that Terraform deploys.
	used []string
	// declarations become Specs once all are read.
	declarations []*pools.Declaration
	// tested holds the files that a test names as its input.
	tested []string
	// specs are kept whole until all are read, since one may refer to another. So are deployers.
	specs, deployers []document.Document
	// routed holds the specs that were rendered.
	routed []routedSpecs
	// companions become Companions once all are read, since the memo cannot keep those.
	companions []writtenCompanion
	// foundShapes holds the indexes of the request's Shapes that were found.
	foundShapes []int
	// referred holds the kinds in the file that other objects may name.
	referred []string
	// hidesFromBuild is set on a file that holds what no build can show: pods whose kind is encrypted, or commands.
	hidesFromBuild bool
	// misspaced is the part of Unread that stands even if a build takes the file, since a build sees no fault in an odd space.
	misspaced []model.Unread
}

// Object is a whole object with where it is deployed.
type Object struct {
	model.Object
	Origin topology.Origin
	// packed is its document, in a small part of the memory that the nodes take.
	packed []byte
}

func pack(doc document.Document, origin topology.Origin) Object {
	packed, _, _ := codec.Encode(doc) // it holds no interface
	return Object{doc.Object(), origin, packed}
}

// Document unpacks it.
func (o Object) Document() document.Document {
	doc, _ := codec.Decode[document.Document](o.packed, nil) // pack has encoded it
	return doc
}

// IsSame reports whether two objects are equal, down to their positions.
func (o Object) IsSame(other Object) bool { return bytes.Equal(o.packed, other.packed) }

// Workload is a workload that has no clusters yet.
type Workload struct {
	*model.Workload
	Site topology.Site
	// Edge is nil unless it was rendered.
	Edge *deploy.Edge
	// PartOf is the chart from whose values it was told, if any.
	PartOf *render.Absent
}

// Origin returns what decides its clusters.
func (w Workload) Origin() topology.Origin {
	if slices.ContainsFunc(w.Doubts, func(d model.Doubt) bool { return d.Kind == workloads.DoubtOtherCluster }) {
		return topology.Origin{}
	}
	origin := w.Edge.Origin(w.Entries, w.Span.File)
	origin.Site = w.Site
	return origin
}

// Add appends other contents.
func (c *Contents) Add(other *Contents) {
	c.Files += other.Files
	c.Workloads = append(c.Workloads, other.Workloads...)
	c.RuntimeClasses = append(c.RuntimeClasses, other.RuntimeClasses...)
	c.declarations = append(c.declarations, other.declarations...)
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
	c.used = append(c.used, other.used...)
	c.PassedOver = append(c.PassedOver, other.PassedOver...)
	c.StandsAlone = c.StandsAlone || other.StandsAlone
	c.Specs = append(c.Specs, other.Specs...)
	c.tested = append(c.tested, other.tested...)
	c.Companions = append(c.Companions, other.Companions...)
	c.companions = append(c.companions, other.companions...)
}

// addPools appends what was found of pools.
func (c *Contents) addPools(found pools.Found) {
	c.Add(&Contents{
		declarations: found.Declarations, TaintLists: found.TaintLists, Unread: found.Unread, Losses: found.Losses,
	})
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
	c.skip(unread.Span.File, unread.Why)
}

func (c *Contents) unreadablePools(file string, destination deploy.Destination) {
	c.declarations = append(c.declarations, &pools.Declaration{Source: file, Destination: destination, Unreadable: true, MorePools: model.OpenBecause("a pool spec could not be read")})
}
