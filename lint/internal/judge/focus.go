package judge

import (
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// focus says what is to be judged of the earlier side. Its findings only excuse today's, so the rest cannot matter.
// The zero focus is on everything.
type focus struct {
	objects map[model.Object]bool
	rules   map[string]bool
}

func focusOn(findings []model.Finding, s *inventory.Result) focus {
	on, sources := focus{map[model.Object]bool{}, map[string]bool{}}, remoteSources(s.Inventory.Workloads)
	for _, f := range findings {
		if rules.RestsOnOthers(f) {
			return focus{}
		}
		on.objects[sources.versionless(f.Object)], on.rules[f.Rule] = true, true
	}
	return on
}

func (f focus) hasObject(o model.Object, sources remoteMakers) bool {
	return f.objects == nil || f.objects[sources.versionless(o)]
}

func (f focus) hasRule(name string) bool { return f.rules == nil || f.rules[name] }
