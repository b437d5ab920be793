package deploy

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// Treatment says what a driver does with a field of a deployer.
type Treatment uint8

// The treatments.
const (
	// Applied is a field that the driver follows, with all below it.
	Applied Treatment = iota + 1
	// Doubted may change the pods, and is not followed.
	Doubted
	// Harmless cannot change which pods are made, or how they are scheduled.
	Harmless
	// Nested is a map, or a list of maps, whose own fields are in the table.
	Nested
)

// Fields gives the treatment of each field of a spec, by its dotted path without list indexes.
type Fields map[string]Treatment

// Doubts returns a doubt for each field that is set, and is doubted or not in the table.
func (f Fields) Doubts(spec *document.Node) []model.Doubt { return f.doubtsBelow("", spec) }

func (f Fields) doubtsBelow(parent string, node *document.Node) (doubts []model.Doubt) {
	for _, item := range node.List() {
		doubts = append(doubts, f.doubtsBelow(parent, item)...)
	}
	for _, field := range node.Entries() {
		if !field.Value.Filled() {
			continue
		}
		name := strings.TrimPrefix(parent+"."+field.Key.Text, ".")
		switch f[name] {
		case Applied, Harmless:
		case Nested:
			doubts = append(doubts, f.doubtsBelow(name, field.Value)...)
		case Doubted:
			why := "the field " + name + " is not applied"
			doubts = append(doubts, render.Partial(render.UnknownInput, field.Key.Span, why))
		default:
			doubt := render.Partial(render.UnknownInput, field.Key.Span,
				"the field "+name+" is not known, and is not applied")
			doubt.Remedy = model.RemedyRender.After("check its spelling and indentation; if it is right, ")
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}
