package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// dependency is an entry of a chart's dependencies, as one release meets it.
type dependency struct {
	*document.Node
	parent *chart
	// keys lead from the release's values to its own.
	keys    key
	enabled bool
}

func (d dependency) isAbsent() bool { return slices.Contains(d.parent.absent, d.Node) }

// dependenciesFor returns the dependencies at every depth, but for those below one that is switched off.
// values are those that the chart itself sees, and tags those of the charts above it.
func (c *chart) dependenciesFor(values, tags *document.Node, above key) []dependency {
	var all []dependency
	tags = mergeValues(c.values.Get("tags"), tags)
	off := map[string]bool{}
	for _, entry := range c.dependencies {
		enabled := isEnabled(entry, values, tags)
		off[keyOf(entry)] = !enabled
		all = append(all, dependency{entry, c, above.with(keyOf(entry)), enabled})
	}
	for _, sub := range c.subcharts {
		if off[sub.key] {
			continue
		}
		own := values.Get(sub.key)
		if global := values.Get("global"); global.Is(model.Map) {
			own = mergeValues(own, document.MapOf("global", global))
		}
		all = append(all, sub.dependenciesFor(own, tags, above.with(sub.key))...)
	}
	return all
}

// isEnabled decides as Helm does: by the first condition that is a boolean, and else by the tags, of which one true is
// enough.
func isEnabled(entry, values, tags *document.Node) bool {
	for condition := range strings.SplitSeq(strings.TrimSpace(entry.Str("condition")), ",") {
		if value := values.Get(strings.Split(condition, ".")...); value.Is(model.Bool) || value.Is(model.Hole) {
			return value.Is(model.Hole) || value.True()
		}
	}
	enabled := true
	for _, tag := range entry.Get("tags").List() {
		value := tags.Get(tag.Text)
		isTrue := value.Is(model.Bool) && value.True()
		if isTrue || value.Is(model.Hole) {
			return true
		}
		enabled = enabled && !value.Is(model.Bool)
	}
	return enabled
}

// locateDependencies returns the dependencies that are in another folder or in the cache, by their folders.
func (c *chart) locateDependencies(r *render.Session, entries []*document.Node) map[string][]*document.Node {
	found := map[string][]*document.Node{}
	for _, entry := range entries {
		dir := locate(r, render.Source{Remote: c.remoteOf(r, entry)})
		if local, isLocal := strings.CutPrefix(entry.Str("repository"), "file://"); isLocal {
			dir = chartAt(r, r.Resolve(c.dir, local))
		}
		if dir != "" {
			found[dir] = append(found[dir], entry)
		}
	}
	return found
}

// remoteOf says where a dependency is kept. The chart's lock file gives its version, and the URL of an alias.
func (c *chart) remoteOf(r *render.Session, entry *document.Node) render.Ref {
	name := entry.Str("name")
	repository, version := render.RefText(entry.Get("repository")), render.RefText(entry.Get("version"))
	if repository == "" || strings.HasPrefix(repository, "file://") {
		return render.Ref{}
	}
	for _, lock := range []string{"requirements.lock", "Chart.lock"} {
		// Helm writes the entries of a lock in the order of the dependencies.
		locked := r.Root(path.Join(c.dir, lock)).Get("dependencies").List()
		if at := slices.Index(c.dependencies, entry); at < len(locked) && locked[at].Str("name") == name {
			version = lockedVersion(version, render.RefText(locked[at].Get("version")))
			if !strings.Contains(repository, "://") {
				repository = cmp.Or(locked[at].Str("repository"), repository)
			}
		}
	}
	return remote.ChartRef(repository, name, version)
}

// imported returns the layers that import-values takes from a subchart's defaults, lowest first.
func (c *chart) imported(defaults *document.Node) []*document.Node {
	var layers []*document.Node
	for _, entry := range c.dependencies {
		for _, each := range entry.Get("import-values").List() {
			child, parent := "exports."+each.Text, "."
			if each.Is(model.Map) {
				child, parent = each.Str("child"), each.Str("parent")
			}
			layer := defaults.Get(keyOf(entry)).Get(strings.Split(child, ".")...)
			if !layer.Is(model.Map) {
				continue
			}
			for _, key := range slices.Backward(strings.FieldsFunc(parent, func(r rune) bool { return r == '.' })) {
				layer = document.MapOf(key, layer)
			}
			layers = slices.Insert(layers, 0, layer)
		}
	}
	return layers
}

// only returns the part of a layer that a dependency sees: what is at some keys, and the global values on the way.
func only(layer *document.Node, keys []string) *document.Node {
	if len(keys) == 0 || !layer.Is(model.Map) {
		return layer
	}
	part := layer.Copy()
	part.Fields = slices.DeleteFunc(part.Fields, func(f document.Field) bool {
		return f.Key.Text != keys[0] && f.Key.Text != "global"
	})
	if own := part.Field(keys[0]); own != nil {
		own.Value = only(own.Value, keys[1:])
	}
	return part
}

// without returns a layer without what is at some keys.
func without(layer *document.Node, keys []string) *document.Node {
	if layer.Field(keys[0]) == nil {
		return layer
	}
	rest := layer.Copy()
	if len(keys) == 1 {
		rest.Fields = slices.DeleteFunc(rest.Fields, func(f document.Field) bool { return f.Key.Text == keys[0] })
	} else {
		rest.Field(keys[0]).Value = without(rest.Get(keys[0]), keys[1:])
	}
	return rest
}
