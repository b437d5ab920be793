package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:        "rules",
		Usage:       "list the rules and policies, or explain one of them",
		ArgsUsage:   "[RULE]",
		Description: "taintlint rules\ntaintlint rules unschedulable-pod",
		Flags:       append([]cli.Flag{policyFlag(), configFlag()}, outputFlags(report.RuleFormats)...),
		Action:      listRules,
	}
}

func listRules(c *cli.Context) error {
	if c.NArg() > 1 {
		return errors.New("rules takes one rule at most")
	}
	root, err := workspace.OpenConfig(workspace.Options{Config: c.String("config")})
	if err != nil {
		return err
	}
	j := newJudge(c)
	if err := j.Configure(c.Context, root); err != nil {
		return err
	}
	if err := refuseOverwriting(c, j.Rules()...); err != nil {
		return err
	}
	if c.NArg() == 0 {
		return show(c, report.RuleFormats, j.Rules())
	}
	at := slices.Index(j.Names(), c.Args().First())
	switch {
	case at < 0:
		return errors.New(config.Unknown("rule", c.Args().First(), j.Names()))
	case c.String("format") != "text":
		return show(c, report.RuleFormats, j.Rules()[at:at+1])
	}
	return withOutput(c, func(w io.Writer, style report.Style) error {
		return report.RulePage(w, j.Rules()[at], style)
	})
}
