package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
)

func whatIfCommand() *cli.Command {
	return &cli.Command{
		Name:      "whatif",
		Usage:     "show what a new taint or machine type on a pool would do to its workloads",
		ArgsUsage: "POOL TAINT... [PATH...]",
		Description: `Taints are written as for kubectl taint. Exit 1 if a workload is evicted or left without a pool.

taintlint whatif general maintenance=true:NoExecute
taintlint whatif gpu dedicated-
taintlint whatif general --machine-type m5.large
kubectl get nodes,pods -A -o yaml | taintlint whatif node-1 drain:NoExecute -`,
		// --overwrite does nothing. It is accepted so that a kubectl command can be pasted.
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			clusterFlag(), &cli.BoolFlag{Name: "overwrite", Hidden: true},
			&cli.StringFlag{Name: "machine-type", Usage: "give the pool's nodes this `TYPE`"},
		}, outputFlags(report.ChangeFormats)),
		Action: whatIf,
	}
}

func isPath(argument string) bool {
	_, err := os.Stat(argument)
	if removesTaint := strings.HasSuffix(argument, "-"); removesTaint {
		return argument == "-"
	}
	return err == nil
}

func whatIf(c *cli.Context) error {
	taints, paths := c.Args().Tail(), []string(nil)
	machineType, fewestTaints := c.String("machine-type"), 1
	if machineType != "" {
		fewestTaints = 0
	}
	for last := len(taints) - 1; last >= fewestTaints && isPath(taints[last]); last-- {
		taints, paths = taints[:last], append(paths, taints[last])
	}
	if c.NArg() == 0 || len(taints) < fewestTaints {
		return errors.New("whatif needs a pool and at least one taint, or --machine-type")
	}
	return withWorkspace(c, paths, func(s *inventory.Result) error {
		if len(paths) == 0 {
			s.SelectAll()
		}
		pool, cluster, err := query.FindPool(s, c.Args().First(), c.String("cluster"))
		if err != nil {
			return err
		}
		impact, err := query.WhatIf(s, cluster, pool, taints, machineType)
		if err != nil {
			return err
		}
		return showChanges(c, report.Changes{Workspace: s, Impact: impact, Supposed: true})
	})
}
