package taintlint.required_pool_test

import data.taintlint.required_pool as policy

blue := {"pool": "blue", "labels": {"app": "blue"}}

denials(entries, on_general) := count(found) if {
	found := policy.deny with data.config as {"required-pool": entries}
		with input as {
			"cluster": {"name": "eu"},
			"workload": {"namespace": "shop", "builtIn": true, "labels": {"app": "blue"}, "podLabels": {}},
			"placement": [{"pool": "blue", "verdict": "fits"}, {"pool": "general", "verdict": on_general}],
		}
}

test_lands_elsewhere_too if denials([blue], "fits") == 1

test_pinned if denials([blue], "blocked") == 0

test_unknown_is_no_violation if denials([blue], "unknown") == 0

test_not_chosen if denials([object.union(blue, {"namespaces": ["ml"]})], "fits") == 0

test_entries_add_up if denials([blue, {"pool": "gen*", "namespaces": ["shop"]}], "fits") == 0
