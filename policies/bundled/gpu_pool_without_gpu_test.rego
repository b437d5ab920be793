package taintlint.gpu_pool_without_gpu_test

import data.taintlint.gpu_pool_without_gpu as policy

workload := {"perNode": false, "complete": true, "requests": {"cpu": "1"}, "tolerations": [{"key": "nvidia.com/gpu"}]}

notes(changes) := count(found) if {
	found := policy.note with input.workload as object.union(workload, changes)
}

test_no_request_is_noted if notes({}) == 1

test_zero_is_no_request if notes({"requests": {"nvidia.com/gpu": "0"}}) == 1

test_gpu_as_a_value_counts if notes({"tolerations": [{"key": "dedicated", "value": "gpu"}]}) == 1

test_a_request_passes if notes({"requests": {"nvidia.com/mig-1g.5gb": "1"}}) == 0

test_daemonsets_are_exempt if notes({"perNode": true}) == 0

test_unknown_requests_pass if notes({"complete": false}) == 0
