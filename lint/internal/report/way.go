package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// yaml writes a way as whole fields, since a second tolerations or nodeSelector would replace the first.
func (why Why) yaml(w *model.Workload, way placement.Way) string {
	var lines []string
	selector := slices.Clone(w.NodeSelector)
	indexOf := func(entry model.Requirement) int {
		return slices.IndexFunc(selector, func(other model.Requirement) bool { return other.Key == entry.Key })
	}
	if way.DropAffinity {
		lines = append(lines, "# remove the required node affinity, at "+fileLine(why.Workspace, w.RequiredAt))
	}
	for _, entry := range way.Drop {
		at := indexOf(entry)
		if at >= 0 {
			selector = slices.Delete(selector, at, at+1)
		}
		if at >= 0 || !way.DropAffinity {
			lines = append(lines, fmt.Sprintf("# remove %s, at %s",
				placement.Describe(&entry), fileLine(why.Workspace, entry.Span)))
		}
	}
	var reselects bool
	for _, entry := range way.Select {
		if at := indexOf(entry); at >= 0 {
			selector[at], reselects = entry, true
		} else {
			lines = append(lines, fmt.Sprintf("# add %q to the values of %s, at %s",
				entry.Values[0].Text, entry.Key.Text, fileLine(why.Workspace, entry.Span)))
		}
	}
	if reselects {
		lines = append(lines, "nodeSelector:")
		for _, entry := range selector {
			isNew := slices.ContainsFunc(way.Select, func(other model.Requirement) bool {
				return other.Key == entry.Key
			})
			if isNew || !why.isConfidential(entry.Key, entry.Values[0]) {
				lines = append(lines, fmt.Sprintf("  %s: %q", entry.Key.Text, entry.Values[0].Text))
			} else {
				lines = append(lines, why.keep(entry.Span))
			}
		}
	}
	if len(way.Tolerate) > 0 {
		if w.Maker != nil && w.Maker.Setting != nil && w.Maker.Remote {
			if key := w.Maker.Setting(w.Part, "tolerations").Key; key != "" {
				lines = append(lines, "# in the release's values, as "+key)
			}
		}
		lines = append(lines, "tolerations:")
		for _, item := range list.Map(way.Tolerate, placement.TolerationFor) {
			lines = append(lines, "  - "+item)
		}
		for _, t := range w.Tolerations {
			if why.isConfidential(t.Key, t.Value) {
				lines = append(lines, why.keep(t.Key.Or(t.Value).Span))
			} else {
				lines = append(lines, "  - "+asWritten(t))
			}
		}
	}
	return strings.Join(list.Map(lines, Clean), "\n") + "\n"
}

func (why Why) isConfidential(key, value model.Value) bool {
	files := why.Workspace.Confidential()
	return files.Holds(key.Span) || files.Holds(value.Span)
}

// keep stands for an entry that may not be shown.
func (why Why) keep(at model.Span) string {
	return "  # keep the entry at " + fileLine(why.Workspace, at)
}

func asWritten(t model.Toleration) string {
	var fields []string
	add := func(format string, value model.Value) {
		if value.Text != "" {
			fields = append(fields, fmt.Sprintf(format, value.Text))
		}
	}
	add("key: %q", t.Key)
	add("operator: %s", t.Operator)
	add("value: %q", t.Value)
	add("effect: %s", t.Effect)
	add("tolerationSeconds: %s", t.Seconds)
	return "{" + strings.Join(fields, ", ") + "}"
}
