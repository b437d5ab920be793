package config

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

func (d *decoder) machines(node *document.Node) map[string]*model.Machine {
	byType := map[string]*model.Machine{}
	for _, item := range d.list(node, "machines") {
		var name model.Value
		resources := model.Resources{}
		d.fields(item, "a machine", handlers{
			"type":   func(n *document.Node) { name = d.text(n, "type") },
			"cpu":    func(n *document.Node) { resources["cpu"] = d.amount(n, "cpu") },
			"memory": func(n *document.Node) { resources["memory"] = d.memory(n) },
			"resources": func(n *document.Node) {
				for _, field := range d.entries(n, "resources") {
					resources[field.Key.Text] = d.amount(field.Value, field.Key.Text)
				}
			},
		}, "type", "cpu", "memory")
		if byType[name.Text] != nil {
			d.failf(name.Span, "two machines have the type %q", name.Text)
		}
		byType[name.Text] = machines.Stated(name.Text, resources)
	}
	return byType
}

// memory refuses a forgotten unit, which would make every pod too large.
func (d *decoder) memory(node *document.Node) model.Amount {
	const mebibyte = 1 << 20 * model.Whole
	amount := d.amount(node, "memory")
	if amount > 0 && amount < mebibyte {
		d.failf(node.Span, "memory of %s is less than 1Mi; give it a unit, as in 32Gi or 512Mi", node.Text)
	}
	return amount
}

func (d *decoder) amount(node *document.Node, what string) model.Amount {
	amount, valid := requests.Amount(node.Value)
	if !valid {
		d.failf(node.Span, "%s must be a quantity, such as 4 or 512Gi", what)
	}
	return amount
}
