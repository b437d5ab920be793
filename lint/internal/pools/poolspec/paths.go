package poolspec

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Path is a dotted path from a pool's spec, or from the top of the document if it starts with "/".
type Path string

// Paths are the places where a field may be. Unless all are read, the first that is set counts.
type Paths []Path

// ExternalName stands for the annotation by which Crossplane names a cloud's resource.
const ExternalName Path = "@external-name"

// start returns the node from which a path leads, and the steps from there.
func (r *Reading) start(spec *document.Node, path Path) (*document.Node, string) {
	if steps, fromTop := strings.CutPrefix(string(path), "/"); fromTop {
		return r.Root, steps
	}
	return spec, string(path)
}

// splitLast parts the way to a field from the field's name.
func splitLast(steps string) (holder, field string) {
	dot := strings.LastIndexByte(steps, '.')
	return steps[:max(dot, 0)], steps[dot+1:]
}

// At returns the node at the first path that is set.
func (r *Reading) At(spec *document.Node, candidates ...Path) *document.Node {
	for _, path := range candidates {
		holder, steps := r.start(spec, path)
		node := holder.At(steps)
		if path == ExternalName {
			node = r.Root.Get("metadata", "annotations", "crossplane.io/external-name")
		}
		if node.Filled() && !node.Empty() {
			return node
		}
	}
	return nil
}

// Setting returns the value at the first path that is set. It is a hole if an unknown part of the spec may hold one.
func (r *Reading) Setting(spec *document.Node, candidates ...Path) model.Value {
	for _, path := range candidates {
		if node := r.At(spec, path); node != nil {
			return node.Value
		}
		holder, steps := r.start(spec, path)
		for step := range strings.SplitSeq(steps, ".") {
			if len(holder.List()) == 1 {
				holder = holder.Items[0]
			}
			mayHide := holder.Incomplete() && holder.Get(step) == nil
			if mayHide || len(holder.List()) > 1 {
				return model.Value{Text: holder.Text, Type: model.Hole, Span: holder.Span}
			}
			holder = holder.Get(step)
		}
	}
	return model.Value{}
}

// below returns the paths to some fields of a map.
func below(holder Path, fields ...Path) Paths {
	return list.Map(fields, func(field Path) Path { return holder + "." + field })
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// InSnakeCase returns the layout of an API as Terraform's providers spell it. It looks for no strays.
func (l Layout) InSnakeCase() Layout {
	m, s := &l.Machine, &l.Size
	for _, field := range []*Paths{
		&l.Name, &l.Labels, &l.Taints, &l.StartupTaints,
		&m.Types, &m.Zones, &m.Image, &m.Spot, &m.GPU, &m.Sandbox, &m.ArchTaint, &m.Queued, &m.Critical, &m.Mode,
		&s.Scales, &s.Most, &s.Count, &s.Total, &s.Disk, &s.OtherDisk, &s.MaxPods, &s.Tuned, &s.SharedGPUs,
	} {
		var spelled Paths
		for _, path := range *field {
			spelled = append(spelled, Path(strings.ToLower(wordStart.ReplaceAllString(string(path), "${1}_$2"))))
		}
		*field = spelled
	}
	l.StrayLabels, l.StrayTaints = nil, nil
	return l
}
