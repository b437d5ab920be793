package reader

import (
	"bytes"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/model"
)

// addSnapshot reads a cluster's pools and residents, and takes its other objects to be deployed there.
func (r Request) addSnapshot(into *Contents, doc document.Document) {
	read := snapshot.Read(doc, max(r.sighting, model.InSnapshot))
	for _, unread := range read.Unread {
		into.unread(unread)
	}
	if read.Declaration == nil {
		into.unreadablePools(doc.File(), deploy.Destination{})
		return
	}
	into.declarations = append(into.declarations, read.Declaration)
	inCluster := Request{deployment: deployment{destination: read.Declaration.Destination}}
	for _, object := range read.Objects {
		var held Contents
		inCluster.extract(&held, object)
		into.Add(&Contents{RuntimeClasses: held.RuntimeClasses, companions: held.companions})
	}
}

// Live reads a snapshot that was taken for this run.
func (r Request) Live(name string, text []byte) *Contents {
	r.sighting = model.Now
	return r.Stream(name, text)
}

// DropStale takes out the snapshots in files of the clusters that were asked for this run.
func (c *Contents) DropStale(isLive func(file string) bool) {
	isAsked, isStale := map[topology.Site]bool{}, map[string]bool{}
	for _, spec := range c.Specs {
		isAsked[spec.Destination] = isAsked[spec.Destination] || isLive(spec.Source)
	}
	for _, spec := range c.Specs {
		if isAsked[spec.Destination] && !isLive(spec.Source) {
			isStale[spec.Source] = true
			// The user's word on that file holds for what takes its place.
			at := slices.IndexFunc(c.Specs, func(live *topology.Spec) bool {
				return live.Destination == spec.Destination && isLive(live.Source)
			})
			c.Specs[at].Listings = append(c.Specs[at].Listings, spec.Listings...)
		}
	}
	c.Specs = slices.DeleteFunc(c.Specs, func(spec *topology.Spec) bool { return isStale[spec.Source] })
	c.Companions = slices.DeleteFunc(c.Companions, func(each Companion) bool { return isStale[each.Origin.File] })
	c.Unread = slices.DeleteFunc(c.Unread, func(each model.Unread) bool { return isStale[each.Span.File] })
	c.Skipped = slices.DeleteFunc(c.Skipped, func(each model.Skipped) bool { return isStale[each.File] })
	c.RuntimeClasses = slices.DeleteFunc(c.RuntimeClasses, func(each topology.RuntimeClass) bool {
		return isStale[each.Origin.File]
	})
}

// noteDamagedSnapshot reports a file among the snapshots that is no longer one, since its cluster would go in silence.
func (c *Contents) noteDamagedSnapshot(file string, text []byte) {
	if path.Base(path.Dir(file)) != snapshot.Folder || len(c.declarations)+len(c.specs)+len(c.Unread) > 0 {
		return
	}
	// Other files may be kept there too.
	_, failure := document.ParseFile(file, text)
	if failure == nil && len(bytes.TrimSpace(text)) > 0 && !bytes.Contains(text, []byte("taintlint snapshot")) {
		return
	}
	if _, err := snapshot.Unmarshal(file, text); err != nil {
		c.unread(model.Broken(model.Span{File: file, Line: 1, Column: 1}, err.Error(), snapshot.Remedy(err)))
	}
}
