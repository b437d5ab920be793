package kustomize

import (
	"testing"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
)

func TestRemoteRef(t *testing.T) {
	git := func(url, revision, path string) render.Ref {
		return render.Ref{Kind: remote.Git, URL: remote.Address(url), Revision: revision, Path: path}
	}
	for entry, want := range map[string]render.Ref{
		"github.com/acme/base/deploy/prod?ref=v1":         git("https://github.com/acme/base", "v1", "deploy/prod"),
		"https://example.com/a/b/c//deploy?version=v2":    git("https://example.com/a/b/c", "v2", "deploy"),
		"git@example.com:a/b/c.git/deploy":                git("git@example.com:a/b/c.git", "", "deploy"),
		"git::https://example.com/org/_git/base/x?ref=v3": git("https://example.com/org/_git/base", "v3", "x"),
		"https://example.com/a/b/releases/all.yaml":       {Kind: remote.File, URL: "https://example.com/a/b/releases/all.yaml"},
	} {
		if got := remoteRef(entry); got != want {
			t.Errorf("%s: got %+v, want %+v", entry, got, want)
		}
	}
}
