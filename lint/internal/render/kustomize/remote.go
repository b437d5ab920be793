package kustomize

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
)

var (
	// gitHost is a URL's scheme, user and host, with the separator that follows. kustomize's own parser is internal.
	gitHost = regexp.MustCompile(`^(?i:file://|(?:ssh|https?)://[^/]+/|[a-z][a-z0-9-]*@[^/:]+[/:]|github\.com[/:])`)
	// gitFolders are the ways to part a repository from a folder in it, in the order in which kustomize tries them.
	gitFolders = []*regexp.Regexp{
		regexp.MustCompile(`^(.*?_git/[^/]*)(.*)`), regexp.MustCompile(`^(.*?)//(.*)`),
		regexp.MustCompile(`^(.*?\.git)(.*)`), regexp.MustCompile(`^([^/]+/[^/]+)(.*)`),
	}
)

// remoteRef says what kustomize would fetch for a remote entry. It would try a file first, so the name has to tell.
func remoteRef(entry string) render.Ref {
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	options, _ := url.ParseQuery(query) // kustomize takes a malformed query for none
	revision := cmp.Or(options.Get("ref"), options.Get("version"))
	if strings.HasPrefix(entry, "http") && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(address)) {
		return render.Ref{Kind: remote.File, URL: entry}
	}
	host := gitHost.FindString(address)
	rest := address[len(host):]
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	}
	for _, form := range gitFolders {
		if parts := form.FindStringSubmatch(rest); parts != nil && host != "" {
			return render.Ref{
				Kind: remote.Git, URL: host + parts[1], Revision: revision, Path: strings.TrimPrefix(parts[2], "/"),
			}
		}
	}
	switch {
	case host == "file://":
		return render.Ref{Kind: remote.Git, URL: address, Revision: revision}
	case strings.HasPrefix(entry, "http"):
		return render.Ref{Kind: remote.File, URL: entry}
	}
	return render.Ref{URL: entry}
}
