package document

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/model"
)

const (
	maxDepth        = 1000
	maxAliasedNodes = 1_000_000

	tooManyAliases = "its aliases expand past the limit of 1,000,000 nodes"
)

// TooDeep is the reason for refusing a file that is nested past the limit.
const TooDeep = "nested deeper than the limit of 1,000 levels"

// converter turns kyaml's nodes into ours: it resolves aliases and merges, and types scalars.
type converter struct {
	file      string
	firstLine int
	text      []byte
	codeLines map[int]codeLine

	failure      *Error
	lines        [][]byte
	sizes        map[*yaml.Node]int
	aliasedNodes int
	// lastLine is the line of the latest scalar, which tells where a collection ends.
	lastLine int
	spare    []Node
}

func (c *converter) span(from *yaml.Node, aliased bool) model.Span {
	// The position of a node with an anchor or a tag is that of the anchor or tag.
	decorated := from.Anchor != "" || from.Style&yaml.TaggedStyle != 0
	return model.Span{File: c.file, Line: c.firstLine + from.Line, Column: from.Column, Derived: aliased || decorated}
}

func (c *converter) fail(at *yaml.Node, reason string, limit bool) *Node {
	if c.failure == nil {
		c.failure = &Error{Span: c.span(at, false), Reason: reason, Limit: limit}
	}
	return &Node{}
}

func (c *converter) allocate(value model.Value) *Node {
	if len(c.spare) == 0 {
		c.spare = make([]Node, 32)
	}
	node := &c.spare[0]
	node.Value, c.spare = value, c.spare[1:]
	return node
}

func (c *converter) node(from *yaml.Node, depth int, aliased bool) *Node {
	switch {
	case c.failure != nil:
		return &Node{}
	case depth > maxDepth:
		return c.fail(from, TooDeep, true)
	case from.Kind == yaml.AliasNode:
		if !aliased {
			if c.aliasedNodes += c.size(from.Alias); c.aliasedNodes > maxAliasedNodes {
				return c.fail(from, tooManyAliases, true)
			}
		}
		return c.node(from.Alias, depth+1, true)
	case from.Kind == yaml.ScalarNode || hasCustomTag(from):
		return c.scalarNode(from, aliased)
	}
	node := c.allocate(model.Value{Type: model.List, Span: c.span(from, aliased)})
	if from.Kind == yaml.MappingNode {
		node.Type = model.Map
		c.fill(node, from, depth, aliased)
	} else {
		node.Items = make([]*Node, len(from.Content))
		for i, item := range from.Content {
			node.Items[i] = c.node(item, depth+1, aliased)
		}
	}
	node.Partial = node.Partial || c.codeTouches(from.Line, node.Type == model.List)
	return node
}

// size counts a node's expansion without making it. A node that holds itself is past the limit.
func (c *converter) size(from *yaml.Node) int {
	if from.Kind == yaml.AliasNode {
		from = from.Alias
	}
	if size, known := c.sizes[from]; known {
		return size
	}
	if c.sizes == nil {
		c.sizes = map[*yaml.Node]int{}
	}
	c.sizes[from] = maxAliasedNodes + 1
	size := 1
	for _, child := range from.Content {
		size = min(size+c.size(child), maxAliasedNodes+1)
	}
	c.sizes[from] = size
	return size
}

func (c *converter) fill(node *Node, from *yaml.Node, depth int, aliased bool) {
	fields := fieldSet{fields: make([]Field, 0, len(from.Content)/2)}
	var merged []string
	for i := 0; i+1 < len(from.Content); i += 2 {
		key := from.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			c.fail(key, "a map or list stands where a key should be", false)
			return
		}
		field := Field{Key: c.key(key, aliased), Value: c.node(from.Content[i+1], depth+1, aliased)}
		if key.Tag == yaml.MergeTag {
			merged = append(merged, fields.merge(field.Value)...)
			continue
		}
		node.Partial = node.Partial || !field.Key.Known()
		// In a template, two like keys are usually the branches of one condition.
		if earlier := fields.set(field); earlier != nil && c.codeLines == nil && !slices.Contains(merged, field.Key.Text) {
			fields.find(field.Key.Text).Earlier = earlier
		}
	}
	node.Fields = fields.fields
}

// fieldSet builds a map's fields, and indexes them once there are many.
type fieldSet struct {
	fields []Field
	index  map[string]int
}

func (s *fieldSet) find(key string) *Field {
	if s.index != nil {
		if i, found := s.index[key]; found {
			return &s.fields[i]
		}
		return nil
	}
	return (&Node{Fields: s.fields}).Field(key)
}

