package helm

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// undeployedKind is the kind of a release's owner where nothing deploys the chart.
const undeployedKind = "Chart"

// Engine finds the charts that nothing deploys.
var Engine = render.Engine{
	Marks:    func(name string) bool { return path.Base(name) == "Chart.yaml" },
	Describe: describe,
	Alone:    alone,
}

func describe(s *render.Session, dirs []string) []render.Candidate {
	outlines := list.Map(dirs, func(dir string) *chart { return outline(s, dir, helmignoreOf(s, dir, false), nil) })
	subcharts := map[string]bool{}
	for _, c := range outlines {
		for _, sub := range c.subcharts {
			subcharts[sub.dir] = true
		}
		for _, file := range c.skipped {
			subcharts[path.Dir(s.InTree(file))] = true
		}
	}
	var candidates []render.Candidate
	for _, c := range outlines {
		if subcharts[c.dir] || c.isLibrary() || !c.metadata.Get("name").Present() {
			continue
		}
		candidate := render.Candidate{File: c.file(), Rank: render.Reusable}
		if c.makesDeployers(s) {
			candidate.Rank = render.Opaque
		}
		candidates = append(candidates, candidate)
	}
	return candidates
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
	c := chartIn(s.Session, dir, false)
	at, name := s.Start(c.file()), c.name()
	start := func() *Release {
		owner := model.Object{Kind: undeployedKind, Name: name, Span: at}
		release := NewRelease(s, name, render.Source{Dir: dir, Name: dir, At: at}, owner,
			render.Route{}.Entering(at.File))
		release.SkipTestHooks()
		return release
	}
	defaults := start()
	if slices.ContainsFunc(seen.Unresolved(), c.mayBe) {
		defaults.Unplace(at, "a release that could not be followed may give the chart "+s.Shown(dir)+" other values")
	}
	jobs := []render.Job{defaults.Job()}
	for _, file := range s.Tree.Files(dir) {
		beside := path.Dir(file) == dir && valuesName.MatchString(path.Base(file))
		if beside && !seen.Handled(s.Shown(file)) && render.MayPlacePods(s.Text(file)) && s.Parse(file).Failure == nil {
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
