package document

import (
	"bytes"
	"slices"
	"testing"
	"unicode/utf8"
)

func addSeeds(f *testing.F) {
	for _, seed := range []string{
		"a: 1\n---\nb: 2\n", "---\r\n--- # x\r\na: |\r\n  ----\r\n", "\xff\xfea\x00:\x00", "{\"a\": 1}\n{\"b\": \"\\ud83d\\ude00\"}",
		"a: {{ .Values.a }}\n{{- if .b }}\nb: ${B}\n{{- end }}\n", "{% for é in a %}\n- {{ é\n }}\n{# c #}", "a: &a [*a]\n<<: *a", "kind: List\nitems: [{kind: Pod}]",
	} {
		f.Add([]byte(seed))
	}
}

// FuzzSplit holds that the chunks make up the text, and that each position in them lies in the text.
func FuzzSplit(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		text := Decode(data)
		var joined []byte
		for chunk := range Split(text) {
			if chunk.Line != bytes.Count(joined, []byte("\n")) {
				t.Errorf("a chunk after %q starts at line %d", joined, chunk.Line)
			}
			joined = append(joined, chunk.Text...)
			chunk.Kinds()
			chunk.Blocks("a.yaml", "a")
			if _, failure := chunk.Parse("a.yaml"); failure != nil && (failure.Span.Line <= chunk.Line || failure.Reason == "") {
				t.Errorf("got %+v", failure)
			}
		}
		if !bytes.Equal(joined, text) {
			t.Errorf("the chunks make %q", joined)
		}
	})
}

// FuzzMaskHoles holds that masking moves no line or column, and can be undone.
func FuzzMaskHoles(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		text := Decode(data)
		result := maskHoles(text)
		if !result.any {
			return
		}
		widths := func(text []byte) (counts []int) {
			for line := range bytes.SplitSeq(text, []byte("\n")) {
				counts = append(counts, utf8.RuneCount(line))
			}
			return counts
		}
		if !slices.Equal(widths(result.inline), widths(text)) || len(widths(result.withoutCode)) < len(widths(text)) || unmask(string(result.inline)) != unmask(string(text)) {
			t.Errorf("got %q and %q", result.inline, result.withoutCode)
		}
	})
}
