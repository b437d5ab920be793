package helm

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"helm.sh/helm/v4/pkg/chart/common/util"
	v2 "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/spelling"
)

// schemaTask holds a release's values against the schemas of its chart and subcharts.
// Helm's own validation is not used, since it downloads what a schema refers to.
// https://github.com/helm/helm/blob/v4.3.2/pkg/chart/common/util/jsonschema.go
type schemaTask struct{ Chart chartTask }

func init() { gob.Register(schemaTask{}) }

// violation is a value that a schema refuses.
type violation struct {
	// Key may hold the index of a list's item.
	Key key
	// DecidedBy is the length of the key of the part that decides whether it is refused.
	DecidedBy int
	// Why never quotes the value, which may be secret.
	Why string
	// IsUnknownKey is set if the schema has no place for the key. Meant is one that it requires or allows instead.
	IsUnknownKey bool
	Meant        string
}

// Do gives one file, with the violations in JSON.
func (task schemaTask) Do(func(string) worker.Entry) worker.Result {
	loaded, given, err := task.Chart.load()
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	values, err := util.CoalesceValues(loaded, given)
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	found := violationsIn(loaded, values, nil)
	slices.SortStableFunc(found, func(a, b violation) int {
		return cmp.Or(slices.Compare(a.Key, b.Key), cmp.Compare(a.Why, b.Why))
	})
	text, _ := json.Marshal(found) // plain data always has an encoding
	return worker.Result{Files: []worker.File{{Data: text}}}
}

// schemas holds those that a worker has compiled, by their text.
var schemas sync.Map

func violationsIn(c *v2.Chart, values map[string]any, prefix key) (found []violation) {
	if schema := parallel.Once(&schemas, string(c.Schema), func() *schema { return compile(c.Schema) }); schema != nil {
		if refusal, refused := errors.AsType[*jsonschema.ValidationError](schema.Validate(values)); refused {
			found = schema.violations(refusal, prefix)
		}
	}
	for _, sub := range c.Dependencies() {
		if own, isMap := values[sub.Name()].(map[string]any); isMap {
			found = append(found, violationsIn(sub, own, prefix.with(sub.Name()))...)
		}
	}
	return found
}

type schema struct {
	*jsonschema.Schema
	compiler *jsonschema.Compiler
	// isPartial is set if it refers to other files. What it takes from those allows anything.
	isPartial bool
}

// compile returns nil for a schema that is absent or invalid.
func compile(text []byte) *schema {
	written, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil
	}
	s := &schema{compiler: jsonschema.NewCompiler()}
	s.dropOuterReferences(written)
	s.compiler.UseLoader(jsonschema.SchemeURLLoader{})
	const address = "file:///" + schemaFile
	if s.compiler.AddResource(address, written) != nil {
		return nil
	}
	if s.Schema, err = s.compiler.Compile(address); err != nil {
		return nil
	}
	return s
}

func (s *schema) dropOuterReferences(part any) {
	switch part := part.(type) {
	case []any:
		for _, item := range part {
			s.dropOuterReferences(item)
		}
	case map[string]any:
		if target, refers := part["$ref"].(string); refers && !strings.HasPrefix(target, "#") {
			delete(part, "$ref")
			s.isPartial = true
		}
		for _, value := range part {
			s.dropOuterReferences(value)
		}
	}
}

func (s *schema) violations(refusal *jsonschema.ValidationError, prefix key) (found []violation) {
	here := prefix.with(refusal.InstanceLocation...)
	one := func(why string) []violation { return []violation{{Key: here, DecidedBy: len(here), Why: why}} }
	switch problem := refusal.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		for _, name := range problem.Properties {
			found = append(found, s.unknownKey(here.with(name), refusal.SchemaURL))
		}
		return found
	case *kind.Required:
		return one("lacks " + strings.Join(problem.Missing, " and "))
	case *kind.Type:
		if problem.Got == "null" { // versions of Helm differ in which nulls they drop
			return nil
		}
		return one("must be of type " + strings.Join(problem.Want, " or "))
	case *kind.Enum:
		return one(fmt.Sprint("must be one of ", problem.Want))
	case *kind.AnyOf, *kind.OneOf, *kind.Not:
		if len(refusal.Causes) > 0 {
			return s.ofNearestAlternative(refusal, prefix)
		}
		if s.isPartial {
			return nil
		}
	}
	if len(refusal.Causes) == 0 {
		return one(strings.TrimSpace("breaks the rule " + strings.Join(refusal.ErrorKind.KeywordPath(), " ")))
	}
	for _, cause := range refusal.Causes {
		found = append(found, s.violations(cause, prefix)...)
	}
	return found
}

func (s *schema) unknownKey(k key, schemaURL string) violation {
	found := violation{Key: k, DecidedBy: len(k), Why: "is no key of the chart", IsUnknownKey: true}
	if holder, err := s.compiler.Compile(schemaURL); err == nil {
		var alike []string
		for name := range holder.Properties {
			if spelling.Typo(name, k.last()) {
				alike = append(alike, name)
			}
		}
		if len(alike) > 0 {
			found.Meant = k[:len(k)-1].with(slices.Min(alike)).String()
		}
	}
	return found
}

// ofNearestAlternative returns the violations of the alternative that the value follows furthest.
func (s *schema) ofNearestAlternative(refusal *jsonschema.ValidationError, prefix key) (nearest []violation) {
	depth := func(all []violation) int {
		return len(slices.MinFunc(all, func(a, b violation) int { return len(a.Key) - len(b.Key) }).Key)
	}
	for _, cause := range refusal.Causes {
		found := s.violations(cause, prefix)
		if len(found) == 0 {
			return nil
		}
		if nearest == nil || cmp.Or(depth(found)-depth(nearest), len(nearest)-len(found)) > 0 {
			nearest = found
		}
	}
	for i := range nearest {
		nearest[i].DecidedBy = len(prefix) + len(refusal.InstanceLocation)
	}
	return nearest
}
