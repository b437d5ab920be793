package document

import (
	"bytes"
	"fmt"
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
		if !result.hasHoles {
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

// FuzzSplitList holds that a List's items are the same, and at the same places, by themselves as in the whole.
func FuzzSplitList(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: v1\nitems:\n- kind: Pod\n  a: [b]\n\n# c\n- d: é\nkind: NodeList\n", "kind: List\r\nitems:\r\n  - a: 1\r\n    b:\r\n    - c\r\n  - {d: 2}\r\n",
		`{"kind": "PodList", "é": 1, "items": [{"a": "é"}, {"kind": "Job",` + "\n" + ` "b": [2]}], "apiVersion": "v1"}`, "kind: List\nitems:\n- a: &a 1\n- b: *a\n",
		"kind: List\nitems:\r \n- {0}",
	} {
		f.Add(seed)
	}
	describe := func(docs []Document) (lines []string) {
		for _, doc := range docs {
			for _, field := range doc.Root.Fields {
				lines = append(lines, fmt.Sprintln(doc.Kind, doc.APIVersion, field.Key.Text, field.Key.Span, field.Value.Type))
			}
		}
		return lines
	}
	f.Fuzz(func(t *testing.T, text string) {
		chunk := Chunk{Text: Decode([]byte(text)), Line: 3}
		whole, list := chunk.ParseVerbatim("a.yaml"), chunk.SplitList()
		var items []Document
		for _, item := range list.Items {
			docs := list.Parse(item, "a.yaml")
			if docs == nil {
				return
			}
			items = append(items, docs...)
		}
		if whole != nil && items != nil && !slices.Equal(describe(items), describe(whole)) {
			t.Errorf("got %q, want %q", describe(items), describe(whole))
		}
	})
}
