package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

type textEdit struct {
	Range   textRange
	NewText string
}

type action struct {
	Title       string
	IsPreferred bool
	Edit        struct{ Changes map[uri.URI][]textEdit }
	Data        any
}

// actions asks at the start of the line of a file's first mark.
func (e *editor) actions(file string) (actions []action) {
	e.t.Helper()
	e.write(file, e.text(file))
	e.settle()
	at := position{Line: e.marks[file][0].Range.Start.Line}
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": e.uri(file)}, "range": object{"start": at, "end": at}, "context": object{"diagnostics": []object{}},
	}, &actions)
	if len(actions) == 0 {
		e.t.Fatalf("no action for %+v", e.marks[file])
	}
	return actions
}

func (e *editor) apply(chosen action) {
	for file, edits := range chosen.Edit.Changes {
		e.edit(e.name(file), edits...)
	}
}

func (e *editor) edit(file string, edits ...textEdit) {
	text := e.text(file)
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(text, edit.Range.Start)] + edit.NewText + text[offset(text, edit.Range.End):]
	}
	e.write(file, text)
}

func TestOnlyASafeFixIsPreferred(t *testing.T) {
	t.Parallel()
	e := start(t, shop(t, "broken"))
	safe, unsafe := e.actions(indexer), e.actions(trainer)
	if !safe[0].IsPreferred || strings.Contains(safe[0].Title, "unsafe") || unsafe[0].IsPreferred || !strings.Contains(unsafe[0].Title, "unsafe") {
		t.Errorf("got %+v and %+v", safe, unsafe)
	}
	e.apply(safe[0])
	e.expect(indexer, "")
	suppression := unsafe[len(unsafe)-1]
	if suppression.IsPreferred || !strings.HasPrefix(suppression.Title, "Suppress") {
		t.Errorf("got %+v", suppression)
	}
	e.apply(suppression)
	e.expect(trainer, "")
}

func TestAnActionIsTriedWhenItIsChosen(t *testing.T) {
	t.Parallel()
	const requestFailed, contentModified = -32803, -32801
	e := launch(t, shop(t, "broken"))
	e.initialize(object{"textDocument": object{"codeAction": object{
		"dataSupport": true, "resolveSupport": object{"properties": []string{"edit"}},
	}}})
	resolve := func(listed action) (resolved action, code int) {
		if listed.Edit.Changes != nil {
			t.Errorf("%q has an edit before it is tried", listed.Title)
		}
		code = e.try("codeAction/resolve", object{"title": listed.Title, "data": listed.Data}, &resolved)
		return resolved, code
	}
	listed := e.actions(indexer)[0]
	resolved, _ := resolve(listed)
	e.apply(resolved)
	e.expect(indexer, "")
	if _, code := resolve(listed); code != contentModified {
		t.Errorf("a fix that is made already gives %d", code)
	}

	e.write("infra/pools.yaml", `{apiVersion: taintlint/v1, kind: NodePools, metadata: {name: other}, pools: [
  {name: db, labels: {role: db}, taints: ["only=db:NoSchedul"]}]}`)
	e.write("db.yaml", `{apiVersion: v1, kind: Pod, metadata: {name: db},
  spec: {nodeSelector: {role: db}, containers: [{name: db}]}}`)
	harmful := e.actions("infra/pools.yaml")[0]
	if _, code := resolve(harmful); code != requestFailed || !strings.HasPrefix(harmful.Title, "Change") {
		t.Errorf("%q strands a pod, and gives %d", harmful.Title, code)
	}
}

func TestHoverSeesUnsavedText(t *testing.T) {
	t.Parallel()
	e := start(t, shop(t, "broken"))
	e.write(trainer, e.text(trainer))
	e.replace(pools, "key: dedicated", "key: reserved")
	var hover struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", e.at(trainer, 3, 10), &hover)
	clitest.Contains(t, hover.Contents.Value, "trainer", "reserved=gpu")
}

func TestCompletionInAFileThatDoesNotParse(t *testing.T) {
	t.Parallel()
	e := start(t, shop(t, "broken"))
	e.replace(trainer, "nodeSelector:\n        pool: gpu", `nodeSelector: {a: "😀", pool: sp`)
	var items []struct {
		Label    string
		TextEdit textEdit
	}
	e.call("textDocument/completion", e.at(trainer, 12, 38), &items)
	for _, item := range items {
		if strings.Contains(item.Label, "spot") {
			e.edit(trainer, item.TextEdit)
			break
		}
	}
	clitest.Contains(t, e.text(trainer), "{a: \"😀\", pool: spot\n")
}
