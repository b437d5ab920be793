# What the policies with settings share.
package bundled.lib

matches(pattern, name) if glob.match(pattern, null, name)

matches_any(patterns, name) if {
	some pattern in patterns
	matches(pattern, name)
}

# here keeps the entries that apply to the cluster being judged.
here(entries) := [entry | some entry in entries; matches(object.get(entry, "cluster", "*"), input.cluster.name)]

# namespace is undefined when a template fills it in, or an operator or chart chooses it.
namespace := input.workload.namespace if regex.match(`^[a-z0-9-]+$`, input.workload.namespace)

namespace := "default" if {
	input.workload.namespace == ""
	input.workload.builtIn
}

has_labels(wanted, labels) if {
	every key, pattern in wanted {
		matches(pattern, labels[key])
	}
}

in_namespaces(entry) if not entry.namespaces

in_namespaces(entry) if matches_any(entry.namespaces, namespace)

labels := object.union(input.workload.labels, input.workload.podLabels)

selects(entry) if {
	in_namespaces(entry)
	has_labels(object.get(entry, "labels", {}), labels)
}

# may_select also holds when the files do not tell the namespace or the pod's labels.
may_select(entry) if selects(entry)

may_select(entry) if {
	entry.namespaces
	not namespace
}

may_select(entry) if {
	entry.labels
	in_namespaces(entry)
	not input.workload.builtIn
}

lands(cell) if cell.verdict in {"fits", "avoids"}

# Kubernetes gives every pod 300 s on these, and a DaemonSet's pods for ever.
default_keys := {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}
