package rules

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// isRemote reports whether a position only stands in for text of a remote chart or base.
func isRemote(span model.Span) bool { return span.StandIn != 0 }

// isActionable reports whether a finding is worth telling. Where a remote source's own text is at fault,
// that is only so if it keeps pods from running where they should.
func (p *workloadPass) isActionable(about topic, finding model.Finding) bool {
	if !isRemote(finding.Span) || finding.Refused {
		return true
	}
	w := p.workload
	meetsOnlyCluster := w.Tie.Grade != model.Ungraded && len(w.Tie.Clusters) == 1
	knowsCluster := w.Tie.InEach || meetsOnlyCluster
	missesOwnPool := p.rule.missesPool && knowsCluster
	return about == nowhereToRun || about == noRoom || missesOwnPool
}

// settingOf returns the key of the values that sets one of a workload's fields.
func settingOf(w *model.Workload, field string) model.Setting {
	if w.Maker == nil || w.Maker.Setting == nil {
		return model.Setting{}
	}
	return w.Maker.Setting(w.Part, field)
}

// moveToSetting moves a finding about remote text to the nearest key that the user wrote.
func moveToSetting(finding *model.Finding, setting model.Setting) {
	if isRemote(finding.Span) && !setting.At.IsZero() {
		setting.At.StandIn, setting.At.Derived = finding.Span.StandIn, true
		finding.Span = setting.At
	}
}

// helpToTolerate says how a workload comes to tolerate some taints, and moves the finding to where that is done.
func helpToTolerate(finding *model.Finding, w *model.Workload, taints []poolTaint) string {
	setting, entries := settingOf(w, "tolerations"), tolerationsFor(taints)
	switch {
	case w.Maker == nil, !w.Maker.Remote && setting.Key == "":
		return addTolerations(taints)
	case !w.Maker.Remote:
		return addTolerations(taints) + "; the chart takes them from " + setting.Key
	case setting.Key == "":
		return howToPatch(w, setting, "tolerations") + " that adds to its tolerations: " + entries
	}
	moveToSetting(finding, setting)
	finding.Setting = setting.Key
	if setting.Written {
		return "set " + setting.Key + " to also hold " + entries
	}
	help := "set " + inValues(setting) + " to hold " + entries
	if slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool { return isRemote(t.Span) }) {
		help += ", and repeat the chart's defaults there, since a list replaces them"
	}
	return help
}

func inValues(setting model.Setting) string {
	if setting.Where == "" || setting.Written {
		return setting.Key
	}
	return setting.Key + " (" + setting.Where + ")"
}

// howToPatch is the way to change a field that no value is known to set.
func howToPatch(w *model.Workload, setting model.Setting, field string) string {
	switch {
	case w.Maker.Setting == nil:
		return "add a patch"
	case setting.Missing:
		return "the chart has no value for this pod's " + field + ", so add a post-render patch"
	}
	return "set a value or a post-render patch"
}

// helpToOverride adds, to a finding about one of a remote source's own fields, how the user can change that.
func (p *workloadPass) helpToOverride(finding *model.Finding) {
	w, field := p.workload, fieldAt(p.workload, finding.Span)
	isAboutWhole := field == "" && !finding.Refused
	if w.Maker == nil || !isRemote(finding.Span) || isAboutWhole {
		return
	}
	var setting model.Setting
	if field != "" {
		setting = settingOf(w, field)
	}
	moveToSetting(finding, setting)
	finding.Fix = model.Fix{}
	switch {
	case setting.Key == "":
		finding.Help += "; it is written in a remote source: " + howToPatch(w, setting, field)
	case field == "nodeSelector":
		finding.Help += "; it is the chart's, so set " + inValues(setting) + ", where null removes an entry"
	default:
		finding.Help += "; it is the chart's, so set " + inValues(setting)
	}
}

// fieldAt names the scheduling field of a workload that holds a position, or returns "".
func fieldAt(w *model.Workload, at model.Span) string {
	same := func(span model.Span) bool { return span.StandIn == at.StandIn }
	inEntry := func(r model.Requirement) bool {
		inValue := func(v model.Value) bool { return same(v.Span) }
		return same(r.Span) || slices.ContainsFunc(append([]model.Value{r.Key, r.Operator}, r.Values...), inValue)
	}
	inTerm := func(t model.Term) bool { return same(t.Span) || slices.ContainsFunc(t.Expressions, inEntry) }
	switch {
	case same(w.Span):
		return ""
	case slices.ContainsFunc(w.NodeSelector, inEntry):
		return "nodeSelector"
	case same(w.RequiredAt) || slices.ContainsFunc(w.Required, inTerm):
		return "affinity"
	case slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool {
		spans := []model.Span{t.Span, t.Key.Span, t.Operator.Span, t.Value.Span, t.Effect.Span, t.Seconds.Span}
		return slices.ContainsFunc(spans, same)
	}):
		return "tolerations"
	}
	return ""
}

// lossOf returns a loss as it bears on the workload. The list that a remote chart gives to another pod has no bearing.
func (p *workloadPass) lossOf(loss model.Loss) (model.Loss, bool) {
	if maker := p.workload.Maker; maker == nil || !maker.Remote || maker.Setting == nil {
		return loss, true
	}
	setting := settingOf(p.workload, "tolerations")
	patched := slices.ContainsFunc(p.workload.Via, func(via model.Related) bool {
		return via.Span.Compare(loss.Span) == 0
	})
	switch {
	case patched:
		return loss, true
	case setting.Key == "":
		return loss, !setting.Missing
	case loss.Ignored:
		above := loss.Field[:strings.LastIndexByte(loss.Field, '.')+1]
		isSibling := above != "" && strings.HasPrefix(setting.Key, above)
		meant := slices.Contains(loss.Instead, setting.Key) || isSibling
		loss.Instead = []string{setting.Key}
		return loss, meant
	}
	return loss, setting.At.Compare(loss.Span) == 0
}

func tolerationsFor(taints []poolTaint) string {
	entries := list.Map(taints, func(taint poolTaint) string { return placement.TolerationFor(taint.Taint) })
	return someOf(entries)
}
