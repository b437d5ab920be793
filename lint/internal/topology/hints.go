package topology

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	listPools = "run taintlint snapshot for each cluster, " +
		"or list each cluster's pools in .taintlint.yaml, which taintlint init starts"
	retired      = "its path says that it is no longer in use"
	nameItsPools = "name the module with --pools"
)

// unseen holds the cluster that is in no file.
var unseen = []*model.Cluster{model.NoCluster()}

func unproven(why string, remedy model.Remedy) *model.Doubt {
	return &model.Doubt{Kind: model.DoubtNoEvidence, Why: why, Remedy: remedy, Allows: model.Note}
}

func likely(why string, remedy model.Remedy) *model.Doubt {
	return &model.Doubt{Kind: model.DoubtNoEvidence, Why: why, Remedy: remedy, Allows: model.Warning}
}

// pathHints are the hints that read only an object's path.
type pathHints struct {
	sample            string
	isRetired, isLike bool
	like              likeness
	known             []*Cluster
	whyNotKnown       string
}

// hintedPath is all that they read of an origin. The files of a folder mostly share one.
type hintedPath struct {
	site                    Site
	folder, file            string
	isDeployed, inLoneChart bool
}

func (t *Topology) hintsOf(origin Origin, candidates []*Cluster) *pathHints {
	key := hintedPath{site: origin.Site, isDeployed: !origin.Deployer.IsZero(), inLoneChart: origin.InLoneChart}
	key.folder, key.file = path.Split(origin.Outermost())
	if !origin.fileMayNameCluster() {
		key.file = ""
	}
	if known, found := t.hints[key]; found {
		return known
	}
	hints := &pathHints{sample: t.sampleFolder(origin), isRetired: origin.isRetired()}
	segments := t.workloadFolders.segments(origin, false)
	hints.like, hints.isLike = t.likeNames(segments, candidates, hints.sample)
	hints.known, hints.whyNotKnown = t.knownClusters(candidates, segments, hints.sample)
	t.hints[key] = hints
	return hints
}

// narrow applies the hints to an object with several candidates. None of them reads the result of another.
func (t *Topology) narrow(tie *model.Tie, c candidates, origin Origin, w *model.Workload) {
	byPath := t.hintsOf(origin, c.clusters)
	sample, like, known := byPath.sample, byPath.like, byPath.known
	named := t.namedBy(w, c.models)
	neighbours := t.neighbours[origin.neighbourhood()]
	hint := func(clusters []*model.Cluster, message string) {
		tie.Clusters, tie.Grade = clusters, model.Hinted
		tie.Chain = append(slices.Clip(tie.Chain), model.Related{Message: message})
	}
	switch {
	case byPath.isRetired && len(c.clusters) > 0:
		tie.Grade, tie.Otherwise = model.Ungraded, unseen
		tie.Doubt = unproven(retired, model.RemedyListWorkloads)
	case len(t.Clusters) == 1 && len(known) == 1:
		hint(c.models, "the repository shows no other cluster")
	case byPath.isLike:
		cluster := t.byGroup[like.group].Cluster
		hint([]*model.Cluster{cluster}, like.path+" is named like it")
		tie.Path = like.path
		// A finding needs no like name if it holds wherever the other evidence allows the workload to run.
		switch {
		case w != nil && slices.Contains(clustersOf(t.residents[identityOf(w.Object)]), cluster):
			tie.Otherwise = tie.Clusters
		case slices.Contains(named, cluster):
			tie.Otherwise = named
		case c.grade != model.Ungraded:
			tie.Otherwise = c.models
		default:
			tie.Otherwise = unseen
		}
		if len(tie.Otherwise) > 1 || tie.Otherwise[0] != cluster {
			tie.Doubt = likely("only the name of "+like.path+" shows that it runs in "+cluster.Name, model.RemedyListWorkloads)
		}
	case named != nil:
		hint(named, "it selects or tolerates one of its pools")
	case neighbours != nil:
		hint(clustersOf(neighbours), "the workloads beside it were seen to run there")
		tie.Doubt = likely("only the workloads beside it show where it runs", model.RemedyListWorkloads)
		tie.Otherwise = unseen
	case sample != "":
		tie.Grade, tie.IsSample, tie.Otherwise = model.Ungraded, true, unseen
		tie.Doubt = unproven("it lies in "+sample+", and nothing deploys it", model.RemedyListWorkloads)
	case c.grade != model.Ungraded:
	case len(known) > 0 && w != nil && len(w.Doubts) > 0: // two guesses make no warning
		tie.Doubt = unproven("nothing shows which cluster it runs in, and "+w.Doubts[0].Why, model.RemedyListWorkloads)
		tie.Otherwise = unseen
	case len(known) > 0:
		hint(t.modelsOf(known), "the repository shows no other clusters")
		tie.Doubt = likely("nothing shows which cluster it runs in", model.RemedyListWorkloads)
		tie.Otherwise = unseen
	case len(c.clusters) > 0:
		tie.Doubt = unproven("nothing shows which cluster it runs in, and "+byPath.whyNotKnown, model.RemedyListWorkloads)
		tie.Otherwise = unseen
	}
}

