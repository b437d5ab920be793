package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/report"
)

func coverageCommand() *cli.Command {
	return &cli.Command{
		Name:      "coverage",
		Usage:     "show which workloads could be checked against pools, and how to check more",
		ArgsUsage: "[PATH...]",
		Description: "To fail a run when too little was checked, use check --min-coverage.\n\n" +
			"taintlint coverage\ntaintlint coverage apps --format json",
		Flags: append(inputFlags(), outputFlags(report.CoverageFormats)...),
		Action: func(c *cli.Context) error {
			return withWorkspace(c, c.Args().Slice(), func(s *inventory.Result) error {
				return show(c, report.CoverageFormats, report.Coverage{Workspace: s, Items: coverage.Of(s)})
			})
		},
	}
}
