package config

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Placeholder stands, in an entry with each, for the part of the path that differs from match to match.
const Placeholder = "{name}"

// Match is a file or folder that an each names, with what stands there for the placeholder.
type Match struct{ Path, Name string }

// addCluster lists an entry of clusters as a cluster, or as the template of several.
func (d *decoder) addCluster(config *Config, entry Cluster, item *document.Node) {
	switch {
	case entry.Each.Text == "" && entry.Name.Text == "":
		d.failf(item.Span, `a cluster needs the key "name", or "each"`)
	case entry.Each.Text == "":
		hasSameName := func(other Cluster) bool { return other.Name.Text == entry.Name.Text }
		if slices.ContainsFunc(config.Clusters, hasSameName) {
			d.failf(entry.Name.Span, "two clusters are named %q", entry.Name.Text)
		}
		config.Clusters = append(config.Clusters, entry)
	case !strings.Contains(entry.Each.Text, Placeholder):
		d.failf(entry.Each.Span, "each must hold %s, as in clusters/%[1]s.yaml", Placeholder)
	case strings.Contains(entry.Each.Text, "$"+Placeholder):
		d.failf(entry.Each.Span, "write %s without a $ before it", Placeholder)
	case entry.Name.Text == "":
		entry.Name = entry.Each
		entry.Name.Text = Placeholder
		config.Templates = append(config.Templates, entry)
	case !strings.Contains(entry.Name.Text, Placeholder):
		d.failf(entry.Name.Span, "a name beside each must hold %s, or all its clusters would have one name",
			Placeholder)
	default:
		config.Templates = append(config.Templates, entry)
	}
}

// Glob returns a template's each as a plain glob.
func (c Cluster) Glob() string { return strings.ReplaceAll(c.Each.Text, Placeholder, "*") }

// Matches returns what a template's each names among files and the folders above them, once for each name.
func (c Cluster) Matches(files []string) (matches []Match) {
	glob, seen := c.Glob(), map[string]bool{}
	for _, file := range files {
		for at := file; !seen[at]; at = path.Dir(at) {
			seen[at] = true
			if at == "." || !doublestar.MatchUnvalidated(glob, at) {
				continue
			}
			name := c.nameIn(at)
			if name != "" && !slices.ContainsFunc(matches, func(other Match) bool { return other.Name == name }) {
				matches = append(matches, Match{at, name})
			}
		}
	}
	return matches
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// nameIn returns the longest text that makes each name a path, or "". A glob has no groups, so each candidate is tried.
func (c Cluster) nameIn(match string) (name string) {
	for part := range strings.SplitSeq(match, "/") {
		for start := range len(part) {
			for end := len(part); end-start > len(name); end-- {
				pattern := strings.ReplaceAll(c.Each.Text, Placeholder, globEscaper.Replace(part[start:end]))
				if doublestar.MatchUnvalidated(pattern, match) {
					name = part[start:end]
				}
			}
		}
	}
	return name
}

// For returns the cluster that a template gives for one name.
func (c Cluster) For(name string) Cluster {
	fill := strings.NewReplacer(Placeholder, name).Replace
	values := func(written []model.Value) []model.Value {
		filled := slices.Clone(written)
		for i := range filled {
			filled[i].Text = fill(filled[i].Text)
		}
		return filled
	}
	sources := func(written []PoolSource) []PoolSource {
		return list.Map(written, func(from PoolSource) PoolSource {
			return PoolSource{Path: fill(from.Path), Repo: fill(from.Repo), Rev: fill(from.Rev), Span: from.Span}
		})
	}
	c.Name.Text, c.Environment, c.Workspace = fill(c.Name.Text), fill(c.Environment), fill(c.Workspace)
	c.Pools, c.Workloads, c.VarFiles = sources(c.Pools), values(c.Workloads), values(c.VarFiles)
	c.Checkouts, c.Releases = sources(c.Checkouts), slices.Clone(c.Releases)
	for i := range c.Releases {
		release := &c.Releases[i]
		release.Chart.Text, release.Values = fill(release.Chart.Text), values(release.Values)
		release.Name, release.Namespace = fill(release.Name), fill(release.Namespace)
	}
	return c
}

// IsMatch reports whether a cluster comes from an each.
func (c Cluster) IsMatch() bool { return c.Each.Text != "" }

// Replaces reports whether a cluster takes the place of a match: it has the match's name, or its file as pools or
// variables.
func (c Cluster) Replaces(match Match, name string) bool {
	isPools := func(from PoolSource) bool { return path.Join(from.Repo, from.Path) == match.Path }
	isVarFile := func(file model.Value) bool { return file.Text == match.Path }
	return c.Name.Text == name || slices.ContainsFunc(c.Pools, isPools) || slices.ContainsFunc(c.VarFiles, isVarFile)
}
