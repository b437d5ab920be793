package rules

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// doubtTaintedElsewhere says that a taint may be set in a place that was not read.
const doubtTaintedElsewhere model.DoubtKind = "tainted-elsewhere"

// mayBeIntended returns the doubt of a finding that is true, and often no mistake.
func mayBeIntended(why string) model.Doubt {
	return model.Doubt{Kind: model.DoubtIntended, Why: why, Allows: model.Note}
}

// mayHaveMorePools returns the doubt of a finding that a pool in no file would undo.
func mayHaveMorePools(cluster *model.Cluster, allows model.Severity) model.Doubt {
	return model.Doubt{Kind: model.DoubtOpenCluster, Why: cluster.MorePools.Why, Allows: allows}
}

// doubtToolSettings says that a file may never reach the API server as it is written.
const doubtToolSettings model.DoubtKind = "tool-settings"

// doubtAccepted says that the API server may take an object in spite of its mistake.
const doubtAccepted model.DoubtKind = "accepted"

var (
	mayChangePods = model.Doubt{
		Kind: doubtAccepted, Allows: model.Warning, Why: "admission may change the pods before they are validated",
	}
	mayBeRewritten = model.Doubt{
		Kind: model.DoubtUnknownKind, Allows: model.Warning, Why: "its operator or chart may rewrite this",
	}
)

// mayBeToolSettings reports whether a workload was found by its shape, in a file that is no object and that
// nothing deploys.
func mayBeToolSettings(w *model.Workload) bool {
	isNoObject := w.Kind == "" || w.Name == ""
	return w.UnknownKind && isNoObject && len(w.Entries)+len(w.Via) == 0
}

// mayTakeAnyType returns the doubt of a finding about a YAML type in such a file.
func mayTakeAnyType(at model.Span) model.Doubt {
	return model.Doubt{
		Kind: doubtToolSettings, Span: at, Allows: model.Note,
		Why:    "nothing is seen to deploy this file, and a tool that reads it may take the value as a string",
		Remedy: model.Advice("if it holds a chart's values, list it under releases in the config"),
	}
}

// mayBeQuoted returns the doubt of a finding about a YAML type in the values of a chart that was not rendered.
func mayBeQuoted(at model.Span) model.Doubt {
	return model.Doubt{
		Kind: doubtToolSettings, Span: at, Allows: model.Warning,
		Why: "its chart was not rendered, and may quote the value",
	}
}

// onChartDefaults reports whether the workload comes from a chart that nothing is seen to install.
func onChartDefaults(w *model.Workload) bool {
	isChart := func(file string) bool { return path.Base(file) == "Chart.yaml" }
	return len(w.Via) == 0 && slices.ContainsFunc(w.Entries, isChart)
}

func mayBeFilledIn(at model.Span) model.Doubt {
	return model.Doubt{
		Kind: doubtToolSettings, Span: at, Allows: model.Note,
		Why:    "whoever installs the chart may give it the values",
		Remedy: model.Advice("list the chart and its values under releases in the config"),
	}
}

// nodeAgent finds the names of what runs on every node. Its chart often tolerates every taint by default.
var nodeAgent = regexp.MustCompile(`(?i)daemon-?set|node-?(exporter|agent|plugin|problem|local|feature|termination)|` +
	`device-?plugin|dcgm|fluent-?bit|promtail|filebeat|falco|cilium|calico|spegel|kured|csi.*node|\bnode\b|\bagents?\b`)

// chartMayTolerate reports whether the workload is told from values that leave some taints to the chart's defaults.
func (p *workloadPass) chartMayTolerate(taints []poolTaint) bool {
	w := p.workload
	switch {
	case !w.InValues || len(w.Tolerations) > 0:
		return false
	case nodeAgent.MatchString(cmp.Or(w.Part, w.Name)):
		return true
	}
	setsTolerations := func(part *model.Workload) bool {
		return len(part.Tolerations) > 0 && part.Span.File == w.Span.File && part.ID() == w.ID()
	}
	return !slices.ContainsFunc(taints, isCustom) && !slices.ContainsFunc(p.inventory.Workloads, setsTolerations)
}

// isCustom holds for a taint that no chart can know. Device plug-ins and add-ons tolerate the others by default.
func isCustom(taint poolTaint) bool {
	usual := []string{criticalAddonsKey, "nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron"}
	return !slices.Contains(usual, taint.Key.Text)
}

func mayTolerateByDefault(taint *model.Taint) model.Doubt {
	return model.Doubt{
		Kind: model.DoubtNoEvidence, Allows: model.Note,
		Why:    "its chart was not rendered, and may tolerate " + taint.Key.Text + " by default",
		Remedy: model.Advice("run taintlint fetch"),
	}
}
