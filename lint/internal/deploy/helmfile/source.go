package helmfile

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/model"
)

func (r *releaseSpec) source(s *render.Step) render.Source {
	version := render.RefText(r.entry.Get("version"))
	if version == "" && cmp.Or(r.entry.Get("devel"), r.spec.Get("helmDefaults", "devel")).Scalar().True() {
		version = helm.NewestRange
	}
	return r.sourceOf(s, r.entry.Get("chart").Scalar(), version)
}

// sourceOf finds a chart: in a folder, at an address, or in one of the helmfile's repositories.
func (st *state) sourceOf(s *render.Step, chart model.Value, version string) render.Source {
	source := render.Source{Dir: s.Resolve(st.dir, chart.Text), Name: chart.Text, At: chart.Span}
	source.OutOfReach = s.OutOfReach(path.Join(st.dir, chart.Text))
	if source.Dir != "" || strings.HasPrefix(chart.Text, ".") {
		return source
	}
	if address, isGit := strings.CutPrefix(chart.Text, "git::"); isGit {
		source.Remote = inGit(address)
		source.Dir, _ = s.Fetched(source.Remote) // it may be a folder of manifests too
		return source
	}
	source.Remote = remote.ChartRef("", chart.Text, version)
	alias, name, _ := strings.Cut(chart.Text, "/")
	if s.Resolve(st.dir, alias) == "" {
		source.Remote = cmp.Or(remote.AliasedRef(chart.Text, version), source.Remote)
	}
	for _, repository := range st.spec.Get("repositories").List() {
		if repository.Str("name") != alias {
			continue
		}
		address := render.RefText(repository.Get("url"))
		if repository.Get("oci").Scalar().True() {
			name = "oci://" + path.Join(strings.TrimPrefix(address, "oci://"), name)
		}
		source.Remote = remote.ChartRef(address, name, st.locked(s, name, version))
		break
	}
	return source
}

// inGit reads URL@PATH?ref=REVISION.
func inGit(address string) render.Ref {
	address, query, _ := strings.Cut(address, "?")
	parameters, _ := url.ParseQuery(query) // what does parse is kept
	ref := render.Ref{Kind: remote.Git, URL: remote.Address(address), Revision: parameters.Get("ref")}
	scheme, rest, _ := strings.Cut(address, "://")
	host, within, _ := strings.Cut(rest, "/")
	for _, separator := range []string{"//", "@"} {
		if repository, folder, found := strings.Cut(within, separator); found {
			ref.URL, ref.Path = remote.Address(scheme+"://"+host+"/"+repository), strings.TrimPrefix(folder, "/")
		}
	}
	return ref
}

// locked returns the version that the helmfile's lock file has for a chart, or else the one asked for.
func (st *state) locked(s *render.Step, chart, wanted string) string {
	stem := strings.TrimSuffix(path.Base(st.file), ".gotmpl")
	lock := s.Resolve(st.dir, cmp.Or(st.spec.Str("lockFilePath"), strings.TrimSuffix(stem, path.Ext(stem))+".lock"))
	allowed, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if lock == "" || err != nil {
		return wanted
	}
	for _, entry := range s.Root(lock).Get("dependencies").List() {
		version, err := semver.NewVersion(entry.Str("version"))
		if err == nil && entry.Str("name") == path.Base(chart) && allowed.Check(version) {
			return entry.Str("version")
		}
	}
	return wanted
}
