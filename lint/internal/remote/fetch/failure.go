package fetch

import (
	"cmp"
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
	errStalled      refusal = "the server stopped answering"
	errDropped      refusal = "the server dropped the connection"
	errMoved        refusal = "the server redirects a request that needs a login; write the repository's new URL"
	errUnknownAlias refusal = "Helm knows no such repository, so it is left out; run helm repo add"
	errDigest       refusal = "the download differs from its digest"
)

// absence is a server's own word that it has no such chart or version.
type absence string

func (a absence) Error() string { return string(a) }

// statusError is an answer other than 200.
type statusError struct {
	address *url.URL
	code    int
	// retryAfter is how long the server asks to be left alone.
	retryAfter time.Duration
}

func (e statusError) Error() string {
	status := fmt.Sprintf("%d %s", e.code, http.StatusText(e.code))
	if e.code == http.StatusUnauthorized || e.code == http.StatusForbidden {
		return fmt.Sprintf("%s refused the login, or needs one (%s)", e.address.Host, status)
	}
	// The query may be one that a redirect has signed.
	shown := url.URL{Scheme: e.address.Scheme, Host: e.address.Host, Path: e.address.Path}
	if e.retryAfter > maxRetryAfter {
		status += ", and asks to wait " + e.retryAfter.String()
	}
	return fmt.Sprintf("%s answered %s", &shown, status)
}

// cause digs the reason out of the libraries' errors. It drops what a server wrote, which may repeat a login.
func cause(err error) error {
	if own, is := errors.AsType[refusal](err); is {
		return own
	}
	if answer, is := errors.AsType[*errcode.ErrorResponse](err); is {
		return statusError{address: answer.URL, code: answer.StatusCode}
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
		hasFailed := status.code >= http.StatusInternalServerError
		return status.retryAfter <= maxRetryAfter && cmp.Or(isBusy, hasFailed)
	}
	return errors.Is(err, errDropped)
}

// maxRetryAfter is the longest that a server may ask a download to wait.
const maxRetryAfter = 2 * time.Minute

// retryAfter reads the header of a busy server, which gives seconds or a date.
func retryAfter(response *http.Response) time.Duration {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	header := response.Header.Get("Retry-After")
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date).Truncate(time.Second) + time.Second
	}
	wait, _ := time.ParseDuration(header + "s") // a malformed one asks for nothing
	return wait
}

// retrying repeats a whole download, since a retry in the transport would miss a body that breaks off.
func retrying[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for _, pause := range []time.Duration{250 * time.Millisecond, time.Second} {
		result, err := try()
		if err == nil || !mayPass(err) {
			return result, err
		}
		if status, is := errors.AsType[statusError](err); is {
			pause = max(pause, status.retryAfter)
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
