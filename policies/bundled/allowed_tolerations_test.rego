package taintlint.allowed_tolerations_test

import data.taintlint.allowed_tolerations as policy

denials(namespace, keys, toleration) := count(found) if {
	found := policy.deny with data.config as {"allowed-tolerations": [{"namespaces": ["staging-*"], "keys": keys}]}
		with input as {"cluster": {"name": "eu"}, "workload": {"namespace": namespace, "tolerations": [toleration]}}
}

test_another_key if denials("staging-a", ["spot"], {"key": "prod"}) == 1

test_a_glob_crosses_dots_and_slashes if denials("staging-a", ["example*"], {"key": "example.com/spot"}) == 0

test_another_namespace if denials("prod", [], {"key": "prod"}) == 0

test_catch_all if {
	denials("staging-a", ["spot"], {"operator": "Exists"}) == 1
	denials("staging-a", ["*"], {"operator": "Exists"}) == 0
}

test_the_default_tolerations if {
	denials("staging-a", [], {"key": "node.kubernetes.io/not-ready", "tolerationSeconds": 300}) == 0
	denials("staging-a", [], {"key": "node.kubernetes.io/not-ready"}) == 1
}
