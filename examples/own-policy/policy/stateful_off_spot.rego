# METADATA
# title: A StatefulSet never lands on spot nodes.
package taintlint.stateful_off_spot

deny contains {"msg": msg, "path": ["tolerations", 0]} if {
	input.workload.kind == "StatefulSet"
	some cell in input.placement
	startswith(cell.pool, "spot")
	cell.verdict in {"fits", "avoids"}
	msg := sprintf("%s can land on %s", [input.workload.name, cell.pool])
}
