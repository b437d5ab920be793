package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

var autoscalerTags = rule{name: "autoscaler-tags", severity: model.Warning, cluster: checkAutoscalerTags}

func checkAutoscalerTags(p *pass, cluster *model.Cluster) {
	untagged := p.untaggedResources(cluster)
	for _, pool := range cluster.Pools {
		if pool.NodeTemplate == nil {
			continue
		}
		var mistakes []mistake
		for _, tag := range pool.NodeTemplate.Tags {
			if m, found := wrongTag(pool, tag); found {
				m.subject = tag.Key.Text
				mistakes = append(mistakes, m)
			}
		}
		if len(mistakes) == 0 { // a wrong tag is usually the one that seems to be missing
			mistakes = append(p.untaggedLabels(pool, cluster), untagged[pool]...)
		}
		for _, m := range mistakes {
			finding := model.Finding{
				Object: pool.Object, Span: m.at, Subject: m.subject, Label: m.label, Help: m.help,
				Doubts: placement.PoolDoubts(pool),
				Message: fmt.Sprintf("%s has %s, so the cluster autoscaler misjudges it while it has no nodes",
					pool.Title(), m.has),
			}
			if !pool.NodeTemplate.FromZero {
				finding.Doubts = append(finding.Doubts,
					mayBeIntended("the group may always have a node, which the autoscaler copies"))
			}
			p.report(finding)
		}
	}
}

func wrongTag(pool *model.Pool, tag model.Tag) (mistake, bool) {
	rest := strings.TrimPrefix(tag.Key.Text, model.NodeTemplateTag)
	switch kind, key, _ := strings.Cut(rest, "/"); kind {
	case "label":
		return wrongLabelTag(pool, key, tag)
	case "taint":
		return wrongTaintTag(pool, key, tag)
	case "resources", "autoscaling-options":
		return mistake{}, false
	}
	m := mistake{
		at: tag.Key.Span, has: "a node-template tag of no known kind", label: "the autoscaler ignores this",
		help: "put label/, taint/ or resources/ after node-template/",
	}
	if pool.Labels[rest].State == model.LabelListed {
		m.help = "change it to " + model.NodeTemplateTag + "label/" + rest
	}
	return m, true
}

func wrongLabelTag(pool *model.Pool, key string, tag model.Tag) (mistake, bool) {
	label, declared := pool.Labels[key]
	if value, single := label.Single(); single && tag.Value.Known() && value != tag.Value.Text {
		return mistake{
			at: tag.Value.Span, has: fmt.Sprintf("the label %s=%s and a tag that says %s", key, value, tag.Value.Text),
			label: "not what its nodes get", help: fmt.Sprintf("change it to %q, or change the label", value),
		}, true
	}
	// An agent may add a label with a prefix once the node runs, and a tag is the only way to announce that.
	isTypoOf := func(own string) bool { return pool.Labels[own].Own && spelling.Typo(key, own) }
	mayBeAdded := strings.Contains(key, "/") && !slices.ContainsFunc(slices.Collect(maps.Keys(pool.Labels)), isTypoOf)
	mayBeUnseen := pool.PartialLabels || mayBeAdded || platform.SetAtRunTime(key)
	return mistake{
		at: tag.Key.Span, has: "a tag for the label " + key + ", which its nodes do not get", label: "no such label",
		help: "give the nodes this label, or correct the tag",
	}, !declared && !mayBeUnseen
}

