package taintlint.max_toleration_seconds_test

import data.taintlint.max_toleration_seconds as policy

unreachable := "node.kubernetes.io/unreachable"

denials(key, seconds, workload) := count(found) if {
	found := policy.deny with data.config as {"max-toleration-seconds": [{"key": key, "seconds": seconds}]}
		with input as {"cluster": {"name": "eu"}, "workload": object.union({"complete": true, "perNode": false, "tolerations": []}, workload)}
}

timed(seconds) := {"key": "edge", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds}

test_within_the_limit if denials("edge", 60, {"tolerations": [timed(60)]}) == 0

test_past_the_limit if denials("ed*", 60, {"tolerations": [timed(61)]}) == 1

test_a_catch_all_stays_for_ever if denials("edge", 60, {"tolerations": [{"operator": "Exists"}]}) == 1

test_no_schedule_does_not_stay if denials("edge", 60, {"tolerations": [{"key": "edge", "effect": "NoSchedule"}]}) == 0

test_the_first_match_counts if {
	denials("edge", 60, {"tolerations": [timed(10), {"operator": "Exists"}]}) == 0
	denials("edge", 60, {"tolerations": [timed(90), timed(10)]}) == 1
}

test_the_default_counts if {
	denials(unreachable, 60, {}) == 1
	denials(unreachable, 300, {}) == 0
	denials(unreachable, 60, {"perNode": true}) == 0
}
