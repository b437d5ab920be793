package pools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

// ownFormat is for pools that exist only in a provider's console.
var ownFormat = poolspec.Format{
	Name: "taintlint", Consumer: "Kubernetes", Groups: []string{ownGroup}, Kinds: []string{"NodePools"}, Read: readOwn,
	Reads: "`labels`, `taints`",
}

const (
	ownGroup   = "taintlint"
	ownVersion = ownGroup + "/v1"
)

func readOwn(r *poolspec.Reading) {
	r.Declaration.Cluster, r.Declaration.Whole = r.Root.Str("metadata.name"), true
	if r.APIVersion != ownVersion {
		refuse(r, r.Root.Get("apiVersion").Span, "this taintlint reads only "+ownVersion, "upgrade taintlint")
		return
	}
	if r.Kind != "NodePools" {
		refuse(r, r.Root.Get("kind").Scalar().Or(r.Root.Value).Span,
			fmt.Sprintf("%s has no kind %q", ownVersion, r.Kind),
			"write kind: NodePools, or ClusterSnapshot if taintlint wrote it")
		return
	}
	allowOnly(r, r.Root, "apiVersion", "kind", "metadata", "pools")
	if list := r.Root.Get("pools"); list.Present() && list.Known() && !list.Is(model.List) {
		refuse(r, list.Span, "pools must be a list", "start each pool with \"- name:\"")
	}
	ownPools(r, r.Root.Get("pools"))
}

// ReadInline reads pools that a config holds, which are written as in a NodePools file.
func ReadInline(cluster string, pools []*document.Node) poolspec.Found {
	var found poolspec.Found
	list := &document.Node{Value: model.Value{Type: model.List, Span: pools[0].Span}, Items: pools}
	r := poolspec.Reading{
		Document: document.Document{Root: list, Kind: "cluster"}, Format: &ownFormat, Found: &found,
		Declaration: &poolspec.Declaration{Cluster: cluster, Whole: true},
	}
	ownPools(&r, list)
	r.Finish()
	return found
}

func ownPools(r *poolspec.Reading, list *document.Node) {
	r.EachOf(list, func(pool *document.Node) {
		d := r.NewPool(pool.Get("name").Scalar())
		if d.Name == "" {
			refuse(r, pool.Span, "a pool has no name", "add a name")
		}
		d.Owner = d.Object
		d.ReadLabels(pool.Get("labels"))
		d.ReadTaints(pool, "taints", poolspec.TaintShape{Fields: poolspec.TaintFields, Strings: true, Converts: true})
		if !allowOnly(r, pool, "name", "labels", "taints", "machineTypes", "allocatable", "maxNodes", "zones") {
			d.UnknownLabels(pool.Value)
			d.UnknownTaints(pool.Value)
		}
		d.InferPlatform()
		ownSize(d, pool)
		// Any platform's pool-name label may be on the nodes, even if the author did not list it.
		for _, key := range platform.PoolKeys {
			if label, declared := d.Labels[key]; declared {
				label.NamesPool = true
				d.Labels[key] = label
			}
			d.LeaveUnknown(key)
		}
	})
}

func refuse(r *poolspec.Reading, span model.Span, reason, help string) {
	r.Found.Unread = append(r.Found.Unread, model.Broken(span, reason, model.Advice(help)))
	r.Declaration.MorePools = model.OpenBecause("a pool spec could not be read")
}

func allowOnly(r *poolspec.Reading, node *document.Node, allowed ...string) bool {
	clean := true
	for _, field := range node.Entries() {
		if slices.Contains(allowed, field.Key.Text) {
			continue
		}
		help := "the keys here are " + strings.Join(allowed, ", ")
		if nearest, found := spelling.Nearest(field.Key.Text, allowed); found {
			help = fmt.Sprintf("change it to %q", nearest)
		}
		refuse(r, field.Key.Span, fmt.Sprintf("NodePools has no key %q", field.Key.Text), help)
		clean = false
	}
	return clean
}
