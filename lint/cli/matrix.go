package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
)

func matrixCommand() *cli.Command {
	return &cli.Command{
		Name:        "matrix",
		Usage:       "show which workload can land on which pool",
		ArgsUsage:   "[PATH...]",
		Description: "taintlint matrix apps\ntaintlint matrix --format html --output matrix.html",
		Flags:       append(inputFlags(), outputFlags(report.MatrixFormats)...),
		Action: func(c *cli.Context) error {
			return withWorkspace(c, c.Args().Slice(), func(s *inventory.Result) error {
				return show(c, report.MatrixFormats, query.NewMatrix(s))
			})
		},
	}
}
