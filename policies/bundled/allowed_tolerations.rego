# METADATA
# title: The chosen namespaces tolerate only the listed keys.
# description: |
#   A namespace that several entries choose may use the keys of all of them. A toleration without a
#   key is allowed only by `"*"`. The two that Kubernetes gives every pod are always allowed.
#
#   ```yaml
#   policies:
#     allowed-tolerations: [{namespaces: ["staging-*"], keys: [spot]}]
#   ```
package taintlint.allowed_tolerations

import data.bundled.lib

entries := [entry | some entry in lib.here(data.config["allowed-tolerations"]); lib.in_namespaces(entry)]

allowed(toleration) if {
	some entry in entries
	lib.matches_any(entry.keys, object.get(toleration, "key", ""))
}

allowed(toleration) if {
	toleration.key in lib.default_keys
	toleration.tolerationSeconds <= 300
}

deny contains result if {
	count(entries) > 0
	some i, toleration in input.workload.tolerations
	not allowed(toleration)
	key := object.get(toleration, "key", "every key")
	result := {
		"msg": sprintf("tolerates %s, which is not allowed in its namespace", [key]),
		"help": "remove the toleration, or add its key to the policy's entry",
		"path": ["tolerations", i],
		"subject": key,
	}
}
