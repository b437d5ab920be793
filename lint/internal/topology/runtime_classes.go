package topology

import (
	"maps"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// deployRuntimeClasses gives each cluster the classes that may be deployed to it, and else those that were seen there.
func (t *Topology) deployRuntimeClasses() {
	deployed, seen := map[*model.Cluster][]*model.RuntimeClass{}, map[*model.Cluster][]*model.RuntimeClass{}
	for _, class := range t.RuntimeClasses {
		into := deployed
		if class.Origin.Site.Kind == Observed {
			into = seen
		}
		for _, cluster := range t.Tie(class.Origin, nil).Clusters {
			into[cluster] = append(into[cluster], class.RuntimeClass)
		}
	}
	for _, c := range t.Clusters {
		c.RuntimeClasses = classesByName(seen[c.Cluster])
		maps.Copy(c.RuntimeClasses, classesByName(deployed[c.Cluster]))
	}
}

// classesByName leaves out a name that is defined twice in different ways, since the files do not tell which is applied.
func classesByName(classes []*model.RuntimeClass) map[string]*model.RuntimeClass {
	byName := map[string]*model.RuntimeClass{}
	for _, class := range classes {
		if other, seen := byName[class.Name]; !seen {
			byName[class.Name] = class
		} else if other != nil && summary(other) != summary(class) {
			byName[class.Name] = nil
		}
	}
	return byName
}

func summary(class *model.RuntimeClass) string {
	var parts []string
	for _, toleration := range class.Tolerations {
		parts = append(parts, toleration.String(), toleration.Seconds.Text)
	}
	for _, entry := range class.NodeSelector {
		parts = append(parts, entry.Key.Text, entry.Values[0].Text)
	}
	for _, need := range class.Overhead {
		parts = append(parts, need.Resource, need.Amount.Quantity(need.Resource))
	}
	return strings.Join(parts, "\n")
}
