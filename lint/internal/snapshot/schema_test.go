package snapshot_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
)

var schemaFile = filepath.Join(clitest.Project, "schema", "snapshot.json")

func validate(t *testing.T, text string) {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	clitest.Must(t, err)
	var document any
	clitest.Must(t, yaml.Unmarshal([]byte(text), &document))
	clitest.Must(t, schema.Validate(document))
}

func TestSchemaTakesTheStoredSample(t *testing.T) {
	archive, err := txtar.ParseFile("../compatibility/testdata/snapshot.txtar")
	clitest.Must(t, err)
	validate(t, string(archive.Files[0].Data))
}

type schemaNode struct {
	Properties map[string]*schemaNode
	Items      *schemaNode
}

func TestSchemaHasTheCodesKeys(t *testing.T) {
	var root schemaNode
	clitest.Must(t, json.Unmarshal([]byte(clitest.ReadFile(t, schemaFile)), &root))
	var compare func(*schemaNode, reflect.Type)
	compare = func(node *schemaNode, of reflect.Type) {
		if node.Items != nil {
			node, of = node.Items, of.Elem()
		}
		if node.Properties == nil || of.Kind() != reflect.Struct {
			return
		}
		var keys []string
		for _, field := range reflect.VisibleFields(of) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.Anonymous {
				keys = append(keys, key)
			}
			if child := node.Properties[key]; child != nil {
				compare(child, field.Type)
			}
		}
		if slices.Sort(keys); !slices.Equal(keys, slices.Sorted(maps.Keys(node.Properties))) {
			t.Errorf("%s has %v, and the schema %v", of, keys, slices.Sorted(maps.Keys(node.Properties)))
		}
	}
	compare(&root, reflect.TypeFor[snapshot.File]())
}
