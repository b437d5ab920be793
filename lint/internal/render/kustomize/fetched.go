package kustomize

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// refIn is remoteRef for an entry of a field, of which only some take a folder.
func refIn(field, entry string) render.Ref {
	takesFolder := slices.Contains([]string{"resources", "bases", "components", "generators", "transformers"}, field)
	if !takesFolder && strings.HasPrefix(entry, "http") {
		return render.Ref{Kind: remote.File, URL: remote.Address(entry)}
	}
	ref := remoteRef(entry)
	ref.HoldsObjects = ref.Kind == remote.File
	return ref
}

// useFetched turns the remote entries of a field into paths to their fetched copies, so that kustomize fetches nothing.
func (k *kustomization) useFetched(r *render.Session, field string) {
	list := k.root.Get(field)
	if !list.Is(model.List) {
		return
	}
	list = list.Copy()
	for i, entry := range list.Items {
		if !entry.Is(model.Map) {
			list.Items[i] = k.fetched(r, field, entry)
		} else if file := entry.Field("path"); file != nil {
			list.Items[i] = entry.Copy()
			list.Items[i].Put(file.Key, k.fetched(r, field, file.Value))
		}
	}
	k.root.Put(k.root.Field(field).Key, list)
}

// fetched returns the path to the copy of a remote entry, or else the entry.
func (k *kustomization) fetched(r *render.Session, field string, entry *document.Node) *document.Node {
	if !k.isRemote(r, entry) {
		return entry
	}
	var name string
	if ref := refIn(field, entry.Text); ref.Kind == remote.File {
		name = r.FetchedFileOf(ref)
	} else {
		name, _ = r.Fetched(ref)
	}
	if name == "" {
		return entry
	}
	toTop := "./"
	if k.dir != "." {
		toTop = strings.Repeat("../", strings.Count(k.dir, "/")+1)
	}
	return document.NewScalar(model.String, toTop+name, entry.Span)
}

// resolve finds the file or folder of an entry, which useFetched may have led into another source.
func (k *kustomization) resolve(r *render.Session, entry string) string {
	if name := path.Join(k.dir, entry); source.IsRemote(name) && source.MountOf(name) != source.MountOf(k.dir) {
		return r.Resolve(name, ".")
	}
	return r.Resolve(k.dir, entry)
}

// confine empties a fetched kustomization that names a path outside its own source. kustomize refuses such a one too,
// and here it would get the files of the repository.
func (k *kustomization) confine(r *render.Session) {
	own := source.MountOf(k.dir)
	if own == "" {
		return
	}
	var outside string
	check := func(text string) {
		for _, name := range []string{text, text[strings.IndexByte(text, '=')+1:]} {
			if !path.IsAbs(name) {
				name = path.Join(mount, k.dir, name)
			}
			within := inTree(r, path.Clean(name))
			if within != "" && source.MountOf(within) != own && !strings.Contains(text, "\n") {
				outside = text
			}
		}
	}
	eachText(k.root, check)
	for _, field := range k.root.Entries() {
		name := strings.ToLower(field.Key.Text) // kustomize ignores the case
		if name != "generators" && name != "transformers" {
			continue
		}
		k.filter(field.Key.Text, func(entry *document.Node) bool {
			for _, config := range k.configs(r, entry) {
				eachText(config.Root, check)
			}
			// Only a build tells the configs of a folder, and so the files that they name.
			isBuilt := r.IsDir(r.Resolve(k.dir, entry.Text))
			if isBuilt {
				why := "the plug-in configs in the folder " + entry.Text + " of a fetched source are not run"
				k.remove(field.Key.Text, entry.Text, render.Partial(render.Plugin, entry.Span, why))
			}
			return isBuilt
		})
	}
	if outside == "" {
		return
	}
	why := "the path " + outside + " leaves the fetched source"
	k.remove("resources", outside, render.Unplaced(render.MissingSource, k.root.Span, why))
	k.root.Fields = slices.DeleteFunc(k.root.Fields, func(f document.Field) bool {
		return f.Key.Text != "apiVersion" && f.Key.Text != "kind"
	})
	k.root.Put(model.Literal("resources"), document.NewList(k.root.Span))
}

// markFetched tells the resources of a fetched target which of the user's entries brought them.
func (k *kustomization) markFetched(r *render.Session, target string, resources []*resource) {
	if !source.IsRemote(target) || source.IsRemote(k.dir) {
		return
	}
	entries := k.references()
	at := slices.IndexFunc(entries, func(entry *document.Node) bool { return k.resolve(r, entry.Text) == target })
	for _, each := range resources {
		each.entry = entries[at].Span
	}
}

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
		return render.Ref{Kind: remote.File, URL: remote.Address(entry)}
	}
	host := gitHost.FindString(address)
	rest := address[len(host):]
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	}
	for _, form := range gitFolders {
		if parts := form.FindStringSubmatch(rest); parts != nil && host != "" {
			return render.Ref{
				Kind: remote.Git, URL: remote.Address(host + parts[1]), Revision: revision,
				Path: strings.TrimPrefix(parts[2], "/"),
			}
		}
	}
	switch {
	case host == "file://":
		return render.Ref{Kind: remote.Git, URL: remote.Address(address), Revision: revision}
	case strings.HasPrefix(entry, "http"):
		return render.Ref{Kind: remote.File, URL: remote.Address(entry)}
	}
	return render.Ref{URL: remote.Address(entry)}
}
