package tf

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads AKS clusters from the providers azurerm and azapi.

const aksAutoProvisioning = "AKS makes pools that are in no file"

func readAKSCluster(r *poolspec.Reading) {
	aksNodePool.Under("default_node_pool").Read(r)
	r.DefaultAKSMode("system")
	aksProvisioning(r, r.Root)
	r.Declaration.VirtualNodes = r.Root.Get("aci_connector_linux").Filled() ||
		poolspec.MayBeOn(r.Root.At("addon_profile.aci_connector_linux.enabled"))
	applied := r.Root.Get("id").Is(model.String) // a state shows what the provider accepted
	if applied || takesDefaultPoolTaints(r) || len(r.Drafts) == 0 {
		return
	}
	for _, pool := range poolspec.BlocksOf(r.Root.Get("default_node_pool")) {
		if taints := pool.Get("node_taints"); len(taints.List()) > 0 && !taints.Incomplete() {
			refuseDefaultPoolTaints(r.Drafts[0], pool.Field("node_taints").Key)
		}
	}
}

// refuseDefaultPoolTaints leaves open whether the nodes get them, so that nothing else is blamed for this mistake.
func refuseDefaultPoolTaints(d *poolspec.Draft, field model.Value) {
	const home = "an azurerm_kubernetes_cluster_node_pool"
	for i := range d.Taints {
		if d.Taints[i].AddedBy == "" {
			d.Taints[i].Uncertain = true
		}
	}
	d.Gaps = append(d.Gaps, model.Gap{Part: "taints", Doubt: model.Doubt{
		Span: field.Span, Why: "the provider refuses them",
		Remedy: model.Advice("move them to " + home),
	}})
	d.Reading.RecordTaints(d.Owner, model.Oddity{
		Kind: model.Misplaced, Field: "node_taints", Found: field,
		Want: home + "; the default pool takes only only_critical_addons_enabled",
	})
}

// takesDefaultPoolTaints reports whether the root pins a version of azurerm that may take them. They came back in 3.38,
// and are refused in 3.116.
func takesDefaultPoolTaints(r *poolspec.Reading) bool {
	version := r.TerraformRoot.Providers["azurerm"]
	return version != nil && version.Major() == 3 && version.Minor() >= 38 && version.Minor() < 116
}

// aksProvisioning reads node auto-provisioning. It is Karpenter, with NodePools of AKS's own unless they are switched
// off.
func aksProvisioning(r *poolspec.Reading, cluster *document.Node) {
	profile := r.At(cluster, "node_provisioning_profile", "nodeProvisioningProfile")
	switch mode := profile.At("mode").Scalar(); {
	case !mode.Known():
		r.Declaration.MorePools = model.OpenBecause(aksAutoProvisioning)
	case !mode.Is("Auto"):
	case r.At(profile, "default_node_pools", "defaultNodePools").Scalar().Is("None"):
		r.Declaration.RunsKarpenter = true
	default:
		r.Declaration.SetOnDemand(aksAutoProvisioning)
	}
}

func isAzAPI(resourceType string) bool {
	return resourceType == "azapi_resource" || resourceType == "azapi_update_resource"
}

// azAPIKind tells a resource of azapi by its type in Azure's API.
func azAPIKind(block terraform.Block) (resource, bool) {
	const clusters = "microsoft.containerservice/managedclusters"
	apiType, _, _ := strings.Cut(strings.ToLower(block.Body.Get("type").Scalar().Text), "@")
	updates := block.Type == "azapi_update_resource"
	switch {
	case apiType == clusters && updates:
		read := func(r *poolspec.Reading) { aksProvisioning(r, azAPIBody(r).Get("properties")) }
		return resource{consumer: "AKS", joins: paths{"resource_id", "name"}, read: read}, true
	case apiType == clusters:
		return resource{consumer: "AKS", creates: paths{"name"}, read: readAzAPICluster}, true
	case apiType == clusters+"/agentpools" && !updates:
		return resource{consumer: "AKS", joins: paths{"parent_id"}, read: readAzAPIPool}, true
	}
	return resource{}, false
}

// azAPIBody returns the request's body, which version 1 of the provider takes as JSON in a string.
func azAPIBody(r *poolspec.Reading) *document.Node {
	body := r.Root.Get("body")
	if !body.Present() || body.Is(model.Map) {
		return body
	}
	if docs, failure := document.ParseEmbedded(body); failure == nil && len(docs) == 1 && docs[0].Root.Is(model.Map) {
		return docs[0].Root
	}
	return document.NewScalar(model.Hole, body.Text, body.Span)
}

func readAzAPICluster(r *poolspec.Reading) {
	body := azAPIBody(r)
	properties := body.Get("properties")
	r.EachOf(properties.Get("agentPoolProfiles"), func(spec *document.Node) { poolspec.AKSLayout.NewPool(r, spec) })
	aksProvisioning(r, properties)
	r.Declaration.VirtualNodes = poolspec.MayBeOn(properties.At("addonProfiles.aciConnectorLinux.enabled"))
	aksSKU(r, body)
}

func aksSKU(r *poolspec.Reading, cluster *document.Node) {
	if cluster.Str("sku.name") == "Automatic" {
		r.Declaration.SetOnDemand(aksAutoProvisioning)
	}
}

func readAzAPIPool(r *poolspec.Reading) {
	name := r.Root.Get("name").Scalar()
	poolspec.AKSLayout.Fill(r.NewPool(name, r.FallbackName), azAPIBody(r).Get("properties"), name)
}
