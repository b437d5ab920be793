package policies_test

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/tester"
)

func TestBundledRego(t *testing.T) {
	results, err := tester.Run(t.Context(), "bundled")
	if err != nil || len(results) == 0 {
		t.Fatalf("%d tests: %v", len(results), err)
	}
	for _, result := range results {
		if !result.Pass() {
			t.Error(result)
		}
	}
}
