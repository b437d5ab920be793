package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/taintlint/taintlint/lint/internal/confidential"
)

// refusal is an error that says all there is to say, whatever wraps it.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errStalled refusal = "the server stopped answering"
	errDropped refusal = "the server dropped the connection"
	errMoved   refusal = "the server redirects a request that needs a login; write the repository's new URL"
	errDigest  refusal = "the download differs from its digest"
)

// statusError is an answer other than 200.
type statusError struct {
	address *url.URL
	code    int
}

func (e statusError) Error() string {
	status := fmt.Sprintf("%d %s", e.code, http.StatusText(e.code))
	if e.code == http.StatusUnauthorized || e.code == http.StatusForbidden {
		return fmt.Sprintf("%s refused the login, or needs one (%s)", e.address.Host, status)
	}
	// The query may be one that a redirect has signed.
	shown := url.URL{Scheme: e.address.Scheme, Host: e.address.Host, Path: e.address.Path}
	return fmt.Sprintf("%s answered %s", &shown, status)
}

// cause digs the reason out of the libraries' errors. It drops what a server wrote, which may repeat a login.
func cause(err error) error {
	if own, is := errors.AsType[refusal](err); is {
		return own
	}
	if answer, is := errors.AsType[*errcode.ErrorResponse](err); is {
		return statusError{answer.URL, answer.StatusCode}
	}
	if errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return refusal("the registry needs a login; run helm registry login")
	}
	if errors.Is(err, content.ErrMismatchedDigest) || errors.Is(err, content.ErrTrailingData) {
		return errDigest
	}
	if failed, is := errors.AsType[net.Error](err); is && failed.Timeout() {
		return errStalled
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		return errDropped
	}
	if failed, is := errors.AsType[*url.Error](err); is {
		return failed.Err
	}
	return err
}

// explain words an error in one line.
func explain(err error) string {
	return strings.Join(strings.Fields(confidential.Redact(cause(err).Error())), " ")
}

// mayPass reports whether another try may go better. A stall has had its time already.
func mayPass(err error) bool {
	err = cause(err)
	if status, is := errors.AsType[statusError](err); is {
		isBusy := status.code == http.StatusTooManyRequests || status.code == http.StatusRequestTimeout
		return isBusy || status.code >= http.StatusInternalServerError
	}
	return errors.Is(err, errDropped)
}

// retrying repeats a whole download, since a retry in the transport would miss a body that breaks off.
func retrying[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for _, pause := range []time.Duration{250 * time.Millisecond, time.Second} {
		result, err := try()
		if err == nil || !mayPass(err) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(pause):
		}
	}
	return try()
}

func tooLarge(what string, limit int64) error {
	return refusal(fmt.Sprintf("%s is larger than %d MiB", what, limit>>20))
}
