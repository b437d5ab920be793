package helm

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// chart is a chart in the repository, or a fetched one.
type chart struct {
	dir      string
	metadata *document.Node
	// files are its own, and those of its subcharts under charts/. schemas are apart, since no template reads them.
	files, schemas []worker.File
	templates      []*template
	// unreadable are the files of its folder that cannot be read here.
	unreadable []string
	// ignores reports whether Helm leaves out a file, by its path in the chart.
	ignores   func(name string) bool
	subcharts []subchart
	// dependencies are the entries of its Chart.yaml and requirements.yaml.
	dependencies []*document.Node
	// absent are the dependencies that are neither in the repository nor fetched.
	absent []*document.Node
	// skipped are the files under charts/ that Helm does not load.
	skipped []string
}

// subchart is a dependency, under the key that holds its values.
type subchart struct {
	*chart
	key string
}

// prefixUnder returns the keys that lead to the values which its templates read. A library reads its user's.
func (sub subchart) prefixUnder(above key) key {
	if sub.metadata.Str("type") == "library" {
		return above
	}
	return above.with(sub.key)
}

func (c *chart) file() string { return path.Join(c.dir, "Chart.yaml") }

// IsChart reports whether a folder, which may be "", holds a chart.
func IsChart(files *render.Files, dir string) bool {
	return dir != "" && files.Tree.IsFile(path.Join(dir, "Chart.yaml"))
}

func chartIn(r *render.Session, dir string) *chart {
	return parallel.Once(&r.Memo, "chart "+dir, func() *chart { return readChart(r, dir, helmignoreOf(r, dir), nil) })
}

// readChart gathers the files that Helm would load, and the dependencies that its deployer would add.
// https://github.com/helm/helm/blob/v4.3.2/pkg/chart/v2/loader/load.go
func readChart(r *render.Session, dir string, ignores func(string) bool, above []string) *chart {
	c := &chart{dir: dir, ignores: ignores}
	c.metadata = r.Root(c.file())
	c.dependencies = slices.Concat(c.metadata.Get("dependencies").List(),
		r.Root(path.Join(dir, "requirements.yaml")).Get("dependencies").List())
	above = append(slices.Clip(above), dir)
	add := func(sub string, ignores func(string) bool, wanted []*document.Node) {
		if !slices.Contains(above, sub) && len(above) <= maxSubchartDepth {
			c.addSubchart(readChart(r, sub, ignores, above), wanted)
		}
	}
	folders, archives := c.readFiles(r)
	for _, folder := range folders {
		add(r.Resolve(dir, folder), c.ignoresIn(r, folder), c.dependencies)
	}
	for _, archive := range archives {
		sub := chartAt(r, r.Resolve(dir, archive))
		name := r.Root(path.Join(sub, "Chart.yaml")).Str("name")
		// A packed copy is older than the folder beside it.
		isUnpacked := func(other subchart) bool { return other.metadata.Str("name") == name && !other.isRemote() }
		if sub != "" && !slices.ContainsFunc(c.subcharts, isUnpacked) {
			add(sub, func(string) bool { return false }, c.dependencies)
		}
	}
	// Only what charts/ lacks is taken from its repository. Aliases may ask for several versions of one chart.
	elsewhere := c.locateDependencies(r, c.lacking())
	for _, sub := range slices.Sorted(maps.Keys(elsewhere)) {
		add(sub, helmignoreOf(r, sub), elsewhere[sub])
	}
	c.absent = c.lacking()
	return c
}

const maxSubchartDepth = 8

// readFiles reads the chart's own files, and returns the folders and archives of its subcharts.
func (c *chart) readFiles(r *render.Session) (folders, archives []string) {
	for _, name := range filesUnder(r, c.dir, 0) {
		within := strings.TrimPrefix(name, c.dir+"/")
		below, isOfSubchart := strings.CutPrefix(within, "charts/")
		_, rest, _ := strings.Cut(below, "/")
		switch {
		case c.ignores(within):
		case isOfSubchart && strings.IndexAny(below, "_.") == 0:
			c.skipped = append(c.skipped, r.Shown(name))
		case isOfSubchart && rest == "Chart.yaml":
			folders = append(folders, path.Dir(within))
		case isOfSubchart && rest == "" && path.Ext(below) == ".tgz":
			archives = append(archives, within)
		case !isOfSubchart:
			c.readFile(r, within)
		}
	}
	return folders, archives
}

