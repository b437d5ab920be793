package pools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

// ownFormat is for pools that exist only in a provider's console.
var ownFormat = format{name: "taintlint", consumer: "Kubernetes", groups: []string{ownGroup}, kinds: []string{"NodePools"}, read: readOwn, reads: "`labels`, `taints`"}

const (
	ownGroup   = "taintlint"
	ownVersion = ownGroup + "/v1"
)

func readOwn(r *reading) {
	r.declaration.Cluster, r.declaration.Whole = r.Root.Str("metadata.name"), true
	if r.APIVersion != ownVersion {
		r.refuse(r.Root.Get("apiVersion").Span, "this taintlint reads only "+ownVersion, "upgrade taintlint")
		return
	}
	if r.Kind != "NodePools" {
		r.refuse(r.Root.Get("kind").Scalar().Or(r.Root.Value).Span, fmt.Sprintf("%s has no kind %q", ownVersion, r.Kind), "write kind: NodePools")
		return
	}
	r.allowOnly(r.Root, "apiVersion", "kind", "metadata", "pools")
	if list := r.Root.Get("pools"); list.Present() && list.Known() && !list.Is(model.List) {
		r.refuse(list.Span, "pools must be a list", "start each pool with \"- name:\"")
	}
	r.ownPools(r.Root.Get("pools"))
}

// ReadInline reads pools that a config holds, which are written as in a NodePools file.
func ReadInline(cluster string, pools []*document.Node) Found {
	var found Found
	list := &document.Node{Value: model.Value{Type: model.List, Span: pools[0].Span}, Items: pools}
	r := reading{Document: document.Document{Root: list, Kind: "cluster"}, format: &ownFormat, found: &found, declaration: &Declaration{Cluster: cluster, Whole: true}}
	r.ownPools(list)
	r.finish()
	return found
}

func (r *reading) ownPools(list *document.Node) {
	r.eachOf(list, func(pool *document.Node) {
		d := r.pool(pool.Get("name").Scalar())
		if d.Name == "" {
			r.refuse(pool.Span, "a pool has no name", "add a name")
		}
		d.owner = d.Object
		d.labels(pool.Get("labels"))
		d.taints(pool, "taints", taintShape{fields: taintFields, strings: true, converts: true})
		if !r.allowOnly(pool, "name", "labels", "taints", "machineTypes", "allocatable", "maxNodes", "zones") {
			d.unknownLabels(pool.Value)
			d.unknownTaints(pool.Value)
		}
		d.inferPlatform()
		d.ownSize(pool)
		// Any platform's pool-name label may be on the nodes, even if the author did not list it.
		for _, key := range platform.PoolKeys {
			if label, declared := d.Labels[key]; declared {
				label.NamesPool = true
				d.Labels[key] = label
			}
			d.leaveUnknown(key)
		}
	})
}

func (r *reading) refuse(span model.Span, reason, help string) {
	r.found.Unread = append(r.found.Unread, model.Unread{Span: span, Reason: reason, Help: help, Broken: true})
	r.declaration.OpenBecause = "a pool spec could not be read"
}

func (r *reading) allowOnly(node *document.Node, allowed ...string) bool {
	clean := true
	for _, field := range node.Entries() {
		if slices.Contains(allowed, field.Key.Text) {
			continue
		}
		help := "the keys here are " + strings.Join(allowed, ", ")
		if nearest, found := spelling.Nearest(field.Key.Text, allowed); found {
			help = fmt.Sprintf("change it to %q", nearest)
		}
		r.refuse(field.Key.Span, fmt.Sprintf("NodePools has no key %q", field.Key.Text), help)
		clean = false
	}
	return clean
}
