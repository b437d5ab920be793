// Package lsp speaks the Language Server Protocol. It only translates: live checks, and assist answers questions.
//
// The server puts each edit in an inbox, which cancels the check that is under way. One goroutine, the session, takes
// the inbox, checks the root with the unsaved texts, and publishes the diagnostics that changed. It answers a question
// only once no check is due. While an unsaved file or the config does not parse, the other files are judged by its last
// readable text, so that their marks do not come and go as the user types.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/taintlint/taintlint/lint/internal/parallel"
)

// ErrNoShutdown says that the editor sent exit without shutdown, for which the protocol asks for exit code 1.
var ErrNoShutdown = errors.New("exit before shutdown")

// Serve talks to an editor until it says exit or closes the input.
func Serve(ctx context.Context, input io.Reader, output io.Writer, version string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(streams{input, output, stop}), jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), version: version, started: make(chan *session, 1), stop: stop}
	// protocol.NewServer would handle each message in a goroutine of its own, and so take edits out of order.
	conn.Go(ctx, surviving(protocol.CancelHandler(s.inTurn(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		select {
		case started := <-s.started:
			started.run(ctx)
		case <-ctx.Done():
		}
	}()
	var err error
	select {
	case <-conn.Done():
		err = conn.Err()
	case <-ctx.Done():
	}
	stop()
	<-ended
	if s.exitedEarly.Load() {
		return ErrNoShutdown
	}
	return err
}

// surviving keeps the connection open, which the library closes when a handler panics or a notification fails.
func surviving(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		err = parallel.Guard(func() (err error) {
			// The library reuses a request's context, which crashes one that is derived from it and still listens.
			result, err = handle(context.WithoutCancel(ctx), request)
			return err
		})
		if err != nil && !request.IsCall() {
			if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
				fmt.Fprintf(os.Stderr, "taintlint: %q: %v\n", request.Method(), err)
			}
			return nil, nil
		}
		return result, err
	}
}

// streams calls ended when the input does. The connection would first wait for every answer.
type streams struct {
	input io.Reader
	io.Writer
	ended func()
}

func (s streams) Read(data []byte) (int, error) {
	n, err := s.input.Read(data)
	if err != nil {
		s.ended()
	}
	return n, err
}

func (streams) Close() error { return nil }

// codec knows the protocol's unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
