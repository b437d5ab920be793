package lsp

import (
	"bytes"
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/report"
)

// session checks one root whenever it changes. One goroutine runs it, since a workspace is not safe for several.
type session struct {
	client        protocol.Client
	editorWatches bool
	root          root
	inbox         *inbox
	questions     chan func(context.Context)

	checker *live.Checker
	// given holds the texts that the checker has in place of the disk's.
	given map[string][]byte
	// readable holds the last text that could be read of each open file, and of the config.
	readable map[string][]byte
	// view is nil unless the last check gave one.
	view      *view
	published map[uri.URI][]protocol.Diagnostic
	// marked holds the open files as they were when diagnostics were last published.
	marked map[string]*buffer
	pages  pages
	// failure is the error that the user was last shown.
	failure string
}

func newSession(client protocol.Client, folder string, editorWatches bool) (*session, error) {
	found, err := findRoot(folder)
	if err != nil {
		return nil, err
	}
	return &session{
		client:        client,
		editorWatches: editorWatches,
		root:          found,
		inbox:         newInbox(),
		questions:     make(chan func(context.Context)),
		checker:       live.New(found.resolved),
		given:         map[string][]byte{},
		readable:      map[string][]byte{},
		pages:         pages{},
	}, nil
}

func (s *session) run(ctx context.Context) {
	defer s.checker.Close()
	s.watch(ctx)
	for {
		select {
		case <-s.inbox.due:
			s.refresh(ctx)
		case answer := <-s.questions:
			for len(s.inbox.due) > 0 && ctx.Err() == nil {
				s.refresh(ctx)
			}
			answer(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// refresh checks and publishes, unless an edit comes first. After a failure the earlier diagnostics stay.
func (s *session) refresh(ctx context.Context) {
	fresh, cancel := context.WithCancel(ctx)
	defer cancel()
	buffers := s.inbox.take(cancel)
	var found diagnostics
	err := parallel.Guard(func() (err error) {
		found, err = s.diagnose(fresh, buffers)
		return err
	})
	switch {
	case fresh.Err() != nil:
	case err == nil:
		s.failure = ""
		s.publish(ctx, found, buffers)
	case err.Error() != s.failure:
		s.failure = err.Error()
		message := &protocol.ShowMessageParams{
			Type:    protocol.MessageTypeError,
			Message: name + ": " + report.Clean(s.failure),
		}
		_ = s.client.ShowMessage(ctx, message) // an editor that is gone ends the session
	}
}

// check checks the root with these texts in place of the disk's.
func (s *session) check(ctx context.Context, texts map[string][]byte) (*live.Result, error) {
	for path := range s.given {
		if _, stays := texts[path]; !stays {
			s.checker.Revert(path)
			delete(s.given, path)
		}
	}
	for path, text := range texts {
		if given, found := s.given[path]; !found || !bytes.Equal(given, text) {
			s.checker.Edit(path, text)
			s.given[path] = text
		}
	}
	return s.checker.Check(ctx)
}
