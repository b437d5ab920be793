package confidential

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// shortestPart is the least length at which a word of a value counts, or a value within a longer word.
const shortestPart = 4

var (
	asciiWord = regexp.MustCompile(`\w`)
	word      = regexp.MustCompile(`[\pL\pN_]+`)
	// publicText is a Secret's identity, and the keys of its maps. A message needs them to be understood.
	publicText = regexp.MustCompile(
		`(?m)^[ \t]*(?:apiVersion: v1|kind: Secret|  name(?:space)?: [\w.-]+)\r?$|[\w.-]+"?:\s`)
)

// Values returns the confidential values of a file, for Scrub.
func (t *Text) Values() (values []string) {
	if t == nil {
		return nil
	}
	for _, part := range t.secrets {
		text := string(t.data[part.start:part.end])
		values = append(values, text)
		values = append(values, strings.Split(publicText.ReplaceAllString(text, "\n"), "\n")...)
	}
	return values
}

// Values returns the scalars under some nodes that were written in confidential text, for Scrub.
func (f *Files) Values(nodes ...*document.Node) (values []string) {
	for _, node := range nodes {
		if node.Scalar().Text != "" && f.Holds(node.Span) {
			values = append(values, node.Text)
		}
		values = append(values, f.Values(node.List()...)...)
		for _, field := range node.Entries() {
			values = append(values, f.Values(field.Value)...)
		}
	}
	return values
}

var (
	// byteList is how Go prints text that it holds as bytes.
	byteList = regexp.MustCompile(`\[\d+(?: \d+)+\]`)
	// position is kept, even if a short value is the same number.
	position = regexp.MustCompile(`[\w./-]+\.[a-zA-Z]\w*:\d+(:\d+)?|\bline \d+`)
	// shortened is how the YAML parser quotes a long value.
	shortened = regexp.MustCompile("`[^`]+\\.\\.\\.`")
)

// Scrub takes values out of another program's message: whole, word by word in either case, and in base64.
// It also applies Redact.
func Scrub(message string, values []string) string {
	message = Redact(message)
	if len(values) == 0 {
		return message
	}
	var quoted []string
	words := map[string]bool{}
	for _, value := range values {
		for _, written := range formsOf(value) {
			if word.MatchString(written) && strings.Contains(message, written) {
				quoted = append(quoted, written)
			}
		}
		if !strings.Contains(strings.TrimSpace(value), "\n") {
			for _, each := range word.FindAllString(value, -1) {
				words[strings.ToLower(each)] = len(each) >= shortestPart
			}
		}
	}
	message = shortened.ReplaceAllLiteralString(message, "`"+Omitted+"...`")
	slices.SortFunc(quoted, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	for _, each := range slices.Compact(quoted) {
		message = omit(message, each)
	}
	return word.ReplaceAllStringFunc(byteList.ReplaceAllString(message, Omitted), func(each string) string {
		if words[strings.ToLower(each)] {
			return Omitted
		}
		return each
	})
}

func formsOf(value string) (forms []string) {
	_, assigned, _ := strings.Cut(value, "=")
	for _, each := range []string{value, strings.Trim(value, " \t\r\n\"',-"), strings.Trim(assigned, " \t\r\n\"'")} {
		forms = append(forms, each, base64.StdEncoding.EncodeToString([]byte(each)))
	}
	return forms
}

// omit takes a short value out only where it stands alone, so that the message stays readable.
func omit(message, value string) string {
	if len(value) >= shortestPart {
		return strings.ReplaceAll(message, value, Omitted)
	}
	alone := regexp.QuoteMeta(value)
	if asciiWord.MatchString(value[:1]) {
		alone = `\b` + alone
	}
	if asciiWord.MatchString(value[len(value)-1:]) {
		alone += `\b`
	}
	pattern, err := regexp.Compile(position.String() + "|" + alone)
	if err != nil { // the value is not UTF-8
		return strings.ReplaceAll(message, value, Omitted)
	}
	return pattern.ReplaceAllStringFunc(message, func(found string) string {
		if found == value {
			return Omitted
		}
		return found
	})
}
