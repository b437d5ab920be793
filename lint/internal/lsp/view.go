package lsp

import (
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/model"
)

// view is the result of a check, with the texts that it was made from. Its maps go by path.
type view struct {
	*live.Result
	root    root
	pages   pages
	buffers map[string]*buffer
	// broken holds the diagnostics of the files for which an earlier text was checked.
	broken   diagnostics
	findings map[string][]*model.Finding
	texts    map[string]*text
	offers   map[*model.Finding][]*offer
}

func newView(s *session, result *live.Result, buffers map[string]*buffer, broken diagnostics) *view {
	v := &view{
		Result:   result,
		root:     s.root,
		pages:    s.pages,
		buffers:  buffers,
		broken:   broken,
		findings: map[string][]*model.Finding{},
		texts:    map[string]*text{},
		offers:   map[*model.Finding][]*offer{},
	}
	for i, f := range result.Findings {
		path := v.path(f.Span.File)
		v.findings[path] = append(v.findings[path], &result.Findings[i])
	}
	return v
}

func (v *view) path(file string) string { return v.Workspace.OnDisk(file) }

// uriOf keeps the editor's own spelling for a file that is open.
func uriOf(path string, buffers map[string]*buffer, r root) uri.URI {
	if open := buffers[path]; open != nil {
		return open.uri
	}
	return r.uri(path)
}

func (v *view) uri(file string) uri.URI { return uriOf(v.path(file), v.buffers, v.root) }

// text returns a file of the workspace as the editor shows it.
func (v *view) text(file string) *text {
	path := v.path(file)
	switch {
	case v.texts[path] != nil:
	case v.buffers[path] != nil:
		v.texts[path] = newText(v.buffers[path].text)
	default:
		data, _ := v.Workspace.ReadFile(file) // the finding about a file that cannot be read goes to its start
		v.texts[path] = newText(document.Decode(data))
	}
	return v.texts[path]
}
