package lsp

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/model"
)

// diagnostics go by path.
type diagnostics map[string][]protocol.Diagnostic

var severities = [...]protocol.DiagnosticSeverity{
	model.Note:    protocol.DiagnosticSeverityHint,
	model.Warning: protocol.DiagnosticSeverityWarning,
	model.Error:   protocol.DiagnosticSeverityError,
}

func (v *view) diagnostic(f *model.Finding) protocol.Diagnostic {
	message := report.Clean(f.Message)
	if f.Help != "" {
		message += "\nHelp: " + report.Clean(f.Help)
	}
	d := protocol.Diagnostic{
		Range: v.text(f.Span.File).rangeOf(f.Span), Severity: severities[f.Severity], Message: protocol.String(message),
		Source: protocol.NewOptional(name), Code: protocol.String(f.Rule),
	}
	if i := slices.IndexFunc(v.Rules, func(rule model.Rule) bool { return rule.Name == f.Rule }); i >= 0 {
		d.CodeDescription.Href = v.pages.link(v.Rules[i])
	}
	for _, related := range f.Related {
		if at := related.Span; !at.IsZero() {
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: v.uri(at.File), Range: v.text(at.File).rangeOf(at)},
				Message:  report.Clean(related.Message),
			})
		}
	}
	return d
}

func configDiagnostics(mistake *live.ConfigError, open *buffer) []protocol.Diagnostic {
	if open == nil {
		data, _ := os.ReadFile(mistake.Path) // without it, the mark goes to the start
		open = &buffer{text: document.Decode(data)}
	}
	return []protocol.Diagnostic{{
		Range: newText(open.text).rangeOf(mistake.Span), Severity: protocol.DiagnosticSeverityError,
		Source: protocol.NewOptional(name), Message: protocol.String(report.Clean(mistake.Message)),
	}}
}

// publish sends the files whose diagnostics have changed, and clears those that have none left.
func (s *session) publish(ctx context.Context, found diagnostics, buffers map[string]*buffer) {
	now := make(map[uri.URI][]protocol.Diagnostic, len(found))
	changes := map[uri.URI][]protocol.Diagnostic{}
	for path, list := range found {
		address := uriOf(path, buffers, s.root)
		now[address] = list
		// An editor may drop the marks of a file that it edits or closes.
		if buffers[path] != s.marked[path] || !reflect.DeepEqual(list, s.published[address]) {
			changes[address] = list
		}
	}
	for address := range s.published {
		if now[address] == nil {
			changes[address] = []protocol.Diagnostic{}
		}
	}
	s.published, s.marked = now, buffers
	for _, address := range slices.Sorted(maps.Keys(changes)) {
		params := &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: changes[address]}
		if s.client.PublishDiagnostics(ctx, params) != nil {
			return // the editor is gone
		}
	}
}

// pages holds the links to the rules' pages. Each is written to the cache when it is first needed, so it opens offline.
type pages map[model.Rule]uri.URI

// link returns "" if there is no page, or it cannot be written.
func (p pages) link(rule model.Rule) uri.URI {
	link, tried := p[rule]
	if tried {
		return link
	}
	if cache := remote.DefaultCache(); cache.Dir != "" && rule.Page != "" {
		path, err := filepath.Abs(filepath.Join(cache.Pages(), url.QueryEscape(rule.Name)+".md"))
		hasFolder := err == nil && os.MkdirAll(cache.Pages(), 0o700) == nil
		if hasFolder && os.WriteFile(path, []byte(rule.Page), 0o600) == nil {
			link = uri.File(path)
		}
	}
	p[rule] = link
	return link
}
