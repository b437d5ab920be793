package kustomize

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// kustomize can tell each object's file, but then logs every transformer on every object too, which doubles its time.
// So the worker marks the objects as they are read.
const (
	// fileField holds the path at which kustomize read an object. It is a field at the top, since patches and
	// replacements set, copy and remove annotations as a whole.
	fileField = "taintlint.internal/file"
	// markedSuffix ends the name of a file's marked copy. The same file may be a patch too, or a generator's input.
	markedSuffix = ".taintlint-marked"
)

// withMarkedResources points a kustomization at the marked copies of its files. One that is not JSON did not parse.
func (f *askedFiles) withMarkedResources(dir string, text []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return text
	}
	for _, field := range []string{"resources", "bases"} {
		var names []string
		if json.Unmarshal(fields[field], &names) != nil {
			continue
		}
		for i, name := range names {
			if entry := f.entry(path.Join(dir, name)); entry.Exists && !entry.IsDir && !path.IsAbs(name) {
				names[i] = path.Clean(name) + markedSuffix
			}
		}
		fields[field], _ = json.Marshal(names) // strings always have an encoding
	}
	text, _ = json.Marshal(fields) // so does what was decoded
	return text
}

// markedCopy returns the copy of a file that kustomize reads.
func (f *askedFiles) markedCopy(name string, text []byte) (all []byte, err error) {
	if !f.isHasty {
		return marked(name, text)
	}
	for chunk := range document.Split(text) {
		if f.dropsSchemas && chunk.Mentions(schemaField) {
			chunk.Text, _ = once("drop schemas", chunk.Text, func() ([]byte, error) { return withoutSchemas(chunk), nil })
		}
		part, err := markedInPlace(name, chunk)
		if err != nil {
			return nil, err
		}
		all = append(all, part...)
	}
	return all, nil
}

// markedInPlace spares parsing an object in the usual style. It moves the lines that an error would name.
func markedInPlace(name string, chunk document.Chunk) ([]byte, error) {
	at := bytes.Index(append([]byte("\n"), chunk.Text...), []byte("\nkind: "))
	if at < 0 || chunk.OnlyKind() == "" || chunk.Obscure() {
		return once("mark "+name, chunk.Text, func() ([]byte, error) { return marked(name, chunk.Text) })
	}
	mark := fileField + ": " + strconv.Quote(name) + "\n"
	return slices.Concat(chunk.Text[:at], []byte(mark), chunk.Text[at:]), nil
}

const schemaField = "openAPIV3Schema"

// withoutSchemas takes the schemas out of a CRD. They are most of the text of an operator, and kustomize copies each of
// their maps once for every level above it.
func withoutSchemas(chunk document.Chunk) []byte {
	if chunk.OnlyKind() != "CustomResourceDefinition" || chunk.Obscure() {
		return chunk.Text
	}
	crd, err := yaml.Parse(string(chunk.Text))
	if err != nil {
		return chunk.Text // kustomize says what is wrong with it
	}
	versions, _ := crd.Pipe(yaml.Lookup("spec", "versions")) // one of another shape stays as it is
	for _, version := range versions.Content() {
		_ = yaml.NewRNode(version).PipeE(yaml.Lookup("schema"), yaml.Clear(schemaField))
	}
	written, err := crd.String()
	if err != nil {
		return chunk.Text
	}
	return []byte("---\n" + written)
}

// marked marks each object of a file.
func marked(name string, text []byte) ([]byte, error) {
	objects, err := provider.NewDefaultDepProvider().GetResourceFactory().RNodesFromBytes(text)
	if err != nil {
		return text, nil //nolint:nilerr // kustomize says what is wrong with it
	}
	var all []byte
	for _, object := range objects {
		if err := object.PipeE(yaml.SetField(fileField, yaml.NewStringRNode(name))); err != nil {
			return nil, err
		}
		written, err := object.String()
		if err != nil {
			return nil, err
		}
		all = append(append(all, "---\n"...), written...)
	}
	return all, nil
}
