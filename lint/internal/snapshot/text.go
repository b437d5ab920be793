package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const header = "# Written by taintlint snapshot. To change it, run that again.\n"

// Why a file cannot be taken as it is.
var (
	ErrEdited = errors.New("the snapshot was edited by hand or cut short, since it does not match its digest")
	ErrNewer  = errors.New("a newer taintlint wrote this snapshot")
)

// Marshal returns the file's text.
func (f File) Marshal() ([]byte, error) {
	sum, residents := digest(plain(f)), f.Residents
	f.Residents, f.Digest = nil, ""
	text := bytes.NewBufferString(header)
	err := encode(text, f)
	if len(residents) > 0 {
		text.WriteString("residents:\n")
	}
	// One at a time, since the encoder takes a hundred times the size of a document.
	for each := range slices.Chunk(residents, 1) {
		err = errors.Join(err, encode(text, each))
	}
	text.WriteString("digest: " + sum + "\n")
	return text.Bytes(), err
}

func encode(text *bytes.Buffer, value any) error {
	var root yaml.Node // by way of JSON, which keeps the order of the fields
	if err := yaml.Unmarshal([]byte(asJSON(value)), &root); err != nil {
		return err
	}
	setStyle(&root, "")
	encoder := yaml.NewEncoder(text)
	return errors.Join(encoder.Encode(&root), encoder.Close())
}

// digest is of the data and not the text, so that a formatter may rewrite the file.
func digest(fields map[string]any) string {
	delete(fields, "digest")
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(asJSON(fields))))[:len("sha256:")+16]
}

// setStyle gives a line of its own to each label and taint, and one line to each other small thing.
func setStyle(node *yaml.Node, key string) {
	node.Style = 0
	if node.Tag == yaml.NodeTagString && yaml.IsValueNonString(node.Value) {
		node.Style = yaml.DoubleQuotedStyle
	}
	isNested := func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode }
	isFlat := node.Kind != yaml.ScalarNode && !slices.ContainsFunc(node.Content, isNested)
	if isFlat && key != "labels" && key != "taints" {
		node.Style = yaml.FlowStyle
	}
	for i, child := range node.Content {
		key = ""
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			key = node.Content[i-1].Value
		}
		setStyle(child, key)
	}
}

// Unmarshal reads a file's text. With ErrEdited, it also returns what the file holds.
func Unmarshal(name string, text []byte) (*File, error) {
	docs, err := document.ParseFile(name, document.Decode(text))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	case len(docs) != 1 || !Is(docs[0]):
		return nil, errors.New("it is damaged, or no " + Kind)
	}
	return decode(docs[0])
}

// Is reports whether a document is a snapshot, of any release.
func Is(doc document.Document) bool { return doc.Is("taintlint", Kind) }

func decode(doc document.Document) (*File, error) {
	if doc.APIVersion != APIVersion {
		return nil, fmt.Errorf("%w: it is %s, and this one reads %s", ErrNewer, doc.APIVersion, APIVersion)
	}
	fields, _ := doc.Root.Plain().(map[string]any) // it has a kind
	isIntact := doc.Root.Get("digest").Scalar().Is(digest(fields))
	decoder := json.NewDecoder(strings.NewReader(asJSON(fields)))
	decoder.DisallowUnknownFields()
	var file File
	err := decoder.Decode(&file)
	if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
		err = fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
	}
	switch {
	case err != nil && isIntact:
		return nil, fmt.Errorf("%w: %s", ErrNewer, strings.TrimPrefix(err.Error(), "json: "))
	case err != nil:
		return nil, errors.New("the snapshot is damaged: " + strings.TrimPrefix(err.Error(), "json: "))
	case !doc.Root.At("metadata.name").Is(model.String):
		return nil, errors.New("the snapshot is damaged: it has no metadata.name")
	case !isIntact:
		return &file, ErrEdited
	}
	return &file, nil
}
