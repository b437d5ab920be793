package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:      "why",
		Usage:     "explain, pool by pool, where a workload or the pods of a release can land",
		ArgsUsage: "KIND/NAME [PATH...]",
		Description: "taintlint why deploy/trainer\ntaintlint why helmrelease/web\n" +
			"taintlint why sts/db --namespace shop --cluster prod",
		Flags: slices.Concat(inputFlags(), []cli.Flag{namespaceFlag(), clusterFlag()},
			outputFlags(report.WhyFormats)),
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return errors.New("why needs KIND/NAME")
			}
			return withWorkspace(c, c.Args().Tail(), func(s *inventory.Result) error {
				if c.NArg() == 1 {
					s.SelectAll()
				}
				answers, err := query.Why(s, searchOf(c))
				if err != nil {
					return err
				}
				return show(c, report.WhyFormats, report.Why{Workspace: s, Answers: answers})
			})
		},
	}
}

func searchOf(c *cli.Context) query.Search {
	return query.Search{Reference: c.Args().First(), Namespace: c.String("namespace"), Cluster: c.String("cluster")}
}
