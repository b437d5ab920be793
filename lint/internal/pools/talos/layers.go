package talos

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads a config that all machines share, which a script completes with a file for each role or node.

// isTalosBase holds for a config that leaves the machine's type to a patch or to a template.
func isTalosBase(doc document.Document) bool {
	return doc.Root.Str("version") == "v1alpha1" && doc.Root.At("cluster.clusterName").Present() &&
		certain(doc).Root.Str("machine.type") == "" && doc.Root.Get("machine").Is(model.Map)
}

// certain returns a template with holes for the values that are under a condition.
func certain(doc document.Document) document.Document {
	if !doc.Template {
		return doc
	}
	doc.Root = doc.Root.Map(func(node *document.Node) *document.Node {
		if node.Is(model.Map) {
			node.Partial = node.Open
		} else if node.Conditional && !node.Is(model.List) {
			node.Type = model.Hole
		}
		return node
	})
	return doc
}

// talosLayer is one file of patches.
type talosLayer struct {
	docs           []document.Document
	role, hostname model.Value
}

func (l talosLayer) file() string { return l.docs[0].File() }

func (l talosLayer) stem() string {
	stem, _, _ := strings.Cut(path.Base(l.file()), ".")
	return stem
}

func (l talosLayer) inFolder(name string) bool {
	return strings.Contains("/"+path.Dir(l.file())+"/", "/"+name+"/")
}

func (l talosLayer) isNode() bool {
	if l.hostname.Set() {
		return true
	}
	return l.role.Set() && l.inFolder("nodes")
}

func talosLayers(r *poolspec.Reading) []talosLayer {
	var layers []talosLayer
	for _, doc := range talosPatchesNearby(r) {
		if len(layers) == 0 || layers[len(layers)-1].file() != doc.File() {
			layers = append(layers, talosLayer{})
		}
		layer := &layers[len(layers)-1]
		layer.docs = append(layer.docs, doc)
		layer.role = layer.role.Or(doc.Root.At("machine.type").Scalar())
		layer.hostname = layer.hostname.Or(doc.Root.At("machine.network.hostname").Scalar())
		if doc.Kind == hostnameConfig {
			layer.hostname = layer.hostname.Or(doc.Root.Get("hostname").Scalar())
		}
	}
	return layers
}

// ownsTalosLayer reports whether no other config is as near to a file as this one.
func ownsTalosLayer(r *poolspec.Reading, layer talosLayer) bool {
	dir := path.Dir(r.File())
	return source.Under(layer.file(), dir) && !slices.ContainsFunc(r.All, func(doc document.Document) bool {
		other := path.Dir(doc.File())
		return doc.File() != r.File() && source.Under(doc.File(), dir) && source.Under(layer.file(), other) &&
			isTalosBase(doc)
	})
}

// readTalosBase gives a pool for each node's file, or else for each role's. It reports whether there is any.
func readTalosBase(r *poolspec.Reading, base talosConfig) bool {
	layers := talosLayers(r)
	isMachine := func(l talosLayer) bool { return l.isNode() && ownsTalosLayer(r, l) }
	if !slices.ContainsFunc(layers, isMachine) {
		isMachine = func(l talosLayer) bool { return l.role.Set() && ownsTalosLayer(r, l) }
	}
	for _, machine := range layers {
		if !isMachine(machine) {
			continue
		}
		// A node's role is in its own file, or in the one that its folder is named after.
		applied := []talosLayer{machine}
		isItsRole := func(l talosLayer) bool { return l.role.Set() && !isMachine(l) && machine.inFolder(l.stem()) }
		if at := slices.IndexFunc(layers, isItsRole); at >= 0 {
			applied = []talosLayer{layers[at], machine}
		}
		config, known := base, true
		for _, layer := range applied {
			for _, doc := range layer.docs {
				next, followed := config.patched(doc)
				config, known = next, known && followed
			}
		}
		at := machine.docs[0].Root.Span
		d := quietPool(r, machine.hostname, model.Value{Type: model.String, Text: machine.stem(), Span: at})
		if machine.hostname.Set() {
			d.NamedNode(config.nodeName(machine.hostname))
		}
		talosMachine(d, config, base.node != nil)
		if !known {
			unknownPatch(d, at)
		}
		role := config.main.At("machine.type").Scalar()
		for _, other := range layers {
			otherRole := role.Set() && role.Known() && other.role.Set() && other.role.Known() &&
				other.role.Text != role.Text
			if !isMachine(other) && other.file() != applied[0].file() && !otherRole {
				doubtPatches(d, config, base.node != nil, other.docs)
			}
		}
	}
	return len(r.Drafts) > 0
}

// quietPool starts a pool whose mistakes are told where each of its parts is read by itself.
func quietPool(r *poolspec.Reading, names ...model.Value) *poolspec.Draft {
	d := r.Scratch().NewPool(names...)
	r.Drafts = append(r.Drafts, d)
	return d
}
