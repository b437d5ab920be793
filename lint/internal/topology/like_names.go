package topology

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
)

// alias holds the words by which a path may mean a cluster: those of its name, its platform and the path of its spec.
type alias struct {
	// group is nil for a cluster that no hint may choose. It still keeps others from being the only match.
	group *group
	words []string
	// family is the first word of its name.
	family string
}

func aliasOf(g *group, name string, specs []*Spec) alias {
	a := alias{group: g, words: words.Of(name)}
	if len(a.words) > 0 {
		a.family = a.words[0]
	}
	// Loose pools may have joined the cluster for want of another.
	if whole := list.Filter(specs, func(spec *Spec) bool { return spec.Whole }); len(whole) > 0 {
		specs = whole
	}
	var paths []string
	for _, spec := range specs {
		paths = append(paths, spec.cloud(), spec.Root.Environment, spec.Root.Dir)
		if spec.isSnapshot() {
			paths = append(paths, spec.Cluster)
		} else if spec.Root.Dir == "" {
			paths = append(paths, spec.Origin().Outermost())
		}
		if n := len(spec.Root.VarFiles); n > 0 {
			paths = append(paths, spec.Root.VarFiles[n-1])
		}
		if spec.ForTests && len(spec.Listings) == 0 {
			a.group = nil
		}
	}
	slices.Sort(paths)
	for _, each := range slices.Compact(paths) {
		a.words = append(a.words, words.Of(each)...)
	}
	return a
}

// isNameOf reports whether all the words of a folder's own name are the cluster's.
func (a alias) isNameOf(folder string) bool {
	named := words.Of(stem(folder))
	return len(named) > 0 && isSubset(named, a.words)
}

// segment is one part of a site's path.
type segment struct {
	words []string
	// path ends with it.
	path string
	// isClusterFolder is set if it is known to stand for one cluster.
	isClusterFolder bool
}

// segments returns the parts of an origin's path that may name its cluster.
func (c clusterFolders) segments(origin Origin, withFileName bool) (all []segment) {
	site := origin.Site
	if site.Kind == Named { // it may be any cluster, wherever its files are
		return []segment{{words.Of(clusterName(site)), site.Name, true}}
	}
	file := origin.Outermost()
	for name := file; name != path.Dir(name); name = path.Dir(name) {
		if name != file || withFileName || origin.fileMayNameCluster() {
			all = append(all, segment{words.Of(path.Base(name)), name, c[name]})
		}
	}
	// A helmfile's environment follows a #, and that of a Terraform root an @.
	if at := strings.LastIndexAny(site.Name, "#@"); site.Kind == Root && at >= 0 {
		all = append(all, segment{words: words.Of(site.Name[at+1:]), path: site.Name})
	}
	return slices.DeleteFunc(all, func(each segment) bool {
		meansTests := slices.Equal(each.words, []string{"test"}) && !each.isClusterFolder && each.path != site.Name
		return len(each.words) == 0 || meansTests
	})
}

// fileMayNameCluster is mostly false, since a file's name mostly names its object.
func (o Origin) fileMayNameCluster() bool {
	file := o.Outermost()
	isEntry := words.ListsClusters(path.Base(path.Dir(file)))
	return isEntry || file == o.Site.Name || words.OnlyStageOrCloud(stem(file))
}

// likeness is what a path shares with one cluster.
type likeness struct {
	alias
	shared []string
	// path is the part of the site's path that holds those words.
	path string
	// fits is false if another part of the path speaks against the cluster.
	fits bool
}

// compare matches whole segments, so that west-side-story does not mean the cluster west.
func (a alias) compare(segments []segment) likeness {
	l := likeness{alias: a}
	inClusterFolder, matchesIt := false, false
	for _, each := range segments {
		matches := isSubset(each.words, a.words)
		if matches {
			l.shared = append(l.shared, each.words...)
			if len(each.path) > len(l.path) {
				l.path = each.path
			}
		}
		if each.isClusterFolder {
			inClusterFolder, matchesIt = true, matchesIt || matches
		}
	}
	l.fits = inClusterFolder == matchesIt && !a.isRuledOutBy(segments)
	return l
}

// isRuledOutBy reports whether a path names another stage or another cloud than the cluster's.
func (a alias) isRuledOutBy(segments []segment) bool {
	for _, is := range []func(string) bool{words.IsStage, words.IsCloud} {
		ours := list.Filter(a.words, is)
		var theirs []string
		for _, each := range segments {
			if each.isClusterFolder || isStageOrCloud(stem(each.path)) {
				theirs = append(theirs, list.Filter(each.words, is)...)
			}
		}
		isOurs := func(word string) bool { return slices.Contains(ours, word) }
		if len(ours) > 0 && len(theirs) > 0 && !slices.ContainsFunc(theirs, isOurs) {
			return true
		}
	}
	return false
}

// likeliest returns the cluster that shares with a path all the words that any other does, and more.
func likeliest(segments []segment, clusters []alias) (likeness, bool) {
	var all []likeness
	for _, each := range clusters {
		if l := each.compare(segments); len(l.shared) > 0 {
			all = append(all, l)
		}
	}
	for i, best := range all {
		if best.group != nil && best.fits && beatsAll(best, all[:i]) && beatsAll(best, all[i+1:]) {
			return best, true
		}
	}
	return likeness{}, false
}

func beatsAll(best likeness, others []likeness) bool {
	return !slices.ContainsFunc(others, func(other likeness) bool {
		return !isSubset(other.shared, best.shared) || isSubset(best.shared, other.shared)
	})
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(each string) bool { return !slices.Contains(all, each) })
}