// set adds a field, and returns the one that it replaces.
func (s *fieldSet) set(field Field) *Field {
	if existing := s.find(field.Key.Text); existing != nil {
		earlier := *existing
		*existing = field
		return &earlier
	}
	s.fields = append(s.fields, field)
	if s.index == nil && len(s.fields) > 32 {
		s.index = map[string]int{}
	}
	for i := len(s.index); s.index != nil && i < len(s.fields); i++ {
		s.index[s.fields[i].Key.Text] = i
	}
	return nil
}

// merge applies "<<" as kubectl does: it overrides the keys above it, and the first of several maps wins.
func (s *fieldSet) merge(value *Node) (keys []string) {
	for _, each := range slices.Backward(append([]*Node{value}, value.Items...)) {
		for _, field := range each.Fields {
			s.set(field)
			keys = append(keys, field.Key.Text)
		}
	}
	return keys
}

// key returns a map's key as the string that it becomes in JSON.
func (c *converter) key(from *yaml.Node, aliased bool) model.Value {
	key := c.scalar(from, aliased)
	switch key.Type {
	case model.Hole:
		return key
	case model.Bool:
		key.Text = strconv.FormatBool(key.True())
	case model.Number:
		if whole, ok := key.Int(); ok {
			key.Text = strconv.FormatInt(whole, 10)
		}
	}
	key.Type = model.String
	return key
}

func (c *converter) scalarNode(from *yaml.Node, aliased bool) *Node {
	node := c.allocate(c.scalar(from, aliased))
	if node.Type == model.Null && c.codeFollows(from.Line, false) {
		node.Type = model.Hole
	}
	if from.Style&yaml.LiteralStyle != 0 {
		node.blockIndent = c.blockIndent(from)
	}
	return node
}

func (c *converter) scalar(from *yaml.Node, aliased bool) model.Value {
	value := model.Value{Text: from.Value, Type: scalarType(from), Span: c.span(from, aliased)}
	value.Span.Width = utf8.RuneCountInString(from.Value)
	switch {
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		value.Span.Width = 1
	case from.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		value.Span.Width += 2
	}
	switch value.Type {
	case model.Null:
		value.Text = ""
	case model.String:
		if value.Text = unmask(value.Text); HasHole(value.Text) {
			value.Type = model.Hole
		}
	}
	if !aliased {
		c.lastLine = from.Line
	}
	return value
}

// scalarType follows kubectl, whose YAML 1.1 parser reads yes and on as booleans and leaves dates as strings.
func scalarType(from *yaml.Node) model.Type {
	switch from.Tag {
	case yaml.NodeTagNull:
		return model.Null
	case yaml.NodeTagBool:
		return model.Bool
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		return model.Number
	}
	if hasCustomTag(from) {
		return model.Hole
	}
	if from.Style == 0 {
		switch from.Value {
		case "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF":
			return model.Bool
		}
	}
	return model.String
}

// hasCustomTag reports a tag such as CloudFormation's !Ref, whose value is computed elsewhere.
func hasCustomTag(from *yaml.Node) bool {
	return from.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(from.Tag, "!!")
}

func plainNumber(value model.Value) any {
	if whole, ok := value.Int(); ok {
		return whole
	}
	if number, err := strconv.ParseFloat(strings.ReplaceAll(value.Text, "_", ""), 64); err == nil {
		return number
	}
	return value.Text
}

// line returns a line of the chunk, counted from 1.
func (c *converter) line(number int) ([]byte, bool) {
	if c.lines == nil {
		c.lines = bytes.Split(c.text, []byte("\n"))
	}
	if number > len(c.lines) {
		return nil, false
	}
	return bytes.TrimRight(c.lines[number-1], " \r"), true
}

func (c *converter) blockIndent(from *yaml.Node) int {
	for number := from.Line + 1; ; number++ {
		if line, more := c.line(number); !more || len(line) > 0 {
			return len(line) - len(bytes.TrimLeft(line, " "))
		}
	}
}

// codeTouches reports whether template code lies in or right after the collection that was just converted.
func (c *converter) codeTouches(start int, closersCount bool) bool {
	if c.codeLines == nil {
		return false
	}
	for number := start; number < c.lastLine; number++ {
		if c.codeLines[number] != notCode {
			return true
		}
	}
	return c.codeFollows(c.lastLine, closersCount)
}

func (c *converter) codeFollows(after int, closersCount bool) bool {
	for number := after + 1; c.codeLines != nil; number++ {
		if kind := c.codeLines[number]; kind != notCode {
			return closersCount || kind != closer
		}
		if line, more := c.line(number); !more || len(line) > 0 {
			break
		}
	}
	return false
}
