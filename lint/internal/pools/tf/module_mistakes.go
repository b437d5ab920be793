package tf

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// This file records the taints that a provider or a module refuses, or silently drops.

// requireValues is for the providers whose taint block needs a value, even an empty one.
func requireValues(path string) func(*poolspec.Draft, *document.Node) {
	return func(d *poolspec.Draft, spec *document.Node) {
		for _, taint := range poolspec.BlocksOf(spec.At(path)) {
			if taint.Is(model.Map) && !taint.Incomplete() && taint.Field("value") == nil && taint.Field("key") != nil {
				d.Reading.RecordTaints(d.Owner, model.Oddity{
					Kind: model.Missing, Field: "a taint", Found: taint.Value, Want: "value",
				})
			}
		}
	}
}

// checkGroupTaints looks at the taints input of one of the EKS module's groups.
func checkGroupTaints(d *poolspec.Draft, spec *document.Node, managed bool) {
	switch field := spec.Field("taints"); {
	case field == nil || !field.Value.Filled() || !field.Value.Known():
	case managed && field.Value.Is(model.List) && pinnedMajors(d.Reading).within(fromV21):
		d.Reading.RecordTaints(d.Owner, model.Oddity{
			Kind: model.WrongShape, Field: "taints", Found: field.Value.Value,
			Want: "a map, from version 21 of the module on",
		})
	case !managed && len(d.Taints) == 0:
		d.Reading.RecordTaints(d.Owner, model.Oddity{
			Kind: model.Misplaced, Field: "taints", Found: field.Key,
			Want: "--register-with-taints in the group's user data",
		})
		d.UnknownTaints(field.Key)
	}
}

// checkTaintKeys records each key of the GKE module's node_pools_taints that is a typo of a pool's name.
func checkTaintKeys(r *poolspec.Reading) {
	taints := r.Root.Get("node_pools_taints")
	for _, field := range taints.Entries() {
		if !field.Value.Filled() || slices.ContainsFunc(r.Drafts,
			func(d *poolspec.Draft) bool { return d.Name == field.Key.Text }) {
			continue
		}
		for _, d := range r.Drafts {
			if taints.Get(d.Name) == nil && spelling.Typo(field.Key.Text, d.Name) {
				r.RecordTaints(d.Owner, model.Oddity{
					Kind: model.Misspelled, Field: field.Key.Text, Found: field.Key, Want: d.Name,
				})
				d.UnknownTaints(field.Key)
			}
		}
	}
}
