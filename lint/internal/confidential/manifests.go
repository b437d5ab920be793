package confidential

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
)

// largestParsed bounds the memory that printing takes. A larger document with a Secret is confidential as a whole.
const largestParsed = 4 << 20

var (
	secretKind = regexp.MustCompile(`kind\\?["']?\s*[:=]\s*(?:[&!]\S+\s+)*\\?["']?Secret(List|Generator)?\b`)
	secretBody = regexp.MustCompile(`(?:\bdata|stringData|literals|patch)\\?["']?\s*[:=]|/data\b|/stringData\b`)
	// oddBreak finds the line breaks that YAML counts and the rest of the program does not.
	oddBreak = regexp.MustCompile(`\r[^\n]|[\x{85}\x{2028}\x{2029}]`)
)

// mayHoldSecret tells without parsing, so it also serves for text that does not parse.
func mayHoldSecret(text []byte) bool {
	chunk := document.Chunk{Text: text}
	generatesSecret := chunk.Mentions("secretGenerator") && chunk.Mentions("literals")
	holdsSecret := chunk.Mentions("Secret") && secretKind.Match(text) && secretBody.Match(text)
	return generatesSecret || holdsSecret || chunk.Mentions("stringData")
}

func inManifests(data []byte) (parts []extent) {
	offset := 0
	for chunk := range document.Split(data) {
		if mayHoldSecret(chunk.Text) {
			for _, part := range inYAML(chunk.Text, isSecret) {
				parts = append(parts, extent{offset + part.start, offset + part.end})
			}
		}
		offset += len(chunk.Text)
	}
	return parts
}

// isSecret takes a Secret whole, since an annotation may repeat its data.
func isSecret(keys []string, node *yaml.Node) bool {
	if node.Kind == yaml.ScalarNode {
		return node.Value != "stringData" && mayHoldSecret([]byte(node.Value))
	}
	switch field(node, "kind").Value {
	case "SecretList", "SecretGenerator":
		return true
	case "Secret": // and no reference to one
		return !field(node, "data").IsZero() || !field(node, "metadata").IsZero() || !field(node, "stringData").IsZero()
	}
	patchesSecret := field(field(node, "target"), "kind").Value == "Secret"
	return patchesSecret || endsWith(keys, "stringData") || endsWith(keys, "secretGenerator", "literals")
}

func endsWith(keys []string, last ...string) bool {
	return len(keys) >= len(last) && slices.Equal(keys[len(keys)-len(last):], last)
}

// field returns a map's value, or the zero node.
func field(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if value := node.Content[i+1]; node.Content[i].Value == key {
			if value.Kind == yaml.AliasNode {
				return value.Alias
			}
			return value
		}
	}
	return &yaml.Node{}
}

// inYAML returns the extents of the nodes that a test picks, by the keys that lead to them.
// If they cannot be told, it returns the whole text.
func inYAML(text []byte, picks func(keys []string, node *yaml.Node) bool) []extent {
	whole := []extent{{len(text) - len(bytes.TrimPrefix(text, []byte("---"))), len(text)}}
	if len(text) > largestParsed || oddBreak.Match(text) {
		return whole
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root yaml.Node
	if decoder.Decode(&root) != nil || !errors.Is(decoder.Decode(&yaml.Node{}), io.EOF) || picks(nil, root.Content[0]) {
		return whole
	}
	w := walker{text: text, lineStarts: lineStarts(text), picks: picks, extents: map[*yaml.Node]extent{}}
	w.walk(root.Content[0], nil, false)
	w.closeAt(len(text))
	return list.Map(w.picked, func(node *yaml.Node) extent { return w.extents[node] })
}

// walker visits nodes in the order of the text. The parser tells no ends, so a node reaches to the start of the next.
type walker struct {
	text       []byte
	lineStarts []int
	picks      func(keys []string, node *yaml.Node) bool

	picked  []*yaml.Node
	extents map[*yaml.Node]extent
	// open holds the picked and anchored nodes that the next node ends.
	open []*yaml.Node
	// The position of the latest node.
	line, column, offset int
}

func (w *walker) walk(node *yaml.Node, keys []string, inPicked bool) {
	start := w.advance(node)
	w.closeAt(start)
	picked := !inPicked && w.picks(keys, node)
	if picked {
		w.picked = append(w.picked, node)
	}
	isHidden := picked || inPicked
	if isHidden && node.Kind == yaml.AliasNode {
		w.picked = append(w.picked, node.Alias)
	}
	for i, child := range node.Content {
		below := keys
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			below = append(slices.Clip(below), node.Content[i-1].Value)
		}
		w.walk(child, below, isHidden)
	}
	if picked || node.Anchor != "" {
		w.extents[node] = extent{start, start}
		w.open = append(w.open, node)
	}
}

func (w *walker) closeAt(end int) {
	if len(w.open) == 0 {
		return
	}
	// A list's dash belongs to the next node.
	before := bytes.TrimRight(w.text[:end], " -")
	if bytes.HasSuffix(before, []byte("\n")) {
		end = len(before)
	}
	for _, node := range w.open {
		w.extents[node] = extent{w.extents[node].start, max(end, w.extents[node].start)}
	}
	w.open = nil
}

// advance returns a node's offset. It goes on from the latest node, since one line may be the whole file.
func (w *walker) advance(node *yaml.Node) int {
	if node.Line != w.line || node.Column < w.column {
		w.line, w.column, w.offset = node.Line, 1, w.lineStarts[min(max(node.Line, 1), len(w.lineStarts))-1]
	}
	for ; w.column < node.Column; w.column++ {
		_, size := utf8.DecodeRune(w.text[w.offset:])
		w.offset += size
	}
	return w.offset
}
