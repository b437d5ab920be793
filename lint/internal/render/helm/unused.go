package helm

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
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
	subcharts := map[string]bool{}
	for _, dir := range dirs {
		for _, sub := range chartIn(s, dir).subcharts {
			subcharts[sub.dir] = true
		}
		for _, file := range chartIn(s, dir).skipped {
			subcharts[path.Dir(s.InTree(file))] = true
		}
	}
	var candidates []render.Candidate
	for _, dir := range dirs {
		c := chartIn(s, dir)
		if subcharts[dir] || c.metadata.Str("type") == "library" || !c.metadata.Get("name").Present() {
			continue
		}
		candidate := render.Candidate{File: c.file(), Rank: render.Reusable}
		if c.makesDeployers() {
			candidate.Rank = render.Opaque
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

// makesDeployers reports whether a chart may deploy others, as an app of apps does.
func (c *chart) makesDeployers() bool {
	return slices.ContainsFunc(c.templates, func(t *template) bool {
		text := document.Chunk{Text: t.text}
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
	c := chartIn(s.Session, dir)
	at, name := s.Start(c.file()), c.metadata.Str("name")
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
	return doublestar.MatchUnvalidated(pattern, path.Base(c.dir)) || pattern == c.metadata.Str("name")
}
