package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/assist"
	"github.com/taintlint/taintlint/lint/internal/parallel"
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
