package pools

import (
	"slices"
	"time"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// taintShape is a way of writing a list of taints.
type taintShape struct {
	// fields names the key, value and effect of a taint written as a map, then any other allowed fields.
	fields []string
	// strings allows items such as "key=value:Effect".
	strings bool
	// byKey allows a map from each key to "value:Effect".
	byKey    bool
	spelling model.Spelling
	// converts is set when the format turns booleans and numbers into strings.
	converts bool
	// blocks allows one taint in place of a list.
	blocks bool
}

var (
	taintFields      = []string{"key", "value", "effect"}
	kubernetesTaints = taintShape{fields: []string{"key", "value", "effect", "timeAdded"}}
	keyedTaints      = taintShape{byKey: true}
)

// writtenList is a list of taints as it is written, with its mistakes, for the rules that check validity.
type writtenList struct {
	model.TaintList
	shape taintShape
	// unknown holds the places where the list may have more than was read.
	unknown []model.Value
}

func (r *reading) writtenTaints(owner model.Object, node *document.Node, shape taintShape) *writtenList {
	list := &writtenList{TaintList: model.TaintList{Owner: owner, Consumer: r.format.consumer}, shape: shape}
	if node.Is(model.Map) && shape.blocks {
		node = document.NewList(node.Span, node)
	}
	list.read(node)
	r.addTaintList(list.TaintList)
	return list
}

func (r *reading) addTaintList(list model.TaintList) {
	if len(list.Taints)+len(list.Oddities) > 0 {
		r.found.TaintLists = append(r.found.TaintLists, list)
	}
}

func (l *writtenList) shapes() document.Shapes {
	return document.Shapes{Section: model.InTaints, Oddities: &l.Oddities}
}

func (l *writtenList) read(node *document.Node) {
	switch {
	case !node.Present():
	case node.Is(model.Hole):
		l.unknown = append(l.unknown, node.Value)
	case node.Is(model.Map) && l.shape.byKey:
		for _, field := range node.Fields {
			l.shapes().Once(&field)
			l.Taints = append(l.Taints, keyedTaint(field.Key, field.Value.Value))
		}
	case node.Is(model.List) && (l.shape.fields != nil || l.shape.strings):
		for _, item := range node.Items {
			l.item(item)
		}
	case l.shape.fields == nil && l.shape.byKey:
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

func (l *writtenList) refuse(node *document.Node, field, want string) {
	l.shapes().Record(model.Oddity{Kind: model.WrongShape, Field: field, Found: node.Value, Want: want})
	l.unknown = append(l.unknown, node.Value)
}

func (l *writtenList) item(item *document.Node) {
	fields := l.shape.fields
	switch {
	case l.shape.strings && (item.Is(model.String) || item.Is(model.Hole)):
		l.Taints = append(l.Taints, ParseTaint(item.Value))
	case item.Is(model.Hole):
		l.unknown = append(l.unknown, item.Value)
	case fields == nil:
		l.refuse(item, "a taint", `a string such as "key=value:NoSchedule"`)
	case item.Is(model.Map) || item.Is(model.Null):
		if !l.shape.blocks { // a module takes only the fields that it knows
			l.shapes().Struct(item, "taint", fields...)
		}
		l.checkTime(item.Get("timeAdded"))
		field := func(name string) model.Value {
			value := item.Get(name).Scalar()
			if !value.Set() && item.Partial {
				return model.Value{Type: model.Hole, Text: item.Text, Span: item.Span}
			}
			if l.shape.converts {
				return asString(value)
			}
			return value
		}
		l.Taints = append(l.Taints, model.Taint{
			Key: field(fields[0]), Value: field(fields[1]), Effect: field(fields[2]), Spelling: l.shape.spelling, Span: item.Span,
		})
	default:
		l.refuse(item, "a taint", "a map with "+fields[0]+", "+fields[1]+" and "+fields[2])
	}
}

func (l *writtenList) checkTime(added *document.Node) {
	if !added.Present() || !added.Known() {
		return
	}
	if _, err := time.Parse(time.RFC3339, added.Text); err != nil {
		l.shapes().Record(model.Oddity{Kind: model.WrongShape, Field: "timeAdded", Found: added.Value, Want: "a time such as 2026-01-02T15:04:05Z"})
	}
}

// taints reads the list that a map holds under a key. Start-up and other transient taints are recognised by their keys.
func (d *draft) taints(holder *document.Node, key string, shape taintShape) {
	d.noteDuplicate(holder, key)
	d.noteOpen(holder)
	d.readTaintsFor(d.reading.format.consumer, input(holder, key), shape)
}

// noteOpen leaves the pool unknown if a template may add fields to the map that holds its taints.
func (d *draft) noteOpen(holder *document.Node) {
	if holder != nil && holder.Open {
		d.unknownNodes(holder.Value)
	}
}

// readTaintsFor adds a list of taints to the pool. consumer names the program that would reject an invalid one.
func (d *draft) readTaintsFor(consumer string, node *document.Node, shape taintShape) {
	r := *d.reading
	r.format = &format{consumer: consumer}
	d.addWrittenTaints(r.writtenTaints(d.owner, node, shape), isTransient)
}

// addImpliedBy adds a taint that a setting brings about. The taint is uncertain if the setting is unknown.
func (d *draft) addImpliedBy(setting model.Value, taint model.Taint) {
	declared := len(d.Taints)
	taint.Uncertain = !setting.Known()
	d.addTaint(taint)
	if taint.Uncertain && len(d.Taints) > declared {
		d.addGap("taint "+taint.Key.Text, setting)
	}
}

// startupTaints reads a list of taints that an agent removes.
func (d *draft) startupTaints(node *document.Node, shape taintShape) {
	list := d.reading.writtenTaints(d.owner, node, shape)
	for _, taint := range list.Taints {
		taint.Transient = true
		d.addTaint(taint)
	}
}

func isTransient(key string) bool { return platform.LifetimeOf(key) != platform.Lasting }

func (d *draft) noteDuplicate(holder *document.Node, key string) {
	list := writtenList{TaintList: model.TaintList{Owner: d.owner}}
	list.shapes().Once(holder.Field(key))
	d.reading.addTaintList(list.TaintList)
}

func (d *draft) addWrittenTaints(list *writtenList, transient func(key string) bool) {
	for _, taint := range list.Taints {
		taint.Transient = transient(taint.Key.Text)
		parts := []model.Value{taint.Key, taint.Value, taint.Effect}
		if at := slices.IndexFunc(parts, isHole); at >= 0 && !taint.Transient {
			d.addGap("taint "+taint.Key.Text, parts[at])
		}
		d.addTaint(taint)
	}
	for _, at := range list.unknown {
		d.unknownTaints(at)
	}
}

func isHole(value model.Value) bool { return !value.Known() }

// unknownTaints records that the pool may have any taint.
func (d *draft) unknownTaints(at model.Value) {
	hole := model.Value{Type: model.Hole, Span: at.Span}
	d.Taints = append(d.Taints, model.Taint{Key: hole, Value: hole, Effect: hole, Span: at.Span, Uncertain: true})
	d.addGap("taints", at)
}

// addTaint adds a taint, unless the pool has one with the same key and effect.
func (d *draft) addTaint(taint model.Taint) {
	at := slices.IndexFunc(d.Taints, func(other model.Taint) bool {
		return other.Known() && other.Key.Text == taint.Key.Text && other.KubernetesEffect() == taint.KubernetesEffect()
	})
	if at < 0 {
		d.Taints = append(d.Taints, taint)
	} else if taint.SelectorTolerates {
		d.Taints[at].SelectorTolerates = true
	}
}

// impliedTaint returns a taint that a platform adds because of the setting at span.
func (d *draft) impliedTaint(addedBy, key, value, effect string, span model.Span) model.Taint {
	if span.IsZero() {
		span = d.Span
	}
	return model.Taint{Key: model.Literal(key), Value: model.Literal(value), Effect: model.Literal(effect), AddedBy: addedBy, Span: span}
}
