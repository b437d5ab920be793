package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show which workloads a change evicts, leaves without a pool, or lets onto one",
		ArgsUsage: "BASE [HEAD]   (HEAD is the work tree by default; with --plan, BASE is optional)",
		Description: "\"BASE...\" stands for the merge base with BASE. " +
			"Exit 1 if the change harms pods, which is when --base fails for them.\n\n" +
			"taintlint diff HEAD\ntaintlint diff main... --format markdown\ntaintlint diff --plan plan.json",
		Flags:  slices.Concat(contextFlags(), []cli.Flag{planFlag()}, fetchFlags(), outputFlags(report.ChangeFormats)),
		Action: diff,
	}
}

func planFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "plan", TakesFile: true,
		Usage: "compare the pools before and after the Terraform plan in `FILE`, as JSON",
	}
}

func diff(c *cli.Context) error {
	base, head, fromMergeBase := strings.Cut(c.Args().First(), "...")
	head += c.Args().Get(1)
	isOnlyPlan := c.NArg() == 0 && c.IsSet("plan")
	lacksBase := base == "" && !isOnlyPlan
	if lacksBase || c.NArg() > 2 {
		return errors.New("diff takes BASE, and HEAD if it is not the work tree; or --plan")
	}
	options, err := workspaceOptions(c, nil)
	if err != nil {
		return err
	}
	options.Rev, options.Everything = head, true
	if head != "" {
		options.Mode = source.Revision
	}
	findBase := baseFinder(func(context.Context, *inventory.Result) (string, error) { return base, nil })
	if fromMergeBase {
		findBase = sinceBase(base)
	}
	j, fetchBase := newJudge(c), findBase
	if isOnlyPlan {
		fetchBase = nil
	}
	read, err := fetchingFirst(c, j.Read, fetchBase)
	if err != nil {
		return err
	}
	if !c.Bool("fetch") {
		options.Base = workspace.Base{Rev: base, IsMergeBase: fromMergeBase}
	}
	return using(c, options, read, func(s *inventory.Result) error {
		rev, err := findBase(c.Context, s)
		if err != nil {
			return err
		}
		earlier, err := s.At(c.Context, rev)
		if err != nil {
			return err
		}
		if err := judge.Comparable(earlier, s); err != nil {
			return errors.Join(err, earlier.Close())
		}
		for _, unread := range judge.ChangedUnseen(earlier, s) {
			fmt.Fprintf(c.App.ErrWriter,
				"taintlint: the change touches %q, which fails to render, so its effect there is not known\n",
				s.Display(unread.Span.File))
		}
		impact, err := query.Between(c.Context, j, earlier, s)
		if err := errors.Join(err, earlier.Close()); err != nil {
			return err
		}
		return showChanges(c, report.Changes{Workspace: s, Impact: impact})
	})
}

func showChanges(c *cli.Context, changes report.Changes) error {
	if err := show(c, report.ChangeFormats, changes); err != nil {
		return err
	}
	if changes.Fails {
		return errFindings
	}
	return nil
}
