package workloads

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// maxStrings limits how many strings deep a pod is looked for.
const maxStrings = 8

// noPodsKey matches the keys of strings that hold a copy, an example or a change of a pod.
var noPodsKey = regexp.MustCompile(`(?i)patch|example|description|annotations`)

// mayEmbed reports, without parsing, whether a node is a string that may hold a pod.
func mayEmbed(node *document.Node) bool {
	if len(node.Text) < len("nodeSelector:") || !strings.ContainsAny(node.Text, "\n{") {
		return false
	}
	mentionsKey := func(app application) bool { return app.kind == "" && strings.Contains(node.Text, app.key) }
	return slices.ContainsFunc(applications, mentionsKey) || MentionsScheduling(document.Chunk{Text: []byte(node.Text)})
}

// embedded returns the YAML, JSON or TOML in a string. A string that only looks like one of them gives nothing.
func embedded(holder *document.Node) []document.Document {
	if holder.Scalar().Text == "" {
		return nil
	}
	if holder.Span.StandIn != 0 { // its lines are in a fetched source
		holder = holder.Copy()
		holder.Origin = &document.Origin{Pieces: []document.Piece{{Span: holder.Span}}}
	}
	if strings.Contains(holder.Text, "[runners") {
		if root := parseTOML(holder); root != nil {
			return []document.Document{{Root: root, Template: root.Partial}}
		}
	}
	docs, failure := document.ParseEmbedded(holder)
	if failure != nil || slices.ContainsFunc(docs, isProse) {
		return nil
	}
	if holder.Origin == nil || holder.Origin.Encoded == nil {
		outer := holder.Pieces()
		for i := range docs {
			docs[i].Root = docs[i].Root.Map(func(node *document.Node) *document.Node { return nested(node, outer) })
		}
	}
	return docs
}

// isProse holds for a text, such as a script, that parses as YAML by chance.
func isProse(doc document.Document) bool {
	isScalar := !doc.Root.Is(model.Map) && !doc.Root.Is(model.List)
	isSentence := func(f document.Field) bool { return f.Key.Known() && strings.Contains(f.Key.Text, " ") }
	return isScalar || slices.ContainsFunc(doc.Root.Fields, isSentence)
}

// nested gives a block inside a string the places of its lines in the file, which the outer string indents further.
func nested(node *document.Node, outer []document.Piece) *document.Node {
	if !strings.Contains(node.Text, "\n") {
		return node
	}
	pieces := node.Pieces()
	if len(outer) == 1 || len(pieces) == 1 || !outer[0].Verbatim {
		pieces = []document.Piece{{Span: node.Span}}
	} else {
		for i := range pieces {
			pieces[i].Span.Column += outer[0].Span.Column - 1
		}
	}
	node.Origin = &document.Origin{Pieces: pieces}
	return node
}

// walkString looks for pods in the documents that a string holds.
func (f *shapeFinder) walkString(holder *document.Node, at string, above *document.Node) {
	if f.SkipsStrings || f.depth == maxStrings {
		return
	}
	mayHoldPod := mayEmbed(holder) || f.Shapes.Cover(holder.Span.File)
	if !mayHoldPod || noPodsKey.MatchString(at) {
		return
	}
	for _, doc := range embedded(holder) {
		if holdsNoPods(doc) {
			continue
		}
		inner := shapeFinder{Reader: f.Reader, doc: f.doc, owner: f.owner, depth: f.depth + 1}
		// A chart makes objects of the strings in its values, but hardly ever a bare pod.
		inner.Rendered = f.Rendered && doc.Kind != "Pod"
		inner.walk(doc.Root, at, above)
		for _, w := range append(inner.found, inner.made...) {
			w.PerNode = w.PerNode || doc.Kind == "DaemonSet"
			if doc.Template {
				w.MarkFragment()
			}
			// Whatever reads the string may take shapes of its own.
			w.Oddities = slices.DeleteFunc(w.Oddities, func(o model.Oddity) bool {
				return o.Kind == model.WrongShape && doc.Kind == ""
			})
			f.made = append(f.made, w)
		}
	}
}

// walkConfigMap leaves out a chart's values, which are judged with their release.
func (f *shapeFinder) walkConfigMap() {
	for _, field := range f.doc.Root.Get("data").Entries() {
		if !strings.Contains(f.owner.Name+" "+field.Key.Text, "values") {
			f.walk(field.Value, below("data", field.Key.Text), nil)
		}
	}
}
