package document

import (
	"slices"
)

// fieldSet builds a map's fields, and indexes them once there are many.
type fieldSet struct {
	fields []Field
	index  map[string]int
}

func (s *fieldSet) find(key string) *Field {
	if s.index != nil {
		if i, found := s.index[key]; found {
			return &s.fields[i]
		}
		return nil
	}
	return (&Node{Fields: s.fields}).Field(key)
}

// set adds a field, and returns the one that it replaces.
func (s *fieldSet) set(field Field) *Field {
	if existing := s.find(field.Key.Text); existing != nil {
		earlier := *existing
		*existing = field
		return &earlier
	}
	s.fields = append(s.fields, field)
	if s.index == nil && len(s.fields) > 32 {
		s.index = map[string]int{}
	}
	for i := len(s.index); s.index != nil && i < len(s.fields); i++ {
		s.index[s.fields[i].Key.Text] = i
	}
	return nil
}

// merge applies "<<" as kubectl does: it overrides the keys above it, and the first of several maps wins.
func (s *fieldSet) merge(value *Node) (keys []string) {
	for _, each := range slices.Backward(append([]*Node{value}, value.Items...)) {
		for _, field := range each.Fields {
			s.set(field)
			keys = append(keys, field.Key.Text)
		}
	}
	return keys
}
