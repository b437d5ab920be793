package karpenter

import (
	"cmp"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
)

func discoveryTag(tags *document.Node) string {
	if tag := tags.Get(poolspec.DiscoveryKey).Scalar(); tag.Known() {
		return tag.Text
	}
	return ""
}

// ClusterDiscoveryTag returns the tag by which Karpenter finds a cluster's security groups, or "".
func ClusterDiscoveryTag(cluster *document.Node) string {
	return cmp.Or(discoveryTag(cluster.Get("node_security_group_tags")), discoveryTag(cluster.Get("tags")))
}

// classDiscoveryTag returns the tag by which an EC2NodeClass finds its security groups. Subnets tell less, since clusters share them.
func classDiscoveryTag(r *poolspec.Reading, name string) (tag string) {
	class := r.Find(poolspec.AWSProvider, NodeClassKind, name)
	for _, term := range class.At("spec.securityGroupSelectorTerms").List() {
		tag = cmp.Or(tag, discoveryTag(term.Get("tags")))
	}
	return tag
}
