package taintlint.reserved_pool_test

import data.taintlint.reserved_pool as policy

entry := {"pool": "prod*", "namespaces": ["prod-*"]}

denied(entries, workload, verdict) := found if {
	found := policy.deny with data.config as {"reserved-pool": entries}
		with input as {
			"cluster": {"name": "eu"},
			"workload": object.union({"namespace": "staging", "builtIn": true, "perNode": false, "labels": {}, "podLabels": {"app": "blue"}}, workload),
			"placement": [{"pool": "general", "verdict": "fits"}, {"pool": "production", "verdict": verdict}],
			"tolerationsByPool": {"production": [2]},
		}
}

test_points_at_the_toleration if [r.path | some r in denied([entry], {}, "fits")] == [["tolerations", 2]]

test_a_soft_taint_lets_it_in if count(denied([entry], {}, "avoids")) == 1

test_a_pool_without_a_taint if count(denied([{"pool": "general", "labels": {"app": "green"}}], {}, "blocked")) == 1

test_unknown_is_no_violation if count(denied([entry], {}, "unknown")) == 0

test_its_own_namespace if count(denied([entry], {"namespace": "prod-shop"}, "fits")) == 0

test_a_templated_namespace if count(denied([entry], {"namespace": "${NS}"}, "fits")) == 0

test_no_namespace_is_default if count(denied([entry], {"namespace": ""}, "fits")) == 1

test_any_entry_may_choose_it if count(denied([entry, {"pool": "production", "labels": {"app": "blue"}}], {}, "fits")) == 0

test_another_cluster if count(denied([object.union(entry, {"cluster": "us"})], {}, "fits")) == 0

test_daemonsets if {
	count(denied([entry], {"perNode": true}, "fits")) == 0
	count(denied([object.union(entry, {"daemonSets": true})], {"perNode": true}, "fits")) == 1
}
