package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/report"
)

func poolsCommand() *cli.Command {
	return &cli.Command{
		Name:        "pools",
		Usage:       "list the pools found, their clusters, and whether a cluster may have more",
		ArgsUsage:   "[PATH...]",
		Description: "taintlint pools\nkubectl get nodes -o yaml | taintlint pools -",
		Flags:       append(inputFlags(), outputFlags(report.PoolFormats)...),
		Action: func(c *cli.Context) error {
			return withWorkspace(c, c.Args().Slice(), func(s *inventory.Result) error {
				return show(c, report.PoolFormats, s)
			})
		},
	}
}
