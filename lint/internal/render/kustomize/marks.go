package kustomize

import (
	"encoding/json"
	"path"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// kustomize can tell each object's file, but then logs every transformer on every object too, which doubles its time.
// So the worker marks the objects as they are read.
const (
	// fileField holds the path at which kustomize read an object. It is a field at the top, since patches and
	// replacements set, copy and remove annotations as a whole.
	fileField = "taintlint.internal/file"
	// markedSuffix ends the name of a file's marked copy. The same file may be a patch too, or a generator's input.
	markedSuffix = ".taintlint-marked"
	// maxMarked is the size of the copies that a worker keeps for later builds.
	maxMarked = 16 << 20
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

// markedCopies holds marked texts by name and text, since overlays read the same files again and again.
type markedCopies struct {
	texts map[[2]string][]byte
	size  int
}

// copies needs no lock: a worker does one task at a time.
var copies markedCopies

func (c *markedCopies) of(name string, text []byte) ([]byte, error) {
	if c.texts == nil || c.size > maxMarked {
		*c = markedCopies{texts: map[[2]string][]byte{}}
	}
	key := [2]string{name, string(text)}
	if copied, known := c.texts[key]; known {
		return copied, nil
	}
	copied, err := marked(name, text)
	if err == nil {
		c.texts[key] = copied
		c.size += len(text) + len(copied)
	}
	return copied, err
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