func (c *chart) readFile(r *render.Session, name string) {
	data, err := r.Tree.ReadFile(path.Join(c.dir, name))
	file := worker.File{Name: name, Data: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	switch {
	case err != nil:
		c.unreadable = append(c.unreadable, path.Join(c.dir, name))
	case name == schemaFile:
		c.schemas = append(c.schemas, file)
	default:
		c.files = append(c.files, file)
	}
	if err == nil && strings.HasPrefix(name, "templates/") {
		shown := r.Shown(r.Resolve(c.dir, name))
		c.templates = append(c.templates, &template{name: name, file: shown, text: document.Decode(file.Data)})
	}
}

// filesUnder lists a folder's files, also those behind a link to another folder.
func filesUnder(r *render.Session, dir string, links int) []string {
	var names []string
	target := r.Resolve(dir, ".")
	for _, name := range r.Tree.FilesWithSubmodules(target) {
		name = path.Join(dir, strings.TrimPrefix(name, target+"/"))
		if !r.Tree.IsDir(name) {
			names = append(names, name)
		} else if links < 2 {
			names = append(names, filesUnder(r, name, links+1)...)
		}
	}
	return names
}

func (c *chart) addSubchart(sub *chart, dependencies []*document.Node) {
	name := sub.metadata.Str("name")
	moved := func(file worker.File) worker.File {
		return worker.File{Name: path.Join("charts", strconv.Itoa(len(c.subcharts)), file.Name), Data: file.Data}
	}
	c.files = append(c.files, list.Map(sub.files, moved)...)
	c.schemas = append(c.schemas, list.Map(sub.schemas, moved)...)
	first := len(c.subcharts)
	for _, dependency := range dependencies {
		if dependency.Str("name") == name {
			c.subcharts = append(c.subcharts, subchart{sub, keyOf(dependency)})
		}
	}
	if len(c.subcharts) == first {
		c.subcharts = append(c.subcharts, subchart{sub, name})
	}
}

func importsValues(dependency *document.Node) bool { return dependency.Get("import-values").Filled() }

func keyOf(dependency *document.Node) string {
	return cmp.Or(dependency.Str("alias"), dependency.Str("name"))
}

// lacking returns the dependencies for which there is no subchart yet.
func (c *chart) lacking() []*document.Node {
	return list.Without(c.dependencies, func(dependency *document.Node) bool {
		return slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return sub.key == keyOf(dependency) })
	})
}

// isWhole reports whether all of its dependencies are at hand.
func (c *chart) isWhole() bool {
	return len(c.absent) == 0 && !slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return !sub.isWhole() })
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

// allTemplates returns those of the chart and its subcharts.
func (c *chart) allTemplates() []*template {
	all := slices.Clone(c.templates)
	for _, sub := range c.subcharts {
		all = append(all, sub.allTemplates()...)
	}
	return all
}

// eachTemplate visits the templates of the chart and its subcharts, with the keys that lead to their values.
func (c *chart) eachTemplate(prefix key, visit func(key, *template)) {
	for _, t := range c.templates {
		visit(prefix, t)
	}
	for _, sub := range c.subcharts {
		sub.eachTemplate(sub.prefixUnder(prefix), visit)
	}
}

// defaults returns the layers of values that the chart brings, lowest first.
func (c *chart) defaults(r *render.Session) []*document.Node {
	layers := c.subchartDefaults(r)
	if own := r.Root(path.Join(c.dir, "values.yaml")); own.Is(model.Map) {
		layers = append(layers, own)
	}
	if slices.ContainsFunc(c.dependencies, importsValues) {
		layers = slices.Concat(c.imported(merged(layers)), layers)
	}
	return layers
}

func (c *chart) subchartDefaults(r *render.Session) []*document.Node {
	var layers []*document.Node
	for _, sub := range c.subcharts {
		for _, layer := range sub.defaults(r) {
			layers = append(layers, document.MapOf(sub.key, layer))
		}
	}
	return layers
}

// judged returns the names of the files that a render judges.
func (c *chart) judged(r *render.Session) []string {
	names := append([]string{r.Shown(c.file()), r.Shown(path.Join(c.dir, "values.yaml"))}, c.skipped...)
	for _, t := range c.templates {
		names = append(names, t.file)
	}
	for _, sub := range c.subcharts {
		names = append(names, sub.judged(r)...)
	}
	return names
}

// helmignoreOf applies a chart's .helmignore to a file and each folder above it.
func helmignoreOf(r *render.Session, dir string) func(name string) bool {
	rules, err := ignore.Parse(bytes.NewReader(r.Text(path.Join(dir, ".helmignore"))))
	if err != nil {
		rules = ignore.Empty()
	}
	rules.AddDefaults()
	return func(name string) bool {
		for each := name; each != "."; each = path.Dir(each) {
			if rules.Ignore(each, fileKind{isDir: each != name}) {
				return true
			}
		}
		return false
	}
}

// ignoresIn returns the test for the files of a folder under charts/. Helm reads it with the rules of the chart that
// holds it, unless it was packaged with its own.
func (c *chart) ignoresIn(r *render.Session, folder string) func(name string) bool {
	if c.isRemote() {
		return helmignoreOf(r, r.Resolve(c.dir, folder))
	}
	return func(name string) bool { return c.ignores(path.Join(folder, name)) }
}

// fileKind is all that Helm's rules ask of a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }
