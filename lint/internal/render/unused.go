package render

import (
	"path"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

var (
	anyHole     = regexp.MustCompile(`\{\{.*\}\}|\$\{.*\}`)
	valuesName  = regexp.MustCompile(`^values[-._].+\.ya?ml$`)
	placingWord = []string{"oleration", "nodeSelector", "nodeAffinity"}
)

// unusedChart renders a chart that nothing here is seen to use: with its defaults, and with each values file beside it that places pods.
func (s *step) unusedChart(c *chart) {
	base := release{chart: c, name: c.metadata.Str("name"), route: Route{Unit: s.shown(c.dir), Entries: []string{s.shown(c.file())}}}
	defaults := base
	if slices.ContainsFunc(s.renderer.unresolved, c.mayBe) {
		defaults.unplaced(s, s.start(c.file()), "a release that could not be followed may give the chart "+s.shown(c.dir)+" other values")
	}
	s.release(defaults)
	for _, name := range s.Tree.Files(c.dir) {
		if path.Dir(name) == c.dir && valuesName.MatchString(path.Base(name)) && !s.handled(name) &&
			(document.Chunk{Text: s.text(name)}).Mentions(placingWord...) && s.parse(name).failure == nil {
			s.later("values "+name, func(s *step) {
				// Whoever installs it may add more files.
				rel := base
				rel.route.Partial = true
				rel.addFile(s, ".", document.NewScalar(model.String, name, s.start(name)))
				s.release(rel)
			})
		}
	}
}

// mayBe reports whether a reference that was not followed, which may have holes, could name the chart.
func (c *chart) mayBe(reference string) bool {
	pattern := path.Base(anyHole.ReplaceAllString(reference, "*"))
	byFolder, _ := path.Match(pattern, path.Base(c.dir)) // a malformed pattern matches nothing
	return byFolder || pattern == c.metadata.Str("name")
}
