// Package config reads .taintlint.yaml.
package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// FileName is the name of the config file. Its folder is the root of a run.
const FileName = ".taintlint.yaml"

// Config is a parsed config. Its paths are relative to the root. The zero Config is the default.
type Config struct {
	File string
	// RepoURLs are names of the repository beside its git remotes.
	RepoURLs    []string
	Exclude     Patterns
	Policies    []Policy
	Clusters    []Cluster
	Rules       []RuleLevel
	Ignore      []model.Suppression
	PolicyPaths []model.Value
	// Templates are the entries of clusters that have each. The workspace adds their matches to Clusters.
	Templates []Cluster
	// Mirrors maps the start of a URL to what is fetched in its place.
	Mirrors map[string]string
	// Machines are the types that no table has, by name.
	Machines map[string]*model.Machine
	Pods     []Pod
	// MinCoverage is the percentage of what is deployed that must be judged.
	MinCoverage float64
	// RenderLimit is the CPU time of one chart, kustomization or Terraform root. It is zero if it is not set.
	RenderLimit time.Duration
}

// RuleLevel overrides a rule's severity.
type RuleLevel struct {
	Rule     model.Value
	Severity model.Severity
}

// Errorf returns an error at a place in the config.
func Errorf(at model.Span, format string, args ...any) error {
	return &Error{Span: at, Message: fmt.Sprintf(format, args...)}
}

// Error is a mistake at a place in the config.
type Error struct {
	Span    model.Span
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Span.File, e.Span.Line, e.Message) }

// barePlaceholder matches a list in brackets with an unquoted placeholder, which YAML takes for the start of a map.
var barePlaceholder = regexp.MustCompile(`(?m)^[^#\n]*\[(?:[^]"'\n]|"[^"\n]*"|'[^'\n]*')*\{name\}`)

// Parse reads a config file. name is used in errors, and locate makes a written path relative to the root.
func Parse(name string, data []byte, locate func(string) string) (*Config, error) {
	docs, err := document.ParseFile(name, data)
	switch {
	case err != nil && barePlaceholder.Match(document.Decode(data)):
		return nil, fmt.Errorf("%w; inside [...], a path with %s needs quotes", err, Placeholder)
	case err != nil:
		return nil, err
	case len(docs) == 0:
		return &Config{}, nil
	case len(docs) > 1:
		return nil, Errorf(docs[1].Root.Span, "the config must be one YAML document")
	}
	d, config := decoder{locate: locate}, &Config{}
	d.fields(docs[0].Root, "the config", d.keys(config))
	return config, d.err
}

// RuleNames returns each name of a rule that is written in the config.
func (c *Config) RuleNames() []model.Value {
	names := list.Map(c.Rules, func(level RuleLevel) model.Value { return level.Rule })
	for _, entry := range c.Ignore {
		names = append(names, entry.Rule)
	}
	return names
}

// Rename sets the file name in the positions that findings may point at.
func (c *Config) Rename(file string) {
	c.File = file
	for i := range c.Ignore {
		c.Ignore[i].Rule.Span.File = file
	}
	for _, cluster := range slices.Concat(c.Clusters, c.Templates) {
		for _, pool := range cluster.Inline {
			pool.Rename(file)
		}
	}
}

func (d *decoder) keys(config *Config) handlers {
	return handlers{
		"version": func(n *document.Node) {
			if !n.Scalar().Is("1") {
				d.failf(n.Span, "version %q is unknown; this taintlint reads version 1", n.Text)
			}
		},
		"exclude":     func(n *document.Node) { config.Exclude = d.paths(n, "exclude") },
		"policyPaths": func(n *document.Node) { config.PolicyPaths = d.paths(n, "policyPaths") },
		"rules":       func(n *document.Node) { config.Rules = list.Map(d.entries(n, "rules"), d.rule) },
		"clusters":    func(n *document.Node) { d.clusters(config, n) },
		"policies":    func(n *document.Node) { config.Policies = list.Map(d.entries(n, "policies"), d.policy) },
		"repoURLs":    func(n *document.Node) { config.RepoURLs = list.Map(d.list(n, "repoURLs"), d.repoURL) },
		"mirrors":     func(n *document.Node) { config.Mirrors = d.mirrors(n) },
		"pods":        func(n *document.Node) { config.Pods = list.Map(d.list(n, "pods"), d.pod) },
		"machines":    func(n *document.Node) { config.Machines = d.machines(n) },
		"minCoverage": func(n *document.Node) { config.MinCoverage = d.percentage(n, "minCoverage") },
		"limits":      func(n *document.Node) { config.RenderLimit = d.renderLimit(n) },
		"ignore":      func(n *document.Node) { config.Ignore = list.Map(d.list(n, "ignore"), d.ignore) },
	}
}

func (d *decoder) renderLimit(limits *document.Node) (limit time.Duration) {
	const day = 24 * 60 * 60
	d.fields(limits, "limits", handlers{"renderSeconds": func(n *document.Node) {
		seconds, err := strconv.Atoi(n.Text)
		if err != nil || n.Is(model.String) || seconds < 1 || seconds > day {
			d.failf(n.Span, "renderSeconds must be a whole number from 1 to %d", day)
		}
		limit = time.Duration(seconds) * time.Second
	}})
	return limit
}

func (d *decoder) repoURL(item *document.Node) string {
	url := d.text(item, "a URL").Text
	if source.CanonicalURL(url) == "" {
		d.failf(item.Span, "%q is no URL of a git repository", url)
	}
	return url
}

var mirrorURL = regexp.MustCompile(`^((https?|oci|ssh)://|[\w.-]+@)`)

func (d *decoder) mirrors(node *document.Node) map[string]string {
	mirrors := map[string]string{}
	for _, field := range d.entries(node, "mirrors") {
		if !mirrorURL.MatchString(field.Key.Text) || !mirrorURL.MatchString(field.Value.Text) {
			d.failf(field.Key.Span,
				"a mirror is FROM: TO, and both start with https://, http://, oci://, ssh:// or USER@")
		}
		mirrors[field.Key.Text] = field.Value.Text
	}
	return mirrors
}

func (d *decoder) rule(field document.Field) RuleLevel {
	name := field.Value.Text
	if field.Value.Is(model.Bool) && !field.Value.True() { // YAML reads a bare off as false
		name = model.Off.String()
	}
	severity, valid := model.ParseSeverity(name)
	if !valid {
		d.failf(field.Value.Span, "%s must be off, note, warning or error, not %q", field.Key.Text, name)
	}
	return RuleLevel{field.Key, severity}
}

// Skip tells of an entry that gave less than it says.
func (c *Config) Skip(at model.Span, format string, args ...any) model.Skipped {
	return model.Skipped{File: c.File, Reason: fmt.Sprintf("line %d: ", at.Line) + fmt.Sprintf(format, args...)}
}
