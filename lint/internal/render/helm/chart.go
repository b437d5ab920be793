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
	"github.com/taintlint/taintlint/lint/model"
)

// chart is a chart in the repository, or a fetched one.
type chart struct {
	dir      string
	metadata *document.Node
	// files are its own, and those of its subcharts under charts/.
	files     []worker.File
	templates []*template
	// unreadable are the files of its folder that cannot be read here.
	unreadable []string
	// ignores reports whether Helm leaves out a file, by its path in the chart.
	ignores   func(name string) bool
	subcharts []subchart
	// dependencies are the entries of its Chart.yaml and requirements.yaml.
	dependencies []*document.Node
	// absent are the dependencies that are neither in the repository nor fetched, and packed those that are archives.
	absent, packed []*document.Node
}

// subchart is an unpacked dependency, under the key that holds its values.
type subchart struct {
	*chart
	key string
}

func (c *chart) file() string { return path.Join(c.dir, "Chart.yaml") }

// IsChart reports whether a folder, which may be "", holds a chart.
func IsChart(files *render.Files, dir string) bool {
	return dir != "" && files.Tree.IsFile(path.Join(dir, "Chart.yaml"))
}

func chartIn(r *render.Session, dir string) *chart {
	return parallel.Once(&r.Memo, "chart "+dir, func() *chart { return readChart(r, dir, helmignoreOf(r, dir), nil) })
}

// readChart gathers the files that Helm's LoadDir would, in pkg/chart/v2/loader/directory.go.
func readChart(r *render.Session, dir string, ignores func(string) bool, above []string) *chart {
	c := &chart{dir: dir, ignores: ignores}
	c.metadata = r.Root(c.file())
	inner := map[string]string{}
	for _, name := range filesUnder(r, dir, 0) {
		within := strings.TrimPrefix(name, dir+"/")
		folder, rest, _ := strings.Cut(strings.TrimPrefix(within, "charts/"), "/")
		switch {
		case ignores(within), within == "values.schema.json": // the schema is not among .Files
		case strings.HasPrefix(within, "charts/") && rest != "":
			if sub := r.Resolve(dir, "charts/"+folder); r.Tree.IsFile(path.Join(sub, "Chart.yaml")) {
				inner[folder] = sub
			}
		default:
			data, err := r.Tree.ReadFile(name)
			if err != nil {
				c.unreadable = append(c.unreadable, name)
				continue
			}
			data = bytes.TrimPrefix(data, []byte("\uFEFF"))
			c.files = append(c.files, worker.File{Name: within, Data: data})
			if strings.HasPrefix(within, "templates/") {
				c.templates = append(c.templates, &template{
					name: within, file: r.Shown(r.Resolve(dir, within)), text: document.Decode(data),
				})
			}
		}
	}
	dependencies := slices.Concat(c.metadata.Get("dependencies").List(),
		r.Root(path.Join(dir, "requirements.yaml")).Get("dependencies").List())
	for _, dependency := range dependencies {
		local, found := strings.CutPrefix(dependency.Str("repository"), "file://")
		if found && r.Tree.IsFile(path.Join(r.Resolve(dir, local), "Chart.yaml")) {
			inner[dependency.Str("name")] = r.Resolve(dir, local)
		}
	}
	c.dependencies, above = dependencies, append(slices.Clip(above), dir)
	mayRead := func(sub string) bool { return !slices.Contains(above, sub) && len(above) <= 8 }
	for _, folder := range slices.Sorted(maps.Keys(inner)) {
		if mayRead(inner[folder]) {
			sub := readChart(r, inner[folder], c.ignoresIn(r, folder, inner[folder]), above)
			c.addSubchart(sub, sub.metadata.Str("name"), dependencies)
		}
	}
	c.sortOut()
	// Aliases may ask for several versions of one chart, so each has a folder of its own.
	fetched := c.fetchedDependencies(r)
	for i, sub := range slices.Sorted(maps.Keys(fetched)) {
		if mayRead(sub) {
			c.addSubchart(readChart(r, sub, helmignoreOf(r, sub), above), "fetched-"+strconv.Itoa(i), fetched[sub])
		}
	}
	c.sortOut()
	return c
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

func (c *chart) addSubchart(sub *chart, folder string, dependencies []*document.Node) {
	name := sub.metadata.Str("name")
	// A packed copy is older than the folder that it was made from.
	c.files = slices.DeleteFunc(c.files, func(file worker.File) bool { return isArchiveOf(file.Name, name) })
	for _, file := range sub.files {
		c.files = append(c.files, worker.File{Name: path.Join("charts", folder, file.Name), Data: file.Data})
	}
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

func isArchiveOf(file, name string) bool {
	version, found := strings.CutPrefix(file, "charts/"+name+"-")
	return found && strings.HasSuffix(version, ".tgz") && strings.ContainsAny(version[:1], "v0123456789")
}

func (c *chart) sortOut() {
	c.absent, c.packed = nil, nil
	for _, dependency := range c.dependencies {
		switch {
		case slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return sub.key == keyOf(dependency) }):
		case slices.ContainsFunc(c.files, archiveOf(dependency)):
			c.packed = append(c.packed, dependency)
		default:
			c.absent = append(c.absent, dependency)
		}
	}
}

// template returns the template that gave an output, with the chart that holds it. It is nil for one in an archive.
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
	names := []string{r.Shown(c.file()), r.Shown(path.Join(c.dir, "values.yaml"))}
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

// ignoresIn returns the test for a subchart's files. Helm reads a folder under charts/ with the rules of the chart
// that holds it. Any other subchart was packaged with its own.
func (c *chart) ignoresIn(r *render.Session, folder, dir string) func(name string) bool {
	if c.isRemote() || dir != r.Resolve(c.dir, "charts/"+folder) {
		return helmignoreOf(r, dir)
	}
	return func(name string) bool { return c.ignores(path.Join("charts", folder, name)) }
}

// fileKind is all that Helm's rules ask of a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }
