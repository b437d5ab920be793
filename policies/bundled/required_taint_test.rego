package taintlint.required_taint_test

import data.taintlint.required_taint as policy

denials(entry, pool) := count(found) if {
	wanted := {"pool": "gpu-*", "taint": {"key": "gpu", "value": "*", "effect": "NoSchedule", "written": "gpu:NoSchedule"}}
	found := policy.deny_pool with data.config as {"required-taint": [object.union(wanted, entry)]}
		with input as {
			"cluster": {"name": "eu"},
			"pool": object.union({"name": "gpu-a", "labels": {"tier": "ml"}, "complete": true, "taints": [], "transientTaints": []}, pool),
		}
}

tainted(effect) := {"taints": [{"key": "gpu", "value": "present", "effect": effect}]}

test_missing if denials({}, {}) == 1

test_any_value if denials({}, tainted("NoSchedule")) == 0

test_another_value if denials({"taint": {"value": "true"}}, tainted("NoSchedule")) == 1

test_another_effect if denials({}, tainted("PreferNoSchedule")) == 1

test_unknown_is_no_violation if denials({}, {"complete": false}) == 0

test_pool_labels if {
	denials({"poolLabels": {"tier": "ml"}}, {}) == 1
	denials({"poolLabels": {"tier": "web"}}, {}) == 0
}
