package requests

import (
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/model"
)

func TestOneContainerEqualsUpstreamsTotal(t *testing.T) {
	var container model.Container
	for name, text := range map[string]string{"cpu": "0.25", "memory": "1.5Gi", "ephemeral-storage": "9Ei", "nvidia.com/gpu": "0"} {
		amount, valid := Parse(model.Literal(text))
		if !valid {
			t.Fatalf("%s is refused", text)
		}
		container.Needs = append(container.Needs, model.Need{Resource: name, Amount: amount, Written: model.Literal(text)})
	}
	Sort(container.Needs)
	w := &model.Workload{Containers: []model.Container{container}}
	Total(w)
	if want := Effective(w.Containers); !slices.Equal(w.Needs, want) {
		t.Errorf("got %v, want %v", w.Needs, want)
	}

	w.Containers = append(w.Containers, container)
	Total(w)
	if w.Requests["cpu"] != "500m" || w.Requests["memory"] != "3Gi" || w.Requests["nvidia.com/gpu"] != "0" {
		t.Errorf("two containers ask for %v", w.Requests)
	}
}
