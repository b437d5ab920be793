package document

import (
	"bytes"
	"hash/maphash"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// simpleParser reads the block style of most manifests, several times as fast as the YAML library: maps and lists
// with one scalar to a line, or a literal block. It refuses all else. FuzzSimple holds that it gives what
// the library gives.
type simpleParser struct {
	rest []byte
	// content is what is left of the current line, which is at line and column. It is empty at the end of the text.
	content      []byte
	line, column int
	refused      bool

	// nodes and children are used again for the next document. open holds the children of unfinished maps and lists.
	nodes          []yaml.Node
	children, open []*yaml.Node
	texts          *recentTexts
}

var simpleParsers = sync.Pool{New: func() any { return new(simpleParser) }}

const (
	maxSimpleKey    = 100
	maxSimpleColumn = 200
)

// parse returns nil if the text is not simple. The result is valid until the next call.
func (p *simpleParser) parse(text []byte) *yaml.Node {
	*p = simpleParser{rest: text, nodes: p.nodes[:0], children: p.children[:0], open: p.open[:0], texts: p.texts}
	if p.texts == nil {
		p.texts = new(recentTexts)
	}
	if rest, found := bytes.CutPrefix(text, []byte("---\n")); found {
		p.rest, p.line = rest, 1
	}
	p.nextLine()
	root := p.block()
	if p.refused || len(p.content) > 0 {
		return nil
	}
	return root
}

func (p *simpleParser) refuse() {
	p.refused, p.rest, p.content = true, nil, nil
}

// nextLine moves past blank lines, comments, and a last line that marks the end of the document.
func (p *simpleParser) nextLine() {
	for len(p.rest) > 0 {
		text := firstLine(p.rest)
		p.rest, p.line = p.rest[len(text):], p.line+1
		p.content, p.column = bytes.TrimSuffix(text, []byte("\n")), 1
		if !isPrintable(p.content) {
			p.refuse()
		}
		if string(p.content) == "..." && len(bytes.TrimLeft(p.rest, "\n")) == 0 {
			break
		}
		if p.skipSpace(); len(p.content) > 0 {
			return
		}
	}
	p.content = nil
}

func (p *simpleParser) skip(n int) { p.content, p.column = p.content[n:], p.column+n }

// skipSpace moves past spaces, and past a comment after them.
func (p *simpleParser) skipSpace() {
	for len(p.content) > 0 && p.content[0] == ' ' {
		p.skip(1)
	}
	if len(p.content) > 0 && p.content[0] == '#' {
		p.content = nil
	}
}

func (p *simpleParser) at(column int) bool { return len(p.content) > 0 && p.column == column }

func (p *simpleParser) atDash() bool { return bytes.HasPrefix(p.content, []byte("- ")) }

func (p *simpleParser) endsWordAt(i int) bool { return i == len(p.content) || p.content[i] == ' ' }

// keyLength returns 0 unless the content starts with a key and its colon.
func (p *simpleParser) keyLength() int {
	for i, b := range p.content {
		switch {
		case isAlphanumeric(b), i > 0 && strings.IndexByte("_.-/", b) >= 0:
		case b == ':' && i <= maxSimpleKey && p.endsWordAt(i+1):
			return i
		default:
			return 0
		}
	}
	return 0
}

func (p *simpleParser) node(kind yaml.Kind, tag string) *yaml.Node {
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]yaml.Node, 0, 512)
	}
	p.nodes = append(p.nodes, yaml.Node{Kind: kind, Tag: tag, Line: p.line, Column: p.column})
	return &p.nodes[len(p.nodes)-1]
}

// block reads the map or list that starts here. A line that fits no open block is left over, and parse refuses it.
func (p *simpleParser) block() *yaml.Node {
	if len(p.content) == 0 || p.column > maxSimpleColumn {
		p.refuse()
	}
	node, first := p.node(yaml.MappingNode, yaml.NodeTagMap), len(p.open)
	if p.atDash() {
		node.Kind, node.Tag = yaml.SequenceNode, yaml.NodeTagSeq
		for p.at(node.Column) && p.atDash() {
			item := p.item()
			p.open = append(p.open, item)
		}
	} else {
		for p.at(node.Column) {
			key, value := p.entry()
			p.open = append(p.open, key, value)
		}
	}
	start := len(p.children)
	p.children, p.open = append(p.children, p.open[first:]...), p.open[:first]
	node.Content = p.children[start:]
	return node
}

func (p *simpleParser) item() *yaml.Node {
	dash := p.column
	p.skip(len("- "))
	if p.skipSpace(); len(p.content) == 0 { // the item starts on a later line
		if p.nextLine(); p.column <= dash {
			p.refuse()
		}
		return p.block()
	}
	if p.keyLength() > 0 {
		return p.block()
	}
	return p.value()
}

