package helm

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Engine finds the charts that nothing deploys.
var Engine = render.Engine{
	Marks:    func(name string) bool { return path.Base(name) == "Chart.yaml" },
	Describe: describe,
	Alone:    alone,
}

// described is a chart as a candidate, with the folders of its subcharts. A library is the zero Candidate.
type described struct {
	render.Candidate
	holds []string
}

func describe(s *render.Session, dirs []string) (candidates []render.Candidate) {
	all, isSubchart := make([]described, len(dirs)), map[string]bool{}
	parallel.Each(s.Context, len(dirs), func(i int) {
		all[i] = render.Kept(s, s.KeyOf(dirs[i]), func(s *render.Session) described {
			return outline(s, dirs[i], helmignoreOf(s, dirs[i], false), nil).describe(s)
		})
	})
	for _, each := range all {
		for _, dir := range each.holds {
			isSubchart[dir] = true
		}
	}
	for i, each := range all {
		if each.File != "" && !isSubchart[dirs[i]] {
			candidates = append(candidates, each.Candidate)
		}
	}
	return candidates
}

func (c *chart) describe(s *render.Session) (d described) {
	for _, sub := range c.subcharts {
		d.holds = append(d.holds, sub.dir)
	}
	for _, file := range c.skipped {
		d.holds = append(d.holds, path.Dir(s.InTree(file)))
	}
	switch {
	case c.isLibrary() || !c.metadata.Get("name").Present():
	case c.makesDeployers(s):
		d.Candidate = render.Candidate{File: c.file(), Rank: render.Opaque}
	default:
		d.Candidate = render.Candidate{File: c.file(), Rank: render.Reusable}
	}
	return d
}

// makesDeployers reports whether a chart may deploy others, as an app of apps does.
func (c *chart) makesDeployers(s *render.Session) bool {
	return slices.ContainsFunc(list.Filter(c.names, isTemplate), func(name string) bool {
		data, _ := s.Tree.ReadFile(path.Join(c.dir, name)) // one that cannot be read makes nothing
		text := document.Chunk{Text: data}
		makesApplications := text.Mentions("argoproj.io/") && text.Mentions("kind: Application")
		return makesApplications || text.Mentions(".toolkit.fluxcd.io/")
	})
}

var (
	anyHole    = regexp.MustCompile(`\{\{.*\}\}|\$\{.*\}`)
	valuesName = regexp.MustCompile(`^values[-._].+\.ya?ml$`)
)

// alone renders a chart with its defaults, and with each values file beside it that places pods.
func alone(s *render.Step, dir string, seen render.Seen) []render.Job {
	c := &chart{dir: dir}
	c.metadata = s.Root(c.file())
	at, name := s.Start(c.file()), c.name()
	start := func() *Release {
		owner := model.Object{Kind: render.LoneChart, Name: name, Span: at}
		release := NewRelease(s, name, render.Source{Dir: dir, Name: dir, At: at}, owner,
			render.Route{}.Entering(at.File))
		release.SkipTestHooks()
		return release
	}
	defaults := start()
	if slices.ContainsFunc(seen.Unresolved, c.mayBe) {
		defaults.Unplace(at, "a release that could not be followed may give the chart "+s.Shown(dir)+" other values")
	}
	jobs := []render.Job{defaults.Job()}
	for _, file := range s.Tree.Files(dir) {
		beside := path.Dir(file) == dir && valuesName.MatchString(path.Base(file))
		if beside && !slices.Contains(seen.Handled, file) && render.MayPlacePods(s.Text(file)) && s.Parse(file).Failure == nil {
			release := start()
			release.Doubt(s.Start(file), "whoever installs the chart with these values may add more")
			release.AddFile(".", document.NewScalar(model.String, file, s.Start(file)))
			jobs = append(jobs, release.Job())
		}
	}
	return jobs
}

// mayBe reports whether a reference that was not followed, which may have holes, could name the chart.
func (c *chart) mayBe(reference string) bool {
	pattern := path.Base(anyHole.ReplaceAllString(reference, "*"))
	return doublestar.MatchUnvalidated(pattern, path.Base(c.dir)) || pattern == c.name()
}
