package machines

import (
	"testing"

	"github.com/taintlint/taintlint/lint/model"
)

func TestAllocatable(t *testing.T) {
	for _, want := range []struct {
		name        string
		by          Reserver
		cpu, memory model.Amount
	}{
		// These three are the figures that Karpenter publishes.
		{"a1.medium", Karpenter, 940, 1392},
		{"g5.xlarge", Karpenter, 3920, 14162},
		{"inf2.48xlarge", Karpenter, 191450, 718987},
		{"m5.large", EKS, 1930, 8192 - 208 - 574 - 100},
		{"e2-medium", GKE, 940, 4096 - 144 - 1024 - 100},
		{"standard_d4s_v3", AKS, 3860, 16384 - 336 - 619 - 100},
	} {
		got := Lookup(want.name).Machine(Setup{Reserver: want.by}).Allocatable
		if got["cpu"] != want.cpu || got["memory"] != want.memory*mebibyte {
			t.Errorf("%+v: got %dm and %dMi", want, got["cpu"], got["memory"]/mebibyte)
		}
	}
}

func TestNoGPUIsProvenOnlyWhereNoneCanBe(t *testing.T) {
	for name, proven := range map[string]bool{
		"m5.large": true, "n2-custom-4-8192": true, "Standard_D4s_v3": true,
		"n1-standard-4": false, "custom-4-8192": false, "g2-custom-4-19456": false, "g6f.large": false, "Standard_NV4as_v4": false,
	} {
		if got := Lookup(name).Machine(Setup{}); got.GPUs != 0 || got.GPUsKnown != proven {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAzureIsNotBelowItsTrueMemory(t *testing.T) {
	if got := Lookup("Standard_B1ls").Machine(Setup{}).Nominal["memory"]; got < 512*mebibyte {
		t.Errorf("got %dMi", got/mebibyte)
	}
}
