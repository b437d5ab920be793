//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/clitest"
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

// BenchmarkSecondRun checks the repository in TAINTLINT_BENCH_FLUX, or a generated one, with an empty cache and then again.
func BenchmarkSecondRun(b *testing.B) {
	command, dir := clitest.Command(b), os.Getenv("TAINTLINT_BENCH_FLUX")
	if dir == "" {
		dir = axis{grow: growFleet}.grown(b, 20)
	}
	var wall, cpu [2]time.Duration
	for b.Loop() {
		cache := b.TempDir()
		var outputs [2]string
		for i := range outputs {
			cmd := exec.CommandContext(b.Context(), command, "--format", "json")
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "TAINTLINT_CACHE="+cache)
			start := time.Now()
			output, err := cmd.Output()
			if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
				b.Fatal(err)
			}
			outputs[i] = string(output)
			wall[i] += time.Since(start)
			cpu[i] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
		if outputs[0] != outputs[1] {
			b.Fatal("the second run printed something else")
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, spent := range map[string][2]time.Duration{"wall": wall, "cpu": cpu} {
		b.ReportMetric(spent[0].Seconds()/float64(b.N), unit+"-s:first")
		b.ReportMetric(spent[1].Seconds()/float64(b.N), unit+"-s:second")
		b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), unit+"-x")
	}
}
