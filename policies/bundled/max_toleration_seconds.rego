# METADATA
# title: No pod outstays a NoExecute taint for longer than a limit.
# description: |
#   The first toleration that matches the taint counts, as in Kubernetes, and one without
#   `tolerationSeconds` stays for ever. For `not-ready` and `unreachable` the default of 300 s counts
#   too, and DaemonSets are exempt, since their controller always lets them stay.
#
#   ```yaml
#   policies:
#     max-toleration-seconds: [{key: node.kubernetes.io/unreachable, seconds: 600}]
#   ```
package taintlint.max_toleration_seconds

import data.bundled.lib

tolerations := input.workload.tolerations

# keys are those that an entry's glob stands for in this pod.
keys(entry) := {key |
	some key in ({t.key | some t in tolerations} | lib.default_keys)
	lib.matches(entry.key, key)
} | {entry.key}

exempt(key) if {
	input.workload.perNode
	key in lib.default_keys
}

answers(toleration, key) if {
	object.get(toleration, "key", key) == key
	object.get(toleration, "effect", "NoExecute") == "NoExecute"
}

hides(earlier, _) if earlier.operator == "Exists"

hides(earlier, later) if {
	object.get(later, "operator", "Equal") == "Equal"
	object.get(earlier, "value", "") == object.get(later, "value", "")
}

counts(i, key) if {
	answers(tolerations[i], key)
	count([earlier | some earlier in array.slice(tolerations, 0, i); answers(earlier, key); hides(earlier, tolerations[i])]) == 0
}

overstay(toleration, _) := "for ever" if not "tolerationSeconds" in object.keys(toleration)

overstay(toleration, limit) := sprintf("for %d s", [toleration.tolerationSeconds]) if toleration.tolerationSeconds > limit

deny contains result if {
	some entry in lib.here(data.config["max-toleration-seconds"])
	some i, toleration in tolerations
	count([key | some key in keys(entry); not exempt(key); counts(i, key)]) > 0
	result := {
		"msg": sprintf("stays %s under the taint %s, and the limit is %d s", [overstay(toleration, entry.seconds), entry.key, entry.seconds]),
		"help": sprintf("set effect: NoExecute and tolerationSeconds: %d", [entry.seconds]),
		"path": ["tolerations", i, "tolerationSeconds"],
		"subject": entry.key,
	}
}

deny contains result if {
	input.workload.complete
	some entry in lib.here(data.config["max-toleration-seconds"])
	entry.seconds < 300
	some key in lib.default_keys
	lib.matches(entry.key, key)
	not exempt(key)
	count([toleration | some toleration in tolerations; answers(toleration, key)]) == 0
	result := {
		"msg": sprintf("stays for the default 300 s under the taint %s, and the limit is %d s", [key, entry.seconds]),
		"help": sprintf("add to its tolerations: {key: %s, operator: Exists, effect: NoExecute, tolerationSeconds: %d}", [key, entry.seconds]),
		"subject": key,
	}
}
