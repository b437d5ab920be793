package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// checkout is a folder beside the root's files, at one revision, from which the config takes workloads.
type checkout struct {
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
	return patternOf(path.Join(c.prefix, entry.within))
}

// findCheckouts sorts the workloads that are not the root's own by where they are read, so that each place is read once.
func (s *Workspace) findCheckouts() error {
	for _, each := range s.Config.Clusters {
		entries := slices.Clone(each.Checkouts)
		for _, written := range each.Workloads {
			entries = append(entries, config.PoolSource{Path: written.Text, Span: written.Span})
		}
		for _, from := range entries {
			if from.Repo != "" && !isDir(s.OnDisk(from.Repo)) {
				return config.Errorf(from.Span, "%s: no such folder; check that repository out there", s.Display(from.Repo))
			}
			if spec, found := s.checkoutOf(from); found {
				within := relative(spec.Dir, s.OnDisk(path.Join(from.Repo, from.Path)))
				s.addToCheckout(spec, checkoutEntry{each.Name.Text, within, from.Span, each.IsMatch()})
			}
		}
	}
	for _, c := range s.checkouts {
		isTwin := func(other *checkout) bool { return other != c && other.spec.Dir == c.spec.Dir }
		// Two revisions of one file need two names.
		if c.spec.Foreign && c.spec.Rev != "" && (slices.ContainsFunc(s.checkouts, isTwin) || s.tree.Lists(c.prefix)) {
			c.prefix += "@" + c.spec.Rev
		}
	}
	return nil
}

// checkoutOf returns the files to open for an entry of workloads, unless those are the root's.
func (s *Workspace) checkoutOf(from config.PoolSource) (source.Spec, bool) {
	name := path.Join(from.Repo, from.Path)
	if from.Rev != "" {
		return source.Spec{Dir: s.OnDisk(from.Repo), Mode: source.Revision, Rev: from.Rev, Foreign: true}, true
	}
	if submodule, commit := s.tree.Pinned(name); submodule != "" {
		return source.Spec{Dir: s.OnDisk(submodule), Mode: source.Revision, Rev: commit, Foreign: true}, true
	}
	target := s.OnDisk(literalPart(name))
	repository, own := source.RepositoryOf(target), source.RepositoryOf(s.Top)
	switch {
	case source.Under(name, ".") && (repository == own || s.tree.Lists(name) || s.tree.Lists(literalPart(name))):
		return source.Spec{}, false
	case repository != "" && repository == own: // the root is a folder of it, so a revision of one is that of the other
		return source.Spec{Dir: repository, Mode: s.options.Mode, Rev: s.options.Rev}, true
	case from.Repo != "":
		return source.Spec{Dir: s.OnDisk(from.Repo), Foreign: true}, true
	case !isDir(target):
		target = filepath.Dir(target)
	}
	return source.Spec{Dir: cmp.Or(repository, target), Foreign: repository != own}, isDir(target)
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

// literalPart returns a path, or the folder in which a glob starts.
func literalPart(name string) string {
	if isGlob(name) {
		name, _ = doublestar.SplitPattern(name)
	}
	return name
}

func (s *Workspace) addToCheckout(spec source.Spec, entry checkoutEntry) {
	at := slices.IndexFunc(s.checkouts, func(c *checkout) bool { return c.spec.Dir == spec.Dir && c.spec.Rev == spec.Rev })
	if at < 0 {
		at, s.checkouts = len(s.checkouts), append(s.checkouts, &checkout{spec: spec, prefix: s.Relative(spec.Dir)})
	}
	s.checkouts[at].entries = append(s.checkouts[at].entries, entry)
}

// workloadsOf returns the paths of a cluster's workloads, by the names that their files have in the run.
func (s *Workspace) workloadsOf(each config.Cluster) config.Patterns {
	paths := slices.Clone(each.Workloads)
	for _, from := range each.Checkouts {
		if _, found := s.checkoutOf(from); !found {
			paths = append(paths, model.Literal(path.Join(from.Repo, from.Path)))
		}
	}
	for _, c := range s.checkouts {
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
func (s *Workspace) Visitor(file string, clusters ...string) (Visitor, bool) {
	var in *checkout
	for _, c := range s.checkouts {
		if source.Under(file, c.prefix) && (in == nil || len(c.prefix) > len(in.prefix)) {
			in = c
		}
	}
	if in == nil {
		return Visitor{}, false
	}
	at := in.entries[max(0, slices.IndexFunc(in.entries, func(entry checkoutEntry) bool { return slices.Contains(clusters, entry.cluster) }))].at
	at.File = s.Config.File
	return Visitor{Entry: at, Foreign: in.spec.Foreign}, true
}
