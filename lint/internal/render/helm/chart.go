package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
)

// chart is a chart in the repository, or a fetched one.
type chart struct {
	dir      string
	metadata *document.Node
	// names are the paths of its own files in the chart.
	names []string
	// ignores reports whether Helm leaves out a file, by its path in the chart.
	ignores   func(name string) bool
	subcharts []subchart
	// dependencies are the entries of its Chart.yaml and requirements.yaml.
	dependencies []*document.Node
	// absent are the dependencies that are neither in the repository nor fetched.
	absent []*document.Node
	// skipped are the files under charts/ that Helm does not load.
	skipped []string

	contents
}

// contents are read only if a chart is rendered.
type contents struct {
	// files are its own, and those of its subcharts under charts/. schemas are apart, since no template reads them.
	files, schemas []worker.File
	templates      []*template
	// unreadable are the files of its folder that cannot be read here.
	unreadable []string
	// values is its values.yaml, or nil.
	values *document.Node
	// references returns the templates that name each key, by the key's text.
	references func() map[string][]reference
}

// subchart is a dependency, under the key that holds its values.
type subchart struct {
	*chart
	key string
}

// prefixUnder returns the keys that lead to the values which its templates read. A library reads its user's.
func (sub subchart) prefixUnder(above key) key {
	if sub.isLibrary() {
		return above
	}
	return above.with(sub.key)
}

// IsChart reports whether a folder, which may be "", holds a chart.
func IsChart(files *render.Files, dir string) bool {
	return dir != "" && files.Tree.IsFile(path.Join(dir, "Chart.yaml"))
}

func (c *chart) file() string       { return path.Join(c.dir, "Chart.yaml") }
func (c *chart) valuesFile() string { return path.Join(c.dir, "values.yaml") }
func (c *chart) name() string       { return c.metadata.Str("name") }
func (c *chart) title() string      { return c.name() + " " + c.metadata.Get("version").Scalar().Text }
func (c *chart) isLibrary() bool    { return c.metadata.Str("type") == "library" }
func (c *chart) isRemote() bool     { return source.IsRemote(c.dir) }

func importsValues(dependency *document.Node) bool { return dependency.Get("import-values").Filled() }

func keyOf(dependency *document.Node) string {
	return cmp.Or(dependency.Str("alias"), dependency.Str("name"))
}

// withSubcharts returns the chart, and its subcharts at every depth.
func (c *chart) withSubcharts() []*chart {
	return append([]*chart{c}, list.FlatMap(c.subcharts, subchart.withSubcharts)...)
}

// isWhole reports whether all of its dependencies are at hand.
func (c *chart) isWhole() bool {
	return list.All(c.withSubcharts(), func(each *chart) bool { return len(each.absent) == 0 })
}

// allTemplates returns those of the chart and its subcharts.
func (c *chart) allTemplates() []*template {
	return list.FlatMap(c.withSubcharts(), func(each *chart) []*template { return each.templates })
}

// holderOf returns the chart or subchart that a key is for.
func (c *chart) holderOf(k key) *chart {
	for _, sub := range c.subcharts {
		if k.isUnder(key{sub.key}) {
			return sub.holderOf(k[1:])
		}
	}
	return c
}

// template returns the template that gave an output, with the chart that holds it.
func (c *chart) template(output string) (*template, *chart) {
	if at := slices.IndexFunc(c.templates, func(t *template) bool { return t.name == output }); at >= 0 {
		return c.templates[at], c
	}
	for _, sub := range c.subcharts {
		if rest, found := strings.CutPrefix(output, "charts/"+sub.key+"/"); found {
			return sub.template(rest)
		}
	}
	return nil, c
}

// defaults returns the layers of values that the chart brings, lowest first.
func (c *chart) defaults() []*document.Node {
	layers := c.subchartDefaults()
	if c.values != nil {
		layers = append(layers, c.values)
	}
	if slices.ContainsFunc(c.dependencies, importsValues) {
		layers = slices.Concat(c.imported(merged(layers)), layers)
	}
	return layers
}

func (c *chart) subchartDefaults() (layers []*document.Node) {
	for _, sub := range c.subcharts {
		for _, layer := range sub.defaults() {
			layers = append(layers, document.MapOf(sub.key, layer))
		}
	}
	return layers
}

// judged returns the names of the files that a render judges.
func (c *chart) judged(s *render.Session) (names []string) {
	for _, each := range c.withSubcharts() {
		names = append(names, s.Shown(each.file()), s.Shown(each.valuesFile()))
		names = append(names, each.skipped...)
		for _, t := range each.templates {
			names = append(names, t.file)
		}
	}
	return names
}
