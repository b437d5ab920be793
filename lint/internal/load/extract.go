package load

import (
	"encoding/json"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

func shaped(doc document.Document) []*model.Workload { return workloads.ReadShaped(doc, doc.Object()) }

// extract takes the small model out of a document, so that its nodes can be dropped.
func (r Request) extract(into *Contents, doc document.Document) {
	if r.KeepManifests && doc.Kind != "" && !doc.Template && doc.Group() != "taintlint" {
		if whole, err := json.Marshal(doc.Root.Plain()); err == nil {
			into.Manifests = append(into.Manifests, model.Manifest{Object: doc.Object(), JSON: whole})
		}
	}
	found := workloads.Read(doc)
	switch class := workloads.ReadRuntimeClass(doc); {
	case found != nil:
	case class != nil:
		into.RuntimeClasses = append(into.RuntimeClasses, class)
	case doc.Is("", "Namespace") && doc.Root.Get("metadata", "annotations", "scheduler.alpha.kubernetes.io/defaultTolerations").Present():
		into.tolerant = append(into.tolerant, doc.Object())
	case pools.Concerns(doc):
		into.specs = append(into.specs, withoutBulk(doc))
	case render.Points(doc) && (!doc.Template || doc.Kind == ""):
		into.pointers = append(into.pointers, doc)
		return
	default:
		found = shaped(doc)
	}
	into.addWorkloads(doc, found)
}

// withoutBulk drops most of a Node from a cluster, since specs are kept until all are read.
func withoutBulk(doc document.Document) document.Document {
	if status := doc.Root.Field("status"); doc.Kind == "Node" && status != nil && status.Value.Is(model.Map) {
		root := doc.Root.Copy()
		root.Put(status.Key, document.NewMap(status.Value.Span))
		// Nodes are allocated in blocks, so only a deep copy lets the rest go.
		doc.Root = root.Map(func(copied *document.Node) *document.Node { return copied })
	}
	return doc
}

func (c *Contents) addWorkloads(doc document.Document, found []*model.Workload) {
	c.Workloads = append(c.Workloads, found...)
	c.Suppressions = append(c.Suppressions, suppression.InAnnotation(doc, found)...)
	if doc.Template && len(found) > 0 && !doc.Excerpt {
		c.unread(model.Unread{Span: found[0].Span, Reason: "a template, so only its literal values are checked", Help: render.Help})
	}
}
