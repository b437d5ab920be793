package lsp

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// diagnose checks the root with the editor's texts. A file that is broken while it is typed shows its own findings, and
// the others are judged by its last readable text: else each unclosed bracket in a pool would clear all its workloads'
// marks.
func (s *session) diagnose(ctx context.Context, buffers map[string]*buffer) (diagnostics, error) {
	s.view = nil
	configPath := s.root.OnDisk(config.FileName)
	maps.DeleteFunc(s.readable, func(path string, _ []byte) bool { return buffers[path] == nil && path != configPath })
	texts := map[string][]byte{}
	for path, open := range buffers {
		texts[path] = open.text
	}
	broken := diagnostics{}
	result, err := s.check(ctx, texts)
	if mistake, isConfig := errors.AsType[*live.ConfigError](err); isConfig {
		broken[mistake.Path] = configDiagnostics(mistake, buffers[mistake.Path])
		s.fallBack(texts, mistake.Path)
		if result, err = s.check(ctx, texts); err != nil {
			return broken, ctx.Err() // without a config that was ever good, nothing else can be judged
		}
	}
	if err != nil {
		return nil, err
	}
	v := newView(s, result, buffers, broken)
	halfTyped := s.halfTyped(v)
	for _, path := range halfTyped {
		broken[path] = list.Map(v.findings[path], v.diagnostic)
		s.fallBack(texts, path)
	}
	s.rememberReadable(v, configPath)
	if len(halfTyped) > 0 {
		if result, err = s.check(ctx, texts); err != nil {
			return nil, err
		}
		v = newView(s, result, buffers, broken)
	}
	found := diagnostics{}
	for path := range v.findings {
		found[path] = list.Map(v.findings[path], v.diagnostic)
	}
	maps.Copy(found, broken)
	s.view = v
	return found, nil
}

// fallBack takes a file's last readable text, or else the disk's.
func (s *session) fallBack(texts map[string][]byte, path string) {
	delete(texts, path)
	if text, found := s.readable[path]; found {
		texts[path] = text
	}
}

func (s *session) rememberReadable(v *view, configPath string) {
	for path, open := range v.buffers {
		if v.broken[path] == nil && !v.has(path, "unreadable-file") && !v.failsToRender(path) {
			s.readable[path] = open.text
		}
	}
	if v.broken[configPath] == nil {
		s.readable[configPath], _ = v.Workspace.ReadFile(config.FileName) // an empty config is as good as none
	}
}

// halfTyped returns the open files that do not parse and are not saved so. A template that never rendered is none.
func (s *session) halfTyped(v *view) (paths []string) {
	for path, open := range v.buffers {
		_, wasReadable := s.readable[path]
		stoppedRendering := wasReadable && v.failsToRender(path)
		isBroken := v.has(path, "unreadable-file") || stoppedRendering
		if v.broken[path] == nil && isBroken && !isSaved(path, open) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isSaved(path string, open *buffer) bool {
	saved, err := os.ReadFile(path)
	return err == nil && bytes.Equal(document.Decode(saved), document.Decode(open.text))
}

// failsToRender holds for a broken kustomization or template, but not for a release whose chart is just not fetched.
func (v *view) failsToRender(path string) bool {
	if !v.has(path, "not-rendered") {
		return false
	}
	_, err := document.ParseFile(path, v.buffers[path].text)
	return err != nil
}

func (v *view) has(path, rule string) bool {
	return slices.ContainsFunc(v.findings[path], func(f *model.Finding) bool { return f.Rule == rule })
}
