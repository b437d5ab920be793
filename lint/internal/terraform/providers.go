package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/taintlint/taintlint/lint/model"
)

// pinnedProviders returns the providers for which a module requires one exact version.
func (m *module) pinnedProviders() map[string]*semver.Version {
	pinned := map[string]*semver.Version{}
	for _, block := range blocksOf(&hclsyntax.Body{Blocks: m.settings}, "required_providers") {
		for name, required := range block.Body.Attributes {
			if version := exactVersion(required.Expr); version != nil {
				pinned[name] = version
			}
		}
	}
	return pinned
}

func exactVersion(entry hclsyntax.Expression) *semver.Version {
	required, _ := entry.Value(nil) // what cannot be evaluated is unknown
	if !required.Type().IsObjectType() || required.IsNull() || !required.Type().HasAttribute("version") {
		return nil
	}
	constraint := required.GetAttr("version")
	if constraint.Type() != cty.String || !constraint.IsKnown() || constraint.IsNull() {
		return nil
	}
	version, err := semver.NewVersion(strings.TrimLeft(constraint.AsString(), "= "))
	if err != nil {
		return nil
	}
	return version
}

// clusterProviders are the providers that deploy to a cluster.
var clusterProviders = []string{"helm", "kubernetes", "kubectl", "flux"}

// serverOf returns the address or context with which a resource's provider reaches its cluster.
// https://developer.hashicorp.com/terraform/language/modules/develop/providers
func (in *instance) serverOf(block *hclsyntax.Block) model.Value {
	name, _, _ := strings.Cut(strings.TrimPrefix(resourceType(block), "data."), "_")
	if !slices.Contains(clusterProviders, name) {
		return model.Value{}
	}
	if chosen := block.Body.Attributes["provider"]; chosen != nil {
		name = providerName(chosen.Expr)
	}
	for ; in != nil; in = in.parent {
		if provider := in.module.providers[name]; provider != nil {
			if server := in.serverIn(name, provider); server.Set() {
				return server
			}
		}
		name = passedAs(in.call, name)
	}
	return model.Value{}
}

func (in *instance) serverIn(name string, provider *hclsyntax.Block) model.Value {
	at := spanOf(provider.TypeRange)
	return in.once("provider."+name, at, func(top scope) value {
		settings := top.body(provider.Body, at)
		if nested := settings.Get("kubernetes"); nested.Is(model.Map) {
			settings = nested
		} else if len(nested.List()) > 0 {
			settings = nested.List()[0]
		}
		return cmp.Or(settings.Get("host"), settings.Get("config_context"), null(model.Span{}))
	}).Scalar()
}

// passedAs returns the caller's name for a provider of the module that it calls.
func passedAs(call *hclsyntax.Block, name string) string {
	if call == nil || call.Body.Attributes["providers"] == nil {
		return name
	}
	pairs, _ := hcl.ExprMap(call.Body.Attributes["providers"].Expr) // anything else passes none
	for _, pair := range pairs {
		if providerName(pair.Key) == name {
			return providerName(pair.Value)
		}
	}
	return name
}

func providerName(reference hcl.Expression) string {
	steps, problems := hcl.AbsTraversalForExpr(reference)
	if problems.HasErrors() {
		return ""
	}
	return strings.TrimSuffix(steps.RootName()+"."+stepName(steps, 1), ".")
}
