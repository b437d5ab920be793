package workloads

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Layout holds the dotted paths at which some settings have a pod's fields. An empty one is Kubernetes' own name.
type Layout struct{ NodeSelector, Tolerations, Affinity, Resources string }

// renamed returns the settings under Kubernetes' names.
func (l Layout) renamed(node *document.Node) *document.Node {
	spec := node.Copy()
	for _, field := range []struct{ name, path string }{
		{"nodeSelector", l.NodeSelector}, {"tolerations", l.Tolerations},
		{"affinity", l.Affinity}, {"resources", l.Resources},
	} {
		if field.path != "" {
			spec = spec.Without(field.name, field.path)
			put(spec, field.name, node.At(field.path))
		}
	}
	return spec
}

// read finds the pods of a map, or of a list of maps, if one of them has the layout's selector.
func (l Layout) read(s settings) (pods []pod) {
	items := s.node.List()
	if s.node.Is(model.Map) {
		items = []*document.Node{s.node}
	}
	if !slices.ContainsFunc(items, func(item *document.Node) bool { return item.At(l.NodeSelector).Is(model.Map) }) {
		return nil
	}
	for i, item := range items {
		spec, at := podSpecIn(l.renamed(item)), s.at
		if item != s.node {
			at = itemAt(at, i)
		}
		if spec != nil {
			pods = append(pods, pod{spec: spec, at: at})
		}
	}
	return pods
}

// Shape is a row of the table of applications that the config adds.
type Shape struct {
	Layout
	// Files matches those that hold it.
	Files interface{ Match(file string) bool }
	// Path is dotted. In it, * stands for one key or item, and ** for any number.
	Path    string
	PerNode bool

	found atomic.Bool
}

// Found reports whether any document has had the shape.
func (s *Shape) Found() bool { return s.found.Load() }

// MarkFound records that a copy was found.
func (s *Shape) MarkFound() { s.found.Store(true) }

// Shapes are the rows of a config.
type Shapes []*Shape

// Copy returns the same shapes, of which none is found yet.
func (s Shapes) Copy() Shapes {
	return list.Map(s, func(each *Shape) *Shape {
		return &Shape{Layout: each.Layout, Files: each.Files, Path: each.Path, PerNode: each.PerNode}
	})
}

// Cover reports whether a file may hold one of the shapes.
func (s Shapes) Cover(file string) bool {
	return slices.ContainsFunc(s, func(shape *Shape) bool { return shape.Files.Match(file) })
}

// MayHold reports, without parsing, whether a text whose file is not known may hold one of the shapes.
func (s Shapes) MayHold(chunk document.Chunk) bool {
	return slices.ContainsFunc(s, func(shape *Shape) bool {
		path := cmp.Or(shape.NodeSelector, shape.Tolerations, shape.Affinity, shape.Resources, shape.Path)
		first, _, _ := strings.Cut(path, ".")
		return chunk.Mentions(strings.Trim(first, "*"))
	})
}

// asFolders writes a dotted path as a glob takes it.
var asFolders = strings.NewReplacer(".", "/", "[", "/", "]", "", "/", "|")

// matches reports whether the shape is meant for a map at a path. Merged values have entries from several files.
func (s *Shape) matches(node *document.Node, at string) bool {
	if !doublestar.MatchUnvalidated(asFolders.Replace(s.Path), strings.TrimPrefix(asFolders.Replace(at), "/")) {
		return false
	}
	isFromFile := func(f document.Field) bool { return s.Files.Match(f.Key.Span.File) }
	return s.Files.Match(node.Span.File) || slices.ContainsFunc(node.Fields, isFromFile)
}

// at returns the first shape that a map at a path has, or nil.
func (s Shapes) at(node *document.Node, at string) (first *Shape) {
	for _, shape := range s {
		if !shape.matches(node, at) {
			continue
		}
		if shape.PerNode || podSpecIn(shape.renamed(node)) != nil {
			shape.found.Store(true)
			first = cmp.Or(first, shape)
		}
	}
	return first
}

// overrule reports whether the config gives an application's pod other fields.
func (s Shapes) overrule(p pod) bool {
	return slices.ContainsFunc(s, func(shape *Shape) bool {
		return shape.Layout != Layout{} && shape.matches(p.spec, p.at)
	})
}
