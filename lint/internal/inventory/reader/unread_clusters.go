package reader

import (
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
)

// findUnreadClusters looks at the files that nothing else reads. Source code is opened only inside a project that may make clusters.
func (r Request) findUnreadClusters(into *Contents) {
	files, projects, held := r.Tree.Files("."), map[string]string{}, map[string]string{}
	for _, name := range files {
		if project := pools.ProjectOf(path.Base(name)); project != "" {
			projects[path.Dir(name)] = project
		}
	}
	var sources []code
	dirs := slices.Sorted(maps.Keys(projects))
	for _, name := range files {
		project := ""
		for _, dir := range dirs { // the innermost comes last
			if source.Under(name, dir) {
				project = projects[dir]
			}
		}
		if !pools.MayMakeCluster(name, project) || isManifest(name) || !r.Wants(name) {
			continue
		}
		if _, isPassedOver := r.passesOver(name, held); isPassedOver {
			continue
		}
		sources = append(sources, code{name, project})
	}
	for _, found := range parallel.Map(sources, r.readCode) {
		into.Add(found)
	}
}

// code is a file that may make a cluster, with the kind of project that it is in.
type code struct{ name, project string }

func (r Request) readCode(file code) *Contents {
	return kept(r.session, r.usual, file, func(r Request) *Contents {
		contents := &Contents{}
		if text, err := r.Tree.ReadFile(file.name); err == nil {
			contents.noteUnreadCluster(path.Join(r.Prefix, file.name), text, file.project)
		}
		return contents
	})
}

func (c *Contents) noteUnreadCluster(file string, text []byte, project string) {
	unread, found := pools.UnreadCluster(file, text, project)
	if !found {
		return
	}
	c.Unread = append(c.Unread, unread)
	c.skip(file, unread.Why+"; "+unread.Remedy.String())
	if !words.IsTrial(file) {
		c.UnreadClusters = append(c.UnreadClusters, file)
	}
}
