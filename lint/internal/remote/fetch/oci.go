package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	oras "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

const maxManifest = 4 << 20

// chartLayers are the media types of a packed chart. The second is that of Helm before 3.7.
var chartLayers = []string{remote.ChartLayer, "application/tar+gzip"}

// fromRegistry stores, as ref, a chart or a Flux artifact. The mirrors are applied to its address already.
func (f *Fetcher) fromRegistry(ctx context.Context, ref remote.Ref, address, revision string) (string, error) {
	repository, err := f.openRepository(address)
	if err != nil {
		return "", err
	}
	return retrying(ctx, func() (string, error) {
		manifest, version, err := resolve(ctx, repository, revision, ref.Filter)
		if repository.PlainHTTP && !strings.HasPrefix(address, "http://") && expectsTLS(err) {
			repository.PlainHTTP = false
			manifest, version, err = resolve(ctx, repository, revision, ref.Filter)
		}
		if err != nil {
			return "", err
		}
		layer, err := layerOf(manifest, ref.Layer)
		if err != nil {
			return "", err
		}
		if layer.Size > maxDownload {
			return "", tooLarge("the archive", maxDownload)
		}
		archive, err := content.FetchAll(ctx, repository, layer)
		if err != nil {
			return "", err
		}
		hasChartConfig := manifest.Config.MediaType == "application/vnd.cncf.helm.config.v1+json"
		isChart := layer.MediaType == chartLayers[0] || hasChartConfig
		if isChart {
			version = cmp.Or(manifest.Annotations[oci.AnnotationVersion], version)
		}
		return version, f.keep(ctx, ref, version, func(dir string) error {
			if isChart {
				return unpack(archive, dir, true)
			}
			return unpackBelow(archive, dir, "")
		})
	})
}

// expectsTLS reports whether a registry on this machine, which is first asked in plain HTTP, has refused that.
func expectsTLS(err error) bool {
	status, is := errors.AsType[statusError](cause(err))
	return is && status.code == http.StatusBadRequest
}

// layerOf returns the first layer of a media type. Without one, it is the chart, or else the first of all, as in Flux.
func layerOf(manifest oci.Manifest, mediaType string) (oci.Descriptor, error) {
	wanted := chartLayers
	if mediaType != "" {
		wanted = []string{mediaType}
	}
	at := slices.IndexFunc(manifest.Layers, func(layer oci.Descriptor) bool {
		return slices.Contains(wanted, layer.MediaType)
	})
	switch {
	case len(manifest.Layers) == 0:
		return oci.Descriptor{}, refusal("the artifact holds no files")
	case at < 0 && mediaType != "":
		return oci.Descriptor{}, refusal("the artifact has no layer of the type " + mediaType)
	}
	return manifest.Layers[max(at, 0)], nil
}

func (f *Fetcher) openRepository(address string) (*oras.Repository, error) {
	if !strings.Contains(address, "://") {
		address = "oci://" + address
	}
	parsed, err := parse(address)
	if err != nil {
		return nil, err
	}
	repository, err := oras.NewRepository(parsed.Host + parsed.Path)
	if err != nil {
		return nil, err
	}
	plain, err := f.clientFor(tlsFiles{})
	if err != nil {
		return nil, err
	}
	client := &auth.Client{Client: plain, Cache: auth.NewCache(), Credential: registryLogin}
	if parsed.User != nil {
		password, _ := parsed.User.Password()
		client.Credential = auth.StaticCredential(parsed.Host, auth.Credential{
			Username: parsed.User.Username(),
			Password: password,
		})
	}
	if f.limitsHosts() {
		// The allowed hosts decide where tokens come from.
		// The library's own check would look up any name that a registry gives.
		client.BlockedRealmPrefixes = []netip.Prefix{}
	}
	isLocalRegistry := parsed.Scheme == "oci" && isLoopback(parsed)
	repository.Client, repository.PlainHTTP = client, parsed.Scheme == "http" || isLocalRegistry
	return repository, nil
}

func isLoopback(address *url.URL) bool {
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil {
		return ip.IsLoopback()
	}
	return address.Hostname() == "localhost"
}

// digestOf returns the digest in "sha256:..." or "1.2.3@sha256:...", or "".
func digestOf(revision string) string {
	last := revision[strings.LastIndexByte(revision, '@')+1:]
	if (registry.Reference{Reference: last}).ValidateReferenceAsDigest() != nil {
		return ""
	}
	return last
}

// resolve returns the manifest and the version that a digest, a tag or a range stands for. A tag writes "+" as "_".
func resolve(ctx context.Context, repository *oras.Repository, revision, filter string) (oci.Manifest, string, error) {
	if digest := digestOf(revision); digest != "" {
		manifest, err := readManifest(ctx, repository, digest)
		if errors.Is(err, errdef.ErrNotFound) {
			err = refusal("there is no such digest")
		}
		return manifest, revision, err
	}
	counts, err := regexp.Compile(filter)
	if err != nil {
		return oci.Manifest{}, "", refusal("its semverFilter is no regular expression")
	}
	tag := strings.ReplaceAll(revision, "+", "_")
	if counts.MatchString(tag) && (registry.Reference{Reference: tag}).ValidateReferenceAsTag() == nil {
		manifest, err := readManifest(ctx, repository, tag)
		if !errors.Is(err, errdef.ErrNotFound) {
			return manifest, revision, err
		}
	}
	tags, err := registry.Tags(ctx, repository)
	if err != nil {
		return oci.Manifest{}, "", err
	}
	var versions []string
	for _, tag := range tags {
		version := strings.ReplaceAll(tag, "_", "+")
		if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil && counts.MatchString(tag) {
			versions = append(versions, version)
		}
	}
	at, err := pick(versions, revision)
	if err != nil {
		return oci.Manifest{}, "", err
	}
	manifest, err := readManifest(ctx, repository, strings.ReplaceAll(versions[at], "+", "_"))
	return manifest, versions[at], err
}

func readManifest(
	ctx context.Context, repository *oras.Repository, reference string,
) (manifest oci.Manifest, err error) {
	described, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return manifest, err
	}
	defer body.Close()
	if described.Size > maxManifest {
		return manifest, tooLarge("the manifest", maxManifest)
	}
	text, err := content.ReadAll(body, described)
	if err != nil {
		return manifest, err
	}
	if json.Unmarshal(text, &manifest) != nil {
		return manifest, refusal("the manifest is malformed")
	}
	return manifest, nil
}
