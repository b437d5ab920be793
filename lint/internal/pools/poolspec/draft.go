package poolspec

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Draft is a pool that is being read.
type Draft struct {
	*model.Pool
	Reading *Reading
	// Owner is the object that holds the pool's taints.
	Owner model.Object
	// lacks holds the platform labels that its nodes do not have, unless it declares them.
	lacks []string
	// ZoneCount is the most zones that it spans, or zero if that is not known.
	ZoneCount int
	// scripted is set when its nodes have user data, which may move ephemeral storage to another disk.
	scripted bool
}

// NewPool starts a pool. Its name is the first of the values that is known.
func (r *Reading) NewPool(names ...model.Value) *Draft {
	owner := r.Object()
	pool := &model.Pool{
		Object: model.Object{Kind: "pool", Span: owner.Span}, Format: r.Format.Name, Labels: map[string]model.Label{},
	}
	for _, name := range slices.Backward(names) {
		isBetter := name.Known() || pool.Name == ""
		if !name.Empty() && isBetter {
			pool.Name = name.Text
			if !name.Span.IsZero() && r.standsForPool(name.Span) {
				pool.Span = name.Span
			}
		}
	}
	if owner.Kind == "" {
		owner = pool.Object
	}
	d := &Draft{Pool: pool, Reading: r, Owner: owner}
	r.Drafts = append(r.Drafts, d)
	return d
}

// standsForPool reports whether a name's position can serve as the pool's: it is in the pool's block or in the call
// of its module, and not in a variable elsewhere.
func (r *Reading) standsForPool(name model.Span) bool {
	switch block := r.Root.Span; {
	case r.Block == nil || r.Block.Type == "module":
		return true
	case name.File == block.File:
		return name.Line >= block.Line
	}
	return name.File == r.Block.Source
}

// ObjectPool starts a pool that is the document's object.
func (r *Reading) ObjectPool() *Draft {
	d := r.NewPool()
	d.Object = r.Object()
	d.Namespace = ""
	if r.Kind == "Node" {
		return d
	}
	for _, field := range r.Root.Get("metadata", "labels").Entries() {
		d.ObjectLabels = append(d.ObjectLabels, model.DeclaredLabel{Key: field.Key, Value: field.Value.Scalar()})
	}
	return d
}

// AddGap records that a part of the pool is unknown, with the reason and a remedy.
func (d *Draft) AddGap(part string, at model.Value) {
	gap := model.Gap{Part: part, Hole: at.Text, Doubt: model.Doubt{
		Span: at.Span, Why: "a template fills it in",
		Remedy: model.Advice("pass the rendered spec to --pools"),
	}}
	if d.Reading.Block != nil {
		gap.Why, gap.Remedy = terraform.Explain(at)
	}
	if !slices.Contains(d.Gaps, gap) {
		d.Gaps = append(d.Gaps, gap)
	}
}

// hasPlaceholder reports whether something other than Terraform fills in a part of the pool, and may do so many times.
func (d *Draft) hasPlaceholder() bool {
	return d.Reading.Block == nil && slices.ContainsFunc(d.Gaps, func(gap model.Gap) bool { return gap.Hole != "" })
}

// ReadLabels reads a map of declared labels.
func (d *Draft) ReadLabels(labels *document.Node) {
	isNoMap := labels.Present() && !labels.Is(model.Map)
	if labels.Incomplete() || isNoMap {
		d.UnknownLabels(labels.Value)
	}
	for _, field := range labels.Entries() {
		value := field.Value.Value
		if labels.Partial && field.Value.Conditional {
			value.Type = model.Hole
		}
		d.DeclareLabel(field.Key, value)
	}
}

// UnknownLabels records that the pool may have any label.
func (d *Draft) UnknownLabels(at model.Value) {
	d.PartialLabels = true
	d.AddGap("labels", at)
}

// UnknownNodes records that the pool may have any label and any taint.
func (d *Draft) UnknownNodes(at model.Value) {
	earlier := len(d.Gaps)
	d.UnknownLabels(at)
	d.UnknownTaints(at)
	d.Gaps = d.Gaps[:earlier]
	d.AddGap("labels and taints", at)
}

