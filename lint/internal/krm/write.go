package krm

import (
	"bytes"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
)

// Write gives the list back with some results, in the place of any that it had.
func (l *ResourceList) Write(w io.Writer, results framework.Results) error {
	text := l.text
	if !l.takesField {
		var err error
		if text, err = inBlockStyle(text); err != nil {
			return err
		}
	}
	if len(results) > 0 {
		field, err := yaml.Marshal(map[string]framework.Results{"results": results})
		if err != nil {
			return err
		}
		text = slices.Concat(text, field)
	}
	_, err := w.Write(text)
	return err
}

// takesField reports whether results can be added at the end of a list's text, as they can to what kustomize and kpt
// write. That spares encoding the items, which takes longer than checking them.
func takesField(text []byte, root *document.Node) bool {
	isBlockMap := root.Fields[0].Key.Span.Column == 1
	hasMarker := document.Chunk{Text: text}.Mentions("\n---", "\n...")
	lacksOnlyResults := root.Get("items").Present() && root.Field("results") == nil
	return isBlockMap && lacksOnlyResults && !hasMarker && bytes.HasSuffix(text, []byte("\n"))
}

// inBlockStyle writes a list anew, without its results.
func inBlockStyle(text []byte) ([]byte, error) {
	reader := &kio.ByteReader{Reader: bytes.NewReader(text), OmitReaderAnnotations: true}
	items, err := reader.Read()
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(struct {
		yaml.TypeMeta `yaml:",inline"`
		Items         []*yaml.Node `yaml:"items"`
		Config        *yaml.Node   `yaml:"functionConfig,omitempty"`
	}{
		yaml.TypeMeta{APIVersion: reader.WrappingAPIVersion, Kind: reader.WrappingKind},
		list.Map(items, (*yaml.RNode).YNode), reader.FunctionConfig.YNode(),
	})
}
