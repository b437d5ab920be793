package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/model"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "lint manifests and pools (the default command)",
		ArgsUsage: `[PATH...]   ("." by default, "-" for standard input)`,
		Description: `The whole repository supplies the pools. Paths select what is reported.

taintlint check apps/web
taintlint check --staged --fail-on error`,
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			policyFlag(),
			&cli.StringFlag{Name: "base", Usage: "report only what is new since the merge base with `REV`"},
			choiceFlag("fail-on", "exit 1 at this `LEVEL` or above", config.FailLevels...),
			&cli.StringSliceFlag{Name: "report", Usage: "also write a report as `FORMAT=FILE`"},
		}, outputFlags(report.CheckFormats)),
		Action: func(c *cli.Context) error {
			return withSurvey(c, c.Args().Slice(), func(s *survey.Survey) error { return check(c, s) })
		},
	}
}

func newJudge(c *cli.Context, s *survey.Survey) (*judge.Judge, error) {
	options := judge.Options{Policies: c.StringSlice("policy"), Base: c.String("base")}
	if c.Bool("verbose") {
		options.Print = os.Stderr
	}
	return judge.New(c.Context, s, options)
}

func judged(c *cli.Context, s *survey.Survey) (*report.Check, error) {
	j, err := newJudge(c, s)
	if err != nil {
		return nil, err
	}
	findings, err := j.Findings(c.Context, s)
	if err != nil {
		return nil, err
	}
	result := report.NewCheck(s, j.Rules, findings)
	result.Version = c.App.Version
	return result, nil
}

func check(c *cli.Context, s *survey.Survey) error {
	result, err := judged(c, s)
	if err != nil {
		return err
	}
	if err := writeReports(c, result); err != nil {
		return err
	}
	if err := show(c, report.CheckFormats, result); err != nil {
		return err
	}
	return verdict(result.Findings, c.String("fail-on"))
}

// verdict returns errFindings if a finding is at the level or above. No finding is at the level "never".
func verdict(findings []model.Finding, failOn string) error {
	level, fails := model.ParseSeverity(failOn)
	if fails && slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Severity >= level }) {
		return errFindings
	}
	return nil
}
