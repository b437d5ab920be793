package argo

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// shortVersion is a version that Helm takes for a range, and Argo CD for a pin.
var shortVersion = regexp.MustCompile(`^v?\d+(\.\d+)?$`)

// refOf says where a source is kept, if it is not this repository.
func refOf(written *document.Node) render.Ref {
	url, chart := strings.TrimSuffix(render.RefText(written.Get("repoURL")), "/"), render.RefText(written.Get("chart"))
	ref := render.Ref{
		Kind: remote.Git, URL: remote.Address(url), Revision: render.RefText(written.Get("targetRevision")),
		Path: cmp.Or(text(written, "path"), "."),
	}
	switch {
	case strings.HasPrefix(url, "oci://"): // it names the whole artifact, whatever chart says
		registry, name := path.Split(url)
		ref.Kind, ref.URL, ref.Path = remote.OCI, remote.Address(strings.TrimSuffix(registry, "/")), name
	case chart != "":
		ref.Kind, ref.Path = remote.HelmRepository, chart
		isHTTP := strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
		if url != "" && !isHTTP && !document.HasHole(url) {
			ref.Kind, ref.URL = remote.OCI, remote.Address("oci://"+url)
		}
		return ref // helm pull gets a short version, and reads it in its own way
	case ref.Revision == "HEAD":
		ref.Revision = ""
	}
	if shortVersion.MatchString(ref.Revision) {
		ref.Filter = "^" + regexp.QuoteMeta(ref.Revision) + "$"
	}
	return ref
}

// useFetched gives a remote source the folder of its fetched copy, if there is one.
func (d *deployment) useFetched(src *source) {
	from, folder := &src.job.Source, text(src.Node, "path")
	if text(src.Node, "chart") != "" {
		folder = "."
	}
	if from.Dir != "" || document.HasHole(folder) {
		return
	}
	if dir := d.FetchedPath(from.Remote, folder); d.IsDir(dir) {
		from.Dir, src.mayBeOurs = dir, false
	}
}
