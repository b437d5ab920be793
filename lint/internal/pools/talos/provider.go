package talos

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// The blocks of Talos's Terraform provider.
const (
	talosGenerates  = "data.talos_machine_configuration"
	talosApplies    = "talos_machine_configuration_apply"
	talosBootstraps = "talos_machine_bootstrap"
)

// IsBlock reports whether ReadBlock reads a type of Terraform block.
func IsBlock(resourceType string) bool {
	return resourceType == talosGenerates || resourceType == talosApplies || resourceType == talosBootstraps
}

// ReadBlock gives a pool for each node to which a config is applied, and for each config that reaches its nodes in another way.
func ReadBlock(r *poolspec.Reading) {
	patches := r.Root.Get("config_patches")
	checked := r.Fork("").NewPool(r.FallbackName)
	talosSettings(checked, applyTalosPatches(checked, talosConfig{}, patches), r.Root.Str("machine_type") == "worker")

	blocks := r.TerraformRoot.Blocks
	switch r.Block.Type {
	case talosGenerates:
		appliesIt := func(apply terraform.Block) bool { return appliesTalosConfig(apply, *r.Block) }
		if !slices.ContainsFunc(blocks, appliesIt) {
			joinTalosCluster(r, r.Root)
			talosGenerated(quietPool(r, r.FallbackName), r.Root.Get("machine_type").Scalar(),
				document.NewMap(r.Root.Span), patches)
		}
	case talosApplies:
		d := quietPool(r, r.FallbackName)
		var applied talosConfig
		var read bool
		isApplied := func(config terraform.Block) bool { return appliesTalosConfig(*r.Block, config) }
		if at := slices.IndexFunc(blocks, isApplied); at >= 0 {
			config := blocks[at].Body
			joinTalosCluster(r, config)
			applied, read = talosGenerated(d, config.Get("machine_type").Scalar(), document.NewMap(r.Root.Span),
				config.Get("config_patches"), patches)
		} else {
			var first *document.Node
			if configs := r.TerraformRoot.OfType(talosGenerates); len(configs) > 0 {
				first = configs[0].Body
			}
			joinTalosCluster(r, first)
			d.UnknownBecause(r.Root.Span, "the config that it applies is not in the files", model.RemedySnapshot)
			talosGenerated(d, model.Value{Type: model.Hole, Span: r.Root.Span}, document.NewMap(r.Root.Span), patches)
		}
		if r.Block.Uncertain.Known() {
			d.OneNode(r.FallbackName)
			if read {
				d.NamedNode(applied.nodeName(model.Value{}))
			}
		}
	default:
		r.Declaration = &poolspec.Declaration{}
	}
}

func appliesTalosConfig(apply, config terraform.Block) bool {
	if apply.Type != talosApplies || config.Type != talosGenerates {
		return false
	}
	input := cmp.Or(apply.Body.Get("machine_configuration_input"),
		apply.Body.Get("machine_configuration_input_wo")).Scalar()
	inState := input.Known() && !input.Empty() && input.Text == config.Body.Str("machine_configuration")
	return inState || config.Names(input)
}

// joinTalosCluster names the cluster after a generated config. The root that bootstraps a cluster has all of its machines.
func joinTalosCluster(r *poolspec.Reading, config *document.Node) {
	name := config.Str("cluster_name")
	if name == "" && path.Base(r.TerraformRoot.Name) != "." {
		name = r.TerraformRoot.Name
	}
	r.Declaration.Cluster = cmp.Or(name, "talos")
	if len(r.TerraformRoot.OfType(talosBootstraps)) > 0 {
		r.Declaration.Whole = r.TerraformRoot.Unchosen == ""
		r.Declaration.Instance = r.TerraformRoot.Name + " " + r.Declaration.Cluster
	}
}
