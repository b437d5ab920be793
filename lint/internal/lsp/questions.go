package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/assist"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/model"
)

// question is a request about an open file, with the text that it had then.
type question struct {
	*view
	path, file string
	buffer     *buffer
}

// ask answers a request once the edits before it are checked. Meanwhile the server reads on.
func ask[T any](
	ctx context.Context, s *session, about uri.URI, answer func(context.Context, question) T,
) (none T, _ error) {
	path := s.root.path(about)
	open := s.inbox.opened(path)
	if open == nil {
		return none, nil
	}
	jsonrpc2.Async(ctx)
	var result T
	answered := make(chan error, 1)
	turn := func(running context.Context) {
		answered <- parallel.Guard(func() error {
			wanted, cancel := context.WithCancel(running)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			s.inbox.cancelOnEdit(cancel)
			if s.view != nil && ctx.Err() == nil {
				result = answer(wanted, question{s.view, path, s.view.Workspace.Relative(path), open})
			}
			return nil
		})
	}
	select {
	case s.questions <- turn:
	case <-ctx.Done():
		return none, protocol.ErrRequestCancelled
	}
	err := <-answered
	return result, err
}

// isChecked reports whether the workspace's positions hold in the text that was asked about.
func (q question) isChecked() bool { return q.buffers[q.path] == q.buffer && q.broken[q.path] == nil }

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	return ask(ctx, s.session, params.TextDocument.URI, func(_ context.Context, q question) *protocol.Hover {
		if !q.isChecked() {
			return nil
		}
		line, column := q.text(q.file).place(params.Position)
		said := assist.Hover(q.Workspace, q.file, line, column)
		if said == "" {
			return nil
		}
		return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: said}}
	})
}

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	return ask(ctx, s.session, params.TextDocument.URI, func(_ context.Context, q question) protocol.CompletionResult {
		typed := newText(q.buffer.text)
		line, column := typed.place(params.Position)
		items := protocol.CompletionItemSlice{}
		for _, offer := range assist.Complete(q.Workspace, q.file, typed.data, line, column) {
			replaced := typed.between(typed.offset(line, column-offer.Replaces), typed.offset(line, column))
			items = append(items, protocol.CompletionItem{
				Label:          offer.Label,
				Detail:         protocol.NewOptional(offer.Detail),
				Kind:           protocol.CompletionItemKindValue,
				TextEdit:       &protocol.TextEdit{Range: replaced, NewText: offer.Insert},
				InsertTextMode: protocol.InsertTextModeAsIs,
			})
		}
		return items
	})
}

// CodeAction offers the actions of the findings on the chosen lines, so the cursor need not be on the token.
func (s *server) CodeAction(
	ctx context.Context, params *protocol.CodeActionParams,
) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	about := params.TextDocument.URI
	return ask(ctx, s.session, about, func(ctx context.Context, q question) (actions []protocol.CommandOrCodeAction) {
		if !q.isChecked() {
			return nil
		}
		for _, f := range q.findings[q.path] {
			line := f.Span.Line - 1
			inRange := int(params.Range.Start.Line) <= line && line <= int(params.Range.End.Line)
			if inRange && ctx.Err() == nil {
				for _, action := range q.actionsFor(ctx, f) {
					actions = append(actions, q.codeAction(f, action))
				}
			}
		}
		return actions
	})
}

// actionsFor remembers its answers: some editors ask at each move of the cursor, and each action is tried on the root.
func (v *view) actionsFor(ctx context.Context, f *model.Finding) []assist.Action {
	actions, known := v.actions[f]
	if !known {
		actions = assist.Actions(ctx, v.Workspace, *f, func(file string) []byte { return v.text(file).data })
	}
	if ctx.Err() == nil {
		v.actions[f] = actions
	}
	return actions
}

func (v *view) codeAction(f *model.Finding, action assist.Action) *protocol.CodeAction {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range action.Edits {
		file := v.uri(edit.File)
		changes[file] = append(changes[file], protocol.TextEdit{
			Range:   v.text(edit.File).between(edit.Start, edit.End),
			NewText: edit.New,
		})
	}
	if action.Unsafe {
		action.Title += " (unsafe: changes where pods may run)"
	}
	return &protocol.CodeAction{
		Title:       action.Title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		IsPreferred: new(!action.Unsafe && !action.Suppresses),
		Diagnostics: []protocol.Diagnostic{v.diagnostic(f)},
		Edit:        &protocol.WorkspaceEdit{Changes: changes},
	}
}