func (p *simpleParser) entry() (key, value *yaml.Node) {
	length := p.keyLength()
	if length == 0 {
		p.refuse()
		return nil, nil
	}
	key = p.plain(p.content[:length])
	p.skip(length + len(":"))
	empty := p.node(yaml.ScalarNode, yaml.NodeTagNull)
	p.skipSpace()
	if string(p.content) == "|" || string(p.content) == "|-" {
		return key, p.literal(key.Column)
	}
	if len(p.content) > 0 {
		return key, p.value()
	}
	p.nextLine()
	isIndented := len(p.content) > 0 && p.column > key.Column
	isFlushList := p.at(key.Column) && p.atDash()
	if isIndented || isFlushList {
		return key, p.block()
	}
	return key, empty
}

// value reads the rest of the line.
func (p *simpleParser) value() *yaml.Node {
	text, _, _ := bytes.Cut(p.content, []byte(" #")) // if that is within quotes, what is left is refused
	text = bytes.TrimRight(text, " ")
	if !isPlainValue(text) {
		p.refuse()
		return nil
	}
	var node *yaml.Node
	switch text[0] {
	case '{':
		node = p.node(yaml.MappingNode, yaml.NodeTagMap)
		node.Style = yaml.FlowStyle
	case '[':
		node = p.node(yaml.SequenceNode, yaml.NodeTagSeq)
		node.Style = yaml.FlowStyle
	case '"':
		node = p.quoted(text, yaml.DoubleQuotedStyle)
	case '\'':
		node = p.quoted(text, yaml.SingleQuotedStyle)
	default:
		node = p.plain(text)
	}
	p.nextLine()
	return node
}

// literal reads a block of text below a key in a column.
func (p *simpleParser) literal(keyColumn int) *yaml.Node {
	node := p.node(yaml.ScalarNode, yaml.NodeTagString)
	indent := p.rest[:len(p.rest)-len(bytes.TrimLeft(p.rest, " "))]
	var text []byte
	for len(p.rest) > 0 {
		line := firstLine(p.rest)
		content, isIndented := bytes.CutPrefix(line, indent)
		words, isEnded := bytes.CutSuffix(bytes.TrimLeft(line, " "), []byte("\n"))
		isOnlySpaces := len(words) == 0 && line[0] == ' '
		if len(indent) < keyColumn || isOnlySpaces || !isEnded || !isPrintable(words) {
			p.refuse()
			return nil
		}
		if !isIndented && len(words) > 0 {
			break
		}
		text, p.rest, p.line = append(text, content...), p.rest[len(line):], p.line+1
	}
	node.Value, node.Style = string(bytes.TrimRight(text, "\n")), yaml.LiteralStyle
	if string(p.content) == "|" && len(text) > 0 {
		node.Value += "\n"
	}
	p.nextLine()
	return node
}

func (p *simpleParser) quoted(text []byte, style yaml.Style) *yaml.Node {
	node := p.node(yaml.ScalarNode, yaml.NodeTagString)
	node.Value, node.Style = string(text[1:len(text)-1]), style
	return node
}

func (p *simpleParser) plain(text []byte) *yaml.Node {
	node := p.node(yaml.ScalarNode, yaml.NodeTagString)
	node.Value = p.texts.of(text)
	if mayHaveType(node.Value) {
		node.Tag = ""
		node.Tag = node.ShortTag()
	}
	return node
}

// mayHaveType reports whether the library may take a text for a number, a date, true, false or null.
func mayHaveType(text string) bool {
	if text[0] <= '9' {
		return !strings.HasSuffix(text, "m") && !strings.HasSuffix(text, "i") // 500m and 1Gi are strings
	}
	if len(text) > len("false") {
		return false
	}
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "null")
}

// recentTexts holds the last text that had each hash. Manifests repeat their keys and most of their values.
type recentTexts [1024]string

var textSeed = maphash.MakeSeed()

func (r *recentTexts) of(text []byte) string {
	slot := &r[maphash.Bytes(textSeed, text)%uint64(len(r))]
	if *slot != string(text) {
		*slot = string(text)
	}
	return *slot
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func isAlphanumeric(b byte) bool {
	isLetter, isDigit := b|0x20 >= 'a' && b|0x20 <= 'z', b >= '0' && b <= '9'
	return isLetter || isDigit
}

// isPlainValue reports whether a text is certainly one scalar with no escape, or an empty map or list.
func isPlainValue(value []byte) bool {
	switch last := len(value) - 1; {
	case last < 0:
		return false
	case string(value) == "{}" || string(value) == "[]":
		return true
	case value[0] == '"' || value[0] == '\'':
		return last > 0 && bytes.IndexByte(value[1:], value[0]) == last-1 && bytes.IndexByte(value, '\\') < 0
	default:
		isFlag := last > 0 && value[0] == '-' && value[1] != ' '
		safeStart := isAlphanumeric(value[0]) || strings.IndexByte("/.$", value[0]) >= 0 || isFlag
		return safeStart && value[last] != ':' && !bytes.Contains(value, []byte(": "))
	}
}

// isPrintable reports whether a line is free of tabs, line breaks, and all that YAML may refuse or drop.
func isPrintable(line []byte) bool {
	for i, b := range line {
		if b < ' ' || b > '~' {
			return !bytes.ContainsFunc(line[i:], func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError })
		}
	}
	return true
}
