package pools

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// draft is a pool that is being read.
type draft struct {
	*model.Pool
	reading *reading
	// owner is the object that holds the pool's taints.
	owner model.Object
	// lacks holds the platform labels that its nodes do not have, unless it declares them.
	lacks []string
	// zoneCount is the most zones that it spans, or zero if that is not known.
	zoneCount int
	// scripted is set when its nodes have user data, which may move ephemeral storage to another disk.
	scripted bool
}

// pool starts a pool. Its name is the first of the values that is known.
func (r *reading) pool(names ...model.Value) *draft {
	owner := r.Object()
	pool := &model.Pool{Object: model.Object{Kind: "pool", Span: owner.Span}, Format: r.format.name, Labels: map[string]model.Label{}}
	for _, name := range slices.Backward(names) {
		if !name.Empty() && (name.Known() || pool.Name == "") {
			pool.Name = name.Text
			if !name.Span.IsZero() && r.standsForPool(name.Span) {
				pool.Span = name.Span
			}
		}
	}
	if owner.Kind == "" {
		owner = pool.Object
	}
	d := &draft{Pool: pool, reading: r, owner: owner}
	r.drafts = append(r.drafts, d)
	return d
}

// standsForPool reports whether a name's position can serve as the pool's: it is in the pool's block or in the call
// of its module, and not in a variable elsewhere.
func (r *reading) standsForPool(name model.Span) bool {
	switch block := r.Root.Span; {
	case r.block == nil || r.block.Type == "module":
		return true
	case name.File == block.File:
		return name.Line >= block.Line
	}
	return name.File == r.block.Source
}

// objectPool starts a pool that is the document's object.
func (r *reading) objectPool() *draft {
	d := r.pool()
	d.Object = r.Object()
	d.Namespace = ""
	return d
}

// addGap records that a part of the pool is unknown, with the reason and a remedy.
func (d *draft) addGap(part string, at model.Value) {
	gap := model.Gap{Part: part, Span: at.Span, Why: "a template fills it in", Remedy: "pass the rendered spec to --pools", Hole: at.Text}
	if d.reading.block != nil {
		gap.Why, gap.Remedy = terraform.Explain(at)
	}
	if !slices.Contains(d.Gaps, gap) {
		d.Gaps = append(d.Gaps, gap)
	}
}

// labels reads a map of declared labels.
func (d *draft) labels(labels *document.Node) {
	if labels.Incomplete() || labels.Present() && !labels.Is(model.Map) {
		d.unknownLabels(labels.Value)
	}
	for _, field := range labels.Entries() {
		value := field.Value.Value
		if labels.Partial && field.Value.Conditional {
			value.Type = model.Hole
		}
		d.declareLabel(field.Key, value)
	}
}

func (d *draft) unknownLabels(at model.Value) {
	d.PartialLabels = true
	d.addGap("labels", at)
}

// unknownNodes records that the pool may have any label and any taint.
func (d *draft) unknownNodes(at model.Value) {
	earlier := len(d.Gaps)
	d.unknownLabels(at)
	d.unknownTaints(at)
	d.Gaps = d.Gaps[:earlier]
	d.addGap("labels and taints", at)
}

func (d *draft) unknownBecause(at model.Span, why, remedy string) {
	d.unknownNodes(model.Value{Span: at})
	d.Gaps[len(d.Gaps)-1].Why, d.Gaps[len(d.Gaps)-1].Remedy = why, remedy
}

func (d *draft) declareLabel(key, value model.Value) {
	switch {
	case !key.Known():
		d.unknownLabels(key)
	case value.Type == model.Null && d.reading.block != nil: // Terraform leaves it out
	case !value.Known():
		d.Labels[key.Text] = model.Label{State: model.LabelUnknown, Span: value.Span}
		d.addGap("label "+key.Text, value)
	default:
		label := listedLabel(asString(value))
		label.Own = identifying(key.Text)
		d.Labels[key.Text] = label
	}
}

// identifying reports whether a label can single out a pool. Many pools share an os, arch, zone or region.
func identifying(key string) bool {
	switch platform.CurrentKey(key) {
	case osKey, archKey, zoneKey, regionKey:
		return false
	}
	return true
}

// listedLabel returns a label that has one of the values. It is unknown if one of them is, or if there are none.
func listedLabel(values ...model.Value) model.Label {
	label := model.Label{State: model.LabelListed}
	for _, value := range values {
		if label.Span.IsZero() {
			label.Span = value.Span
		}
		if !value.Known() {
			return model.Label{State: model.LabelUnknown, Span: value.Span}
		}
		if !slices.Contains(label.Values, value.Text) {
			label.Values = append(label.Values, value.Text)
		}
	}
	if len(values) == 0 {
		label.State = model.LabelUnknown
	}
	return label
}

// defaultLabel sets a label that the platform adds, unless the pool already has it.
func (d *draft) defaultLabel(key string, label model.Label) {
	if _, declared := d.Labels[key]; declared {
		return
	}
	if label.Span.IsZero() {
		label.Span = d.Span
	}
	d.Labels[key] = label
}

// nameLabel sets the label that holds the pool's name on its nodes. It is unknown unless name is exact.
func (d *draft) nameLabel(key string, name model.Value) {
	label := model.Label{State: model.LabelUnknown, Span: d.Span}
	if name.Known() && !name.Empty() {
		label = listedLabel(name)
		label.Own, label.NamesPool = true, true
	}
	delete(d.Labels, key)
	d.defaultLabel(key, label)
}

// readMaxSize marks the pool as having no nodes if its maximum size is zero.
func (d *draft) readMaxSize(size *document.Node) {
	if isZero(size) {
		d.NoNodes = size.Span
	}
}

func isZero(size *document.Node) bool { return size.Scalar().Is("0") }

// asString converts a boolean or number, as formats with a typed schema do.
func asString(value model.Value) model.Value {
	switch value.Type {
	case model.Bool:
		value.Text = map[bool]string{true: "true", false: "false"}[value.True()]
	case model.Number:
	default:
		return value
	}
	value.Type = model.String
	return value
}

// scalars returns the items of a list, or a lone value as a list of one.
func scalars(nodes ...*document.Node) []model.Value {
	var values []model.Value
	for _, node := range nodes {
		for _, item := range node.List() {
			values = append(values, item.Value)
		}
		if node.Present() && !node.Is(model.List) {
			values = append(values, node.Value)
		}
	}
	return values
}

func (d *draft) finish() {
	if !d.IsNode() {
		d.fillPlatformLabels()
	}
}
