package pools

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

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
