package helm

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// Helm gives .Files every file of a chart's folder. Those that git ignores are withheld here, since they are often
// secrets and no other clone has them. So are links that leave the repository.

// withheld returns the names that .Files lacks, in the chart or a subchart.
func (c *chart) withheld(r *render.Session) (names []string) {
	for _, name := range slices.Concat(c.unreadable, r.Tree.Ignored(c.dir)) {
		within := strings.TrimPrefix(name, c.dir+"/")
		if top, _, _ := strings.Cut(within, "/"); top != "templates" && top != "charts" && !c.ignores(within) {
			names = append(names, within)
		}
	}
	for _, sub := range c.subcharts {
		names = append(names, sub.withheld(r)...)
	}
	return names
}

func mentionsFiles(text []byte) bool { return bytes.Contains(text, []byte(".Files")) }

// withheldInfluences says what the withheld files decide in each template. It is nil if none can read one.
func (r *rendering) withheldInfluences(values []byte) map[string]influence {
	c, key := r.chart, "withheld from "+r.chart.dir
	// tpl runs a value or a file as a template.
	throughTpl := mentionsFiles(values)
	if throughTpl {
		key = "through tpl, " + key
	}
	return render.Once(r.Session, key, func(s *render.Session) map[string]influence {
		throughTpl = throughTpl || slices.ContainsFunc(c.files, func(file worker.File) bool {
			return mayGoThroughTpl(file) && mentionsFiles(file.Data)
		})
		readsFiles := func(t *template) bool { return mentionsFiles(t.text) }
		if !throughTpl && !slices.ContainsFunc(c.allTemplates(), readsFiles) {
			return nil
		}
		names := c.withheld(s)
		if len(names) == 0 {
			return nil
		}
		return c.follow(func(command *parse.CommandNode) bool {
			isTpl := command.Args[0].String() == "tpl"
			readsThroughTpl := throughTpl && isTpl
			return readsThroughTpl || mayRead(command, names)
		})
	})
}

// mayRead reports whether a command may take one of some names from .Files.
func mayRead(command *parse.CommandNode, names []string) bool {
	return slices.ContainsFunc(command.Args, func(argument parse.Node) bool {
		if argument.Type() == parse.NodePipe || !strings.Contains(argument.String()+".", ".Files.") {
			return false
		}
		if argument != command.Args[0] || len(command.Args) < 2 {
			return true
		}
		written, isLiteral := command.Args[1].(*parse.StringNode)
		return !isLiteral || slices.ContainsFunc(names, func(name string) bool { return mayMatch(written.Text, name) })
	})
}

// mayMatch compares a name with a path, or with the literal ends of a glob.
func mayMatch(pattern, name string) bool {
	const special = `*?[]{}\`
	first, last := strings.IndexAny(pattern, special), strings.LastIndexAny(pattern, special)
	if first < 0 {
		return name == pattern
	}
	return strings.HasPrefix(name, pattern[:first]) && strings.HasSuffix(name, pattern[last+1:])
}

// mayGoThroughTpl reports whether a file that is no template may be run as one. A README only quotes such code.
func mayGoThroughTpl(file worker.File) bool {
	return !strings.Contains(file.Name, "templates/") && !strings.EqualFold(path.Base(file.Name), "README.md")
}

const readsWithheld = "may read a file that git ignores, or that is outside the repository"

// withheldDoubt returns the doubt about the output of a template that may read a withheld file.
func withheldDoubt(t *template, found influence) model.Doubt {
	why := "its template " + readsWithheld
	if found&decidesPlacement != 0 {
		return render.Unplaced(render.UnknownInput, t.start(), why)
	}
	return render.Partial(render.UnknownInput, t.start(), why)
}
