package tfhelm

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// IsEmulated reports whether a module's releases are read from its inputs, in place of its code.
func IsEmulated(source string) bool { return strings.Contains(source, "eks-blueprints-addons") }

// addonReleases returns the releases that a call of aws-ia/eks-blueprints-addons makes from its maps of them.
func addonReleases(to deploy.Destination, call terraform.Block) (releases []deploy.Deployer) {
	if call.Type != "module" || !IsEmulated(call.Body.Str("source")) {
		return nil
	}
	for _, input := range []string{"pre_helm_releases", "helm_releases"} {
		for _, entry := range call.Body.Get(input).Entries() {
			if !entry.Value.Is(model.Map) {
				continue
			}
			body := entry.Value.Copy()
			body.Fields = slices.DeleteFunc(body.Fields, func(f document.Field) bool { return f.Key.Text == "version" })
			if version := body.Get("chart_version"); version != nil {
				body.Put(model.Literal("version"), version)
			}
			if body.Get("name") == nil {
				body.Put(model.Literal("name"), document.NewScalar(model.String, entry.Key.Text, entry.Key.Span))
			}
			block := call
			block.Address, block.Body = call.Address+"."+input+"."+entry.Key.Text, body
			releases = append(releases, helmRelease{to, block})
		}
	}
	return releases
}
