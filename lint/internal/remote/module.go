package remote

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

const defaultRegistry = "registry.terraform.io"

var (
	forcedGetter = regexp.MustCompile(`^(\w+)::`)
	// gitShorthand is a repository on a host that needs no scheme, and what may follow it.
	gitShorthand = regexp.MustCompile(`^((?:github\.com|bitbucket\.org)/[^/]+/[^/]+?)(?:\.git)?(/.*)?$`)
	// registryAddress is [HOST/]NAMESPACE/NAME/SYSTEM. Terragrunt writes tfr://[HOST]/ before the last three.
	registryAddress = regexp.MustCompile(`^(?:tfr://)?(?:([\w-]+[.:][\w.:-]+)?/)?([\w-]+/[\w-]+/[0-9a-z]+)/?$`)
	scpAddress      = regexp.MustCompile(`^[\w.-]+@[\w.-]+:`)
	// archiveOption names the format of an archive, and is not meant for the server.
	archiveOption = regexp.MustCompile(`^archive=[^&]*&?|&archive=[^&]*`)
)

// ModuleRef names the package that holds a Terraform module, and returns the module's folder in it.
// A bucket or any other kind of source that is not fetched gives a Ref of no kind.
// https://github.com/opentofu/opentofu/tree/v1.11.5/internal/getmodules
func ModuleRef(source, constraint string) (ref Ref, folder string) {
	forced := forcedGetter.FindString(source)
	address, query, _ := strings.Cut(source[len(forced):], "?")
	options, _ := url.ParseQuery(query) // what is malformed sets nothing
	address, folder = cutFolder(address)
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	isGit := forced == "git::" || scpAddress.MatchString(address) || strings.HasSuffix(address, ".git")
	shorthand, inRegistry := gitShorthand.FindStringSubmatch(address), registryAddress.FindStringSubmatch(address)
	switch {
	case forced != "" && forced != "git::":
	case shorthand != nil:
		ref = Ref{Kind: Git, URL: Address("https://" + shorthand[1] + ".git"), Revision: options.Get("ref")}
		return ref, strings.Trim(shorthand[2]+"/"+folder, "/")
	case isGit:
		return Ref{Kind: Git, URL: Address(address), Revision: options.Get("ref")}, folder
	case inRegistry != nil:
		address = "https://" + cmp.Or(inRegistry[1], defaultRegistry) + "/" + inRegistry[2]
		constraint = cmp.Or(options.Get("version"), constraint)
		return Ref{Kind: ModuleRegistry, URL: Address(address), Revision: constraint}, folder
	case isWeb:
		address = strings.TrimSuffix(address+"?"+archiveOption.ReplaceAllString(query, ""), "?")
		return Ref{Kind: Archive, URL: Address(address)}, folder
	}
	return Ref{URL: Address(address)}, folder
}

// cutFolder parts an address at the first "//" after its scheme.
func cutFolder(address string) (whole, folder string) {
	start := 0
	if scheme, _, found := strings.Cut(address, "://"); found {
		start = len(scheme + "://")
	}
	whole, folder, _ = strings.Cut(address[start:], "//")
	return address[:start] + whole, strings.Trim(folder, "/")
}

// AllowsModule reports whether a version of a module meets a constraint of Terraform's, in which "~> 1.2" allows 1.3.
// An empty constraint allows any release.
func AllowsModule(constraint, candidate string) bool {
	wanted, err := version.NewConstraint(cmp.Or(constraint, ">= 0"))
	given, invalid := version.NewVersion(candidate)
	return err == nil && invalid == nil && wanted.Check(given)
}
