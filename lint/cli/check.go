package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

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
			choiceFlag("fail-on", "exit 1 at this `LEVEL` or above", "warning", "error", "note", "never"),
		}, outputFlags(report.CheckFormats)),
		Action: func(c *cli.Context) error {
			return withSurvey(c, c.Args().Slice(), func(s *survey.Survey) error { return check(c, s) })
		},
	}
}

func newJudge(c *cli.Context, s *survey.Survey) (*judge.Judge, error) {
	options := judge.Options{Policies: c.StringSlice("policy")}
	if c.Bool("verbose") {
		options.Print = os.Stderr
	}
	return judge.New(c.Context, s, options)
}

func check(c *cli.Context, s *survey.Survey) error {
	j, err := newJudge(c, s)
	if err != nil {
		return err
	}
	findings, err := j.Findings(c.Context, s)
	if err != nil {
		return err
	}
	if err := show(c, report.CheckFormats, report.NewCheck(s, j.Rules, findings)); err != nil {
		return err
	}
	return verdict(findings, c.String("fail-on"))
}

// verdict returns errFindings if a finding is at the level or above. No finding is at the level "never".
func verdict(findings []model.Finding, failOn string) error {
	level, fails := model.ParseSeverity(failOn)
	if fails && slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Severity >= level }) {
		return errFindings
	}
	return nil
}
