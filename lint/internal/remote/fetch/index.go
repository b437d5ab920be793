package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/list"
)

const theIndex = "the index"

// release is one version of a chart in an index.
type release struct {
	Version string   `yaml:"version" json:"version"`
	Digest  string   `yaml:"digest"  json:"digest"`
	URLs    []string `yaml:"urls"    json:"urls"`
}

func (f *Fetcher) fromIndex(ctx context.Context, ref remote.Ref) (string, error) {
	repository, err := f.resolveAlias(ref.URL.WithSecrets())
	if err != nil {
		return "", err
	}
	base, query, _ := strings.Cut(repository, "?")
	mirrored := f.mirrored(join(base, "index.yaml"))
	if strings.HasPrefix(mirrored, "oci://") {
		return f.fromRegistry(ctx, ref, strings.TrimSuffix(mirrored, "index.yaml")+ref.Path, ref.Revision)
	}
	address, err := parse(mirrored)
	if err != nil {
		return "", err
	}
	if mirrored == join(base, "index.yaml") { // a query may be a token, which is not the mirror's
		address.RawQuery = query
	}
	login, err := f.loginFor(address)
	if err != nil {
		return "", err
	}
	chosen, err := f.findRelease(ctx, ref, address, login)
	if err != nil {
		return "", err
	}
	location, err := url.Parse(f.mirrored(chosen.URLs[0]))
	switch {
	case err != nil:
		return "", refusal("its URL in the index is malformed")
	case location.Scheme == "oci":
		named := remote.ChartRef("", location.String(), chosen.Version)
		return f.fromRegistry(ctx, ref, join(named.URL.WithSecrets(), named.Path), named.Revision)
	case location.Host == "":
		location = address.ResolveReference(location)
		if address.RawQuery != "" {
			location.RawQuery = address.RawQuery
		}
	}
	if !sameOrigin(location, address) {
		if login, err = f.loginFor(location); err != nil {
			return "", err
		}
	}
	archive, err := f.download(ctx, location, login, "the archive")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(archive)
	matchesDigest := strings.EqualFold(strings.TrimPrefix(chosen.Digest, "sha256:"), hex.EncodeToString(sum[:]))
	if chosen.Digest != "" && !matchesDigest {
		return "", errDigest
	}
	return chosen.Version, f.keep(ctx, ref, chosen.Version, func(dir string) error {
		return unpack(archive, dir, true)
	})
}

func (f *Fetcher) findRelease(ctx context.Context, ref remote.Ref, address *url.URL, login login) (release, error) {
	listed, err := once(&f.indexes, address.String(), func() (*index, error) {
		text, err := f.download(ctx, address, login, theIndex)
		return newIndex(text), err
	})
	if err != nil {
		return release{}, err
	}
	releases, err := listed.releases(ref.Path)
	if err != nil {
		return release{}, err
	}
	releases = list.Without(releases, func(each release) bool { return len(each.URLs) == 0 })
	if len(releases) == 0 {
		return release{}, absence("the index has no such chart")
	}
	versions := list.Map(releases, func(each release) string { return each.Version })
	at, err := pick(versions, ref.Revision)
	return releases[at], err
}

// index is a Helm repository's list of charts. Parsing all of a large one takes seconds and hundreds of megabytes,
// so its text is cut into charts, and only the wanted ones are parsed.
type index struct {
	texts  map[string][]byte
	parsed sync.Map
	whole  func() (map[string][]release, error)
}

func newIndex(text []byte) *index {
	return &index{texts: cutIntoCharts(text), whole: sync.OnceValues(func() (map[string][]release, error) {
		var file struct {
			Entries map[string][]release `yaml:"entries" json:"entries"`
		}
		unmarshal := yaml.Unmarshal
		if json.Valid(text) {
			unmarshal = json.Unmarshal
		}
		if unmarshal(text, &file) != nil || file.Entries == nil {
			return nil, refusal("what the server sent is no index of a Helm repository")
		}
		return file.Entries, nil
	})}
}

func (x *index) releases(chart string) ([]release, error) {
	return once(&x.parsed, chart, func() ([]release, error) {
		var entries map[string][]release
		if len(x.texts) > 0 && yaml.Unmarshal(x.texts[chart], &entries) == nil {
			return entries[chart], nil
		}
		// It is in flow style, or the chart has an alias to another.
		entries, err := x.whole()
		return entries[chart], err
	})
}

// cutIntoCharts returns the text of each key of a block map named entries.
func cutIntoCharts(text []byte) map[string][]byte {
	charts := map[string][]byte{}
	inside, depth, name, start, end := false, 0, "", 0, 0
	for line := range bytes.Lines(text) {
		end += len(line)
		words := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		atChartDepth := depth == 0 || indent == depth
		switch {
		case len(words) == 0 || words[0] == '#':
		case indent == 0:
			inside, name = string(words) == "entries:", ""
		case inside && depth == 0 && words[0] == '{':
			return nil
		case inside && atChartDepth && words[0] != '-':
			key, _, _ := bytes.Cut(words, []byte(":"))
			depth, name, start = indent, strings.Trim(string(key), `"' `), end-len(line)
		}
		if name != "" {
			charts[name] = text[start:end]
		}
	}
	return charts
}
