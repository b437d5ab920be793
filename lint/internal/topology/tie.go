package topology

import (
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// tying holds what all ties go by.
type tying struct {
	aliases []alias
	// all holds the model of each cluster. Ties share it, so that what follows from it is worked out once.
	all []*model.Cluster
	// given holds the clusters of --pools, and loose those that are only pools of no known cluster.
	given, loose []*Cluster
	// signOfAnother says why the repository may be for a cluster that is not known. It is "" if nothing does.
	signOfAnother string
	hasDeployers  bool
	idleSites     map[Site]string
	candidates    map[Site]candidates
	hints         map[hintedPath]*pathHints
	names         placement.Names
}

// candidates are the clusters that a site may be, before any hint.
type candidates struct {
	clusters []*Cluster
	models   []*model.Cluster
	// grade is that of the fact which rules out all others. Without one, a cluster that is in no file remains.
	grade model.Grade
	chain []model.Related
}

func (t *Topology) prepareTies() {
	for _, c := range t.Clusters {
		c.alias = aliasOf(c.group, c.plainName, c.Specs)
		t.aliases = append(t.aliases, c.alias)
		if c.isGiven {
			t.given = append(t.given, c)
		}
		if _, isCluster := t.clusterSite(c.group); !isCluster && c.entry == nil && c.isLoose() {
			t.loose = append(t.loose, c)
		}
	}
	for _, file := range t.Unread {
		t.aliases = append(t.aliases, alias{words: words.Of(file)})
	}
	t.all = models(t.Clusters)
	t.idleSites = map[Site]string{}
	for _, each := range t.Unused {
		if each.Destination.Kind == Root && each.Idle != "" {
			t.idleSites[each.Destination] = each.Idle
		}
	}
	t.signOfAnother = t.findSignOfAnother()
	t.hasDeployers = slices.ContainsFunc(t.Deployments, func(each Deployment) bool { return !each.Deployer.IsZero() })
	t.candidates, t.hints = map[Site]candidates{}, map[hintedPath]*pathHints{}
}

func (c *Cluster) isLoose() bool {
	return !slices.ContainsFunc(c.Specs, func(spec *Spec) bool { return !spec.isLoose() })
}

func (t *Topology) findSignOfAnother() string {
	isSole := len(t.Clusters) == 1
	if isSole && t.Clusters[0].entry != nil && t.Clusters[0].entry.Takes == nil {
		return ""
	}
	for _, c := range t.Clusters {
		has := func(holds func(*Spec) bool) bool { return slices.ContainsFunc(c.Specs, holds) }
		switch {
		case len(t.Unread) > 0 && c.snapshots() == nil:
			return t.Unread[0] + " may make another"
		case c.entry == nil && has(func(spec *Spec) bool { return spec.Scripted }):
			return "only a script tells of " + c.Name
		case c.entry == nil && list.All(c.Specs, (*Spec).isOfLoneChart):
			return "only a chart that nothing deploys tells of " + c.Name
		case c.entry == nil && has((*Spec).isOnlyForTests):
			return c.Name + " is only for tests"
		case has(func(spec *Spec) bool { return spec.Unreadable }) && c.snapshots() == nil:
			return "a spec of pools could not be read"
		}
	}
	folders := slices.Sorted(maps.Keys(t.workloadFolders))
	if isSole && len(folders) > 1 {
		return folders[0] + " and " + folders[1] + " may be different ones"
	}
	if others := list.Without(folders, t.isKnownCluster); len(others) > 0 {
		return others[0] + " may be another"
	}
	return ""
}

// isKnownCluster reports whether a cluster folder is that of a known cluster, or is named like one.
func (t *Topology) isKnownCluster(folder string) bool {
	for _, site := range []Site{{Kind: Root, Name: folder}, {Kind: Named, Name: folder}} {
		if n := t.sites[site]; n != nil && t.byGroup[n.group] != nil {
			return true
		}
	}
	return slices.ContainsFunc(t.aliases, func(a alias) bool { return a.isNameOf(folder) })
}

// isOnlyForTests is false for a kind cluster that the repository keeps as its own, in the top folder "cluster".
func (s *Spec) isOnlyForTests() bool { return s.ForTests && path.Dir(s.Source) != "cluster" }

// isOfLoneChart holds for pools that a chart would add to whichever cluster someone installs it in.
func (s *Spec) isOfLoneChart() bool { return s.isLoose() && !s.Synced && s.InLoneChart }

func (t *Topology) modelsOf(clusters []*Cluster) []*model.Cluster {
	if slices.Equal(clusters, t.Clusters) {
		return t.all
	}
	return models(clusters)
}

func models(clusters []*Cluster) []*model.Cluster {
	return list.Map(clusters, func(c *Cluster) *model.Cluster { return c.Cluster })
}

// Tie says which clusters an object meets, and what shows that. w is nil for anything but a workload.
// It may not be called from several goroutines.
func (t *Topology) Tie(origin Origin, w *model.Workload) model.Tie {
	if clusters, because := t.declared(origin); clusters != nil {
		all := models(clusters)
		return model.Tie{Candidates: all, Clusters: all, InEach: true, Grade: model.Declared, Chain: []model.Related{because}}
	}
	c := t.candidatesOf(origin)
	tie := model.Tie{Candidates: c.models, Clusters: c.models, Grade: c.grade, Chain: c.chain}
	if why := t.idleSites[origin.Site]; why != "" {
		tie.Grade, tie.Doubt, tie.Otherwise = model.Ungraded, unproven(why, model.Advice(nameItsPools)), unseen
		return tie
	}
	if c.grade != model.Ungraded && len(c.clusters) == 1 {
		tie.InEach = t.given == nil
		t.allowForGuessedPools(&tie, c.clusters[0], w)
	} else if seen, because := t.seenIn(origin, w); seen != nil && c.grade != model.Declared {
		all := clustersOf(seen)
		chain := []model.Related{{Span: seen[0].at, Message: because}}
		return model.Tie{Candidates: all, Clusters: all, InEach: true, Grade: model.Observed, Chain: chain}
	} else {
		t.narrow(&tie, c, origin, w)
	}
	if c.grade != model.Declared {
		t.addLoosePools(&tie, w)
	}
	return tie
}

// declared returns the clusters to which the config or --cluster sends an object.
func (t *Topology) declared(origin Origin) ([]*Cluster, model.Related) {
	if t.isPiped(origin.File) {
		return list.Filter(t.Clusters, func(c *Cluster) bool { return c.Name == t.PipedTo }), model.Related{Message: "--cluster names it"}
	}
	if clusters := t.entriesOf(origin); clusters != nil && origin.Site.Kind != Observed {
		return clusters, model.Related{Span: clusters[0].entry.At, Message: "lists it"}
	}
	return nil, model.Related{}
}

func (t *Topology) candidatesOf(origin Origin) candidates {
	if t.given != nil && origin.Site.Kind != Observed {
		clusters := t.givenFor(origin)
		if len(clusters) < len(t.given) { // the rest may be named in another way, or be for no folder at all
			return candidates{clusters: clusters, models: models(clusters)}
		}
		because := []model.Related{{Message: "--pools gives its pools"}}
		return candidates{clusters, t.modelsOf(clusters), model.Declared, because}
	}
	c, known := t.candidates[origin.Site]
	if !known {
		c = t.candidatesAt(origin.Site)
		c.models = t.modelsOf(c.clusters)
		t.candidates[origin.Site] = c
	}
	if c.grade != model.Ungraded {
		c.chain = append([]model.Related{origin.deployedBy()}, c.chain...)
	}
	return c
}

func (o Origin) deployedBy() model.Related {
	if o.Deployer.IsZero() {
		return model.Related{Message: "it is deployed with " + o.Site.Name}
	}
	return model.Related{Span: o.Deployer, Message: "deploys it to " + o.Site.Name}
}

func (t *Topology) candidatesAt(site Site) candidates {
	n := t.sites[site]
	if n == nil || site.Kind == Plain {
		return candidates{clusters: t.Clusters}
	}
	if c := t.byGroup[n.group]; c != nil {
		chain, grade := c.chainFrom(n)
		return candidates{clusters: []*Cluster{c}, grade: grade, chain: chain}
	}
	alternatives := n.group.alternatives()
	if clusters := list.Filter(t.Clusters, func(c *Cluster) bool { return slices.Contains(alternatives, c.group) }); clusters != nil {
		return candidates{clusters: clusters, grade: model.Referenced}
	}
	return candidates{clusters: list.Filter(t.Clusters, func(c *Cluster) bool { return !areDistinct(model.Referenced, n.group, c.group) })}
}

// givenFor returns the clusters of --pools that an object may be in. One that is named like a cluster folder is not
// for what the other such folders deploy.
func (t *Topology) givenFor(origin Origin) []*Cluster {
	isInFolder := t.workloadFolders[origin.Site.Name] || t.workloadFolders.holding(origin.Outermost()) != ""
	if origin.Site.Kind == Plain || !isInFolder {
		return t.given
	}
	segments := t.workloadFolders.segments(origin, false)
	if slices.ContainsFunc(t.given, func(c *Cluster) bool { return c.alias.compare(segments).fits }) {
		return t.given // the hint of like names picks among them
	}
	return list.Without(t.given, func(c *Cluster) bool { return t.hasOwnFolder(c.alias) })
}

func (t *Topology) hasOwnFolder(a alias) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(t.workloadFolders)), a.isNameOf)
}

// Apart reports whether two sites are known to be different clusters.
func (t *Topology) Apart(a, b Site) bool {
	return t.sites[a] != nil && t.sites[b] != nil && t.sites[a].group != t.sites[b].group &&
		areDistinct(model.Referenced, t.sites[a].group, t.sites[b].group)
}

// sampleFolder returns the vendored chart, or the folder of examples or tests, that holds an object which nothing deploys, or "".
func (t *Topology) sampleFolder(origin Origin) (found string) {
	if !origin.Deployer.IsZero() {
		return ""
	}
	if chart, _ := path.Split(origin.Outermost()); origin.InLoneChart && t.hasDeployers && words.IsVendored(chart) {
		return path.Clean(chart)
	}
	for dir := path.Dir(origin.Outermost()); dir != path.Dir(dir); dir = path.Dir(dir) {
		// Beside a folder named prod, one named test is a stage.
		isStage := words.ListsClusters(path.Base(path.Dir(dir))) || t.stageParents[path.Dir(dir)]
		leadsIn := func(named string) bool { return source.Under(named, dir) }
		if words.IsSampleFolder(path.Base(dir)) && !isStage && !slices.ContainsFunc(t.Named, leadsIn) {
			found = dir
		}
	}
	return found
}
