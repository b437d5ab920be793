package query_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// The choices for each field. The first ones are the most likely, and all are valid.
var (
	poolFields = [][]string{
		{"", "", "taints: [{key: team, value: a, effect: NoSchedule}]",
			"taints: [{key: team, value: a, effect: NoExecute}]", "taints: [{key: spot, effect: NoExecute}]"},
		{"labels: {tier: web}", "labels: {tier: batch}", ""},
		{"instanceType: m5.xlarge", "instanceType: m5.large", "instanceType: t3.nano"},
		{"maxSize: 9", "maxSize: 2", "maxSize: 1"},
	}
	podFields = [][]string{
		{"", "", "nodeSelector: {tier: web}", "nodeSelector: {tier: batch}"},
		{"", "tolerations: [{key: team, operator: Exists}]",
			"tolerations: [{key: team, operator: Exists}, {key: spot, operator: Exists}]",
			"tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]"},
		{"containers: [{name: a}]", "containers: [{name: a, resources: {requests: {cpu: 1, memory: 2Gi}}}]",
			"containers: [{name: a, resources: {requests: {cpu: 3}}}]"},
	}
	// Only the first two folders are named like a cluster.
	podFolders = []string{"apps/prod", "apps/staging", "apps"}
)

// thing is a pool or a workload, as one choice for each field. One that is nil is absent.
type thing []string

func draw(random *rand.Rand, fields [][]string) (drawn thing) {
	for _, choices := range fields {
		drawn = append(drawn, choices[min(random.IntN(len(choices)), random.IntN(len(choices)))])
	}
	return drawn
}

func (t thing) edited(random *rand.Rand, fields [][]string) thing {
	switch field := random.IntN(len(fields)); {
	case t == nil:
		return draw(random, fields)
	case random.IntN(6) > 0:
		t[field] = fields[field][random.IntN(len(fields[field]))]
		return t
	}
	return nil
}

func (t thing) String() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(t), func(field string) bool { return field == "" }), ", ")
}

// writeFleet gives each cluster three of the pools.
func writeFleet(t *testing.T, dir string, pools, pods []thing) {
	t.Helper()
	for i, group := range slices.Collect(slices.Chunk(pools, 3)) {
		name := []string{"prod", "staging"}[i]
		text := "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n"
		text += "metadata: {name: " + name + "}\nmanagedNodeGroups:\n"
		for number, pool := range group {
			if pool != nil {
				text += fmt.Sprintf("  - {name: pool-%d, %s}\n", number, pool)
			}
		}
		clitest.WriteFile(t, dir, "infra/"+name+".yaml", text)
	}
	for i, pod := range pods {
		kind, replicas, text := "Deployment", "replicas: 3, ", ""
		if i == 0 {
			kind, replicas = "DaemonSet", ""
		}
		if pod != nil {
			const form = "{apiVersion: apps/v1, kind: %s, metadata: {name: app-%d}, spec: {%stemplate: {spec: {%s}}}}\n"
			text = fmt.Sprintf(form, kind, i, replicas, pod)
		}
		clitest.WriteFile(t, dir, fmt.Sprintf("%s/%d.yaml", podFolders[i%len(podFolders)], i), text)
	}
}

func TestDiffAndBaseFailTogether(t *testing.T) {
	const seeds = 60
	failed := make([]bool, seeds)
	t.Run("seed", func(t *testing.T) {
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				failed[seed] = failTogether(t, rand.New(rand.NewPCG(seed, 0)))
			})
		}
	})
	if !slices.Contains(failed, true) || !slices.Contains(failed, false) {
		t.Error("all of the changes pass, or all fail")
	}
}

func failTogether(t *testing.T, random *rand.Rand) (fails bool) {
	t.Helper()
	dir, pools, pods := t.TempDir(), make([]thing, 3+3*random.IntN(2)), make([]thing, 6)
	for i := range pools {
		pools[i] = draw(random, poolFields)
	}
	for i := range pods[1:] {
		pods[i] = draw(random, podFields)
	}
	writeFleet(t, dir, pools, pods)
	clitest.CommitAll(t, dir)
	edits, editsPods := 1+random.IntN(3), false
	for range edits {
		if at := random.IntN(len(pods)); random.IntN(3) == 0 {
			pods[at], editsPods = pods[at].edited(random, podFields), true
		} else {
			pools[at%len(pools)] = pools[at%len(pools)].edited(random, poolFields)
		}
	}
	writeFleet(t, dir, pools, pods)

	gate := clitest.Run(t, dir, "taintlint", "--base", "HEAD", "--format", "line")
	diff := clitest.Run(t, dir, "taintlint", "diff", "HEAD", "--format", "json")
	var told struct {
		Changes []struct {
			Stranded        bool
			Evicted, Misses []any
		}
		OtherHarms []any
	}
	clitest.Must(t, json.Unmarshal([]byte(diff.Stdout), &told))
	showsHarm := len(told.OtherHarms) > 0
	for _, change := range told.Changes {
		showsHarm = showsHarm || change.Stranded || len(change.Evicted)+len(change.Misses) > 0
	}
	if gate.Code != diff.Code || showsHarm != (gate.Code == 1) {
		t.Errorf("%s\n--base: %+v\ndiff: %+v", clitest.Succeed(t, dir, "git", "diff", "-U9"), gate, diff)
	}
	failures := strings.Count(gate.Stdout, ": warning: ") + strings.Count(gate.Stdout, ": error: ")
	if edits == 1 && !editsPods && failures > 1 {
		t.Errorf("one edit gives several findings:\n%s\n%s", clitest.Succeed(t, dir, "git", "diff", "-U9"), gate.Stdout)
	}
	return gate.Code == 1
}
