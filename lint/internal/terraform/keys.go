package terraform

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// indexedFrom is the size from which a map's keys are indexed, since searching it for each key would take quadratic
// time.
const indexedFrom = 16

// keyIndex holds the positions of a map's first keys. A map only grows at its end, so they stay true.
type keyIndex struct {
	positions map[string]int
	covered   int
}

// field returns a map's entry, or nil.
func (e *evaluator) field(m value, key string) *document.Field {
	if len(m.Fields) < indexedFrom {
		return m.Field(key)
	}
	index := e.keyIndexes[m]
	if index == nil {
		index = &keyIndex{positions: map[string]int{}}
		e.keyIndexes[m] = index
	}
	for ; index.covered < len(m.Fields); index.covered++ {
		index.positions[m.Fields[index.covered].Key.Text] = index.covered
	}
	if at, found := index.positions[key]; found {
		return &m.Fields[at]
	}
	return nil
}

// put sets a map's entry.
func (e *evaluator) put(m value, key model.Value, v value) {
	if field := e.field(m, key.Text); field != nil {
		*field = document.Field{Key: key, Value: v}
	} else {
		m.Fields = append(m.Fields, document.Field{Key: key, Value: v})
	}
}