// UnknownBecause is UnknownNodes with a reason and a remedy of its own.
func (d *Draft) UnknownBecause(at model.Span, why string, remedy model.Remedy) {
	d.UnknownNodes(model.Value{Span: at})
	d.Gaps[len(d.Gaps)-1].Why, d.Gaps[len(d.Gaps)-1].Remedy = why, remedy
}

// DeclareLabel sets a label that the spec states.
func (d *Draft) DeclareLabel(key, value model.Value) {
	if key.Known() && !key.Span.IsZero() {
		d.Declared = append(d.Declared, model.DeclaredLabel{
			Key: key, Value: d.AsConsumed(value), Consumer: d.Reading.Format.Consumer,
		})
	}
	switch {
	case !key.Known():
		d.UnknownLabels(key)
	case value.Type == model.Null && d.Reading.Block != nil: // Terraform leaves it out
	case !value.Known():
		d.Labels[key.Text] = model.Label{State: model.LabelUnknown, Span: value.Span}
		d.AddGap("label "+key.Text, value)
	default:
		label := ListedLabel(AsString(value))
		label.Own = Identifying(key.Text)
		d.Labels[key.Text] = label
	}
}

// AsConsumed returns a value that should be a string, as the spec's consumer gets it. All convert it, but
// for the API server.
func (d *Draft) AsConsumed(value model.Value) model.Value {
	isObject := d.Reading.Format.Consumer == APIServer || d.Reading.Format.Consumer == model.Karpenter
	if isObject && path.Ext(value.Span.File) != ".tf" {
		return value
	}
	return AsString(value)
}

// Identifying reports whether a label can single out a pool. Many pools share an os, arch, zone or region.
func Identifying(key string) bool {
	switch platform.CurrentKey(key) {
	case OSKey, ArchKey, ZoneKey, RegionKey:
		return false
	}
	return true
}

// ListedLabel returns a label that has one of the values. It is unknown if one of them is, or if there are none.
func ListedLabel(values ...model.Value) model.Label {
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

// DefaultLabel sets a label that the platform adds, unless the pool already has it.
func (d *Draft) DefaultLabel(key string, label model.Label) {
	if _, declared := d.Labels[key]; declared {
		return
	}
	if label.Span.IsZero() {
		label.Span = d.Span
	}
	d.Labels[key] = label
}

// NameLabel sets the label that holds the pool's name on its nodes. It is unknown unless name is exact.
func (d *Draft) NameLabel(key string, name model.Value) {
	label := model.Label{State: model.LabelUnknown, Span: d.Span}
	if name.Known() && !name.Empty() {
		label = ListedLabel(name)
		label.Own, label.NamesPool = true, true
	}
	delete(d.Labels, key)
	d.DefaultLabel(key, label)
}

// ReadMaxSize marks the pool as having no nodes if its maximum size is zero.
func (d *Draft) ReadMaxSize(size *document.Node) {
	if IsZero(size) {
		d.NoNodes = size.Span
	}
}

// IsZero reports whether a count is written as 0.
func IsZero(size *document.Node) bool { return size.Scalar().Is("0") }

// AsString converts a boolean or number, as formats with a typed schema do.
func AsString(value model.Value) model.Value {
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

// Scalars returns the items of a list, or a lone value as a list of one.
func Scalars(nodes ...*document.Node) []model.Value {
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

func (d *Draft) finish() {
	if !d.IsNode() {
		d.fillPlatformLabels()
	}
	switch {
	case d.Type != model.Spec && d.Type != model.TypedNode:
		d.Declared = nil // a cluster took them
	case d.Reading.Block != nil && platform.IsManaged(d.Platform):
		d.presumeRolesByKubelet()
	}
}

// Embedded parses the YAML in a string that may set labels and taints.
func (d *Draft) Embedded(holder *document.Node) []document.Document {
	docs, failure := document.ParseEmbedded(holder)
	isUnknown := len(docs) > 0 && docs[0].Root.Is(model.Hole)
	if failure != nil || isUnknown {
		d.UnknownNodes(holder.Value)
	}
	return docs
}
