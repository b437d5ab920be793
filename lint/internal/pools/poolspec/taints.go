package poolspec

import (
	"slices"
	"time"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// TaintShape is a way of writing a list of taints.
type TaintShape struct {
	// Fields names the key, value and effect of a taint written as a map, then any other allowed fields.
	Fields []string
	// Strings allows items such as "key=value:Effect".
	Strings bool
	// ByKey allows a map from each key to "value:Effect".
	ByKey    bool
	Spelling model.Spelling
	// Converts is set when the format turns booleans and numbers into strings.
	Converts bool
	// Blocks allows one taint in place of a list.
	Blocks bool
}

// The shapes of taints in Kubernetes' own objects, in maps by key, and in the clouds' APIs and commands.
var (
	TaintFields      = []string{"key", "value", "effect"}
	KubernetesTaints = TaintShape{Fields: []string{"key", "value", "effect", "timeAdded"}}
	KeyedTaints      = TaintShape{ByKey: true}
	APITaints        = TaintShape{Fields: TaintFields, Spelling: model.UpperCase}
	StringTaints     = TaintShape{Strings: true}
)

// WrittenList is a list of taints as it is written, with its mistakes, for the rules that check validity.
type WrittenList struct {
	model.TaintList
	Shape TaintShape
	// unknown holds the places where the list may have more than was read.
	unknown []model.Value
}

func (r *Reading) writtenTaints(owner model.Object, node *document.Node, shape TaintShape) *WrittenList {
	list := &WrittenList{TaintList: model.TaintList{Owner: owner, Consumer: r.Format.Consumer}, Shape: shape}
	if node.Is(model.Map) && shape.Blocks {
		node = document.NewList(node.Span, node)
	}
	list.Read(node)
	r.AddTaintList(list.TaintList)
	return list
}

// AddTaintList keeps a list for the rules that check validity.
func (r *Reading) AddTaintList(list model.TaintList) {
	if len(list.Taints)+len(list.Oddities) > 0 {
		r.Found.TaintLists = append(r.Found.TaintLists, list)
	}
}

// Shapes returns what records the list's mistakes of shape.
func (l *WrittenList) Shapes() document.Shapes {
	return document.Shapes{Section: model.InTaints, Oddities: &l.Oddities}
}

func (l *WrittenList) Read(node *document.Node) {
	takesList := l.Shape.Fields != nil || l.Shape.Strings
	switch {
	case !node.Present():
	case node.Is(model.Hole):
		l.unknown = append(l.unknown, node.Value)
	case node.Is(model.Map) && l.Shape.ByKey:
		for _, field := range node.Fields {
			l.Shapes().Once(&field)
			l.Taints = append(l.Taints, keyedTaint(field.Key, field.Value.Value))
		}
	case node.Is(model.List) && takesList:
		for _, item := range node.Items {
			l.item(item)
		}
	case l.Shape.Fields == nil && l.Shape.ByKey:
		l.refuse(node, "taints", `a map from each key to "value:Effect"`)
	default:
		l.refuse(node, "taints", "a list")
	}
	if node != nil && node.Partial {
		l.unknown = append(l.unknown, node.Value)
		for i := range l.Taints {
			l.Taints[i].Uncertain = true
		}
	}
}

func (l *WrittenList) refuse(node *document.Node, field, want string) {
	l.Shapes().Record(model.Oddity{Kind: model.WrongShape, Field: field, Found: node.Value, Want: want})
	l.unknown = append(l.unknown, node.Value)
}

func (l *WrittenList) item(item *document.Node) {
	fields := l.Shape.Fields
	mayBeString := item.Is(model.String) || item.Is(model.Hole)
	switch {
	case l.Shape.Strings && mayBeString:
		l.Taints = append(l.Taints, ParseTaint(item.Value))
	case item.Is(model.Hole):
		l.unknown = append(l.unknown, item.Value)
	case fields == nil:
		l.refuse(item, "a taint", `a string such as "key=value:NoSchedule"`)
	case item.Is(model.Map) || item.Is(model.Null):
		if !l.Shape.Blocks { // a module takes only the fields that it knows
			l.Shapes().Struct(item, "taint", fields...)
		}
		l.checkTime(item.Get("timeAdded"))
		field := func(name string) model.Value {
			value := item.Get(name).Scalar()
			if !value.Set() && item.Partial {
				return model.Value{Type: model.Hole, Text: item.Text, Span: item.Span}
			}
			if l.Shape.Converts {
				return AsString(value)
			}
			return value
		}
		l.Taints = append(l.Taints, model.Taint{
			Key: field(fields[0]), Value: field(fields[1]), Effect: field(fields[2]), Spelling: l.Shape.Spelling,
			Span: item.Span,
		})
	default:
		l.refuse(item, "a taint", "a map with "+fields[0]+", "+fields[1]+" and "+fields[2])
	}
}

func (l *WrittenList) checkTime(added *document.Node) {
	if !added.Present() || !added.Known() {
		return
	}
	if _, err := time.Parse(time.RFC3339, added.Text); err != nil {
		l.Shapes().Record(model.Oddity{
			Kind: model.WrongShape, Field: "timeAdded", Found: added.Value, Want: "a time such as 2026-01-02T15:04:05Z",
		})
	}
}

// ReadTaints reads the list that a map holds under a key. Start-up and other transient taints are recognised by their keys.
func (d *Draft) ReadTaints(holder *document.Node, key string, shape TaintShape) {
	d.NoteDuplicate(holder, key)
	d.NoteOpen(holder)
	d.ReadTaintsFor(d.Reading.Format.Consumer, Input(holder, key), shape)
}

// NoteOpen leaves the pool unknown if a template may add fields to the map that holds its taints.
func (d *Draft) NoteOpen(holder *document.Node) {
	if holder != nil && holder.Open {
		d.UnknownNodes(holder.Value)
	}
}

// ReadTaintsFor adds a list of taints to the pool. consumer names the program that would reject an invalid one.
func (d *Draft) ReadTaintsFor(consumer string, node *document.Node, shape TaintShape) {
	r := *d.Reading
	r.Format = &Format{Consumer: consumer}
	d.AddWrittenTaints(r.writtenTaints(d.Owner, node, shape), isTransient)
}

// AddImpliedBy adds a taint that a setting brings about. The taint is uncertain if the setting is unknown.
func (d *Draft) AddImpliedBy(setting model.Value, taint model.Taint) {
	declared := len(d.Taints)
	taint.Uncertain = !setting.Known()
	d.AddTaint(taint)
	if taint.Uncertain && len(d.Taints) > declared {
		d.AddGap("taint "+taint.Key.Text, setting)
	}
}

// startupTaints reads a list of taints that an agent removes.
func (d *Draft) startupTaints(node *document.Node, shape TaintShape) {
	list := d.Reading.writtenTaints(d.Owner, node, shape)
	for _, taint := range list.Taints {
		taint.Transient = true
		d.AddTaint(taint)
	}
}

func isTransient(key string) bool { return platform.LifetimeOf(key) != platform.Lasting }

// NoteDuplicate records a key that a map has twice.
func (d *Draft) NoteDuplicate(holder *document.Node, key string) {
	list := WrittenList{TaintList: model.TaintList{Owner: d.Owner}}
	list.Shapes().Once(holder.Field(key))
	d.Reading.AddTaintList(list.TaintList)
}

// AddWrittenTaints adds a list to the pool, with a gap for each part that is unknown.
func (d *Draft) AddWrittenTaints(list *WrittenList, transient func(key string) bool) {
	for _, taint := range list.Taints {
		taint.Transient = transient(taint.Key.Text)
		parts := []model.Value{taint.Key, taint.Value, taint.Effect}
		if at := slices.IndexFunc(parts, IsHole); at >= 0 && !taint.Transient {
			d.AddGap("taint "+taint.Key.Text, parts[at])
		}
		d.AddTaint(taint)
	}
	for _, at := range list.unknown {
		d.UnknownTaints(at)
	}
}

// IsHole reports whether the files do not tell a value.
func IsHole(value model.Value) bool { return !value.Known() }

// UnknownTaints records that the pool may have any taint.
func (d *Draft) UnknownTaints(at model.Value) {
	hole := model.Value{Type: model.Hole, Span: at.Span}
	d.Taints = append(d.Taints, model.Taint{Key: hole, Value: hole, Effect: hole, Span: at.Span, Uncertain: true})
	d.AddGap("taints", at)
}

// AddTaint adds a taint, unless the pool has one with the same key and effect.
func (d *Draft) AddTaint(taint model.Taint) {
	at := slices.IndexFunc(d.Taints, func(other model.Taint) bool {
		return other.Known() && other.Key.Text == taint.Key.Text && other.KubernetesEffect() == taint.KubernetesEffect()
	})
	if at < 0 {
		d.Taints = append(d.Taints, taint)
	} else if taint.SelectorTolerates {
		d.Taints[at].SelectorTolerates = true
	}
}

// ImpliedTaint returns a taint that a platform adds because of the setting at span.
func (d *Draft) ImpliedTaint(addedBy, key, value, effect string, span model.Span) model.Taint {
	if span.IsZero() {
		span = d.Span
	}
	return model.Taint{
		Key: model.Literal(key), Value: model.Literal(value), Effect: model.Literal(effect), AddedBy: addedBy,
		Span: span,
	}
}

// RecordTaints records one mistake in an object's taints.
func (r *Reading) RecordTaints(owner model.Object, oddity model.Oddity) {
	oddity.Section = model.InTaints
	r.AddTaintList(model.TaintList{Owner: owner, Consumer: r.Format.Consumer, Oddities: []model.Oddity{oddity}})
}
