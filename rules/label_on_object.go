package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// labelsOnObjects returns the pools with a label in their own metadata that workloads select, and that no node has.
// Any object may have labels, so only such a selector shows that one was meant for the nodes.
func (c *Checker) labelsOnObjects() (causes []*cause) {
	unplaced, byPool := c.labelsOfNoNode(), map[model.Span]*cause{}
	if len(unplaced) == 0 {
		return nil
	}
	for _, w := range c.inventory.Workloads {
		mayMeet := func(label objectLabel) bool { return slices.Contains(w.Tie.Candidates, label.cluster) }
		for _, entry := range labelsSelectedBy(w) {
			labels := unplaced[labelOf(entry)]
			at := slices.IndexFunc(labels, mayMeet)
			if at < 0 {
				continue
			}
			label := labels[at]
			each := byPool[label.pool.Span]
			if each == nil {
				each = label.cause()
				byPool[label.pool.Span], causes = each, append(causes, each)
			}
			if !each.objects[w.Object] {
				each.objects[w.Object] = true
				selector := model.Related{Span: entry.Span, Message: w.Title() + " selects it"}
				each.finding.Related = append(each.finding.Related, selector)
			}
		}
	}
	return causes
}

type objectLabel struct {
	model.DeclaredLabel
	pool    *model.Pool
	cluster *model.Cluster
}

func (c *Checker) labelsOfNoNode() map[selectedLabel][]objectLabel {
	labels := map[selectedLabel][]objectLabel{}
	for _, cluster := range c.inventory.Clusters {
		for _, pool := range cluster.Pools {
			for _, label := range pool.ObjectLabels {
				nodesLackIt := placement.LabelOf(pool, label.Key.Text).State == model.LabelAbsent
				if text := (selectedLabel{label.Key.Text, label.Value.Text}); nodesLackIt && !isRemote(label.Key.Span) {
					labels[text] = append(labels[text], objectLabel{label, pool, cluster})
				}
			}
		}
	}
	for _, cluster := range c.inventory.Clusters {
		for _, pool := range cluster.Pools {
			for key, label := range pool.Labels {
				for _, value := range label.Values {
					delete(labels, selectedLabel{key, value})
				}
			}
		}
	}
	return labels
}

func (l objectLabel) cause() *cause {
	written := l.Key.Text + "=" + l.Value.Text
	return &cause{
		finding: model.Finding{
			Rule: misplacedField.name, Severity: model.Warning, Object: l.pool.Object, Subject: written,
			Message: fmt.Sprintf("%s has %s in its own metadata, so its nodes do not get it", l.pool.Title(), written),
			Span:    l.Key.Span, Label: "labels the object, and no node",
			Help: "move it to the labels that its spec gives to its nodes",
		},
		objects:  map[model.Object]bool{},
		explains: func(f *model.Finding) bool { return ruleNamed(f.Rule) == &unschedulablePod },
	}
}
