package placement_test

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

func TestNames(t *testing.T) {
	cluster := func(name, team string) *model.Cluster {
		own := func(value string) model.Label {
			return model.Label{State: model.LabelListed, Values: []string{value}, Own: true}
		}
		labels := map[string]model.Label{"team": own(team), "role": own("general")}
		taint := model.Taint{Key: model.Literal("dedicated"), Value: model.Literal(team)}
		taint.Effect = model.Literal("NoSchedule")
		pool := &model.Pool{Labels: labels, Taints: []model.Taint{taint}}
		return &model.Cluster{Name: name, Pools: []*model.Pool{pool}}
	}
	clusters := []*model.Cluster{cluster("east", "payments"), cluster("west", "search")}
	selects := func(key, value string) model.Scheduling {
		entry := model.Requirement{Key: model.Literal(key), Operator: model.Literal("In")}
		entry.Values = []model.Value{model.Literal(value)}
		return model.Scheduling{NodeSelector: []model.Requirement{entry}}
	}
	toleration := model.Toleration{Key: model.Literal("dedicated"), Value: model.Literal("search")}
	both := selects("team", "payments")
	both.Tolerations = []model.Toleration{toleration}

	var names placement.Names
	for _, test := range []struct {
		name            string
		scheduling      model.Scheduling
		best            string
		onlyKnownInEast bool
	}{
		{name: "nothing"},
		{name: "own label", scheduling: selects("team", "payments"), best: "east", onlyKnownInEast: true},
		{name: "typo", scheduling: selects("team", "paymnets"), best: "east"},
		{name: "other value", scheduling: selects("team", "mail")},
		{name: "common role", scheduling: selects("role", "general"), best: "east west"},
		{name: "toleration", scheduling: model.Scheduling{Tolerations: both.Tolerations}, best: "west"},
		{name: "selector beats toleration", scheduling: both, best: "east", onlyKnownInEast: true},
	} {
		w := &model.Workload{Scheduling: test.scheduling}
		best := list.Map(names.Best(w, clusters), func(c *model.Cluster) string { return c.Name })
		if got := strings.Join(best, " "); got != test.best {
			t.Errorf("%s: names %q best, want %q", test.name, got, test.best)
		}
		if got := names.OnlyKnownPools(w, clusters[0]); got != test.onlyKnownInEast {
			t.Errorf("%s: OnlyKnownPools is %v", test.name, got)
		}
	}
}
