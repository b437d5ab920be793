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
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func whatIfCommand() *cli.Command {
	return &cli.Command{
		Name:      "whatif",
		Usage:     "show what a change to some pools or nodes would do to their workloads",
		ArgsUsage: "POOL... [TAINT...] [PATH...]   (with --zone, all pools by default)",
		Description: `Taints are written as for kubectl taint. Exit 1 if the change would harm pods.

taintlint whatif general spot maintenance=true:NoExecute
taintlint whatif gpu dedicated-
taintlint whatif general --machine-type m5.large --max-nodes 3
taintlint whatif --zone eu-west-1a --remove
kubectl get nodes,pods -A -o yaml | taintlint whatif node-1 drain:NoExecute -`,
		// --overwrite does nothing. It is accepted so that a kubectl command can be pasted.
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			clusterFlag(), &cli.BoolFlag{Name: "overwrite", Hidden: true},
			&cli.StringFlag{Name: "zone", Usage: "change only the nodes in `ZONE`"},
			switchFlag("remove", "take the nodes away"),
			&cli.StringSliceFlag{Name: "label", Usage: "set a label as `KEY=VALUE`, or remove one as KEY-"},
			&cli.StringFlag{Name: "machine-type", Usage: "give the nodes this `TYPE`"},
			&cli.IntFlag{Name: "max-nodes", Usage: "let each pool have at most `N` nodes", DefaultText: "as it is"},
		}, outputFlags(report.ChangeFormats)),
		Action: whatIf,
	}
}

func isTaint(argument string) bool {
	removes := argument != "-" && strings.HasSuffix(argument, "-")
	return removes || strings.ContainsAny(argument, ":=")
}

func isPath(argument string) bool {
	_, err := os.Stat(argument)
	if removesTaint := strings.HasSuffix(argument, "-"); removesTaint {
		return argument == "-"
	}
	return err == nil
}

func hasPool(s *inventory.Result, name string) bool {
	return slices.ContainsFunc(s.Inventory.Clusters, func(cluster *model.Cluster) bool {
		return slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool { return pool.Name == name })
	})
}

// whatIfOperands takes the paths from the end, and then the taints. The first operand is a pool, unless none is needed.
func whatIfOperands(c *cli.Context) (pools, taints, paths []string) {
	pools = c.Args().Slice()
	fewest := 1
	if c.IsSet("zone") {
		fewest = 0
	}
	cut := func(holds func(string) bool) (tail []string) {
		at := len(pools)
		for at > fewest && holds(pools[at-1]) {
			at--
		}
		pools, tail = pools[:at], pools[at:]
		return tail
	}
	paths = cut(isPath)
	taints = cut(isTaint)
	return pools, taints, paths
}

func supposedEdit(c *cli.Context, taints []string) (query.Edit, error) {
	edit := query.Edit{
		Taints: taints, Labels: c.StringSlice("label"), MachineType: c.String("machine-type"), Remove: c.Bool("remove"),
	}
	if c.IsSet("max-nodes") {
		edit.MaxNodes = new(c.Int("max-nodes"))
	}
	switch changes := len(taints)+len(edit.Labels) > 0 || edit.MachineType != "" || edit.MaxNodes != nil; {
	case !changes && !edit.Remove:
		return edit, errors.New("whatif needs a taint, as in KEY=VALUE:EFFECT, " +
			"or one of --remove, --label, --machine-type and --max-nodes")
	case changes && edit.Remove:
		return edit, errors.New("--remove leaves no nodes to change")
	case c.Int("max-nodes") < 0:
		return edit, errors.New("--max-nodes must not be negative")
	}
	return edit, nil
}

func whatIf(c *cli.Context) error {
	pools, taints, paths := whatIfOperands(c)
	target := query.Target{Pools: pools, Zone: c.String("zone"), Cluster: c.String("cluster")}
	if len(pools) == 0 && target.Zone == "" {
		return errors.New("whatif needs a pool, a node or --zone")
	}
	edit, err := supposedEdit(c, taints)
	if err != nil {
		return err
	}
	options, err := workspaceOptions(c, paths)
	if err != nil {
		return err
	}
	j := newJudge(c)
	return using(c, options, j.Read, func(s *inventory.Result) error {
		// Without a taint between them, a pool that has a folder's name looks like a path.
		alsoPools := list.Filter(paths, func(path string) bool { return len(taints) == 0 && hasPool(s, path) })
		target.Pools = slices.Concat(target.Pools, alsoPools)
		if len(paths) == len(alsoPools) {
			s.SelectAll()
		}
		impact, err := query.WhatIf(c.Context, j, s, target, edit)
		if err != nil {
			return err
		}
		return showChanges(c, report.Changes{Workspace: s, Impact: impact, Supposed: true})
	})
}
