package krm

import (
	"bytes"
	"context"
	"errors"
	"io"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/parallel"
)

// Write gives back the items of a ResourceList, with some results.
// Each item gets its own encoder, since one holds a hundred times the size of what it has written.
func Write(ctx context.Context, w io.Writer, input []byte, results framework.Results) error {
	reader := &kio.ByteReader{Reader: bytes.NewReader(input), OmitReaderAnnotations: true}
	items, err := reader.Read()
	if err != nil {
		return err
	}
	texts, failures := make([][]byte, len(items)), make([]error, len(items))
	parallel.Each(ctx, len(items), func(i int) { texts[i], failures[i] = yaml.Marshal([]*yaml.Node{items[i].YNode()}) })
	rest, err := yaml.Marshal(struct {
		yaml.TypeMeta `yaml:",inline"`
		Items         []any             `yaml:"items"`
		Config        *yaml.Node        `yaml:"functionConfig,omitempty"`
		Results       framework.Results `yaml:"results,omitempty"`
	}{yaml.TypeMeta{APIVersion: reader.WrappingAPIVersion, Kind: reader.WrappingKind}, nil, reader.FunctionConfig.YNode(), results})
	if err := errors.Join(append(failures, err, ctx.Err())...); err != nil {
		return err
	}
	if len(items) > 0 {
		rest = bytes.Replace(rest, []byte("\nitems: []\n"), append([]byte("\nitems:\n"), bytes.Join(texts, nil)...), 1)
	}
	_, err = w.Write(rest)
	return err
}
