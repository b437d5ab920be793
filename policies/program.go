package policies

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/print"

	"github.com/taintlint/taintlint/lint/list"
)

// removedBuiltIns reach outside the input. AllowNet alone would leave file:// schemas readable.
var removedBuiltIns = []string{
	"http.send", "net.lookup_ip_addr", "opa.runtime", "json.match_schema", "json.verify_schema",
}

var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion(ast.CapabilitiesRegoVersion(ast.RegoV0))
	allowed.AllowNet = []string{}
	allowed.Features = append(allowed.Features, ast.FeatureRegoV1)
	allowed.Builtins = list.Without(allowed.Builtins, func(b *ast.Builtin) bool {
		return slices.Contains(removedBuiltIns, b.Name)
	})
	return allowed
})

// program is a set of modules, compiled once.
type program struct {
	questions []question
}

// question is one entry point, ready to be asked.
type question struct {
	entry
	policy *policy
	query  rego.PreparedEvalQuery
}

func byFile(modules []*ast.Module) map[string]*ast.Module {
	files := map[string]*ast.Module{}
	for _, module := range modules {
		files[module.Package.Location.File] = module
	}
	return files
}

func (o Options) store() storage.Store {
	settings := map[string]any{}
	maps.Copy(settings, o.Settings)
	return inmem.NewFromObjectWithOpts(map[string]any{"config": settings}, inmem.OptReturnASTValuesOnRead(true))
}

// compile prepares the policies that are on, with the modules that they use. It returns nil if there are none.
func compile(
	ctx context.Context, modules []*ast.Module, policies []*policy, schema func() *ast.SchemaSet, options Options,
) (*program, error) {
	active := slices.DeleteFunc(policies, func(p *policy) bool { return options.off(p.Name) })
	if len(active) == 0 {
		return nil, nil
	}
	compileWith := func(schemas *ast.SchemaSet) *ast.Compiler {
		compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSchemas(schemas).
			WithEnablePrintStatements(options.Print != nil)
		compiler.Compile(byFile(reachable(modules, active)))
		return compiler
	}
	compiler, retry := compileWith(schema()), false
	// OPA's types have no optional fields, and so refuse a sound toleration == {"operator": "Exists"}.
	compiler.Errors = slices.DeleteFunc(compiler.Errors, func(err *ast.Error) bool {
		_, mismatch := err.Details.(*ast.UnificationErrDetail)
		retry = retry || mismatch
		return mismatch
	})
	if retry && !compiler.Failed() {
		compiler = compileWith(nil)
	}
	if compiler.Failed() {
		return nil, firstError(active[0].at.File, compiler.Errors)
	}
	compiled, hook, store := &program{}, &printer{to: options.Print}, options.store()
	for _, each := range active {
		for _, entry := range each.entries {
			query, err := rego.New(
				rego.Compiler(compiler), rego.Store(store),
				rego.ParsedQuery(ast.NewBody(ast.NewExpr(ast.NewTerm(entry.ref)))), rego.PrintHook(hook),
				rego.GenerateJSON(func(term *ast.Term, _ *rego.EvalContext) (any, error) { return term, nil }),
			).PrepareForEval(ctx)
			if err != nil {
				return nil, firstError(each.at.File, err)
			}
			compiled.questions = append(compiled.questions, question{entry, each, query})
		}
	}
	return compiled, nil
}

// ask evaluates the entry points of one audience. The input is made only if there are any.
func (p *program) ask(ctx context.Context, about audience, input func() ast.Value) ([]result, error) {
	if p == nil {
		return nil, nil
	}
	var results []result
	for i := range p.questions {
		if q := &p.questions[i]; q.audience == about {
			answered, err := q.ask(ctx, input())
			if err != nil {
				return nil, err
			}
			results = append(results, answered...)
		}
	}
	return results, nil
}

func (q *question) ask(ctx context.Context, input ast.Value) ([]result, error) {
	limited, stop := limitMemory(ctx)
	defer stop(nil)
	steps := &stepCounter{ctx: limited}
	answers, err := q.query.Eval(limited, rego.EvalParsedInput(input), rego.EvalExternalCancel(steps))
	failure, isRego := errors.AsType[*topdown.Error](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s: the policy %s %w", place(q.at), q.policy.Name, errMemory)
	case steps.exceeded():
		return nil, fmt.Errorf("%s: the policy %s %s", place(q.at), q.policy.Name, pastSteps)
	case isRego && failure.Location != nil:
		return nil, fmt.Errorf("%s: %s", place(failure.Location), failure.Message)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", place(q.at), err)
	case len(answers) == 0:
		return nil, nil
	}
	answer, _ := answers[0].Expressions[0].Value.(*ast.Term)
	return q.results(answer)
}

type printer struct {
	mutex sync.Mutex
	to    io.Writer
}

func (p *printer) Print(at print.Context, message string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, err := fmt.Fprintf(p.to, "%s: %s\n", place(at.Location), message)
	return err
}
