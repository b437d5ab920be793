// Package tfhelm follows Terraform's helm_release.
package tfhelm

import (
	"cmp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// ResourceType is the type of the blocks that deploy a chart.
const ResourceType = "helm_release"

// Releases returns the releases of a root.
func Releases(root *terraform.Root, siteOf func(terraform.Block) deploy.Destination) (releases []Release) {
	for _, block := range root.Blocks {
		if block.Type == ResourceType {
			releases = append(releases, releaseOf(siteOf(block), block))
		}
		releases = append(releases, addonReleases(siteOf(block), block)...)
	}
	return releases
}

// Release is a block that deploys a chart. It holds nothing of the evaluation, so that the memo can keep it.
type Release struct {
	to deploy.Destination
	terraform.Block
	// local is the chart as a path, or as an alias and a name. chartDir is its name in the tree, and aliasDir that of
	// its first step.
	local, chartDir, aliasDir string
}

// releaseOf joins a repository that is no URL to a bare name, as the provider does.
func releaseOf(to deploy.Destination, b terraform.Block) Release {
	local, repository := strings.TrimSpace(b.Body.Get("chart").Scalar().Text), b.Body.Get("repository").Scalar()
	if repository.Text != "" && !strings.Contains(local, "/") {
		local = repository.Text + "/" + local
	}
	alias, _, _ := strings.Cut(local, "/")
	plain := terraform.Block{Address: b.Address, Body: b.Body, Uncertain: b.Uncertain, Doubts: b.Doubts, Source: b.Source}
	return Release{to, plain, local, b.Path(local), b.Path(alias)}
}

// source finds the chart.
func (r Release) source(s *deploy.Step) render.Source {
	chart, repository := r.Body.Get("chart").Scalar(), r.Body.Get("repository").Scalar()
	source := render.Source{Name: chart.Text, At: r.Body.Span}
	local, isURL := r.local, strings.Contains(repository.Text, "://")
	if !isURL && local != "" && !document.HasHole(local) {
		source.Dir, source.OutOfReach = s.Resolve(r.chartDir, "."), s.OutOfReach(r.chartDir)
		if source.Dir != "" || strings.HasPrefix(local, ".") {
			return source
		}
	}
	version := render.RefText(r.Body.Get("version"))
	switch devel := r.Body.Get("devel"); {
	case version != "":
	case devel.Is(model.Hole):
		version = render.UnknownRevision
	case devel.Scalar().True():
		version = helm.NewestRange
	}
	source.Remote = remote.ChartRef(render.RefText(r.Body.Get("repository")), render.RefText(r.Body.Get("chart")),
		version)
	if !isURL && s.Resolve(r.aliasDir, ".") == "" {
		source.Remote = cmp.Or(remote.AliasedRef(local, version), source.Remote)
	}
	return source
}

// Follow implements deploy.Deployer.
func (r Release) Follow(s *deploy.Step) {
	body := r.Body
	name, namespace := body.Get("name").Scalar().Text, body.Str("namespace")
	route := render.Route{Namespace: namespace}.Entering(r.Source).SeenThrough(body.Span, r.Address)
	owner := model.Object{Kind: "Release", Name: name, Namespace: namespace, Span: body.Span}
	release := helm.NewRelease(s.Step, name, r.source(s), owner, route)
	r.addOptions(release)
	for _, text := range deploy.OneOrMany(body.Get("values")) {
		release.AddText(text)
		for _, piece := range text.Pieces() {
			if !terraform.IsFile(piece.Span.File) {
				s.Used = append(s.Used, piece.Span.File)
			}
		}
	}
	for _, field := range []string{"set", "set_list", "set_sensitive"} {
		setEach(release, body.Get(field))
	}
	// Write-only values count once they have a revision. They are set apart from the others, and then merged.
	if revision := body.Get("set_wo_revision"); revision.Present() && revision.Text != "0" {
		release.Apart(func() { setEach(release, body.Get("set_wo")) })
	}
	s.Deploy(release.Job(), deploy.Target{Destination: r.to})
}

// addOptions applies the fields, other than values, that may change which pods are made or where they run.
func (r Release) addOptions(release *helm.Release) {
	release.SkipTestHooks()
	release.ReadFirstDocuments()
	if r.Body.Get("disable_webhooks").Scalar().True() {
		release.SkipHooks()
	}
	if !r.Uncertain.Known() {
		release.Doubt(r.Uncertain.Span,
			"the files do not tell whether it is installed, since a count or for_each is not known")
	}
	for _, doubt := range r.Doubts {
		release.Doubt(doubt.Span, doubt.Why)
	}
	if post := r.Body.Get("postrender"); post.Filled() {
		release.Unplace(post.Span, "the program of postrender is not run")
	}
	if reuse := r.Body.Get("reuse_values").Scalar(); reuse.True() && !r.Body.Get("reset_values").Scalar().True() {
		release.Doubt(reuse.Span, "reuse_values keeps the values of earlier releases")
	}
}

func setEach(release *helm.Release, entries *document.Node) {
	for _, each := range deploy.OneOrMany(entries) {
		name, value := each.Get("name").Scalar(), each.Get("value")
		switch {
		case !name.Known():
			release.Unplace(each.Span, "the files do not tell what is set here")
			return
		case !name.Set():
		case each.Str("type") == "literal":
			setLiteral(release, name, value)
		case each.Str("type") == "string":
			release.Set(name, value, helm.SetString)
		default:
			release.Set(name, value, helm.SetTyped)
		}
	}
}

// setLiteral is not Helm's --set-literal: the provider reads the value as YAML, and takes the whole name for one key.
func setLiteral(release *helm.Release, name model.Value, value *document.Node) {
	docs, _ := document.ParseEmbedded(value) // what does not parse stays a text
	if value.Is(model.String) && len(docs) > 0 {
		value = docs[0].Root
	}
	name.Span.Derived = true
	// The null keeps a map from merging with an earlier one.
	for _, each := range []*document.Node{document.NewScalar(model.Null, "", name.Span), value} {
		if each != nil {
			release.Add(document.NewMap(name.Span, document.Field{Key: name, Value: each}))
		}
	}
}

// Value returns what a release sets a dotted key to, or nil.
func Value(release terraform.Block, key string) (value *document.Node) {
	for _, text := range deploy.OneOrMany(release.Body.Get("values")) {
		docs, _ := document.ParseEmbedded(text) // following the release tells what does not parse
		if len(docs) > 0 && docs[0].Root.At(key).Filled() {
			value = docs[0].Root.At(key)
		}
	}
	for _, each := range deploy.OneOrMany(release.Body.Get("set")) {
		if each.Str("name") == key {
			value = each.Get("value")
		}
	}
	return value
}

// IsEmulated reports whether a module's releases are read from its inputs, in place of its code.
func IsEmulated(source string) bool { return strings.Contains(source, "eks-blueprints-addons") }

// addonReleases returns the releases that a call of aws-ia/eks-blueprints-addons makes from its maps of them.
func addonReleases(to deploy.Destination, call terraform.Block) (releases []Release) {
	if call.Type != "module" || !IsEmulated(call.Body.Str("source")) {
		return nil
	}
	for _, input := range []string{"pre_helm_releases", "helm_releases"} {
		for _, entry := range call.Body.Get(input).Entries() {
			if !entry.Value.Is(model.Map) {
				continue
			}
			body := entry.Value.Without("version")
			if version := body.Get("chart_version"); version != nil {
				body.Put(model.Literal("version"), version)
			}
			if body.Get("name") == nil {
				body.Put(model.Literal("name"), document.NewScalar(model.String, entry.Key.Text, entry.Key.Span))
			}
			block := call
			block.Address, block.Body = call.Address+"."+input+"."+entry.Key.Text, body
			releases = append(releases, releaseOf(to, block))
		}
	}
	return releases
}
