package terraform

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// dataSource adds what the data sources that read local files or a state would compute.
func (s scope) dataSource(kind string, body value) {
	c := call{scope: s, at: body.Span}
	put := func(key string, v value) { body.Put(model.Literal(key), v) }
	var sources []value
	switch pattern := body.Get("pattern"); {
	case kind == "terraform_remote_state" || kind == "tfe_outputs":
		s.readState(kind, body)
		return
	case kind == "local_file" && body.Get("filename") != nil:
		c.args = []value{body.Get("filename")}
		put("content", c.file())
		return
	case kind == "kubectl_file_documents" && body.Get("content") != nil:
		sources = []value{body.Get("content")}
	case kind == "kubectl_path_documents" && pattern.Is(model.String):
		c.args = []value{text(".", c.at), pattern}
		for _, name := range c.fileSet().Items {
			c.args = []value{name, document.Overlay(document.NewMap(c.at), body.Get("vars"))}
			sources = append(sources, c.templateFile())
		}
	default:
		return
	}
	documents, manifests := document.NewList(c.at), document.NewMap(c.at)
	for _, source := range sources {
		decoded := c.decodeAll(source)
		mayHoldMore(documents, decoded)
		mayHoldMore(manifests, decoded)
		for _, doc := range decoded.Items {
			c.args = []value{doc}
			documents.Items = append(documents.Items, c.yamlEncode())
			manifests.Put(number(len(documents.Items), c.at).Value, documents.Items[len(documents.Items)-1])
		}
	}
	put("documents", documents)
	put("manifests", manifests)
}
