package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func describeNode(n *yaml.Node) string {
	text := fmt.Sprintf("(%d %s %d %q %d:%d", n.Kind, n.Tag, n.Style, n.Value, n.Line, n.Column)
	for _, child := range n.Content {
		text += describeNode(child)
	}
	return text + ")"
}

// agreesWithLibrary reports whether the text is simple, and fails if the library reads it in another way.
func agreesWithLibrary(t *testing.T, parser *simpleParser, text string) bool {
	t.Helper()
	got := parser.parse([]byte(text))
	if got == nil {
		return false
	}
	want, err := decodeAll([]byte(text))
	if err != nil || len(want) != 1 {
		t.Fatalf("%q gives %d documents and %v", text, len(want), err)
	}
	if describeNode(got) != describeNode(want[0]) {
		t.Fatalf("%q:\ngot  %s\nwant %s", text, describeNode(got), describeNode(want[0]))
	}
	return true
}

func FuzzSimple(f *testing.F) {
	f.Add("---\n# c\na:\n- b: 1\n  c:\n\n  d/e: 'f'\n- true\ng:\n  - {}\n  - \"h\"\ni:")
	f.Add("a: |\n  b\n\n   # c\n\nd:\n- e: |-\n    f\n  g: h\n")
	f.Fuzz(func(t *testing.T, text string) { agreesWithLibrary(t, new(simpleParser), text) })
}

func TestSimpleAgreesWithLibrary(t *testing.T) {
	starts := []string{"", "", "", "", "- ", "  ", "  ", "  - ", "    ", " ", "- - ", "-  "}
	contents := []string{
		"a:", "a:", "a:", "b/c: d", "1: 0x1f", "null: Null", "True: FALSE", "n: no", "a: 2001-01-02", "a: 1e3", "a: ''", `a: "b: c"`, "a: {}", "a: []",
		"a: b, [c]", "a: --b", "a: ---", "a: /b:c", "a: ./b", "a: .5", "a: .inf", "a: ...", "a: ${B:=c}", "a: b ", "a: ", "a:  b", "a: b # c", "a: |", "a: |", "a: |-", "a: |+", "a: b: c", "a:b", "a", "'a'", "# a", "#", "", "---", "...", "-", "\t",
		"a: # b", `a: "b # c"`, `a: "b" # c`, `a: "b"#c`, "a: b#c", "a: é", "# é", "a: b\u2028c", "a: \xff", `a: b\c`, "a: -1",
		"a: -", "a: -:", "a: [] # b", "a: | # b", "...", "... ", "- ", "- # a", "b # c: d", "a: b: # c",
	}
	random, parser, simple := rand.New(rand.NewPCG(1, 2)), new(simpleParser), 0
	for range 200_000 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(starts[random.IntN(len(starts))] + contents[random.IntN(len(contents))] + "\n")
		}
		if agreesWithLibrary(t, parser, text.String()[:text.Len()-random.IntN(2)]) {
			simple++
		}
	}
	if simple < 10_000 {
		t.Errorf("only %d texts were simple", simple)
	}
}

func TestSimpleReadsLiteralBlocks(t *testing.T) {
	for _, text := range []string{"a: |\n  b\n\n   # c\n\nd: e\n", "- a: |-\n    b: c\n  d: e\n"} {
		if !agreesWithLibrary(t, new(simpleParser), text) {
			t.Errorf("%q was left to the library", text)
		}
	}
}
