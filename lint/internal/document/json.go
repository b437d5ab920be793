package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

func parseEach(file string, chunks []Chunk) ([]Document, *Error) {
	var all []Document
	for _, chunk := range chunks {
		docs, failure := chunk.parse(file, chunk.Text, nil)
		if failure != nil {
			return nil, failure
		}
		all = append(all, docs...)
	}
	return all, nil
}

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

func startsLikeJSON(text []byte) bool { return jsonStart.Match(text) }

var jsonEscape = regexp.MustCompile(`(?i)\\(?:ud[89a-f][0-9a-f]{2}|[\\/])`)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAMLString replaces the JSON escapes that YAML refuses, and pads with spaces so that later columns do not move.
func asYAMLString(written []byte) []byte {
	result := jsonEscape.ReplaceAllFunc(written, asYAMLEscape)
	return append(result, bytes.Repeat([]byte(" "), len(written)-len(result))...)
}

func asYAMLEscape(escape []byte) []byte {
	switch escape[1] {
	case '\\':
		return escape
	case '/':
		return escape[1:]
	}
	return []byte(`\uFFFD`)
}

// jsonValues splits and rewrites valid JSON that a YAML parser refuses: several values in a row, escaped slashes and
// surrogate pairs.
func (c Chunk) jsonValues() []Chunk {
	if !startsLikeJSON(c.Text) {
		return nil
	}
	var chunks []Chunk
	at, done := c, 0
	for decoder := json.NewDecoder(bytes.NewReader(c.Text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return chunks
		} else if err != nil {
			return nil
		}
		start := int(decoder.InputOffset()) - len(value)
		at = at.after(c.Text[done:start])
		at.Text = jsonString.ReplaceAllFunc(value, asYAMLString)
		done = start
		chunks = append(chunks, at)
	}
}
