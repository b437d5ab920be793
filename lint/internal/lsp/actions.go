package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/assist"
	"github.com/taintlint/taintlint/lint/model"
)

// choice is the data by which an action is found again, also in a later check.
type choice struct {
	File         uri.URI
	Line, Column int
	Fingerprint  string
	Title        string
}

// offer is an action of a finding. failure is the answer of its Try, once it is tried.
type offer struct {
	assist.Action
	finding *model.Finding
	tried   bool
	failure error
}

// offersOn returns the actions of the findings on some lines, which count from 1.
func (q question) offersOn(first, last int) (offers []*offer) {
	text := func(file string) []byte { return q.text(file).data }
	for _, f := range q.findings[q.path] {
		if !q.isChecked() || f.Span.Line < first || f.Span.Line > last {
			continue
		}
		if _, known := q.offers[f]; !known {
			q.offers[f] = nil
			for _, action := range assist.Actions(q.Workspace, *f, text) {
				q.offers[f] = append(q.offers[f], &offer{Action: action, finding: f})
			}
		}
		offers = append(offers, q.offers[f]...)
	}
	return offers
}

// try remembers its answer, since some editors ask at each move of the cursor.
func (o *offer) try(ctx context.Context) error {
	if !o.tried {
		o.failure = o.Try(ctx)
		o.tried = ctx.Err() == nil
	}
	return o.failure
}

func (o *offer) choiceIn(file uri.URI) choice {
	return choice{file, o.finding.Span.Line, o.finding.Span.Column, o.finding.Fingerprint, o.Title}
}

// CodeAction offers the actions of the findings on the chosen lines, so the cursor need not be on the token.
// Only an action that was tried gets its edit. If the editor can ask for that later, none is tried now.
func (s *server) CodeAction(
	ctx context.Context, params *protocol.CodeActionParams,
) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	about := params.TextDocument.URI
	return ask(ctx, s.session, about, func(ctx context.Context, q question) (actions []protocol.CommandOrCodeAction) {
		for _, each := range q.offersOn(int(params.Range.Start.Line)+1, int(params.Range.End.Line)+1) {
			action := q.codeAction(each)
			switch {
			case s.editorResolves && !each.tried:
				action.Data, _ = json.Marshal(each.choiceIn(about)) // it holds only strings and numbers
			case each.try(ctx) == nil:
				action.Edit = q.edit(each.Edits)
			default:
				continue
			}
			actions = append(actions, action)
		}
		return actions
	})
}

var errOutdated = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified),
	"the files have changed since this was offered")

// CodeActionResolve tries the action that was chosen. It gives it its edit, or says why it must not be applied.
func (s *server) CodeActionResolve(ctx context.Context, action *protocol.CodeAction) (*protocol.CodeAction, error) {
	if action.Edit != nil {
		return action, nil
	}
	var chosen choice
	if err := json.Unmarshal(action.Data, &chosen); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the action lacks the data that it was offered with")
	}
	failure, err := ask(ctx, s.session, chosen.File, func(ctx context.Context, q question) error {
		for _, each := range q.offersOn(chosen.Line, chosen.Line) {
			if each.choiceIn(chosen.File) != chosen {
				continue
			}
			if err := each.try(ctx); err != nil {
				return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
			}
			action.Edit = q.edit(each.Edits)
		}
		return nil
	})
	switch {
	case err != nil || failure != nil:
		return nil, cmp.Or(err, failure)
	case action.Edit == nil:
		return nil, errOutdated
	}
	return action, nil
}

func (v *view) codeAction(o *offer) *protocol.CodeAction {
	title := o.Title
	if o.Unsafe {
		title += " (unsafe: changes where pods may run)"
	}
	return &protocol.CodeAction{
		Title:       title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		IsPreferred: new(!o.Unsafe && !o.Suppresses),
		Diagnostics: []protocol.Diagnostic{v.diagnostic(o.finding)},
	}
}

func (v *view) edit(edits []assist.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		file := v.uri(edit.File)
		changes[file] = append(changes[file], protocol.TextEdit{
			Range:   v.text(edit.File).between(edit.Start, edit.End),
			NewText: edit.New,
		})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
