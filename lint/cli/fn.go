package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

func fnCommand() *cli.Command {
	return &cli.Command{
		Name:        "fn",
		Usage:       "run as a KRM function of kustomize or kpt",
		Description: "Reads a ResourceList on standard input, and writes it back with the findings as results.",
		Flags: []cli.Flag{
			poolsFlag(), policyFlag(), noCacheFlag(), switchFlag("verbose", "show what policies print"),
		},
		Action: runFunction,
	}
}

func runFunction(c *cli.Context) (err error) {
	if c.NArg() > 0 {
		return errors.New("fn takes no paths: it reads a ResourceList on standard input")
	}
	input, err := source.ReadAll(os.Stdin, 0)
	if err != nil {
		return err
	}
	list, err := krm.Parse(input)
	if err != nil {
		return err
	}
	j := newJudge(c)
	options := workspace.Options{Pools: c.StringSlice("pools"), NoCache: c.Bool("no-cache")}
	root, failOn, err := workspace.OpenFunction(c.Context, list, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	s, err := j.Read(c.Context, root)
	if err != nil {
		return err
	}
	result, err := judged(c, j, s)
	if err != nil {
		return err
	}
	if err := report.KRMText(os.Stderr, result, list); err != nil {
		return err
	}
	if err := list.Write(os.Stdout, report.KRMResults(result, list)); err != nil {
		return err
	}
	return verdict(result, failOn)
}
