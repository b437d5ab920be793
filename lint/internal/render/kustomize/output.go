package kustomize

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	kustomized "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// maxKept is the size of the texts that a worker keeps for later builds.
const maxKept = 32 << 20

// kept holds texts by the digests of their inputs, since overlays read the same files and give the same objects again
// and again. It needs no lock: a worker does one task at a time.
var kept struct {
	texts map[keptKey][]byte
	size  int
	// scratch is for the input at hand.
	scratch []byte
}

type keptKey struct {
	purpose string
	input   [sha256.Size]byte
}

// once returns the text that work gives for an input. It must not be changed.
func once(purpose string, input []byte, work func() ([]byte, error)) ([]byte, error) {
	key := keptKey{purpose, sha256.Sum256(input)}
	if text, known := kept.texts[key]; known {
		return text, nil
	}
	text, err := work()
	if err != nil {
		return nil, err
	}
	if kept.texts == nil || kept.size > maxKept {
		kept.texts, kept.size = map[keptKey][]byte{}, 0
	}
	kept.texts[key] = text
	kept.size += len(text)
	return text, nil
}

// yamlOf returns the text that kustomize prints for an object. AsYAML parses twice and encodes three times, and only
// the last step bears on the usual object.
func yamlOf(object *kustomized.Resource) ([]byte, error) {
	kept.scratch = appendNode(kept.scratch[:0], object.YNode())
	return once("print", kept.scratch, func() ([]byte, error) {
		if data, isPlain := plain(object.YNode()); isPlain {
			return yamlv2.Marshal(data)
		}
		return object.AsYAML()
	})
}

// plain returns a tree as data, and reports whether that surely stays as it is on its way through JSON.
func plain(node *yaml.Node) (data any, isPlain bool) {
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.MappingNode && tag == yaml.NodeTagMap:
		return plainMap(node)
	case node.Kind == yaml.SequenceNode && tag == yaml.NodeTagSeq:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			if items[i], isPlain = plain(item); !isPlain {
				return nil, false
			}
		}
		return items, true
	case node.Kind != yaml.ScalarNode:
		return nil, false
	case tag == yaml.NodeTagString:
		return node.Value, true
	case tag == yaml.NodeTagBool && node.Style == 0:
		return node.Value == "true", node.Value == "true" || node.Value == "false"
	case tag == yaml.NodeTagInt && node.Style == 0:
		number, _ := strconv.Atoi(node.Value) // any other text does not come back
		return number, strconv.Itoa(number) == node.Value
	}
	return nil, false
}

func plainMap(node *yaml.Node) (data any, isPlain bool) {
	fields := make(map[string]any, len(node.Content)/2)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		fields[key.Value], isPlain = plain(node.Content[i+1])
		if !isPlain || key.Kind != yaml.ScalarNode || key.ShortTag() != yaml.NodeTagString {
			return nil, false
		}
	}
	return fields, 2*len(fields) == len(node.Content)
}

// appendNode appends all that an encoder reads of a tree. Of an alias, that is the name.
func appendNode(data []byte, node *yaml.Node) []byte {
	if node == nil {
		return append(data, 0) // no kind is zero
	}
	for _, number := range []uint64{uint64(node.Kind), uint64(node.Style), uint64(len(node.Content))} {
		data = binary.AppendUvarint(data, number)
	}
	texts := []string{node.Tag, node.Value, node.Anchor, node.HeadComment, node.LineComment, node.FootComment}
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	for _, child := range node.Content {
		data = appendNode(data, child)
	}
	return data
}
