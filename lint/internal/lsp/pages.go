package lsp

import (
	"net/url"
	"os"
	"path/filepath"

	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/model"
)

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
