# METADATA
# title: A pod that tolerates a GPU taint asks for a GPU.
# description: |
#   A pod that tolerates a GPU pool's taint and requests no GPU can take the pool's CPU and
#   memory, and keep an expensive node from scaling down. DaemonSets are exempt. A GPU taint is
#   one with "gpu" in its key or value, or "accelerator" in its key.
#
#   On by default, as a note. To enforce it:
#
#   ```yaml
#   rules: {gpu-pool-without-gpu: error}
#   ```
package taintlint.gpu_pool_without_gpu

gpu_taint(toleration) if regex.match(`(?i)gpu|accelerator`, toleration.key)

gpu_taint(toleration) if regex.match(`(?i)gpu`, toleration.value)

asks_for_gpu if {
	some resource, quantity in input.workload.requests
	regex.match(`(?i)gpu|^nvidia\.com/|neuron|/tpu$|gaudi`, resource)
	quantity != "0"
}

note contains result if {
	not input.workload.perNode
	input.workload.complete
	tolerating := [i | some i, toleration in input.workload.tolerations; gpu_taint(toleration)]
	key := input.workload.tolerations[tolerating[0]].key
	not asks_for_gpu
	result := {
		"msg": sprintf("tolerates the GPU taint %s, and asks for no GPU", [key]),
		"help": "remove the toleration, or request a GPU under resources.limits",
		"path": ["tolerations", tolerating[0], "key"],
		"subject": key,
	}
}
