package poolspec

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// FindStrayTaints records a list of taints below node that is misspelled, or is anywhere but at the path home.
func (d *Draft) FindStrayTaints(node *document.Node, home string) {
	list := model.TaintList{Owner: d.Owner, Consumer: d.Reading.Format.Consumer}
	var walk func(node *document.Node, path string)
	walk = func(node *document.Node, path string) {
		for _, field := range node.Entries() {
			key, here := field.Key.Text, strings.TrimPrefix(path+"."+field.Key.Text, ".")
			oddity := model.Oddity{
				Kind: model.Misplaced, Section: model.InTaints, Field: key, Found: field.Key, Want: home,
			}
			isNamedLikeIt := key == "taints" || key == "tolerations" || spelling.Typo(key, "taints")
			switch {
			case here == home || here == "status" || !field.Value.Filled():
				continue
			case !field.Value.Is(model.List) || !isNamedLikeIt:
				walk(field.Value, here)
				continue
			case strings.TrimSuffix(here, key) == strings.TrimSuffix(home, "taints"):
				oddity.Kind, oddity.Want = model.Misspelled, "taints"
			}
			list.Oddities = append(list.Oddities, oddity)
			d.UnknownTaints(field.Key)
		}
	}
	walk(node, "")
	d.Reading.AddTaintList(list)
}

// FindStrays records the labels or taints at any of some wrong paths. They belong at the first of the paths homes.
func (d *Draft) FindStrays(spec *document.Node, section model.Section, homes, wrong Paths) {
	for _, path := range wrong {
		holder, steps := d.Reading.start(spec, path)
		want := string(homes[0])
		if steps != string(path) {
			want += " in the pool's spec"
		}
		way, name := splitLast(steps)
		field := holder.At(way).Field(name)
		if field == nil || len(field.Value.Entries())+len(field.Value.List()) == 0 {
			continue
		}
		stray := model.Oddity{Kind: model.Misplaced, Section: section, Field: name, Found: field.Key, Want: want}
		d.Reading.AddTaintList(model.TaintList{
			Owner: d.Owner, Consumer: d.Reading.Format.Consumer, Oddities: []model.Oddity{stray},
		})
		// The pods that count on them are not at fault.
		if section == model.InLabels {
			d.UnknownLabels(field.Key)
		} else {
			d.UnknownTaints(field.Key)
		}
		gap := &d.Gaps[len(d.Gaps)-1]
		gap.Why, gap.Remedy, gap.Hole = "they are in the wrong place", model.Advice("move them to "+want), ""
	}
}
