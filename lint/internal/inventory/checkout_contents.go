package inventory

import (
	"context"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// read takes what is deployed through the entries. It reads all of the checkout, since what deploys the named paths,
// and with which values, may be anywhere in it.
func (c *checkout) read(ctx context.Context, request reader.Request) (*reader.Contents, error) {
	tree, err := c.OpenTree(ctx, c.spec, c.prefix)
	if err != nil {
		return nil, config.Errorf(c.entries[0].at, "%s: %v", c.Display(c.prefix), err)
	}
	var named config.Patterns
	for _, entry := range c.entries {
		named, request.Paths = append(named, c.pattern(entry)...), append(request.Paths, model.Literal(entry.within))
		mustExist := c.spec.Foreign && !entry.optional && !config.IsGlob(entry.within)
		if mustExist && !tree.IsFile(entry.within) && !tree.IsDir(entry.within) {
			c.lacks(entry.at, "%s: no such file or folder%s", c.Display(path.Join(c.prefix, entry.within)), inRevision(c.spec.Rev))
		}
	}
	all, err := reader.Read(ctx, c.complete(request, tree))
	if err != nil {
		return nil, err
	}
	for _, entry := range c.entries {
		if taken := takenFrom(all, c.pattern(entry)); len(taken.Workloads)+len(taken.Graph.Edges) == 0 {
			c.unmatched = append(c.unmatched, c.Config.Skip(entry.at, "no workloads were found in %s", c.Display(c.pattern(entry)[0].Text)))
		}
	}
	taken := takenFrom(all, named)
	for _, edge := range taken.Graph.Edges {
		edge.Absent = list.Filter(edge.Absent, func(absent *render.Absent) bool {
			isPart := func(w reader.Workload) bool { return w.PartOf == absent }
			return comesThrough(named, edge.OriginOf(absent)) || slices.ContainsFunc(taken.Workloads, isPart)
		})
	}
	taken.Specs = list.Filter(all.Specs, c.deploysPools)
	for _, spec := range taken.Specs {
		spec.Synced = true
	}
	if slices.Contains(c.Paths(), ".") {
		c.AlsoSelect(c.prefix)
	}
	return taken, nil
}

// complete adds what the checkout's own config says.
func (c *checkout) complete(request reader.Request, tree *source.Tree) reader.Request {
	theirs, root := configOf(tree, c.prefix), workspace.Rel(c.spec.Dir, c.Top)
	request.Tree, request.Prefix, request.Shapes = tree, c.prefix, slices.Concat(request.Shapes, shapesOf(theirs))
	request.KeepManifests, request.Trial, request.VarFiles = false, false, nil
	if c.spec.Foreign {
		request.Settings.RepoURLs = theirs.RepoURLs
	}
	request.Settings.Clusters = list.Filter(request.Settings.Clusters, func(each render.ClusterSettings) bool {
		return slices.ContainsFunc(c.entries, func(entry checkoutEntry) bool { return entry.cluster == each.Name })
	})
	request.Wants = func(name string) bool {
		isOwn, shown := root != "." && source.Under(name, root), path.Join(c.prefix, name)
		return !isOwn && !theirs.Exclude.Match(shown) && !c.Config.Exclude.Match(shown)
	}
	return request
}

// deploysPools reports whether a spec is deployed with the workloads of an entry, as Karpenter's pools often are.
func (c *checkout) deploysPools(spec *topology.Spec) bool {
	if spec.Whole || spec.ForTests || spec.Idle != "" {
		return false
	}
	return slices.ContainsFunc(c.entries, func(entry checkoutEntry) bool {
		isListed := func(each *place) bool {
			return each.Cluster == entry.cluster && config.PatternOf(each.name).Match(spec.Source)
		}
		isSent := spec.Destination == topology.Site{Kind: topology.Configured, Name: entry.cluster}
		isOthers := spec.Cluster != "" && spec.Cluster != entry.cluster
		isDeployed := isSent || comesThrough(c.pattern(entry), spec.Origin())
		return isDeployed && !isOthers && !slices.ContainsFunc(c.places, isListed)
	})
}

func inRevision(rev string) string {
	if rev == "" {
		return ""
	}
	return " in " + rev
}

// configOf returns a checkout's own config. A mistake in that is for its own runs to report.
func configOf(tree *source.Tree, prefix string) *config.Config {
	data, _ := tree.ReadFile(config.FileName)
	parsed, err := config.Parse(config.FileName, data, func(written string) string { return path.Join(prefix, written) })
	if err != nil {
		return &config.Config{}
	}
	return parsed
}

func comesThrough(named config.Patterns, origin topology.Origin) bool {
	return named.Match(origin.File) || slices.ContainsFunc(origin.Entries, named.Match)
}

// takenFrom returns what is deployed through some paths, with what bears on its pods.
func takenFrom(all *reader.Contents, named config.Patterns) *reader.Contents {
	taken := &reader.Contents{
		Files: all.Files, Companions: all.Companions, Suppressions: all.Suppressions,
		Workloads:      list.Filter(all.Workloads, func(w reader.Workload) bool { return comesThrough(named, w.Origin()) }),
		RuntimeClasses: list.Filter(all.RuntimeClasses, func(class topology.RuntimeClass) bool { return comesThrough(named, class.Origin) }),
		Unread:         list.Filter(all.Unread, func(unread model.Unread) bool { return named.Match(unread.Span.File) }),
		Skipped:        list.Filter(all.Skipped, func(skipped model.Skipped) bool { return named.Match(skipped.File) }),
	}
	used := map[*deploy.Edge]bool{}
	for _, w := range taken.Workloads {
		used[w.Edge] = true
	}
	taken.Graph.Add(list.Filter(all.Graph.Edges, func(edge *deploy.Edge) bool {
		return used[edge] || slices.ContainsFunc(edge.Absent, func(absent *render.Absent) bool { return comesThrough(named, edge.OriginOf(absent)) })
	})...)
	return taken
}
