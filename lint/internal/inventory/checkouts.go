package inventory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// checkout is a folder beside the root's files, at one revision, from which the config takes workloads.
type checkout struct {
	*plan
	spec source.Spec
	// prefix starts the names of its files.
	prefix  string
	entries []checkoutEntry
}

// checkoutEntry is one entry of a cluster's workloads.
type checkoutEntry struct {
	cluster string
	// within is a path or glob in the checkout.
	within string
	at     model.Span
	// optional is set for a match of an each, whose paths may be missing.
	optional bool
}

func (c *checkout) pattern(entry checkoutEntry) config.Patterns {
	return config.PatternOf(path.Join(c.prefix, entry.within))
}

// findCheckouts sorts the workloads that are not the root's own by where they are read, so that each place is read once.
func (p *plan) findCheckouts() error {
	for _, each := range p.Config.Clusters {
		entries := slices.Clone(each.Checkouts)
		for _, written := range each.Workloads {
			entries = append(entries, config.PoolSource{Path: written.Text, Span: written.Span})
		}
		for _, from := range entries {
			if from.Repo != "" && !p.IsFolder(from.Repo) {
				return config.Errorf(from.Span, "%s: no such folder; check that repository out there", p.Display(from.Repo))
			}
			if spec, found := p.checkoutOf(from); found {
				within := workspace.Rel(spec.Dir, p.OnDisk(path.Join(from.Repo, from.Path)))
				p.addToCheckout(spec, checkoutEntry{each.Name.Text, within, from.Span, each.IsMatch()})
			}
		}
	}
	for _, c := range p.checkouts {
		isTwin := func(other *checkout) bool { return other != c && other.spec.Dir == c.spec.Dir }
		// Two revisions of one file need two names.
		if c.spec.Foreign && c.spec.Rev != "" && (slices.ContainsFunc(p.checkouts, isTwin) || p.Tree.Lists(c.prefix)) {
			c.prefix += "@" + c.spec.Rev
		}
	}
	return nil
}

// checkoutOf returns the files to open for an entry of workloads, unless those are the root'p.
func (p *plan) checkoutOf(from config.PoolSource) (source.Spec, bool) {
	name := path.Join(from.Repo, from.Path)
	if from.Rev != "" {
		return source.Spec{Dir: p.OnDisk(from.Repo), Mode: source.Revision, Rev: from.Rev, Foreign: true}, true
	}
	if submodule, commit := p.Tree.Pinned(name); submodule != "" {
		return source.Spec{Dir: p.OnDisk(submodule), Mode: source.Revision, Rev: commit, Foreign: true}, true
	}
	start := literalPart(name)
	target := p.OnDisk(start)
	repository, own := source.RepositoryOf(target), source.RepositoryOf(p.Top)
	switch {
	case source.Under(name, ".") && (repository == own || p.Tree.Lists(name) || p.Tree.Lists(literalPart(name))):
		return source.Spec{}, false
	case repository != "" && repository == own: // the root is a folder of it, so a revision of one is that of the other
		return source.Spec{Dir: repository, Mode: p.Options.Mode, Rev: p.Options.Rev}, true
	case from.Repo != "":
		return source.Spec{Dir: p.OnDisk(from.Repo), Foreign: true}, true
	case !p.IsFolder(start):
		target, start = filepath.Dir(target), path.Dir(start)
	}
	return source.Spec{Dir: cmp.Or(repository, target), Foreign: repository != own}, p.IsFolder(start)
}

// literalPart returns a path, or the folder in which a glob starts.
func literalPart(name string) string {
	if config.IsGlob(name) {
		name, _ = doublestar.SplitPattern(name)
	}
	return name
}

func (p *plan) addToCheckout(spec source.Spec, entry checkoutEntry) {
	at := slices.IndexFunc(p.checkouts, func(c *checkout) bool { return c.spec.Dir == spec.Dir && c.spec.Rev == spec.Rev })
	if at < 0 {
		at, p.checkouts = len(p.checkouts), append(p.checkouts, &checkout{plan: p, spec: spec, prefix: p.Relative(spec.Dir)})
	}
	p.checkouts[at].entries = append(p.checkouts[at].entries, entry)
}

// workloadsOf returns the paths of a cluster's workloads, by the names that their files have in the run.
func (p *plan) workloadsOf(each config.Cluster) config.Patterns {
	paths := slices.Clone(each.Workloads)
	for _, from := range each.Checkouts {
		if _, found := p.checkoutOf(from); !found {
			paths = append(paths, model.Literal(path.Join(from.Repo, from.Path)))
		}
	}
	for _, c := range p.checkouts {
		for _, entry := range c.entries {
			if entry.cluster == each.Name.Text {
				paths = append(paths, c.pattern(entry)...)
			}
		}
	}
	return paths
}

// Visitor says how a file from beside the root came into the run.
type Visitor struct {
	// Entry is where the config names its workloads.
	Entry model.Span
	// Foreign is set when it is in another repository, and so cannot be a part of a change to this one.
	Foreign bool
}

// Visitor reports whether a file is in a checkout that gives workloads. The entry is one of the clusters' if they have any.
func (r *Result) Visitor(file string, clusters ...string) (Visitor, bool) {
	var in *checkout
	for _, c := range r.plan.checkouts {
		if source.Under(file, c.prefix) && (in == nil || len(c.prefix) > len(in.prefix)) {
			in = c
		}
	}
	if in == nil {
		return Visitor{}, false
	}
	at := in.entries[max(0, slices.IndexFunc(in.entries, func(entry checkoutEntry) bool { return slices.Contains(clusters, entry.cluster) }))].at
	at.File = r.Config.File
	return Visitor{Entry: at, Foreign: in.spec.Foreign}, true
}
