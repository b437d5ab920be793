package assist

import (
	"strings"
	"testing"
)

// FuzzTypingAt holds that what is found around a cursor is in the text.
func FuzzTypingAt(f *testing.F) {
	f.Add("tolerations:\n  - key: a\n    value: \"b\n", 3, 14)
	f.Add("\uFEFFnodeSelector: {a: b, c\r\ntolerations: [{key: ", 2, 21)
	f.Fuzz(func(t *testing.T, text string, line, column int) {
		found := typingAt([]byte(text), line, column)
		for _, part := range []string{found.section, found.field, found.key()} {
			if !strings.Contains(text, part) {
				t.Errorf("%q is no part of it", part)
			}
		}
	})
}
