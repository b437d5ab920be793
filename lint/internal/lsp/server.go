package lsp

import (
	"context"
	"slices"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const name = "taintlint"

// server takes the editor's messages one by one, in order. It never waits for a check before it reads on.
type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	version string
	// session is nil until initialize.
	session     *session
	shutDown    bool
	started     chan *session
	stop        func()
	exitedEarly atomic.Bool
	// editorResolves is set when the editor asks for an action's edit once it is chosen.
	editorResolves bool
}

// inTurn refuses what the life cycle does not allow.
func (s *server) inTurn(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch method := request.Method(); {
		case method == protocol.MethodExit:
		case s.shutDown:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
		case s.session != nil && method == protocol.MethodInitialize:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
		case s.session == nil && method != protocol.MethodInitialize:
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized),
				"the server is not initialized")
		}
		return handle(ctx, request)
	}
}

func (s *server) Initialize(
	_ context.Context, params *protocol.InitializeParams,
) (_ *protocol.InitializeResult, err error) {
	if s.session, err = newSession(s.client, folderOf(params), watchesFiles(params.Capabilities)); err != nil {
		return nil, err
	}
	s.editorResolves = resolvesEdits(params.Capabilities)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CompletionProvider: &protocol.CompletionOptions{},
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
				ResolveProvider: new(true),
			},
		},
	}, nil
}

func folderOf(params *protocol.InitializeParams) string {
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 && folders[0].URI.IsFile() {
		return folders[0].URI.FsPath()
	}
	if root := params.RootURI; root != nil && root.IsFile() { //nolint:staticcheck // some editors send nothing else
		return root.FsPath()
	}
	return "."
}

func watchesFiles(editor protocol.ClientCapabilities) bool {
	if editor.Workspace == nil || editor.Workspace.DidChangeWatchedFiles == nil {
		return false
	}
	dynamic := editor.Workspace.DidChangeWatchedFiles.DynamicRegistration
	return dynamic != nil && *dynamic
}

func resolvesEdits(editor protocol.ClientCapabilities) bool {
	if editor.TextDocument == nil || editor.TextDocument.CodeAction == nil {
		return false
	}
	actions := editor.TextDocument.CodeAction
	keepsData := actions.DataSupport != nil && *actions.DataSupport
	return keepsData && slices.Contains(actions.ResolveSupport.Properties, "edit")
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	select {
	case s.started <- s.session:
	default:
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exitedEarly.Store(!s.shutDown)
	s.stop()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	s.session.inbox.edit(s.session.root.path(opened.URI), &buffer{opened.URI, opened.Version, []byte(opened.Text)})
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	changed := params.TextDocument
	for _, change := range params.ContentChanges {
		if whole, isWhole := change.(*protocol.TextDocumentContentChangeWholeDocument); isWhole {
			s.session.inbox.edit(s.session.root.path(changed.URI), &buffer{
				changed.URI, changed.Version, []byte(whole.Text),
			})
		}
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.session.inbox.edit(s.session.root.path(params.TextDocument.URI), nil)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.session.inbox.changedOnDisk(s.session.root.path(params.TextDocument.URI))
	return nil
}

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	for _, change := range params.Changes {
		s.session.inbox.changedOnDisk(s.session.root.path(change.URI))
	}
	return nil
}
