package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

// This file speaks the protocol of Terraform's module registries.
// https://opentofu.org/docs/internals/module-registry-protocol/

const errNoRegistry refusal = "the server does not answer as a module registry"

// fromModuleRegistry asks where the newest allowed version is kept, and fetches that from git or as an archive.
func (f *Fetcher) fromModuleRegistry(ctx context.Context, ref remote.Ref) (string, error) {
	module, err := f.discoverModule(ctx, f.mirrored(ref.URL.WithSecrets()))
	if err != nil {
		return "", err
	}
	version, err := f.moduleVersion(ctx, module, ref.Revision)
	if err != nil {
		return "", err
	}
	location, err := f.moduleLocation(ctx, module.JoinPath(version, "download"))
	if err != nil {
		return "", err
	}
	holder, folder := remote.ModuleRef(location, "")
	if holder.Kind != remote.Git && holder.Kind != remote.Archive {
		return "", refusal("the registry keeps it neither in git nor in an archive")
	}
	if _, err := f.store(ctx, holder); err != nil {
		return "", err
	}
	entry, _ := f.Cache.Lookup(holder)
	// The folder may be a pattern, as for an archive whose top folder has a commit in its name.
	matches, _ := fs.Glob(os.DirFS(entry.Dir), path.Clean(folder)) // a malformed one matches nothing
	if len(matches) != 1 {
		return "", refusal("the download lacks the folder that the registry names")
	}
	entry.Path, entry.Version = matches[0], version
	return version, f.Cache.Point(ref, entry, contactedIn(ctx).list())
}

var moduleInRegistry = regexp.MustCompile(`^(.*)((?:/[^/]+){3})$`)

// discoverModule returns the URL below which a registry answers for a module.
func (f *Fetcher) discoverModule(ctx context.Context, address string) (*url.URL, error) {
	parts := moduleInRegistry.FindStringSubmatch(address)
	if parts == nil {
		return nil, refusal("its URL is malformed")
	}
	discovery, err := parse(join(parts[1], ".well-known/terraform.json"))
	if err != nil {
		return nil, err
	}
	var services struct {
		Modules string `json:"modules.v1"`
	}
	got, err := f.askRegistry(ctx, discovery, &services)
	if err != nil {
		return nil, err
	}
	base, err := got.from.Parse(services.Modules)
	if err != nil || services.Modules == "" {
		return nil, errNoRegistry
	}
	return base.JoinPath(parts[2]), nil
}

func (f *Fetcher) moduleVersion(ctx context.Context, module *url.URL, constraint string) (string, error) {
	var listing struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	if _, err := f.askRegistry(ctx, module.JoinPath("versions"), &listing); err != nil {
		return "", err
	}
	if len(listing.Modules) == 0 {
		return "", errNoRegistry
	}
	var allowed []string
	for _, each := range listing.Modules[0].Versions {
		if remote.AllowsModule(constraint, each.Version) {
			allowed = append(allowed, each.Version)
		}
	}
	newest, err := pick(allowed, ">= 0.0.0-0")
	if err != nil {
		return "", err
	}
	return allowed[newest], nil
}

var relativeLocation = regexp.MustCompile(`^\.{0,2}/`)

func (f *Fetcher) moduleLocation(ctx context.Context, download *url.URL) (string, error) {
	var body struct{ Location string }
	got, err := f.askRegistry(ctx, download, &body)
	if err != nil {
		return "", err
	}
	location := cmp.Or(body.Location, got.header.Get("X-Terraform-Get"))
	if !relativeLocation.MatchString(location) {
		return location, nil
	}
	absolute, err := download.Parse(location)
	if err != nil {
		return "", errNoRegistry
	}
	return absolute.String(), nil
}

// answer is what is left of a response once its body is read.
type answer struct {
	from   *url.URL
	header http.Header
}

// askRegistry decodes the body of an answer, if it has one.
func (f *Fetcher) askRegistry(ctx context.Context, address *url.URL, into any) (*answer, error) {
	client, err := f.clientFor(tlsFiles{})
	if err != nil {
		return nil, err
	}
	return retrying(ctx, func() (*answer, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, err
		}
		if token := registryToken(address); token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNoContent {
			return nil, statusError{address: response.Request.URL, code: response.StatusCode}
		}
		err = json.NewDecoder(io.LimitReader(response.Body, maxDownload)).Decode(into)
		switch {
		case err == nil, errors.Is(err, io.EOF):
			return &answer{response.Request.URL, response.Header}, nil
		case mayPass(err):
			return nil, err
		}
		return nil, errNoRegistry
	})
}