// knownClusters is the hint that there is no sign of another cluster. It returns those that an object's path allows,
// and the reason in case there are none.
func (t *Topology) knownClusters(all []*Cluster, segments []segment, sample string) ([]*Cluster, string) {
	if t.signOfAnother != "" {
		return nil, t.signOfAnother
	}
	if at := slices.IndexFunc(segments, t.namesSibling); at >= 0 {
		return nil, segments[at].path + " may be another"
	}
	isAllowed := func(c *Cluster) bool {
		fitsPath := c.entry != nil || !c.alias.isRuledOutBy(segments)
		return fitsPath && c.isFor(sample)
	}
	return list.Filter(all, isAllowed), "its path names another stage or cloud"
}

// namesSibling holds for a folder such as shop-east, where the clusters are shop-north and shop-south.
func (t *Topology) namesSibling(s segment) bool {
	isOfFamily := func(c *Cluster) bool { return c.alias.family == s.words[0] }
	isKnown := func(a alias) bool { return isSubset(s.words, a.words) }
	return len(list.Filter(t.Clusters, isOfFamily)) > 1 && !slices.ContainsFunc(t.aliases, isKnown)
}

// isFor reports whether the workloads in a folder of samples may be for the cluster: its spec is there too.
func (c *Cluster) isFor(sample string) bool {
	return sample == "" || slices.ContainsFunc(c.Specs, func(spec *Spec) bool { return source.Under(spec.Source, sample) })
}

// likeNames is the hint that a path shares words with one of the candidates alone.
func (t *Topology) likeNames(segments []segment, candidates []*Cluster, sample string) (likeness, bool) {
	if len(segments) == 0 {
		return likeness{}, false
	}
	aliases := t.aliases
	if len(candidates) < len(t.Clusters) {
		aliases = list.Map(candidates, func(c *Cluster) alias { return c.alias })
	}
	like, found := likeliest(segments, aliases)
	return like, found && t.byGroup[like.group].isFor(sample)
}

// allowForGuessedPools adds a doubt where a like name gave the cluster some of its pools.
func (t *Topology) allowForGuessedPools(tie *model.Tie, c *Cluster, w *model.Workload) {
	if c.guess.Message == "" || tie.Grade == model.Declared {
		return
	}
	tie.Otherwise = t.namedBy(w, t.all)
	if !slices.Contains(tie.Otherwise, c.Cluster) {
		tie.Otherwise = unseen
	}
	if len(tie.Otherwise) > 1 || tie.Otherwise[0] != c.Cluster {
		tie.Doubt = likely("only a like name shows that "+c.guess.Span.File+" is for "+c.Name, model.Advice(listPools))
	}
}

// addLoosePools lets a workload meet the pools of no known cluster that it names, since they may be its own cluster's.
func (t *Topology) addLoosePools(tie *model.Tie, w *model.Workload) {
	if len(t.loose) == 0 || len(tie.Clusters) != 1 || w == nil {
		return
	}
	own := tie.Clusters[0]
	if slices.ContainsFunc(t.loose, func(c *Cluster) bool { return c.Cluster == own }) {
		return
	}
	named := t.namedBy(w, append(models(t.loose), own))
	if len(named) == 0 || slices.Contains(named, own) {
		return
	}
	*tie = model.Tie{
		Candidates: append(list.Filter(tie.Candidates, func(c *model.Cluster) bool { return !slices.Contains(named, c) }), named...),
		Clusters:   named, Grade: model.Hinted, Chain: []model.Related{{Message: "it selects or tolerates one of its pools"}},
	}
}

// namedBy is the hint that a workload selects or tolerates what is the own of a pool in some of the clusters.
func (t *Topology) namedBy(w *model.Workload, clusters []*model.Cluster) []*model.Cluster {
	if w == nil {
		return nil
	}
	return t.names.Best(w, clusters)
}
