package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/policies"
)

func policyCommand() *cli.Command {
	return &cli.Command{
		Name:  "policy",
		Usage: "test Rego policies, or print the input that they see",
		Subcommands: []*cli.Command{{
			Name:        "test",
			Usage:       "run Rego tests",
			ArgsUsage:   "[PATH...]   (the config's policyPaths by default)",
			Description: "taintlint policy test policy",
			Flags:       []cli.Flag{configFlag(), switchFlag("verbose", "list the tests that pass too")},
			Action:      testPolicies,
		}, {
			Name:        "input",
			Usage:       "print what a policy sees of a workload or pool",
			ArgsUsage:   "KIND/NAME|pool/NAME [PATH...]",
			Description: "taintlint policy input deploy/web\ntaintlint policy input pool/gpu",
			Flags:       append(inputFlags(), namespaceFlag(), clusterFlag()),
			Action:      printInput,
		}},
	}
}

func testPolicies(c *cli.Context) error {
	s, err := workspace.OpenConfig(workspace.Options{Config: c.String("config")})
	if err != nil {
		return err
	}
	j := judge.Judge{PolicyPaths: c.Args().Slice()}
	if c.NArg()+len(s.Config.PolicyPaths) == 0 {
		j.PolicyPaths = []string{"."}
	}
	results, err := j.Test(c.Context, s)
	if err != nil {
		return err
	}
	if err := report.PolicyTests(c.App.Writer, results, report.Style{Verbose: c.Bool("verbose")}); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r policies.TestResult) bool { return !r.Passed && !r.Skipped }) {
		return errFindings
	}
	return nil
}

func printInput(c *cli.Context) error {
	if c.NArg() == 0 {
		return errors.New("policy input needs KIND/NAME")
	}
	return withWorkspace(c, c.Args().Tail(), func(s *inventory.Result) error {
		input, err := inputOf(c, s)
		if err != nil {
			return err
		}
		return report.JSON(c.App.Writer, input)
	})
}

func inputOf(c *cli.Context, s *inventory.Result) (any, error) {
	if kind, name, _ := strings.Cut(c.Args().First(), "/"); strings.EqualFold(kind, "pool") {
		pool, cluster, err := query.FindPool(s, name, c.String("cluster"))
		if err != nil {
			return nil, err
		}
		return policies.PoolInput(pool, cluster)
	}
	found, err := query.FindWorkloads(s, searchOf(c))
	if err != nil {
		return nil, err
	}
	if last := found[len(found)-1]; last.Cluster != found[0].Cluster {
		return nil, fmt.Errorf("%s is judged in %d clusters, such as %s and %s; choose with --cluster",
			last.Title(), len(found), found[0].Cluster.Name, last.Cluster.Name)
	}
	if len(found) > 1 {
		fmt.Fprintf(os.Stderr, "This is the first of %d parts: %s\n",
			len(found), report.Clean(found[0].Title()+" in "+s.Display(found[0].Span.File)))
	}
	return policies.WorkloadInput(found[0].Workload, found[0].Cluster)
}
