package helm

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const maxSubchartDepth = 8

// loadChart returns the chart in a folder, with its contents. isPacked is set if it was downloaded as an archive.
func loadChart(s *render.Session, dir string, isPacked bool) *chart {
	c := outline(s, dir, helmignoreOf(s, dir, isPacked), nil)
	c.read(s)
	return c
}

// outline lists the files that Helm would load, and finds the dependencies that its deployer would add.
// https://github.com/helm/helm/blob/v4.3.2/pkg/chart/v2/loader/load.go
func outline(s *render.Session, dir string, ignores func(string) bool, above []string) *chart {
	c := &chart{dir: dir, ignores: ignores}
	c.metadata = s.Root(c.file())
	c.dependencies = slices.Concat(c.metadata.Get("dependencies").List(),
		s.Root(path.Join(dir, "requirements.yaml")).Get("dependencies").List())
	above = append(slices.Clip(above), dir)
	add := func(sub string, ignores func(string) bool, wanted []*document.Node) {
		if !slices.Contains(above, sub) && len(above) <= maxSubchartDepth {
			c.addSubchart(outline(s, sub, ignores, above), wanted)
		}
	}
	folders, archives := c.listFiles(s)
	for _, folder := range folders { // Helm reads it by the rules of the chart that holds it
		add(s.Resolve(dir, folder), func(name string) bool { return ignores(path.Join(folder, name)) }, c.dependencies)
	}
	for _, archive := range archives {
		sub := chartAt(s, s.Resolve(dir, archive))
		name := s.Root(path.Join(sub, "Chart.yaml")).Str("name")
		// A packed copy is older than the folder beside it.
		isUnpacked := func(other subchart) bool { return other.name() == name && !other.isRemote() }
		if sub != "" && !slices.ContainsFunc(c.subcharts, isUnpacked) {
			add(sub, helmignoreOf(s, sub, true), c.dependencies)
		}
	}
	// Only what charts/ lacks is taken from its repository. Aliases may ask for several versions of one chart.
	elsewhere := c.locateDependencies(s, c.lacking())
	for _, sub := range slices.Sorted(maps.Keys(elsewhere)) {
		add(sub, helmignoreOf(s, sub, source.MountOf(sub) != source.MountOf(dir)), elsewhere[sub])
	}
	c.absent = c.lacking()
	return c
}

// listFiles notes the chart's own files, and returns the folders and archives of its subcharts.
func (c *chart) listFiles(s *render.Session) (folders, archives []string) {
	for _, name := range filesUnder(s, c.dir, 0) {
		within := strings.TrimPrefix(name, c.dir+"/")
		below, isOfSubchart := strings.CutPrefix(within, "charts/")
		_, rest, _ := strings.Cut(below, "/")
		switch {
		case c.ignores(within):
		case !isOfSubchart:
			c.names = append(c.names, within)
		case strings.IndexAny(below, "_.") == 0:
			c.skipped = append(c.skipped, s.Shown(name))
		case rest == "Chart.yaml":
			folders = append(folders, path.Dir(within))
		case rest == "" && path.Ext(below) == ".tgz":
			archives = append(archives, within)
		}
	}
	return folders, archives
}

// filesUnder lists a folder's files, also those behind a link to another folder.
func filesUnder(s *render.Session, dir string, links int) []string {
	var names []string
	target := s.Resolve(dir, ".")
	for _, name := range s.Tree.FilesWithSubmodules(target) {
		name = path.Join(dir, strings.TrimPrefix(name, target+"/"))
		if !s.Tree.IsDir(name) {
			names = append(names, name)
		} else if links < 2 {
			names = append(names, filesUnder(s, name, links+1)...)
		}
	}
	return names
}

// addSubchart adds a chart once for each dependency on it, or else under its own name.
func (c *chart) addSubchart(sub *chart, dependencies []*document.Node) {
	isOnIt := func(dependency *document.Node) bool { return dependency.Str("name") == sub.name() }
	keys := list.Map(list.Filter(dependencies, isOnIt), keyOf)
	if len(keys) == 0 {
		keys = []string{sub.name()}
	}
	for _, key := range keys {
		c.subcharts = append(c.subcharts, subchart{sub, key})
	}
}

// lacking returns the dependencies for which there is no subchart yet.
func (c *chart) lacking() []*document.Node {
	return list.Without(c.dependencies, func(dependency *document.Node) bool {
		return slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return sub.key == keyOf(dependency) })
	})
}

func isTemplate(name string) bool { return strings.HasPrefix(name, "templates/") }

// read fills in the contents of the chart and its subcharts.
func (c *chart) read(s *render.Session) {
	for _, name := range c.names {
		c.readFile(s, name)
	}
	if values := s.Root(c.valuesFile()); values.Is(model.Map) {
		c.values = values
	}
	for i, sub := range c.subcharts {
		if isAlias := i > 0 && sub.chart == c.subcharts[i-1].chart; isAlias {
			continue
		}
		sub.read(s)
		moved := func(file worker.File) worker.File {
			return worker.File{Name: path.Join("charts", strconv.Itoa(i), file.Name), Data: file.Data}
		}
		c.files = append(c.files, list.Map(sub.files, moved)...)
		c.schemas = append(c.schemas, list.Map(sub.schemas, moved)...)
	}
	c.references = sync.OnceValue(c.findReferences)
}

func (c *chart) readFile(s *render.Session, name string) {
	data, err := s.Tree.ReadFile(path.Join(c.dir, name))
	file := worker.File{Name: name, Data: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	switch {
	case err != nil:
		c.unreadable = append(c.unreadable, path.Join(c.dir, name))
	case name == schemaFile:
		c.schemas = append(c.schemas, file)
	default:
		c.files = append(c.files, file)
	}
	if err == nil && isTemplate(name) {
		shown := s.Shown(s.Resolve(c.dir, name))
		c.templates = append(c.templates, &template{name: name, file: shown, text: document.Decode(file.Data)})
	}
}

// helmignoreOf applies a chart's .helmignore to a file and each folder above it. Of a packed chart, Helm loads all.
func helmignoreOf(s *render.Session, dir string, isPacked bool) func(name string) bool {
	if isPacked {
		return func(string) bool { return false }
	}
	rules, err := ignore.Parse(bytes.NewReader(s.Text(path.Join(dir, ".helmignore"))))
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

// fileKind is all that Helm's rules ask of a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }
