package policies

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gobwas/glob"
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

//go:embed bundled/*.rego
var bundledFiles embed.FS

// The bundled policies. Those with settings are off until they have some.
//
// A new one is written as a user's is, in bundled/, with METADATA and a _test.rego, which go test runs. The keys of its
// settings go in lint/internal/config/policies.go and schema/config.json.
var (
	withSettings = []string{
		"reserved-pool", "required-pool", "required-everywhere", "required-taint", "allowed-tolerations",
		"max-toleration-seconds",
	}
	onByDefault = []string{"control-plane-toleration", "gpu-pool-without-gpu"}
)

func bundledNames() []string { return slices.Concat(withSettings, onByDefault) }

// parseBundled panics on an error, since the files are in the program and its tests load them all.
func parseBundled(names []string) (modules []*ast.Module, found []*policy) {
	for _, name := range names {
		file := "bundled/" + strings.ReplaceAll(name, "-", "_") + ".rego"
		text, _ := bundledFiles.ReadFile(file)
		module, err := parse(file, string(text))
		if err != nil {
			panic(err)
		}
		modules = append(modules, module)
	}
	return modules, policiesIn(modules)
}

func bundledRules() []model.Rule {
	_, found := parseBundled(bundledNames())
	return list.Map(found, func(each *policy) model.Rule { return each.Rule })
}

// bundle is the bundled policies that are on. They are compiled when first asked.
type bundle struct {
	program func() (*program, error)
	// configured is set when a policy with settings is on. The others speak only of tolerations.
	configured bool
	labels     []labelPattern
	// answers remembers what the policies said of workloads that look alike to them.
	answers sync.Map
}

type labelPattern struct {
	key string
	// value is in the dialect of Rego's glob.match, since the policies match it again.
	value *glob.Pattern
}

func newBundle(ctx context.Context, options Options) *bundle {
	b := &bundle{}
	names := list.Without(onByDefault, options.off)
	for _, name := range withSettings {
		entries, _ := options.Settings[name].([]any)
		if len(entries) > 0 && !options.off(name) {
			names, b.configured = append(names, name), true
			b.watchLabels(entries)
		}
	}
	if b.configured {
		names = append(names, "lib")
	}
	b.program = sync.OnceValues(func() (*program, error) {
		modules, found := parseBundled(names)
		return compile(ctx, modules, found, func() *ast.SchemaSet { return nil }, options)
	})
	return b
}

func (b *bundle) watchLabels(entries []any) {
	for _, entry := range entries {
		fields, _ := entry.(map[string]any)
		labels, _ := fields["labels"].(map[string]any)
		for key, pattern := range labels {
			if compiled, err := glob.Compile(fmt.Sprint(pattern)); err == nil {
				b.labels = append(b.labels, labelPattern{key, compiled})
			}
		}
	}
}

// likeness is all that the bundled policies read of a workload. Their messages leave out its name.
type likeness struct {
	// row is nil unless a policy has settings. The others read no placement.
	row                            *placement.Verdicts
	kind, namespace                string
	unknownKind, perNode, complete bool
	// traits holds its devices, and which label patterns it matches, or else the keys and values that it tolerates.
	traits string
}

func (b *bundle) likenessOf(w *model.Workload, row *placement.Verdicts) likeness {
	traits := make([]string, 0, 32)
	for _, name := range slices.Sorted(maps.Keys(w.Requests)) {
		if placement.IsExtendedResource(name) {
			traits = append(traits, name, w.Requests[name])
		}
	}
	for _, pattern := range b.labels {
		value, found := w.PodLabels[pattern.key]
		if !found {
			value, found = w.Labels[pattern.key]
		}
		traits = append(traits, strconv.FormatBool(found && pattern.value.Match(value)))
	}
	if !b.configured {
		row = nil
		for _, t := range w.Tolerations {
			traits = append(traits, t.Key.Text, t.Value.Text, strconv.FormatBool(t.Known()))
		}
	}
	const separator = "\xff" // no valid UTF-8 holds it
	return likeness{row, w.Kind, w.Namespace, w.UnknownKind, w.PerNode, isComplete(w), strings.Join(traits, separator)}
}

func (b *bundle) askWorkload(
	ctx context.Context, w *model.Workload, row *placement.Verdicts, input func() ast.Value,
) ([]result, error) {
	if !b.configured && len(w.Tolerations) == 0 {
		return nil, nil
	}
	key := b.likenessOf(w, row)
	if known, found := b.answers.Load(key); found {
		results, _ := known.([]result)
		return results, nil
	}
	results, err := b.ask(ctx, eachWorkload, input)
	if err == nil {
		b.answers.Store(key, results)
	}
	return results, err
}

func (b *bundle) ask(ctx context.Context, about audience, input func() ast.Value) ([]result, error) {
	if about == eachPool && !b.configured {
		return nil, nil
	}
	compiled, err := b.program()
	if err != nil {
		return nil, err
	}
	return compiled.ask(ctx, about, input)
}
