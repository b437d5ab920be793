package document

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
)

// These methods tell what a text seems to hold, where it does not parse or is too dull to be parsed.
// They may say too much. They say too little only of a chunk that is Obscure.

// gap matches what may stand between two tokens.
const gap = `(?:\s|#.*\n)*`

// kindField matches a kind, or else the first sign of one that is not spelled out: an alias or a block scalar.
var kindField = regexp.MustCompile(`^kind["']?` + gap + `:` + gap + `(?:[&!]\S*\s` + gap + `)*` +
	`(?:["']?([A-Z]\w*)|([*|>]))`)

// Kinds returns the kinds that the objects in the text may have.
func (c Chunk) Kinds() []string {
	if kind := c.OnlyKind(); kind != "" {
		return []string{kind}
	}
	var kinds []string
	for text := range c.from("kind") {
		if match := kindField.FindSubmatch(text); match != nil && match[1] != nil {
			if kind := strings.TrimSuffix(string(match[1]), "List"); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

var kindLine = regexp.MustCompile(`^kind:[ \t]+["']?([A-Z]\w*)["']?(?:[ \t]+#.*|[ \t\r]*)(?:\n|$)`)

// OnlyKind returns the kind of one object in the usual block style, or "" for a List and when in doubt.
func (c Chunk) OnlyKind() string {
	var kind []byte
	for text := range c.from("kind") {
		before := c.Text[:len(c.Text)-len(text)]
		if unquoted := bytes.TrimRight(before, `"'`); len(unquoted) > 0 && unquoted[len(unquoted)-1] != '\n' {
			continue
		}
		if kind != nil {
			return ""
		}
		kind = kindOnLine(text)
		if kind == nil {
			return ""
		}
	}
	isOneObject := kind != nil && !bytes.HasSuffix(kind, []byte("List")) && !bytes.EqualFold(kind, []byte("null"))
	if !isOneObject || c.startsInFlow() {
		return ""
	}
	return string(kind)
}

// kindOnLine returns the kind that kindLine matches, or nil. The usual line needs no regular expression.
func kindOnLine(text []byte) []byte {
	word, found := bytes.CutPrefix(bytes.TrimSuffix(firstLine(text), []byte("\n")), []byte("kind: "))
	isCapitalized := len(word) > 0 && word[0] >= 'A' && word[0] <= 'Z'
	if found && isCapitalized && list.All(word, isAlphanumeric) {
		return word
	}
	if match := kindLine.FindSubmatch(text); match != nil {
		return match[1]
	}
	return nil
}

// from yields the rest of the text from each place where a word stands.
func (c Chunk) from(word string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for text := c.Text; ; text = text[len(word):] {
			at := bytes.Index(text, []byte(word))
			if at < 0 || !yield(text[at:]) {
				return
			}
			text = text[at:]
		}
	}
}

// disguises are the forms in which the parser finds a word or a line that a search of the text does not.
var disguises = []struct {
	start   string
	pattern *regexp.Regexp
}{
	// An escaped letter, digit or sign of a name, or a word that goes on in the next line.
	{`\`, regexp.MustCompile(`^\\(?:(?:x|u00|U000000)(?i:2[d-f]|3[0-9a]|[4-7][0-9a-f])|\r?\n[ \t]*[\w.:/])`)},
	{"\r", regexp.MustCompile(`^\r[^\n]`)},
	{"*", regexp.MustCompile(`^\*[\w-]+[ \t]*:`)}, // an alias as a key
	{"\n...", regexp.MustCompile(`^\n\.\.\.\s+\S`)},
	{"\n<<", regexp.MustCompile(`^\n<<`)},
}

// Obscure reports whether only the parser can tell what the text holds.
func (c Chunk) Obscure() bool {
	for _, disguise := range disguises {
		for text := range c.from(disguise.start) {
			if disguise.pattern.Match(text) {
				return true
			}
		}
	}
	for text := range c.from("? ") { // a key that is apart from its colon
		before := bytes.TrimRight(c.Text[:len(c.Text)-len(text)], " \t")
		if len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\n-{[,") {
			return true
		}
	}
	if c.OnlyKind() == "" {
		for text := range c.from("kind") {
			if match := kindField.FindSubmatch(text); match != nil && match[2] != nil {
				return true
			}
		}
	}
	return c.Mentions("!!binary", "\u0085", "\u2028", "\u2029")
}

// HasTopKey reports whether a line starts with a key.
func (c Chunk) HasTopKey(key string) bool {
	for text := range c.from(key) {
		before := bytes.TrimRight(c.Text[:len(c.Text)-len(text)], `"'`)
		after := bytes.TrimLeft(text[len(key):], "\"' \t")
		startsLine := len(before) == 0 || before[len(before)-1] == '\n'
		if startsLine && bytes.HasPrefix(after, []byte(":")) {
			return true
		}
	}
	return false
}

// HasKind reports whether the text seems to be a Kubernetes object.
func (c Chunk) HasKind() bool {
	if c.HasTopKey("kind") {
		return true
	}
	return c.startsInFlow() && c.Mentions("apiVersion") && len(c.Kinds()) > 0
}

var flowStart = regexp.MustCompile(`\A(?:---|\s|#.*\n)*\{`)

func (c Chunk) startsInFlow() bool {
	return bytes.IndexByte(c.Text, '{') >= 0 && flowStart.Match(c.Text)
}

// Mentions reports whether the text holds any of the words.
func (c Chunk) Mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(c.Text, []byte(word)) })
}
