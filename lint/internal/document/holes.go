package document

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// placeholder is a name in capitals that a script or a person replaces, such as <CLUSTER_NAME> or {TENANT_ID}.
const placeholder = `<[A-Z][A-Z0-9_-]+>|\{[A-Z][A-Z0-9_]+\}`

// bareName is such a name without brackets, which counts only alone on its line. A default may follow a bar.
const bareName = `[A-Z][A-Z0-9]*_[A-Z0-9_-]+(?:\|.*)?`

var (
	placeholders = regexp.MustCompile(placeholder)
	angleName    = regexp.MustCompile(`<[A-Za-z][\w .-]*>`)
	// holeBrackets open and close a hole in a scalar.
	holeBrackets = [][2]string{{"{{", "}}"}, {"{%", "%}"}, {"${", "}"}, {"%{", "}"}, {"$(", ")"}}
	// holeNames also take <name> and __NAME__, which people replace by hand or with sed. They are apart because
	// a pattern that starts with a fixed character searches a long text many times as fast.
	holeNames = []*regexp.Regexp{
		regexp.MustCompile(`\$[A-Za-z_]`),
		angleName,
		regexp.MustCompile(`\{[A-Z][A-Z0-9_]+\}`),
		regexp.MustCompile(`^__\w+__$`),
	}
	// codeHole is the template syntax that can break a YAML parser.
	codeHole = regexp.MustCompile(strings.Join([]string{
		`(?m:^[ \t]*)(?s:\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\})`, // a tag that starts a line may span several
		`\{\{.*?\}\}|\{%.*?%\}`,
		`[$%]\{(?:[^{}\n]|\{[^{}\n]*\})*\}`,
		`(?m:^[ \t]*(?:\$\w+|__\w+__|` + bareName + `)[ \t]*\r?$)`, // a name alone on its line
		placeholder,
	}, "|"))
	closing = regexp.MustCompile(`^\s*(\{\{|\{%|%\{)[-~]?\s*end`)
)

// HasHole reports whether a template or a shell fills in a part of the text, or SOPS has encrypted one.
func HasHole(text string) bool {
	if strings.Contains(text, ciphertextStart) {
		return true
	}
	if !strings.ContainsAny(text, "{$<") && !strings.HasPrefix(text, "__") {
		return false
	}
	for _, brackets := range holeBrackets {
		if _, rest, opens := strings.Cut(text, brackets[0]); opens && strings.Contains(rest, brackets[1]) {
			return true
		}
	}
	return slices.ContainsFunc(holeNames, func(name *regexp.Regexp) bool { return name.MatchString(text) })
}

// HasPlaceholder reports whether a line of a text holds a name that is yet to be replaced.
func HasPlaceholder(text []byte, line int) bool {
	lines := bytes.SplitN(text, []byte("\n"), line+1)
	if line < 1 || line > len(lines) {
		return false
	}
	return placeholders.Match(lines[line-1]) || angleName.Match(lines[line-1])
}

// codeLine classifies a line that holds nothing but template code.
type codeLine uint8

const (
	notCode codeLine = iota
	opener
	// closer ends a condition or a loop, and so prints nothing.
	closer
)

// masking is a text with its holes (template expressions) masked so that it parses as YAML. Lines and columns stay in
// place.
type masking struct {
	hasHoles bool
	// template is set when a hole stands outside quotes and is more than a variable in a value.
	template bool
	// inline is the text with each hole masked where it stands.
	inline []byte
	// withoutCode is inline with the codeLines left blank.
	withoutCode []byte
	codeLines   map[int]codeLine
}

// maskBase starts the private-use characters that stand for ASCII inside a hole.
const maskBase = 0xE000

func masked(r rune) bool { return r >= maskBase && r < maskBase+0x80 }

func mask(r rune) rune {
	if r < 0x80 && r != '\n' && r != '\r' {
		return r + maskBase
	}
	return r
}

func unmask(text string) string {
	if strings.IndexByte(text, 0xEE) < 0 { // the first byte of every masked character
		return text
	}
	return strings.Map(func(r rune) rune {
		if masked(r) {
			return r - maskBase
		}
		return r
	}, text)
}

func maskHoles(text []byte) masking {
	var result masking
	done := 0
	for _, at := range codeHole.FindAllIndex(text, -1) {
		hole := bytes.TrimLeft(text[at[0]:at[1]], " \t")
		start := at[1] - len(hole)
		before := text[max(bytes.LastIndexByte(text[:start], '\n')+1, start-1000):start]
		result.hasHoles = true
		isCode := hole[0] != '$' && len(placeholders.Find(hole)) != len(hole)
		if isCode && !quotedOrComment(before) {
			result.template = true
		}
		result.inline = append(append(result.inline, text[done:start]...), bytes.Map(mask, hole)...)
		done = at[1]
	}
	if result.hasHoles {
		result.inline = append(result.inline, text[done:]...)
		result.blankCodeLines()
	}
	return result
}

func quotedOrComment(before []byte) bool {
	isOpen := func(quote string) bool { return bytes.Count(before, []byte(quote))%2 == 1 }
	return isOpen(`"`) || isOpen(`'`) || bytes.IndexByte(before, '#') >= 0
}

func (m *masking) blankCodeLines() {
	m.codeLines = map[int]codeLine{}
	for i, line := range bytes.SplitAfter(m.inline, []byte("\n")) {
		content := bytes.TrimSpace(line)
		content, _, _ = bytes.Cut(content, []byte(" #"))
		hasYAML := bytes.ContainsFunc(content, func(r rune) bool { return r < 0x80 && r != ' ' })
		if hasYAML || !bytes.ContainsFunc(content, masked) {
			m.withoutCode = append(m.withoutCode, line...)
			continue
		}
		m.codeLines[i+1] = opener
		m.template = true
		if closing.MatchString(unmask(string(content))) {
			m.codeLines[i+1] = closer
		}
		m.withoutCode = append(m.withoutCode, '\n')
	}
}

// codeFollows reports whether code that may print a value comes right after a line.
func (c *converter) codeFollows(after int) bool {
	for number := after + 1; c.codeLines != nil; number++ {
		if kind := c.codeLines[number]; kind != notCode {
			return kind != closer
		}
		if line, more := c.line(number); !more || len(line) > 0 {
			break
		}
	}
	return false
}
