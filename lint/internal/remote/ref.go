// Package remote names the sources that are kept elsewhere, and holds the cache of those that were fetched.
//
// A [Ref] is a source as the files name it. The [Cache] keeps each download in a folder that never changes, and a small
// pointer file for each ref, which holds the folder and the version that the ref resolved to. The pointer is written
// last, so that runs which share the cache never see a part of a download.
package remote

import (
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/confidential"
)

// RefKind says how a remote source is kept.
type RefKind uint8

// The kinds of Ref. The zero kind is that of a source whose place the files do not tell.
const (
	// HelmRepository is a chart in an index at URL, which may be "@ALIAS" for one that helm repo add has named.
	// Path is its name, and Revision a version or a range.
	HelmRepository RefKind = iota + 1
	// OCI is an artifact in the registry folder at URL. Path is its name, and Revision a tag, a range or a digest.
	OCI
	// Git is the folder Path of the repository at URL, at the ref Revision.
	Git
	// Archive is a packed chart or folder at URL.
	Archive
	// File is one file at URL.
	File
	// ModuleRegistry is the Terraform module whose address is URL. Revision is a constraint of Terraform's.
	ModuleRegistry
)

// ChartLayer is the media type of a packed chart in a registry.
const ChartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// Address is a URL as the files write it, which may hold a login or a token. However it is printed or encoded, it
// leaves those out.
type Address string

// WithSecrets returns the whole text, to fetch or to compare. No message may quote it.
func (a Address) WithSecrets() string { return string(a) }

func (a Address) String() string { return confidential.Redact(string(a)) }

// Format implements fmt.Formatter, since %#v and %d would pass String by.
func (a Address) Format(to fmt.State, _ rune) { _, _ = io.WriteString(to, a.String()) }

// MarshalText implements encoding.TextMarshaler.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// Ref names a source that is kept in another repository or in a registry.
type Ref struct {
	Kind           RefKind
	URL            Address
	Revision, Path string
	// Filter is a regular expression that a tag must match to count for a range. It may be empty.
	Filter string
	// Layer is the media type of the layer to take from an OCI artifact, unless that is its chart or its first.
	Layer string
	// HoldsObjects is set for a File of Kubernetes objects.
	HoldsObjects bool
}

func (r Ref) String() string {
	address := r.URL.WithSecrets() // it is redacted with the rest
	words := []string{address, r.Revision}
	switch r.Kind {
	case HelmRepository:
		words = []string{r.Path, r.Revision, "from", address}
	case OCI:
		words[0] = strings.TrimSuffix(address, "/") + "/" + r.Path
	}
	return confidential.Redact(strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

// BaseName returns the last part of the URL's path, or else its host, with no credential.
func (r Ref) BaseName() string {
	address, _, _ := strings.Cut(r.URL.String(), "?")
	return strings.TrimPrefix(path.Base(address), confidential.Omitted+"@")
}

// CanBeFetched reports whether the ref tells where its source is, and in a way that taintlint speaks.
func (r Ref) CanBeFetched() bool {
	scheme, _, isURL := strings.Cut(r.URL.WithSecrets(), "://")
	isSpoken := !isURL || slices.Contains([]string{"http", "https", "oci", "ssh"}, strings.ToLower(scheme))
	return r.Kind != 0 && r.URL != "" && isSpoken
}

// ChartRef names a chart as Helm takes it: by a repository and a name, or by a name that is a whole URL.
// A repository that is no URL and no "@ALIAS" or "alias:ALIAS" gives a Ref of no kind.
func ChartRef(repository, name, version string) Ref {
	ref := Ref{URL: Address(repository), Revision: version, Path: name}
	switch {
	case strings.HasPrefix(name, "oci://"):
		last := strings.LastIndexByte(name, '/')
		ref.Kind, ref.URL, ref.Path = OCI, Address(name[:last]), name[last+1:]
		if cut := strings.IndexAny(ref.Path, "@:"); cut >= 0 {
			ref.Path, ref.Revision = ref.Path[:cut], ref.Path[cut+1:]
		}
	case strings.Contains(name, "://"):
		ref = Ref{Kind: Archive, URL: Address(name)}
	case strings.HasPrefix(repository, "oci://"):
		ref.Kind, ref.URL = OCI, Address(strings.TrimSuffix(repository, "/"))
	case strings.HasPrefix(repository, "https://"), strings.HasPrefix(repository, "http://"):
		ref.Kind = HelmRepository
	case strings.HasPrefix(repository, "@"), strings.HasPrefix(repository, "alias:"):
		alias := strings.TrimPrefix(strings.TrimPrefix(repository, "@"), "alias:")
		ref.Kind, ref.URL = HelmRepository, Address("@"+alias)
	}
	if _, digest, found := strings.Cut(ref.Revision, "@"); found && ref.Kind == OCI { // it wins over the tag before it
		ref.Revision = digest
	}
	return ref
}

var aliasedChart = regexp.MustCompile(`^(\w[\w.-]*)/(\w[\w.-]*)$`)

// AliasedRef names a chart that is written as ALIAS/NAME. Any other text gives the zero Ref.
func AliasedRef(chart, version string) Ref {
	if parts := aliasedChart.FindStringSubmatch(chart); parts != nil {
		return ChartRef("@"+parts[1], parts[2], version)
	}
	return Ref{}
}
