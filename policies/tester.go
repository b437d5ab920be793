package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestResult is the outcome of one Rego test.
type TestResult struct {
	// Place is "file:line".
	Place, Name     string
	Passed, Skipped bool
	// Output holds what the test printed, and its error if it had one.
	Output string
}

// Test runs the Rego tests among the modules with OPA's tester, in the sandbox in which policies run.
func Test(ctx context.Context, options Options) ([]TestResult, error) {
	if _, err := Load(ctx, options); err != nil {
		return nil, err
	}
	modules, err := parseAll(options.Modules, true)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithEnablePrintStatements(true)
	ctx, stop := limitMemory(ctx)
	defer stop(nil)
	outcomes, err := tester.NewRunner().SetCompiler(compiler).SetStore(options.store()).SetModules(byFile(modules)).
		CapturePrintOutput(true).SetTimeout(math.MaxInt64).
		SetCoverageQueryTracer(&testSteps{stop: stop}).SetParallel(1).RunTests(ctx, nil)
	if err != nil {
		return nil, firstError("the tests", err)
	}
	var results []TestResult
	stoppedAt := ""
	for outcome := range outcomes {
		result := TestResult{
			place(outcome.Location), outcome.Name, outcome.Pass(), outcome.Skip, string(outcome.Output),
		}
		if outcome.Error != nil {
			result.Output += fmt.Sprintln(outcome.Error)
			if ctx.Err() != nil {
				stoppedAt = cmp.Or(stoppedAt, result.Place)
			}
		}
		results = append(results, result)
	}
	if errors.Is(context.Cause(ctx), errMemory) {
		return nil, fmt.Errorf("%s: a test %w", cmp.Or(stoppedAt, "the tests"), errMemory)
	}
	if len(results) == 0 {
		return nil, errors.New("no rule's name starts with test_")
	}
	return results, context.Cause(ctx)
}
