// Package tfmodule finds the code of a Terraform module that is called by an address.
//
// It looks in this repository if the address is one of its own, then among what "terraform init" has installed, and
// last in the cache that fetch fills.
package tfmodule

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// mainBranches are taken to hold what is checked out.
var mainBranches = []string{"", "HEAD", "main", "master"}

// Resolve returns the module's folder in the session's tree, or else why it has none.
func Resolve(s *render.Session, call terraform.Call) terraform.Resolved {
	doubt := model.Doubt{Kind: render.RemoteSource, Span: call.Source.Span, Remedy: model.RemedyShowJSON}
	ref, folder := remote.ModuleRef(call.Source.Text, call.Version.Text)
	folder = cmp.Or(call.Folder, folder)
	whose, here := render.Theirs, ""
	if ref.Kind == remote.Git && !call.Exact {
		// Any repository may have a module at its top, so only a folder's name hints at this one.
		if whose = s.WhoseURL(ref.URL.WithSecrets()); whose == render.Ours || folder != "" {
			here = withCode(s, s.FromTop("", cmp.Or(folder, ".")))
		}
	}
	mayBeOurs := whose == render.Unproven && call.Source.Known()
	readsHere := whose == render.Ours || mayBeOurs
	if here != "" && readsHere {
		if whose == render.Ours && slices.Contains(mainBranches, ref.Revision) {
			return terraform.Resolved{Dir: here}
		}
		doubt.Why = "the module " + here + " is read as it is checked out, and not from " + ref.String()
		doubt.Allows = model.Warning
		return terraform.Resolved{Dir: here, Doubt: doubt}
	}
	name := "the module " + confidential.Redact(call.Source.Text)
	for _, part := range []model.Value{call.Source, call.Version} {
		if !part.Known() {
			why, remedy := terraform.Explain(part)
			doubt.Why, doubt.Remedy = "the files do not tell which module it is: "+why, remedy
			return terraform.Resolved{Doubt: doubt}
		}
	}
	doubt.Why = name + " is not in the repository"
	if call.Exact {
		doubt.Why = name + " takes other inputs than its folder here"
	}
	if call.Root == "" || !ref.CanBeFetched() {
		return terraform.Resolved{Doubt: doubt}
	}
	top, isAtHand := installed(s, call.Root, ref)
	if !isAtHand {
		top, isAtHand = s.Fetched(ref)
	}
	switch dir := withCode(s, s.Resolve(top, cmp.Or(folder, "."))); {
	case isAtHand && dir != "":
		return terraform.Resolved{Dir: dir}
	case isAtHand:
		doubt.Why = name + " is not in what was downloaded"
		doubt.Remedy = model.Advice("correct its folder or its version")
	case here != "":
		doubt.Remedy = model.RemedyRepoURLs.After("run taintlint fetch, or ")
	default:
		doubt.Remedy = model.RemedyFetch
	}
	return terraform.Resolved{Doubt: doubt}
}

func withCode(s *render.Session, dir string) string {
	isOwnCode := func(name string) bool { return path.Dir(name) == dir && terraform.MarksFolder(name) }
	if dir == "" || !slices.ContainsFunc(s.Tree.Files(dir), isOwnCode) {
		return ""
	}
	return dir
}

// record is an entry of the manifest that "terraform init" writes.
// https://github.com/opentofu/opentofu/blob/v1.11.5/internal/modsdir/manifest.go
type record struct{ Source, Version, Dir string }

var packageFolder = regexp.MustCompile(`^\.terraform/modules/\w[^/]*`)

// installed mounts the package that "terraform init" has put beside a root. It is used for any revision
// of the root that asks for the same source and allows the version.
func installed(s *render.Session, root string, wanted remote.Ref) (top string, found bool) {
	records := render.Once(s, "modules of "+root, func(s *render.Session) []record {
		var manifest struct{ Modules []record }
		text, _ := s.Tree.ReadUnlisted(path.Join(root, ".terraform/modules/modules.json"))
		_ = json.Unmarshal(text, &manifest) // without a manifest, nothing is installed
		return manifest.Modules
	})
	for _, each := range records {
		written := path.Clean(filepath.ToSlash(each.Dir))
		dir := packageFolder.FindString(written)
		if dir == "" || !each.holds(wanted) {
			continue
		}
		s.Tree.MarkVolatile() // its files are in no listing
		if !s.Tree.HasUnlisted(path.Join(root, dir)) {
			continue
		}
		name := "installed@" + strings.ReplaceAll(path.Join(root, dir), "/", "~")
		if top, err := s.Tree.MountChanging(name, filepath.Join(s.Tree.Spec.Dir, root, dir)); err == nil {
			// A registry may keep its module in a folder of the package.
			_, folder := remote.ModuleRef(each.Source, "")
			return path.Join(top, strings.TrimSuffix(written[len(dir):], folder)), true
		}
	}
	return "", false
}

func (r record) holds(wanted remote.Ref) bool {
	// OpenTofu writes its own registry for an address that names none.
	asTerraforms := strings.NewReplacer("registry.opentofu.org/", "registry.terraform.io/").Replace
	has, _ := remote.ModuleRef(asTerraforms(r.Source), "")
	hasURL, wantedURL := has.URL.WithSecrets(), wanted.URL.WithSecrets()
	switch {
	case has.Kind != wanted.Kind:
		return false
	case has.Kind == remote.ModuleRegistry:
		return strings.EqualFold(hasURL, asTerraforms(wantedURL)) && remote.AllowsModule(wanted.Revision, r.Version)
	case has.Kind == remote.Git:
		return source.CanonicalURL(hasURL) == source.CanonicalURL(wantedURL) && has.Revision == wanted.Revision
	}
	return has == wanted
}
