package taintlint.stateful_off_spot_test

import data.taintlint.stateful_off_spot

test_spot_is_denied if {
	count(stateful_off_spot.deny) == 1 with input as {
		"workload": {"kind": "StatefulSet", "name": "db"},
		"placement": [{"pool": "spot", "verdict": "fits"}],
	}
}
