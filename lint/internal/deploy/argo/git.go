package argo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// fromGit is the git generator.
func (a *applicationSet) fromGit(generator *document.Node) (sets []parameters) {
	entries, ofFiles := generator.Get("directories").List(), false
	if len(entries) == 0 {
		entries, ofFiles = generator.Get("files").List(), true
	}
	at := generator.Get("repoURL").Scalar().Or(generator.Value).Span
	if slices.ContainsFunc(entries, func(entry *document.Node) bool { return entry.Get("path").Incomplete() }) {
		return []parameters{a.unknown(at, "the files do not tell which paths this generator picks")}
	}
	whose := a.WhoseURL(text(generator, "repoURL"))
	found, inTree := a.picked(entries, ofFiles)
	seesAll := whose == render.Ours && a.Tree.PathInRepository() == "."
	mayBeUnseen := len(found) == 0 && !seesAll
	if whose == render.Theirs || mayBeUnseen {
		if len(found) == 0 {
			return []parameters{a.unknown(at, "what this generator picks is not in this repository")}
		}
		return []parameters{a.unknownUntil(at, "this generator reads another repository", model.RemedyRepoURLs)}
	}
	for _, name := range found {
		if !ofFiles {
			sets = append(sets, a.pathParameters(generator, name, ""))
			continue
		}
		for _, set := range a.fromFile(inTree[name]) {
			set.Node = set.Without(cmp.Or(text(generator, "pathParamPrefix"), "path"))
			sets = append(sets, combined(set, a.pathParameters(generator, path.Dir(name), path.Base(name))))
		}
	}
	return sets
}

// picked returns the folders or files that some entries pick, from the top of their repository, and their names in the
// tree.
func (a *applicationSet) picked(entries []*document.Node, ofFiles bool) (found []string, inTree map[string]string) {
	inTree = map[string]string{}
	var excludes []func(string) bool
	for _, entry := range entries {
		pattern := text(entry, "path")
		matches := func(dir string) bool {
			matched, _ := path.Match(pattern, dir) // as Argo CD matches, which passes over a bad pattern too
			return matched && !strings.Contains("/"+dir, "/.")
		}
		if ofFiles {
			pattern = path.Clean(pattern)
			matches = pathspec(pattern)
		}
		if isTrue(entry, "exclude") {
			excludes = append(excludes, matches)
			continue
		}
		base := path.Dir(pattern[:strings.IndexAny(pattern+"*", "*?[\\")] + "x")
		top := a.FromTop(a.deployer.File(), base)
		if !a.IsDir(top) {
			continue
		}
		for _, file := range a.Tree.FilesWithSubmodules(top) {
			name := path.Join(base, strings.TrimPrefix(file, top+"/"))
			if ofFiles && matches(name) {
				inTree[name] = file
			}
			for dir := path.Dir(name); !ofFiles && dir != "." && dir != "/"; dir = path.Dir(dir) {
				if matches(dir) {
					inTree[dir] = ""
				}
			}
		}
	}
	for name := range inTree {
		if !slices.ContainsFunc(excludes, func(matches func(string) bool) bool { return matches(name) }) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found, inTree
}

// pathspec matches as git ls-files does, which Argo CD uses by default: a star crosses folders, and a folder gives its
// files.
func pathspec(pattern string) func(string) bool {
	compiled, err := glob.Compile(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern))
	return func(name string) bool {
		matches := err == nil && compiled.Match(name)
		return matches || strings.HasPrefix(name, pattern+"/")
	}
}

// fromFile returns the sets of a file, which holds one or a list of them.
func (a *applicationSet) fromFile(name string) (sets []parameters) {
	name = cmp.Or(a.Resolve(".", name), name)
	roots, err := document.ParseRoots(a.Shown(name), a.Text(name))
	if err != nil {
		return []parameters{a.unknown(a.Start(name), "this file of parameters does not parse")}
	}
	if len(roots) == 0 {
		return []parameters{{Node: document.NewMap(a.Start(name))}}
	}
	objects := roots[:1]
	if roots[0].Is(model.List) {
		objects = roots[0].Items
	}
	for _, object := range objects {
		if !object.Is(model.Map) {
			return []parameters{a.unknown(object.Span, "this file of parameters holds no map")}
		}
		sets = append(sets, a.inDialect(parameters{Node: object}))
	}
	return sets
}

// pathParameters describe a folder, and a file in it if one is given.
func (a *applicationSet) pathParameters(generator *document.Node, dir, file string) parameters {
	at := generator.Span
	parts, segments := document.NewMap(at), document.NewList(at)
	for key, name := range map[string]string{"basename": path.Base(dir), "filename": file} {
		if name != "" {
			put(parts, key, computed(name, at))
			put(parts, key+"Normalized", computed(normalize(name), at))
		}
	}
	for segment := range strings.SplitSeq(dir, "/") {
		segments.Items = append(segments.Items, computed(segment, at))
	}
	set := document.NewMap(at)
	put(set, "path", parts)
	if a.goTemplate {
		put(parts, "path", computed(dir, at))
		put(parts, "segments", segments)
	} else {
		set = flattened(set)
		put(set, "path", computed(dir, at))
		for i, segment := range segments.Items {
			put(set, fmt.Sprintf("path[%d]", i), segment)
		}
	}
	if prefix := text(generator, "pathParamPrefix"); prefix != "" {
		set = document.NewMap(at, document.Field{Key: model.Literal(prefix), Value: set})
	}
	return a.inDialect(parameters{Node: set})
}
