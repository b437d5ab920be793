package fetch

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

const (
	maxDownload  = 64 << 20
	maxRedirects = 10
)

func (f *Fetcher) newClient(settings *tls.Config) *http.Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: f.Patience}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatient{conn, f.Patience}, nil
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dial,
		TLSClientConfig:     settings,
		MaxIdleConnsPerHost: atOnce,
	}
	return &http.Client{Transport: gate{transport, f}, CheckRedirect: redirect}
}

// gate sees every request, also those of redirects and for tokens.
type gate struct {
	next    http.RoundTripper
	fetcher *Fetcher
}

func (g gate) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.fetcher.permit(request.Context(), request.URL); err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "taintlint")
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if wait := retryAfter(response); wait > 0 { // the registry's library would drop the header
		_ = response.Body.Close()
		return nil, statusError{request.URL, response.StatusCode, wait}
	}
	return response, nil
}

// redirect is stricter than net/http, which hands a login to a subdomain or another port.
func redirect(request *http.Request, via []*http.Request) error {
	request.Header.Del("Referer")
	if !sameOrigin(request.URL, via[0].URL) {
		request.Header.Del("Authorization")
	}
	if len(via) >= maxRedirects {
		return refusal("the server redirects without end")
	}
	return nil
}

// impatient is a connection that fails once nothing has moved for a while.
type impatient struct {
	net.Conn
	patience time.Duration
}

func (c impatient) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // it fails only where Read does
	return c.Conn.Read(p)
}

func (c impatient) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(p)
}

// download returns the body at an address. what names it in an error.
func (f *Fetcher) download(ctx context.Context, address *url.URL, login login, what string) ([]byte, error) {
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, refusal(address.Scheme + ":// cannot be fetched")
	}
	login = login.at(address)
	client, err := f.clientFor(login.tlsFiles)
	if err != nil {
		return nil, err
	}
	return retrying(ctx, func() ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, err
		}
		if login.Username != "" || login.Password != "" {
			request.SetBasicAuth(login.Username, login.Password)
		}
		// Else net/http would unzip an archive that is served with Content-Encoding, and its digest would differ.
		if what != theIndex {
			request.Header.Set("Accept-Encoding", "identity")
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, statusError{address: response.Request.URL, code: response.StatusCode}
		}
		if response.ContentLength > maxDownload {
			return nil, tooLarge(what, maxDownload)
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
		if len(body) > maxDownload {
			return nil, tooLarge(what, maxDownload)
		}
		return body, err
	})
}

// get downloads what a ref's URL names.
func (f *Fetcher) get(ctx context.Context, ref remote.Ref, what string) ([]byte, error) {
	address, err := parse(f.mirrored(ref.URL.WithSecrets()))
	if err != nil {
		return nil, err
	}
	login, err := f.loginFor(address)
	if err != nil {
		return nil, err
	}
	return f.download(ctx, address, login, what)
}

func (f *Fetcher) fromArchive(ctx context.Context, ref remote.Ref) error {
	archive, err := f.get(ctx, ref, "the archive")
	if err != nil {
		return err
	}
	return f.keep(ctx, ref, "", func(dir string) error { return unpack(archive, dir, false) })
}

func (f *Fetcher) fromFile(ctx context.Context, ref remote.Ref) error {
	text, err := f.get(ctx, ref, "the file")
	if err != nil {
		return err
	}
	if err := ref.CheckFile(text); err != nil {
		return err
	}
	name := ref.BaseName()
	if name == "." || !filepath.IsLocal(name) {
		name = "file"
	}
	return f.keep(ctx, ref, "", func(dir string) error { return os.WriteFile(filepath.Join(dir, name), text, 0o644) })
}
