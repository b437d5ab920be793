package helm

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
)

const schemaFile = "values.schema.json"

// noteRefusedValues notes each value that the schema of a chart or of its subcharts refuses, as Helm then renders
// nothing.
// Helm's own validation is not used, since it downloads what a schema refers to.
func (r *rendering) noteRefusedValues(c *chart, values *document.Node) {
	name := path.Join(c.dir, schemaFile)
	schema := parallel.Once(&r.Memo, "schema "+name, func() *jsonschema.Schema { return compileSchema(r.Text(name)) })
	if schema != nil {
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(render.JSON(values))) // it was just encoded
		if refusal, refused := errors.AsType[*jsonschema.ValidationError](schema.Validate(instance)); refused {
			for _, key := range slices.Compact(slices.Sorted(slices.Values(refusedKeys(refusal)))) {
				r.Note(r.Start(name), "the schema refuses the value at /"+key)
			}
		}
	}
	for _, sub := range c.subcharts {
		if own := values.Get(sub.key); own.Present() {
			r.noteRefusedValues(sub.chart, own)
		}
	}
}

// compileSchema returns nil for a schema that is absent or invalid. What it takes from other files allows anything.
func compileSchema(text []byte) *jsonschema.Schema {
	written, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil
	}
	dropOuterReferences(written)
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	const address = "file:///" + schemaFile
	if compiler.AddResource(address, written) != nil {
		return nil
	}
	schema, _ := compiler.Compile(address)
	return schema
}

func dropOuterReferences(schema any) {
	switch each := schema.(type) {
	case []any:
		for _, item := range each {
			dropOuterReferences(item)
		}
	case map[string]any:
		if target, refers := each["$ref"].(string); refers && !strings.HasPrefix(target, "#") {
			delete(each, "$ref")
		}
		for _, value := range each {
			dropOuterReferences(value)
		}
	}
}

// refusedKeys leaves out the library's messages, which may quote a secret value.
func refusedKeys(refusal *jsonschema.ValidationError) (keys []string) {
	if len(refusal.Causes) == 0 {
		return []string{strings.Join(refusal.InstanceLocation, "/")}
	}
	for _, cause := range refusal.Causes {
		keys = append(keys, refusedKeys(cause)...)
	}
	return keys
}