func wrongTaintTag(pool *model.Pool, key string, tag model.Tag) (mistake, bool) {
	if !tag.Value.Known() {
		return mistake{}, false
	}
	value, effect, _ := strings.Cut(tag.Value.Text, ":")
	if !slices.Contains([]string{model.NoSchedule, model.PreferNoSchedule, model.NoExecute}, effect) {
		return mistake{
			at: tag.Value.Span, has: "a tag for the taint " + key + " without a valid effect",
			label: "the autoscaler cannot use this",
			help:  `write it as "value:NoSchedule"`,
		}, true
	}
	mayMatch := func(taint model.Taint) bool {
		isSame := taint.Key.Is(key) && taint.Value.Text == value && taint.KubernetesEffect() == effect
		return !taint.Known() || isSame
	}
	return mistake{
		at:    tag.Value.Span,
		has:   fmt.Sprintf("a tag for the taint %s=%s, which its nodes do not get", key, tag.Value.Text),
		label: "no such taint",
		help:  "give the nodes this taint, or correct the tag",
	}, !slices.ContainsFunc(pool.Taints, mayMatch)
}

// untaggedLabels returns the labels that no tag announces, and by which a workload selects this pool and no other.
func (p *pass) untaggedLabels(pool *model.Pool, cluster *model.Cluster) (mistakes []mistake) {
	if !pool.NodeTemplate.Complete || !pool.NodeTemplate.FromZero {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(pool.Labels)) {
		label, want := pool.Labels[key], model.NodeTemplateTag+"label/"+key
		value, single := label.Single()
		isWanted := func(tag model.Tag) bool { return tag.Key.Is(want) }
		if !single || !label.Own || slices.ContainsFunc(pool.NodeTemplate.Tags, isWanted) {
			continue
		}
		shared := slices.ContainsFunc(cluster.Pools, func(other *model.Pool) bool {
			return other != pool && slices.Contains(other.Labels[key].Values, value)
		})
		isIt := func(entry model.Requirement) bool { return labelOf(entry) == selectedLabel{key, value} }
		selectsIt := func(w *model.Workload) bool { return slices.ContainsFunc(certainEntries(w), isIt) }
		if !shared && slices.ContainsFunc(p.meeting()[cluster], selectsIt) {
			mistakes = append(mistakes, mistake{
				at: label.Span, subject: want, has: "no tag for the label " + key + ", which pods select",
				label: "the autoscaler cannot see this",
				help:  fmt.Sprintf("tag the group %s = %q", want, value),
			})
		}
	}
	return mistakes
}

// untaggedResources returns, by pool, the resources for which a workload gets no node, since each pool that it can use
// starts from zero and has no tag for them. From a machine type the autoscaler knows only cpu, memory and GPUs:
// https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/cloudprovider/aws/aws_manager.go
func (p *pass) untaggedResources(cluster *model.Cluster) map[*model.Pool][]mistake {
	startsFromZero := func(pool *model.Pool) bool { return pool.NodeTemplate != nil && pool.NodeTemplate.FromZero }
	if !slices.ContainsFunc(cluster.Pools, startsFromZero) {
		return nil
	}
	found := map[*model.Pool][]mistake{}
	for _, w := range p.meeting()[cluster] {
		for _, need := range w.Needs {
			isKnown := slices.Contains([]string{"cpu", "memory", "nvidia.com/gpu"}, need.Resource)
			if isKnown || need.Amount == 0 || !isSurelyIn(w, cluster) || !p.needsKnownPools(w, cluster) {
				continue
			}
			want := model.NodeTemplateTag + "resources/" + need.Resource
			var pools []*model.Pool
			for i := range p.table.Verdicts(w, cluster).Where(placement.Result.MayLand) {
				pools = append(pools, cluster.Pools[i])
			}
			isBlind := func(pool *model.Pool) bool { return startsFromZero(pool) && !pool.NodeTemplate.MayHave(want) }
			if len(pools) == 0 || !list.All(pools, isBlind) {
				continue
			}
			if !slices.ContainsFunc(found[pools[0]], func(m mistake) bool { return m.subject == want }) {
				found[pools[0]] = append(found[pools[0]], mistake{
					at: pools[0].Span, subject: want, label: "the autoscaler takes its nodes to have none",
					has:  fmt.Sprintf("no tag for %s, which %s asks for", need.Resource, w.Title()),
					help: fmt.Sprintf("tag the group %s with what one node has", want),
				})
			}
		}
	}
	return found
}
