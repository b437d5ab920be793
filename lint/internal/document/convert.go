package document

import (
	"slices"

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
	file                   string
	firstLine, firstColumn int
	text                   []byte
	codeLines              map[int]codeLine
	// masked is set when the holes of the text were masked, and must be put back.
	masked bool

	failure      *Error
	lines        [][]byte
	sizes        map[*yaml.Node]int
	aliasedNodes int
	// anchors counts the anchored maps and lists around the node being converted. Aliases share all that is in them.
	anchors int
	arena   *Arena
}

func (c *converter) span(from *yaml.Node, aliased bool) model.Span {
	// The position of a node with an anchor or a tag is that of the anchor or tag.
	decorated := from.Anchor != "" || from.Style&yaml.TaggedStyle != 0
	span := model.Span{
		File:    c.file,
		Line:    c.firstLine + from.Line,
		Column:  from.Column,
		Derived: aliased || decorated || c.anchors > 0,
	}
	if from.Line == 1 {
		span.Column += c.firstColumn
	}
	return span
}

func (c *converter) fail(at *yaml.Node, reason string, limit bool) *Node {
	if c.failure == nil {
		c.failure = &Error{Span: c.span(at, false), Reason: reason, Limit: limit}
	}
	return &Node{}
}

func (c *converter) allocate(value model.Value) *Node {
	node := c.arena.node()
	node.Value = value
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
			c.aliasedNodes += c.size(from.Alias)
			if c.aliasedNodes > maxAliasedNodes {
				return c.fail(from, tooManyAliases, true)
			}
		}
		return c.node(from.Alias, depth+1, true)
	case from.Kind == yaml.ScalarNode || hasCustomTag(from):
		return c.scalarNode(from, aliased)
	}
	if from.Anchor != "" {
		c.anchors++
		defer func() { c.anchors-- }()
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
	return node
}

// size counts the nodes that expanding a node's aliases would give. A recursive alias counts as past the limit.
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
	fields := fieldSet{fields: c.arena.noFields(len(from.Content) / 2)}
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
		// In a template, duplicate keys are usually the branches of one condition.
		earlier := fields.set(field)
		if earlier != nil && c.codeLines == nil && !slices.Contains(merged, field.Key.Text) {
			fields.find(field.Key.Text).Earlier = earlier
		}
	}
	node.Fields = fields.fields
}
