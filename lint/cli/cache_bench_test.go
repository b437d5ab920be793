//go:build linux

package cli_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// growFleet adds clusters that each deploy every team's overlay of a base.
func growFleet(r repository, clusters int) {
	const teams, applications = 10, 10
	for team := range teams {
		base := fmt.Sprintf("apps/t%d/base/", team)
		r.add(base+"kustomization.yaml", "resources:\n")
		for i := range applications {
			r.add(base+"kustomization.yaml", "- w%d.yaml\n", i)
			r.addDeployment(fmt.Sprintf("%sw%d.yaml", base, i), team*applications+i, onPool(i%8))
		}
		for cluster := range clusters {
			r.add(fmt.Sprintf("apps/t%d/c%d/kustomization.yaml", team, cluster), `resources: [../base]
labels: [{pairs: {cluster: c%d}, includeTemplates: true}]
patches: [{target: {kind: Deployment}, patch: "{kind: Deployment, metadata: {name: all}, spec: {replicas: 2}}"}]
`, cluster)
			r.add(fmt.Sprintf("clusters/c%d/t%d.yaml", cluster, team), `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: t%[1]d, namespace: flux-system}
spec: {path: ./apps/t%[1]d/c%[2]d, sourceRef: {kind: GitRepository, name: flux-system}}
`, team, cluster)
		}
	}
	for cluster := range clusters {
		r.addPools(fmt.Sprintf("clusters/c%d/pools.yaml", cluster), fmt.Sprint("c", cluster), 8)
	}
}

// withCache is program with a cache that stays, and with something to do before each run.
func withCache(b *testing.B, name, dir string, before func(), args ...string) contender {
	cache := b.TempDir()
	return contender{name: name, before: before, run: func() usage { return usageOf(b, dir, cache, args...) }}
}

// editsOf returns what makes a new edit to a repository, and takes back the one before. It goes through the files that
// hold what is deployed, and puts a comment on top, which moves every line.
func editsOf(b *testing.B, dir string) func() {
	var coverage struct{ Items []struct{ File string } }
	clitest.Must(b, json.Unmarshal([]byte(clitest.Run(b, dir, "taintlint", "coverage", "--format", "json").Stdout), &coverage))
	var files []string
	for _, item := range coverage.Items {
		if slices.Contains([]string{".yaml", ".yml", ".tf", ".jsonnet"}, filepath.Ext(item.File)) {
			files = append(files, item.File)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	random, undo := rand.New(rand.NewPCG(1, 2)), func() {}
	b.Cleanup(func() { undo() })
	return func() {
		undo()
		file := files[random.IntN(len(files))]
		text := clitest.ReadFile(b, dir, file)
		clitest.WriteFile(b, dir, file, fmt.Sprintf("# edit %d\n%s", rand.Int(), text))
		undo = func() { clitest.WriteFile(b, dir, file, text) }
	}
}

// onEachRepository runs a benchmark on each in TAINTLINT_BENCH_REPOSITORIES, or else on generated ones.
func onEachRepository(b *testing.B, run func(b *testing.B, dir string)) {
	dirs := filepath.SplitList(os.Getenv("TAINTLINT_BENCH_REPOSITORIES"))
	if len(dirs) == 0 {
		dirs = []string{axis{grow: growFleet}.grown(b, 20), generated(b, 10_000, 20)}
	}
	for _, dir := range dirs {
		b.Run(filepath.Base(dir), func(b *testing.B) { run(b, dir) })
	}
}

// BenchmarkAfterAnEdit edits and restores the repositories. Each run has a full cache, and one file is new to it.
func BenchmarkAfterAnEdit(b *testing.B) {
	onEachRepository(b, func(b *testing.B, dir string) {
		contenders := []contender{withCache(b, "taintlint", dir, editsOf(b, dir), "taintlint")}
		if source.RepositoryOf(dir) == dir {
			contenders = append(contenders, withCache(b, "base", dir, nil, "taintlint", "--base", "HEAD"))
		}
		for _, each := range contenders {
			each.run()
		}
		race(b, append(contenders, onPath(b, program(b, "kube-linter", dir, "kube-linter", "lint", "."))...)...)
	})
}

// BenchmarkFirstRun has an empty cache. It runs beside the build in TAINTLINT_BENCH_OTHER, such as a release.
func BenchmarkFirstRun(b *testing.B) {
	onEachRepository(b, func(b *testing.B, dir string) {
		contenders := []contender{program(b, "taintlint", dir, "taintlint")}
		if other := os.Getenv("TAINTLINT_BENCH_OTHER"); other != "" {
			contenders = append(contenders, program(b, "other", dir, other))
		}
		race(b, contenders...)
	})
}
