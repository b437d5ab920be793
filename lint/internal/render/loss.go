package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// Loss is a model.Loss whose tolerations are still nodes.
type Loss struct {
	model.Loss
	Tolerations []*document.Node
}

// Replaced finds the tolerations of a lower layer that a list in a higher one dropped. The layers are lowest first.
func Replaced(final *document.Node, layers []*document.Node) []Loss {
	var losses []Loss
	if len(layers) < 2 {
		return nil
	}
	for _, field := range final.Entries() {
		var below []*document.Node
		var loss Loss
		for _, layer := range layers {
			written := layer.Field(field.Key.Text)
			if written == nil {
				continue
			}
			isWholeList := written.Value.Is(model.List) && !written.Value.Partial
			if workloads.HoldsTolerations(field.Key.Text) && isWholeList && len(loss.Tolerations) == 0 {
				loss = Loss{
					model.Loss{Span: written.Key.Span, Field: field.Key.Text},
					dropped(below, written.Value, field.Value),
				}
			}
			below = append(below, written.Value)
		}
		if len(loss.Tolerations) > 0 {
			losses = append(losses, loss)
		}
		losses = append(losses, Replaced(field.Value, below)...)
	}
	return losses
}

// dropped returns the items of some lists whose key is in neither of the kept lists.
// One whose key stays was changed on purpose.
func dropped(lists []*document.Node, kept ...*document.Node) []*document.Node {
	var lost []*document.Node
	for _, list := range lists {
		for _, item := range list.Items {
			stays := func(other *document.Node) bool {
				toleratesAll := other.Str("key") == "" && !other.Get("effect").Present()
				return toleratesAll || other.Str("key") == item.Str("key")
			}
			mayKeep := func(k *document.Node) bool { return k.Incomplete() || slices.ContainsFunc(k.Items, stays) }
			if item.Get("key").Present() && !slices.ContainsFunc(kept, mayKeep) {
				lost = append(lost, item)
			}
		}
	}
	return lost
}

func startOf(at model.Span) model.Span {
	return model.Span{File: at.File, Line: at.Line, Column: at.Column}
}

// MarkRead records that some chart may read the value at a key.
func (s *Session) MarkRead(key model.Span) {
	if !key.IsZero() {
		s.note(note{read: startOf(key)})
		s.read.Store(startOf(key), true)
	}
}

// IsReadElsewhere reports whether a value that one chart ignores may be read by another. It holds once all is rendered.
func (s *Session) IsReadElsewhere(loss model.Loss) bool {
	_, read := s.read.Load(startOf(loss.Span))
	return loss.Ignored && read
}
