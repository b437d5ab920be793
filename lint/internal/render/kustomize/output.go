package kustomize

import (
	"crypto/sha256"
	"encoding/binary"

	kustomized "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// maxPrinted is the size of the texts that a worker keeps for later builds.
const maxPrinted = 16 << 20

// printed holds the texts of built objects, by the digests of their nodes. It needs no lock: a worker does one task at
// a time.
var printed struct {
	texts map[[sha256.Size]byte][]byte
	size  int
}

// yamlOf returns an object's text, which must not be changed. kustomize parses twice and encodes three times to print
// one, and overlays give the same objects again and again.
func yamlOf(object *kustomized.Resource) ([]byte, error) {
	if printed.texts == nil || printed.size > maxPrinted {
		printed.texts, printed.size = map[[sha256.Size]byte][]byte{}, 0
	}
	key := sha256.Sum256(appendNode(nil, object.YNode()))
	if text, known := printed.texts[key]; known {
		return text, nil
	}
	text, err := object.AsYAML()
	if err == nil {
		printed.texts[key] = text
		printed.size += len(text)
	}
	return text, err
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
