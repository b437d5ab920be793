package platform_test

import (
	"testing"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

func nodeWith(key string) *model.Pool {
	label := model.Label{State: model.LabelListed, Values: []string{"a"}}
	return &model.Pool{Type: model.LiveNode, Labels: map[string]model.Label{key: label}}
}

func TestPoolKeysAreSetByTheirPlatform(t *testing.T) {
	for _, row := range platform.Table {
		for _, key := range row.PoolKeys {
			if !platform.SetAtRunTime(key) || platform.DescribesMachine(key) {
				t.Errorf("%s: %s is not known as the name of a pool", row.Name, key)
			}
			if platform.MayScale(nodeWith(key)) != row.Scales {
				t.Errorf("%s: whether a node with %s may scale is not %v", row.Name, key, row.Scales)
			}
		}
	}
}

func TestLabels(t *testing.T) {
	for key, want := range map[string]struct{ atRunTime, scales bool }{
		"pool":                            {},
		"notgke.io/pool":                  {},
		"nvidia.com/gpu.present":          {atRunTime: true},
		"extensions.talos.dev/iscsi":      {atRunTime: true},
		"vke.vultr.com/node-pool":         {atRunTime: true, scales: true},
		"node.cluster.x-k8s.io/dedicated": {scales: true},
	} {
		if got := platform.SetAtRunTime(key); got != want.atRunTime {
			t.Errorf("SetAtRunTime(%s) = %v", key, got)
		}
		if got := platform.MayScale(nodeWith(key)); got != want.scales {
			t.Errorf("MayScale with %s = %v", key, got)
		}
	}
}
