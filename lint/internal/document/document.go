package document

import (
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// Document is one object of a file.
type Document struct {
	Root *Node
	// APIVersion and Kind are empty in a file such as Helm values.
	APIVersion string
	Kind       string
	// Template is set when lines of template code had to be left out to parse it.
	Template bool
	// Excerpt is set on one block of a template that does not parse as a whole.
	Excerpt bool
	// Overwrites is the object before it, if no "---" stands between the two.
	Overwrites *Document
}

// New returns the objects at a root node: itself, or the items of a List.
func New(root *Node) []Document {
	doc := Document{Root: root, APIVersion: root.Str("apiVersion"), Kind: root.Str("kind")}
	if doc.APIVersion == "" && isChartSetting(root) {
		doc.Kind = ""
	}
	itemKind, isList := strings.CutSuffix(doc.Kind, "List")
	if !isList || !root.Get("items").Is(model.List) {
		return []Document{doc}
	}
	var docs []Document
	for _, item := range root.Get("items").List() {
		for _, each := range New(item) {
			// The items of a typed list, such as a NodeList, may lack their kind.
			if each.Kind == "" {
				each.APIVersion, each.Kind = doc.APIVersion, itemKind
			}
			docs = append(docs, each)
		}
	}
	return docs
}

// isChartSetting reports whether "kind" is the value by which many charts choose their controller.
func isChartSetting(root *Node) bool {
	switch root.Str("kind") {
	case "Deployment", "DaemonSet", "StatefulSet", "Job", "CronJob":
		return !root.Get("metadata").Present() && !root.Get("spec").Present()
	}
	return false
}

// File returns the name of the file in which the document starts.
func (d Document) File() string { return d.Root.Span.File }

// Group returns the API group, which is empty for the core group.
func (d Document) Group() string {
	group, _, found := strings.Cut(d.APIVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Is reports whether the document has this group and kind.
func (d Document) Is(group, kind string) bool { return d.Kind == kind && d.Group() == group }

// Object identifies the document.
func (d Document) Object() model.Object {
	metadata := d.Root.Get("metadata")
	name := metadata.Get("name").Scalar().Or(metadata.Get("generateName").Scalar())
	object := model.Object{
		Kind: d.Kind, Name: name.Text, Namespace: metadata.Get("namespace").Scalar().Text, Span: name.Span,
	}
	if !name.Set() {
		object.Span = d.Root.Span
	}
	return object
}
