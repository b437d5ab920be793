package pools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

// ownFormat is for pools that exist only in a provider's console.
var ownFormat = poolspec.Format{
	Name: "taintlint", Consumer: "Kubernetes", Groups: []string{ownGroup}, Kinds: []string{"NodePools"}, Read: readOwn,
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
		why := fmt.Sprintf("%s has no kind %q", ownVersion, r.Kind)
		if r.Kind == "" {
			why = "its kind is missing"
		}
		refuse(r, r.Root.Get("kind").Scalar().Or(r.Root.Value).Span, why,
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
	list := document.NewList(pools[0].Span, pools...)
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

// ownSize reads the size of a pool in a NodePools file.
func ownSize(d *poolspec.Draft, pool *document.Node) {
	types, zones := textList(d.Reading, pool, "machineTypes"), textList(d.Reading, pool, "zones")
	if len(types)+len(zones) > 0 {
		d.AddMachine(poolspec.Machine{Types: types, Zones: zones})
	}
	if count := pool.Get("maxNodes"); count.Present() && count.Known() {
		if number, whole := count.Int(); !whole || number < 0 {
			refuse(d.Reading, count.Span, "maxNodes must be a whole number, without quotes",
				"write the most nodes that the pool may have, such as 3")
		}
		d.ReadMaxSize(count)
		d.MaxNodes(count.Value, 1)
	}
	ownAllocatable(d, pool.Get("allocatable"))
}

// textList reads a list of texts.
func textList(r *poolspec.Reading, pool *document.Node, key string) []model.Value {
	list := pool.Get(key)
	if list.Present() && list.Known() && !list.Is(model.List) {
		refuse(r, list.Span, key+" must be a list", "put it in brackets")
		return nil
	}
	for _, item := range list.List() {
		isNoName := !item.Is(model.String) || item.Text == ""
		if item.Known() && isNoName {
			refuse(r, item.Span, "an entry of "+key+" must be a text that is not empty",
				"write a name, in quotes if it is a number")
			return nil
		}
	}
	return poolspec.Scalars(list)
}

func ownAllocatable(d *poolspec.Draft, node *document.Node) {
	if node.Present() && node.Known() && !node.Is(model.Map) {
		refuse(d.Reading, node.Span, "allocatable must be a map", "write it as {cpu: 4, memory: 15Gi}")
	}
	resources, whole := model.Resources{}, !node.Incomplete()
	for _, field := range node.Entries() {
		amount, valid := requests.Amount(field.Value.Value)
		if !valid && field.Value.Known() {
			refuse(d.Reading, field.Value.Span,
				fmt.Sprintf("%q is no quantity of %s", field.Value.Text, field.Key.Text),
				"write it as 4, 3920m or 15Gi")
		}
		resources[field.Key.Text], whole = amount, whole && valid
	}
	if len(resources) == 0 || !whole {
		return
	}
	stated := Allocatable("", resources)
	// The GPUs of its types need not be repeated.
	statesAllGPUs := stated.GPUs > 0 || len(d.Size.Types) == 0
	stated.GPUsKnown = stated.GPUsKnown && statesAllGPUs
	d.Size.Machines, d.Size.Listed, d.Size.Span = []*model.Machine{stated}, true, node.Span
}
