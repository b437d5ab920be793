package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// tolerators holds the workloads that may be in one cluster, by their tolerations.
type tolerators struct {
	cluster *model.Cluster
	table   *placement.Table
	byText  map[string]*tolerationGroup
	// byValue holds the groups by the value that they compare, or under anyValue.
	byValue map[string][]*tolerationGroup
	// valuesOn holds, for each pool, the values of the workloads that may select it. It is nil until it is needed.
	valuesOn map[int]map[string]bool
}

const anyValue = "*"

// tolerationGroup holds the workloads that have the same toleration. Groups are numbered as they are found.
type tolerationGroup struct {
	number     int
	toleration *model.Toleration
	members    []tolerator
}

type tolerator struct {
	workload   *model.Workload
	toleration *model.Toleration
}

// toleratorsIn counts the tolerations of a RuntimeClass for the class, and for each pod that names it.
func (c *Checker) toleratorsIn(cluster *model.Cluster, workloads []*model.Workload) *tolerators {
	x := &tolerators{
		cluster: cluster, table: c.table,
		byText: map[string]*tolerationGroup{}, byValue: map[string][]*tolerationGroup{},
	}
	for _, w := range workloads {
		x.add(w, w.Tolerations)
		if class := cluster.RuntimeClasses[w.RuntimeClass.Text]; class != nil {
			x.add(w, class.Tolerations)
		}
	}
	for _, class := range c.inventory.RuntimeClasses {
		if cluster.RuntimeClasses[class.Name] == class {
			x.add(barePod(class), class.Tolerations)
		}
	}
	return x
}

func (x *tolerators) add(w *model.Workload, tolerations []model.Toleration) {
	for i := range tolerations {
		t := &tolerations[i]
		if !t.Known() {
			continue
		}
		group := x.byText[t.String()]
		if group == nil {
			group = &tolerationGroup{number: len(x.byText), toleration: t}
			value := anyValue
			if t.Operator.Empty() || t.Operator.Is("Equal") {
				value = t.Value.Text
			}
			x.byText[t.String()], x.byValue[value] = group, append(x.byValue[value], group)
		}
		group.members = append(group.members, tolerator{w, t})
	}
}

// near returns the groups that take a taint's value, in order. With otherValues, it adds those that take the value of
// any workload which may select the taint's pool.
func (x *tolerators) near(taint poolTaint, otherValues bool) (groups []*tolerationGroup) {
	values := map[string]bool{anyValue: true, taint.Value.Text: true}
	if otherValues {
		maps.Copy(values, x.selecting(taint.index))
	}
	for value := range values {
		groups = append(groups, x.byValue[value]...)
	}
	slices.SortFunc(groups, func(a, b *tolerationGroup) int { return cmp.Compare(a.number, b.number) })
	return groups
}

func (x *tolerators) selecting(pool int) (values map[string]bool) {
	if x.valuesOn != nil {
		return x.valuesOn[pool]
	}
	x.valuesOn = map[int]map[string]bool{}
	for value, groups := range x.byValue {
		rows := map[*placement.Verdicts]bool{}
		for _, group := range groups {
			for _, each := range group.members {
				rows[x.table.Verdicts(each.workload, x.cluster)] = true
			}
		}
		for row := range rows {
			for selected := range row.Where(maySelect) {
				if x.valuesOn[selected] == nil {
					x.valuesOn[selected] = map[string]bool{}
				}
				x.valuesOn[selected][value] = true
			}
		}
	}
	return x.valuesOn[pool]
}
