package reader

import (
	"cmp"
	"encoding/json"
	"path"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

func (r Request) shaped(doc document.Document) []*model.Workload {
	return workloads.Reader{Shapes: r.Shapes, SkipsStrings: r.deployment.Maker != nil}.Read(doc, doc.Object())
}

// extract takes the small model out of a document, so that its nodes can be dropped.
// It reports whether that was a workload of which it has kept no node.
func (r Request) extract(into *Contents, doc document.Document) (isDropped bool) {
	if snapshot.Is(doc) {
		r.addSnapshot(into, doc)
		return false
	}
	if r.KeepManifests && doc.Kind != "" && !doc.Template && doc.Group() != "taintlint" && !r.deployment.fragment {
		if whole, err := json.Marshal(doc.Root.Plain()); err == nil {
			into.Manifests = append(into.Manifests, model.Manifest{Object: doc.Object(), JSON: whole})
		}
	}
	if r.Trial && !r.deployment.fragment {
		into.Objects = append(into.Objects, pack(doc, r.deployment.origin(doc.File())))
	}
	r.noteMissingSeparator(into, doc)
	into.tested = append(into.tested, inputsOfTest(doc)...)
	found := workloads.Read(doc)
	switch class := workloads.ReadRuntimeClass(doc); {
	case found != nil:
		isDropped = true
	case class != nil:
		into.RuntimeClasses = append(into.RuntimeClasses, topology.RuntimeClass{RuntimeClass: class, Origin: r.deployment.origin(doc.File())})
	case r.addCompanions(into, doc):
	case pools.Concerns(doc):
		into.specs = append(into.specs, withoutBulk(doc))
	case !drivers.Reads(doc):
		found = r.shaped(doc)
		reported := len(into.Unread)
		r.noteMisspelledKind(into, doc, len(found) > 0)
		isAtFault := len(into.Unread) > reported || doc.Overwrites != nil || len(r.deployment.losses) > 0
		if len(found) == 0 && !isAtFault {
			return false // kustomize may copy a suppression to every object, and here it would seem unused
		}
	case r.isTemplateOfDeployer(doc):
		r.addUnfollowed(into, doc, render.Unplaced(render.Template, doc.Object().Span, "it is a template, so what it deploys is not known"))
		return false
	default:
		into.deployers = append(into.deployers, doc)
		return false
	}
	r.addWorkloads(into, doc, doc.Object(), found)
	return isDropped
}

// isTemplateOfDeployer is false for a helmfile in helmfile's own template language, which its driver renders.
func (r Request) isTemplateOfDeployer(doc document.Document) bool {
	if isHelmfile := doc.Kind == ""; isHelmfile {
		return r.deployment.template && path.Ext(doc.File()) != ".gotmpl"
	}
	return doc.Template
}

// addUnfollowed reads a deployer that no driver follows. The pods in its values are found by their shape.
func (r Request) addUnfollowed(into *Contents, doc document.Document, doubt model.Doubt) {
	object := doc.Object()
	object.Name = cmp.Or(object.Name, path.Base(doc.File()))
	r.deployment.absent = r.addAbsent(into, object, doubt)
	r.addWorkloads(into, doc, doc.Object(), r.shaped(doc))
}

// withoutBulk drops most of a Node from a cluster, since specs are kept until all are read.
func withoutBulk(doc document.Document) document.Document {
	if status := doc.Root.Field("status"); doc.Kind == "Node" && status != nil && status.Value.Is(model.Map) {
		root := doc.Root.Copy()
		kept := document.NewMap(status.Value.Span)
		if allocatable := status.Value.Field("allocatable"); allocatable != nil {
			kept.Fields = []document.Field{*allocatable}
		}
		root.Put(status.Key, kept)
		// Nodes are allocated in blocks, so only a deep copy lets the rest go.
		doc.Root = root.Map(func(copied *document.Node) *document.Node { return copied })
	}
	return doc
}
