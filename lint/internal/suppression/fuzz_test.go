package suppression

import (
	"strings"
	"testing"
)

// FuzzInComments holds that each suppression points at a line that asks for it.
func FuzzInComments(f *testing.F) {
	for _, seed := range []string{
		"a: b # taintlint:ignore x why", "# taintlint:ignore x,y\r\n- a: 1\r\n  b: 2\r\n", "// taintlint:ignore", "é: '#' #taintlint:ignore ,\n", "  # taintlint:ignore x\n\n#\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, found := range InComments("a.yaml", []byte(text)) {
			if at := found.Rule.Span.Line; at < 1 || at > len(lines) || !strings.Contains(lines[at-1], "taintlint:ignore") || !strings.Contains(lines[at-1], found.Rule.Text) {
				t.Errorf("got %+v", found)
			}
		}
	})
}
