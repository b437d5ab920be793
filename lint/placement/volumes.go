package placement

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// volumeFilter tests whether a node of the pool can reach the pod's volumes. What cannot be told changes no verdict.
var volumeFilter = filter{judge: (*Pod).judgeVolumes, key: volumesKey, poolKey: guessesKey, selects: true}

// driverZoneKeys are labels that CSI drivers set to the node's zone.
var driverZoneKeys = []string{
	"topology.ebs.csi.aws.com/zone", "topology.gke.io/zone", "topology.disk.csi.azure.com/zone",
}

// mostChoices bounds the combinations of affinity terms that are tried.
const mostChoices = 256

func volumesKey(key *keyBuffer, w *model.Workload) {
	for _, volume := range w.Volumes {
		key.texts(volume.Source.Kind, volume.Source.Name)
		for _, term := range volume.Terms {
			key.requirements(term.Expressions)
		}
	}
}

// guessesKey adds to labelsKey, which has the labels that volumes ask for too.
func guessesKey(key *keyBuffer, pool *model.Pool, reads interest) {
	for _, name := range reads.labels {
		label := LabelOf(pool, name)
		key.flags(label.Guessed || label.Presumed)
	}
}

// reach is a volume with one alternative for each of its terms.
type reach struct {
	volume *model.Volume
	terms  []alternative
}

// compileVolumes leaves out what cannot be read of a term, which only makes it match more nodes.
func compileVolumes(w *model.Workload) []reach {
	var all []reach
	for i := range w.Volumes {
		compiled := reach{volume: &w.Volumes[i]}
		for _, term := range w.Volumes[i].Terms {
			var choice alternative
			choice.add(term.Expressions)
			for at, test := range choice.keys {
				choice.keys[at].key = topologyKey(test)
			}
			compiled.terms = append(compiled.terms, choice)
		}
		all = append(all, compiled)
	}
	return all
}

// topologyKey returns the usual name of the label that a test is on.
func topologyKey(test keyTest) string {
	// Azure's driver gives a node outside any zone an empty value, which the usual label never has.
	noZone := func(r requirement) bool { return slices.ContainsFunc(r.written.Values, model.Value.Empty) }
	if slices.Contains(driverZoneKeys, test.key) && !slices.ContainsFunc(test.requirements, noZone) {
		return corev1.LabelTopologyZone
	}
	return platform.CurrentKey(test.key)
}

// demands holds all that one node must meet, by label.
type demands map[string][]requirement

func (d demands) and(choice alternative) demands {
	both := demands{}
	maps.Copy(both, d)
	for _, test := range choice.keys {
		key := topologyKey(test)
		both[key] = slices.Concat(both[key], test.requirements)
	}
	return both
}

// judgeVolumes narrows the pod's own choices by one volume after another, since one node has to meet them all.
func (p *Pod) judgeVolumes(pool *model.Pool, record func(Reason)) Result {
	if len(p.volumes) == 0 || p.skipsScheduler() {
		return Result{}
	}
	var choices []demands
	for _, own := range p.selector.alternatives {
		if own.judge(pool, p.selector.passive, func(Reason) {}) != Blocked {
			choices = append(choices, demands{}.and(own))
		}
	}
	if len(choices) == 0 {
		choices = []demands{{}}
	}
	for _, each := range p.volumes {
		if len(choices)*len(each.terms) > mostChoices {
			choices = []demands{{}}
		}
		var reason Reason
		choices, reason = p.narrow(choices, each, pool)
		record(reason)
		if reason.Verdict == Blocked {
			return Result{Verdict: Blocked}
		}
	}
	return Result{}
}

// narrow returns the choices that are left once a node must reach a volume too.
func (p *Pod) narrow(choices []demands, volume reach, pool *model.Pool) (left []demands, reason Reason) {
	best := volumeTest{verdict: Blocked}
	for _, term := range volume.terms {
		for _, choice := range choices {
			test := p.testTerm(term, choice, pool)
			if test.verdict != Blocked {
				left = append(left, choice.and(term))
			}
			if best.finding == "" || test.verdict < best.verdict {
				best = test
			}
		}
	}
	reason = Reason{Volume: volume.volume, PodSpan: best.volumeAt, PoolSpan: best.otherAt}
	reason.text = fmt.Sprintf("%s needs %s, and %s",
		volume.volume.Source.Title(), describeTerms(volume.volume.Terms), best.finding)
	switch best.verdict {
	case Blocked:
		reason.Verdict = Blocked
	case Unknown:
		reason.text, reason.NotJudged = "a volume was not judged: "+reason.text, true
	case Fits, Avoids:
	}
	return left, reason
}

// volumeTest is how one term of a volume fares on a pool.
type volumeTest struct {
	verdict Verdict
	finding string
	// volumeAt is the requirement that decides, and otherAt what it was held against.
	volumeAt, otherAt model.Span
}

func (p *Pod) testTerm(term alternative, choice demands, pool *model.Pool) volumeTest {
	worst := volumeTest{verdict: Unknown, finding: "a part of that cannot be read"}
	for i, test := range term.keys {
		label := p.provenLabel(pool, test.key)
		got := volumeTest{
			satisfiable(test.key, label, test.requirements), describeLabel(test.key, label),
			test.requirements[0].written.Span, label.Span,
		}
		if earlier := choice[test.key]; got.verdict != Blocked && conflicts(test, label, earlier) {
			last := earlier[len(earlier)-1].written
			got.verdict, got.finding, got.otherAt = Blocked, "the pod also needs "+Describe(last), last.Span
		}
		if i == 0 || got.verdict > worst.verdict {
			worst = got
		}
	}
	return worst
}

// conflicts reports whether no value of a label meets both a test and earlier requirements.
// The label need not be known.
func conflicts(test keyTest, label model.Label, earlier []requirement) bool {
	if label.State == model.LabelUnknown {
		label = model.Label{State: model.LabelOpen, Optional: true}
	}
	return len(earlier) > 0 && satisfiable(test.key, label, earlier) != Blocked &&
		satisfiable(test.key, label, slices.Concat(earlier, test.requirements)) == Blocked
}

// provenLabel takes a guess for unknown. So it does an absence, unless pools declare the label:
// a CSI driver may set any.
func (p *Pod) provenLabel(pool *model.Pool, key string) model.Label {
	label := LabelOf(pool, key)
	isUnproven := label.Guessed || label.Presumed
	if label.State == model.LabelAbsent {
		isUnproven = isUnproven || platform.SetAtRunTime(key) || !anyPoolHas(p.cluster, key)
	}
	if isUnproven {
		return model.Label{State: model.LabelUnknown, Span: pool.Span}
	}
	return label
}

func describeTerms(terms []model.Term) string {
	var choices []string
	for _, term := range terms {
		var all []string
		for i := range term.Expressions {
			all = append(all, Describe(&term.Expressions[i]))
		}
		choices = append(choices, strings.Join(all, " with "))
	}
	return strings.Join(slices.Compact(choices), " or ")
}
