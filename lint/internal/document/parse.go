package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Error says why a document does not parse.
type Error struct {
	Span   model.Span
	Reason string
	// Help is set where there is more to say than to mend the syntax.
	Help string
	// Template is set when the text is a template, which need not parse before it is rendered.
	Template bool
	// Limit is set when the document is past a limit.
	Limit bool
}

func (e *Error) Error() string {
	return e.Span.File + ":" + strconv.Itoa(e.Span.Line) + ": " + e.Reason
}

// ParseFile parses all documents of a file, and stops at the first that fails.
func ParseFile(file string, data []byte) ([]Document, error) {
	var docs []Document
	for chunk := range Split(Decode(data)) {
		parsed, err := chunk.Parse(file)
		if err != nil {
			return docs, err
		}
		docs = append(docs, parsed...)
	}
	return docs, nil
}

// ParseRoots parses a file that is no template, and leaves its Lists whole.
func ParseRoots(file string, data []byte) ([]*Node, error) {
	roots, failure := Chunk{}.roots(file, Decode(data), nil)
	if failure != nil {
		return nil, failure
	}
	return roots, nil
}

// Parse returns the chunk's objects. If it does not parse as it is, template code in it is masked.
func (c Chunk) Parse(file string) ([]Document, *Error) {
	docs, failure := c.parse(file, c.Text, nil)
	if failure == nil || failure.Limit {
		return docs, failure
	}
	if stream := c.jsonValues(); stream != nil {
		return parseEach(file, stream)
	}
	text := c.Text
	if masked := maskHoles(c.Text); masked.hasHoles {
		text = masked.inline
		docs, failure = c.parse(file, text, nil)
		if failure == nil {
			return docs, nil
		}
		if len(masked.codeLines) > 0 {
			if docs, stillBroken := c.parse(file, masked.withoutCode, masked.codeLines); stillBroken == nil {
				return docs, nil
			}
		}
		failure.Template = masked.template && !failure.Limit
	}
	if !failure.Template && !failure.Limit {
		c.pinpoint(failure, text)
	}
	return nil, failure
}

// ParseVerbatim returns the chunk's objects, or none if it does not parse as it is.
func (c Chunk) ParseVerbatim(file string) []Document {
	docs, _ := c.parse(file, c.Text, nil)
	return docs
}

func (c Chunk) parse(file string, text []byte, codeLines map[int]codeLine) ([]Document, *Error) {
	roots, failure := c.roots(file, text, codeLines)
	docs := list.FlatMap(roots, objectsIn)
	for i := range docs {
		docs[i].Template = codeLines != nil
	}
	return docs, failure
}

func (c Chunk) roots(file string, text []byte, codeLines map[int]codeLine) ([]*Node, *Error) {
	parser, _ := simpleParsers.Get().(*simpleParser)
	defer simpleParsers.Put(parser)
	roots := []*yaml.Node{parser.parse(text)}
	if roots[0] == nil {
		var err error
		roots, err = decodeAll(text)
		if err != nil {
			return nil, c.syntaxError(file, text, err)
		}
	}
	var nodes []*Node
	for _, root := range roots {
		conversion := converter{
			file: file, firstLine: c.Line, firstColumn: c.Column, text: text, codeLines: codeLines,
			masked: !bytes.Equal(text, c.Text), arena: cmp.Or(c.Arena, &Arena{}),
		}
		node := conversion.node(root, 0, false)
		if conversion.failure != nil {
			return nil, conversion.failure
		}
		if codeLines != nil {
			outlineOf(c, codeLines).markRoot(node)
		}
		if node.Present() {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

func decodeAll(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			parserLinesOf(text).relocate(roots)
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, root.Content...)
	}
}

var errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (c Chunk) syntaxError(file string, text []byte, err error) *Error {
	failure := &Error{Span: model.Span{File: file, Line: c.Line + 1, Column: 1}, Reason: err.Error()}
	if match := errorPrefix.FindStringSubmatch(failure.Reason); match != nil {
		line, _ := strconv.Atoi(match[1])
		line, _ = parserLinesOf(text).position(line, 1)
		failure.Span.Line = c.Line + max(line, 1)
		failure.Reason = failure.Reason[len(match[0]):]
	}
	if strings.HasPrefix(failure.Reason, "unknown anchor") { // its name may be a password that starts with a star
		failure.Reason = "unknown anchor referenced"
	}
	if strings.Contains(failure.Reason, "exceeded max depth") {
		failure.Reason, failure.Limit = TooDeep, true
	}
	return failure
}

// pinpoint moves a failure to the line at fault. The parser names the start of the enclosing block instead.
func (c Chunk) pinpoint(failure *Error, text []byte) {
	if odd := c.OddSpace(failure.Span.File); odd != nil {
		*failure = *odd
		return
	}
	var value json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &value)); ok && startsLikeJSON(text) {
		failure.Reason = syntax.Error()
		failure.Span.Line = c.Line + 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return
	}
	_, whole := decodeAll(text)
	if whole == nil || len(text) > 1<<20 {
		return
	}
	lines := bytes.SplitAfter(bytes.TrimRight(text, "\r\n"), []byte("\n"))
	first := sort.Search(len(lines)-1, func(last int) bool {
		_, err := decodeAll(bytes.Join(lines[:last+1], nil))
		return err != nil && err.Error() == whole.Error()
	})
	content := bytes.TrimLeft(lines[first], " ")
	failure.Span.Line = c.Line + first + 1
	failure.Span.Column = len(lines[first]) - len(content) + 1
	failure.Span.Width = utf8.RuneCount(bytes.TrimRight(content, " \r\n"))
	if bytes.HasPrefix(content, []byte("\t")) {
		failure.Reason = "a tab is used for indentation"
	}
	if bytes.HasPrefix(content, []byte("```")) {
		failure.Reason = "a Markdown code fence was copied with the text"
	}
}
