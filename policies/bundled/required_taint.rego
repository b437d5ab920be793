# METADATA
# title: The chosen pools carry a taint.
# description: |
#   An entry chooses pools by `pool` or `poolLabels`. A `taint` written without a value matches any.
#   A pool whose taints are not all known is no violation.
#
#   ```yaml
#   policies:
#     required-taint: [{poolLabels: {accelerator: "*"}, taint: "nvidia.com/gpu:NoSchedule"}]
#   ```
package taintlint.required_taint

import data.bundled.lib

# An entry's taint arrives split into key, value and effect, with its text under "written".
carries(wanted) if {
	some taint in array.concat(input.pool.taints, input.pool.transientTaints)
	lib.matches(wanted.key, taint.key)
	lib.matches(wanted.value, taint.value)
	taint.effect == wanted.effect
}

deny_pool contains result if {
	input.pool.complete
	some entry in lib.here(data.config["required-taint"])
	lib.matches(object.get(entry, "pool", "*"), input.pool.name)
	lib.has_labels(object.get(entry, "poolLabels", {}), input.pool.labels)
	not carries(entry.taint)
	result := {
		"msg": sprintf("lacks the required taint %s", [entry.taint.written]),
		"help": "add the taint to the pool's spec",
		"subject": entry.taint.written,
	}
}
