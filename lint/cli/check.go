package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "lint manifests and pools (the default command)",
		ArgsUsage: `[PATH...]   ("." by default, "-" for standard input)`,
		Description: `Pools are read from the whole repository. The paths only select what is reported.

taintlint check apps/web
taintlint check --staged --fail-on error`,
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			policyFlag(),
			&cli.StringFlag{Name: "cluster", Usage: "check piped manifests against the cluster `NAME`"},
			&cli.StringFlag{Name: "base", Usage: "report only what is new since the merge base with `REV`"},
			planFlag(),
			choiceFlag("fail-on", "exit 1 at this `LEVEL` or above", config.FailLevels...),
			minCoverageFlag(),
			&cli.StringSliceFlag{Name: "report", Usage: "also write a report as `FORMAT=FILE`"},
		}, fetchFlags(), fixFlags(), outputFlags(report.CheckFormats)),
		Action: check,
	}
}

func minCoverageFlag() cli.Flag {
	return &cli.Float64Flag{
		Name:        "min-coverage",
		Usage:       "exit 1 if less than `PERCENT` of the workloads could be checked against pools",
		DefaultText: "the config's minCoverage, or 0",
		Action: func(_ *cli.Context, percent float64) error {
			if !config.IsPercentage(percent) {
				return fmt.Errorf("--min-coverage must be a number from 0 to 100, not %g", percent)
			}
			return nil
		},
	}
}

func newJudge(c *cli.Context) *judge.Judge {
	j := &judge.Judge{PolicyPaths: c.StringSlice("policy"), Base: c.String("base")}
	if c.Bool("verbose") {
		j.Print = report.CleanLines(os.Stderr)
	}
	return j
}

func judged(c *cli.Context, j *judge.Judge, s *inventory.Result) (*report.Check, error) {
	findings, err := j.Findings(c.Context, s)
	if err != nil {
		return nil, err
	}
	return resultOf(c, j, s, findings), nil
}

func resultOf(c *cli.Context, j *judge.Judge, s *inventory.Result, findings []model.Finding) *report.Check {
	result := report.NewCheck(s, j.Rules, findings, j.SkippedEntries(s))
	result.Version, result.FailsOnNotes = c.App.Version, c.String("fail-on") == model.Note.String()
	if c.IsSet("min-coverage") {
		result.MinCoverage = c.Float64("min-coverage")
	}
	return result
}

func check(c *cli.Context) error {
	options, err := workspaceOptions(c, c.Args().Slice())
	if err != nil {
		return err
	}
	options.Cluster = c.String("cluster")
	if c.IsSet("cluster") && options.Cluster == "" {
		return errors.New("--cluster needs a name")
	}
	j := newJudge(c)
	read, err := fetchingFirst(c, j.Read, sinceBase(j.Base))
	if err != nil {
		return err
	}
	switch {
	case c.Bool("dry-run"):
		return mend(c, j, options, read)
	case c.Bool("fix"):
		if err := mend(c, j, options, read); err != nil {
			return err
		}
	case c.Bool("unsafe-fixes"):
		return errors.New("--unsafe-fixes needs --fix or --dry-run")
	}
	if !c.Bool("fetch") {
		options.Base = workspace.Base{Rev: j.Base, IsMergeBase: true}
	}
	return using(c, options, read, func(s *inventory.Result) error { return reportOn(c, j, s) })
}

func reportOn(c *cli.Context, j *judge.Judge, s *inventory.Result) error {
	result, err := judged(c, j, s)
	if err != nil {
		return err
	}
	if err := writeReports(c, result); err != nil {
		return err
	}
	if err := show(c, report.CheckFormats, result); err != nil {
		return err
	}
	wentToFile := c.IsSet("output") && c.String("output") != "-"
	if wentToFile || !slices.Contains(formatsWithEnding, c.String("format")) {
		warnOfShortfall(result)
	}
	return verdict(result, c.String("fail-on"))
}

// formatsWithEnding say by themselves that coverage is too low.
var formatsWithEnding = []string{"text", "markdown", "github"}

func warnOfShortfall(result *report.Check) {
	if shortfall := result.Shortfall(); shortfall != "" {
		fmt.Fprintln(os.Stderr, shortfall)
	}
}

// verdict returns errFindings if too little was judged, or a finding is at the level or above.
// No finding is at the level "never".
func verdict(result *report.Check, failOn string) error {
	level, isSeverity := model.ParseSeverity(failOn)
	fails := func(f model.Finding) bool { return isSeverity && f.Severity >= level }
	if result.Shortfall() != "" || slices.ContainsFunc(result.Findings, fails) {
		return errFindings
	}
	return nil
}
