package policies

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/topdown"
)

// maxSteps bounds one evaluation or one test. Steps, unlike seconds, are the same on every machine.
const (
	maxSteps  = 50_000_000
	pastSteps = "ran past the limit of 50,000,000 steps"
)

// stepCounter counts the steps of one evaluation: OPA asks before each whether it is cancelled.
type stepCounter struct {
	ctx   context.Context
	steps int
}

// Cancel implements topdown.Cancel.
func (c *stepCounter) Cancel() { c.steps = maxSteps + 1 }

// Cancelled implements topdown.Cancel.
func (c *stepCounter) Cancelled() bool {
	c.steps++
	return c.exceeded() || c.ctx.Err() != nil
}

func (c *stepCounter) exceeded() bool { return c.steps > maxSteps }

// testSteps counts the steps of tests that run one after another.
// OPA's test runner takes a tracer, but no topdown.Cancel.
type testSteps struct {
	stop  context.CancelCauseFunc
	steps int
}

// Enabled implements topdown.QueryTracer.
func (*testSteps) Enabled() bool { return true }

// Config implements topdown.QueryTracer.
func (*testSteps) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

// TraceEvent implements topdown.QueryTracer.
func (t *testSteps) TraceEvent(event topdown.Event) {
	if event.Op == topdown.EnterOp && event.QueryID == 0 {
		t.steps = 0
	}
	t.steps++
	if t.steps == maxSteps {
		t.stop(fmt.Errorf("a test %s", pastSteps))
	}
}
