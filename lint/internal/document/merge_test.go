package document_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func TestMerge(t *testing.T) {
	const (
		baseText = `{"l":[1],"m":{"a":1,"b":1},"s":1}`
		topText  = `{"l":[2],"m":{"a":null,"c":2,"n":null},"s":{"x":null}}`
	)
	join := func(base, top *document.Node) *document.Node {
		return document.NewList(top.Span, slices.Concat(base.List(), top.Items)...)
	}
	for name, each := range map[string]struct {
		merge func(base, top *document.Node) *document.Node
		want  string
	}{
		"null replaces": {
			document.Merger{}.Merge,
			`{"l":[2],"m":{"a":null,"b":1,"c":2,"n":null},"s":{"x":null}}`,
		},
		"null is unset": {
			document.Merger{Unset: document.IsNull}.Merge,
			`{"l":[2],"m":{"a":1,"b":1,"c":2},"s":{"x":null}}`,
		},
		"null adds its key": {
			document.Merger{Unset: document.IsNull, AddsUnsetKeys: true}.Merge,
			`{"l":[2],"m":{"a":1,"b":1,"c":2,"n":null},"s":{"x":null}}`,
		},
		"null deletes, and lists join": {
			document.Merger{Deletes: document.IsNull, Lists: join}.Merge,
			`{"l":[1,2],"m":{"b":1,"c":2},"s":{}}`,
		},
		"overlay": {document.Overlay, topText},
	} {
		base, top := rootOf(t, baseText), rootOf(t, topText)
		if got := jsonOf(t, each.merge(base, top)); got != each.want {
			t.Errorf("%s: got %s, want %s", name, got, each.want)
		}
		if jsonOf(t, base) != baseText || jsonOf(t, top) != topText {
			t.Errorf("%s: an input was changed", name)
		}
	}
}

func TestMapOverHoleMayHoldMore(t *testing.T) {
	hole := document.NewScalar(model.Hole, "${labels}", model.Span{})
	merged := document.Merger{}.Merge(hole, rootOf(t, `{"a":1}`))
	if got := jsonOf(t, merged); got != `{"a":1}` || !merged.Partial {
		t.Errorf("got %s, partial: %v", got, merged.Partial)
	}
}

func rootOf(t *testing.T, text string) *document.Node {
	t.Helper()
	docs, failure := document.ParseFile("values.yaml", []byte(text))
	if failure != nil {
		t.Fatal(failure)
	}
	return docs[0].Root
}

func jsonOf(t *testing.T, node *document.Node) string {
	t.Helper()
	text, err := json.Marshal(node.Plain())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
