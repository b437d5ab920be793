package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
)

// AddDump takes kubectl's output, as JSON or YAML. It passes over the kinds that are not needed.
func (o *Observation) AddDump(dump []byte) error {
	o.isDump = true
	for chunk := range document.Split(document.Decode(dump)) {
		if err := o.addChunk(chunk); err != nil {
			return fmt.Errorf("it is not the output of kubectl get -o json or -o yaml: %w", err)
		}
	}
	return nil
}

// addChunk converts a List item by item if it can, since a whole one takes many times its size.
func (o *Observation) addChunk(chunk document.Chunk) error {
	split := chunk.SplitList()
	texts := parallel.Map(split.Items, func(item document.Chunk) []byte {
		if json.Valid(item.Text) {
			return item.Text
		}
		text, _ := sigsyaml.YAMLToJSON(item.Text) // if it fails, the whole List says why
		return text
	})
	if len(texts) == 0 || slices.ContainsFunc(texts, func(text []byte) bool { return text == nil }) {
		return o.addWhole(chunk.Text)
	}
	for _, text := range texts {
		if err := o.addDumped(head{split.APIVersion, split.Kind}, text); err != nil {
			return err
		}
	}
	return nil
}

// addWhole takes one document of YAML, or several of JSON.
func (o *Observation) addWhole(whole []byte) error {
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(whole), 4096); ; {
		var text json.RawMessage
		err := decoder.Decode(&text)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && len(text) > 0 {
			err = o.addDumped(head{}, text)
		}
		if err != nil {
			return err
		}
	}
}

// addDumped takes an object or a list. The items of a typed list lack their kind.
func (o *Observation) addDumped(inherited head, text []byte) error {
	object := struct {
		head
		Items []json.RawMessage
	}{head: inherited}
	if err := json.Unmarshal(text, &object); err != nil {
		return err
	}
	for _, item := range object.Items {
		if err := o.addDumped(head{object.APIVersion, strings.TrimSuffix(object.Kind, "List")}, item); err != nil {
			return err
		}
	}
	group := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind).Group
	for _, resource := range Resources {
		if resource.Kind == object.Kind && resource.Group == group {
			return o.Add(resource, object.APIVersion, text)
		}
	}
	return nil
}
