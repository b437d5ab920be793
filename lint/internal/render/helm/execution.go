package helm

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	v2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/taintlint/taintlint/lint/internal/worker"
)

// execution runs the templates of a loaded chart, in a worker.
type execution struct {
	chart        *v2.Chart
	values       map[string]any
	release      common.ReleaseOptions
	capabilities *common.Capabilities
	// hasCluster is set if the deployer's lookup gets answers.
	hasCluster bool
	// lookedUp is set once a template has called lookup.
	lookedUp bool
}

// maxLeftOut limits the renders of a chart in which many templates fail.
const maxLeftOut = 16

// run returns the output by template. A template that fails and places no pod is left out, and is the result's Failure.
func (e *execution) run(result *worker.Result) (map[string]string, error) {
	funcs := functions(result)
	funcs["lookup"] = func(_, _, _, _ string) map[string]any {
		e.lookedUp = true
		return map[string]any{}
	}
	fail := funcs["fail"].(func(string) string)
	funcs["fail"] = func(message string) string {
		if e.lookedUp && e.hasCluster { // it may fail only because lookup finds nothing here
			return ""
		}
		return fail(message)
	}
	for leftOut := 0; ; leftOut++ {
		input, err := util.ToRenderValuesWithSchemaValidation(e.chart, e.values, e.release, e.capabilities, true)
		if err != nil {
			return nil, err
		}
		outputs, err := engine.Engine{CustomTemplateFuncs: funcs}.RenderWithContext(context.Background(), e.chart, input)
		if err == nil || leftOut == maxLeftOut || !e.leaveOut(err.Error()) {
			return outputs, err
		}
		result.Failure = cmp.Or(result.Failure, err.Error())
	}
}

var (
	literalKind = regexp.MustCompile(`(?m)^kind: *"?\w+"?\s*$`)
	// bearsOnPods finds what makes pods, pools or deployers, and a kind that is not written out.
	bearsOnPods = regexp.MustCompile(`(?m)(?i:toleration|nodeSelector|affinity|taint)|[cC]ontainers:|^kind:.*\{\{|` +
		`karpenter\.sh/|argoproj\.io/|\.fluxcd\.io/|` + podKind.String())
)

// leaveOut empties the innermost template that an error names, unless that may bear on pods.
func (e *execution) leaveOut(failure string) bool {
	var holder *v2.Chart
	index, latest := 0, -1
	for _, c := range withSubcharts(e.chart) {
		for i, file := range c.Templates {
			at := strings.LastIndex(failure, path.Join(c.ChartFullPath(), file.Name)+":")
			if at > latest && !isHelper(file.Name) {
				holder, index, latest = c, i, at
			}
		}
	}
	if holder == nil || strings.HasPrefix(failure, "parse error") {
		return false
	}
	failed := holder.Templates[index]
	isPodless := literalKind.Match(failed.Data) && !bearsOnPods.Match(failed.Data)
	if !isPodless && path.Base(failed.Name) != "NOTES.txt" {
		return false
	}
	// Others may include it for a checksum, or use what it defines.
	definitions := &common.File{Name: path.Join(path.Dir(failed.Name), "_"+path.Base(failed.Name)), Data: failed.Data}
	holder.Templates = append(slices.Clone(holder.Templates), definitions)
	holder.Templates[index] = &common.File{Name: failed.Name, Data: []byte(`{{ "" }}`)}
	return true
}

func withSubcharts(c *v2.Chart) []*v2.Chart {
	all := []*v2.Chart{c}
	for _, sub := range c.Dependencies() {
		all = append(all, withSubcharts(sub)...)
	}
	return all
}

var asksForAction = regexp.MustCompile(`\.Release\.(IsUpgrade|IsInstall|Revision)`)

// addUpgrade puts in the output of each template that makes more objects at an upgrade, as one with a migration does.
func (e *execution) addUpgrade(outputs map[string]string) {
	mayDiffer := func(file *common.File) bool {
		return asksForAction.Match(file.Data) && podKindLine.Match(file.Data)
	}
	holdsOne := func(c *v2.Chart) bool { return slices.ContainsFunc(c.Templates, mayDiffer) }
	if !slices.ContainsFunc(withSubcharts(e.chart), holdsOne) {
		return
	}
	e.release.IsInstall, e.release.IsUpgrade, e.release.Revision = false, true, 2
	upgraded, _ := e.run(&worker.Result{}) // it may fail for want of what the install left in the cluster
	for name, text := range upgraded {
		if len(releaseutil.SplitManifests(text)) > len(releaseutil.SplitManifests(outputs[name])) {
			outputs[name] = text
		}
	}
}
