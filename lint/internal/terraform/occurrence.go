package terraform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// occurrence is one instance of a resource or a module call.
type occurrence struct {
	scope
	key value
	// name is its address within its module.
	name string
	// uncertain is the unknown count, for_each or key. Such an occurrence stands in for the instances that cannot be
	// listed.
	uncertain value
	// called is the module, if it could be read, and resolved where its source leads.
	called   *instance
	resolved Resolved
}

// address is put together on demand, since keeping one for each of many nested calls takes quadratic memory.
func (o occurrence) address() string {
	names := []string{o.name}
	for in := o.instance; in.parent != nil; in = in.parent {
		names = append(names, in.name)
	}
	if o.prefix != "" {
		names = append(names, o.prefix)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

func addressOf(block *hclsyntax.Block) string {
	return strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
}

// occurrences expands a block's count or for_each.
func (in *instance) occurrences(block *hclsyntax.Block) []occurrence {
	if found, seen := in.calls[block]; seen {
		return found
	}
	in.calls[block] = nil
	top := scope{instance: in}
	var found []occurrence
	add := func(o occurrence, name string, fields ...document.Field) {
		in.tick(10)
		o.scope = top.with(name, document.NewMap(spanOf(block.TypeRange), fields...))
		o.name = addressOf(block) + o.name
		if block.Type == "module" {
			o.called, o.resolved = o.callModule(block)
		}
		found = append(found, o)
	}
	switch count, each := top.attribute(block, "count"), top.attribute(block, "for_each"); {
	case each != nil:
		for _, e := range in.elements(each) {
			if each.Is(model.List) {
				e.key = e.value
			}
			o := occurrence{key: e.key, name: `["` + e.key.Text + `"]`}
			if !e.key.Known() {
				o = occurrence{uncertain: e.key}
			}
			add(o, "each", entry("key", e.key), entry("value", e.value))
		}
		if each.Incomplete() {
			unknown := unknownAs(each)
			add(occurrence{uncertain: unknown}, "each", entry("key", unknown), entry("value", unknown))
		}
	case count == nil:
		add(occurrence{}, "")
	case !count.Known():
		add(occurrence{uncertain: count}, "count", entry("index", unknownAs(count)))
	default:
		total, _ := in.apply(stockFunctions["tonumber"], count.Span, count).Int()
		for i := range int(total) {
			index := number(i, count.Span)
			add(occurrence{key: index, name: "[" + index.Text + "]"}, "count", entry("index", index))
		}
	}
	in.calls[block] = found
	return found
}

func (o occurrence) callModule(block *hclsyntax.Block) (*instance, Resolved) {
	call := o.callOf(block)
	resolved := o.files.resolve(o.module.dir, call)
	if resolved.Dir != "" && resolved.Doubt.Exists() && !o.files.module(resolved.Dir).takes(block) {
		call.Exact = true
		resolved = o.files.resolve(o.module.dir, call)
	}
	if resolved.Dir == "" {
		resolved.Doubt.Span = o.visibleAt(resolved.Doubt.Span)
		return nil, resolved
	}
	for caller := o.instance; caller != nil && o.instantiated[resolved.Dir]; caller = caller.parent {
		if caller.module.dir == resolved.Dir {
			return nil, missing(call, "calls itself")
		}
	}
	called := o.instantiate(o.files.module(resolved.Dir), func(name string) value { return o.attribute(block, name) })
	called.parent, called.name, called.call = o.instance, o.name, block
	called.uncertain = cmp.Or(o.uncertain, o.instance.uncertain)
	called.enter(spanOf(block.TypeRange), resolved)
	return called, resolved
}

// collect returns a resource or module call as expressions see it: one object, or a list or map of them.
func (s scope) collect(block *hclsyntax.Block) value {
	at := spanOf(block.TypeRange)
	result := document.NewMap(at)
	if block.Body.Attributes["count"] != nil {
		result.Type = model.List
	}
	for _, o := range s.occurrences(block) {
		switch {
		case o.uncertain != nil:
			return hole(o.address(), at)
		case o.key == nil:
			return o.exported(block)
		case result.Is(model.List):
			result.Items = append(result.Items, o.exported(block))
		default:
			s.put(result, o.key.Value, o.exported(block))
		}
	}
	return result
}

// exported returns the block as an object whose attributes are evaluated on demand.
// An attribute that is known only after apply is a hole that names the block.
func (o occurrence) exported(block *hclsyntax.Block) value {
	return o.lazyObject(o.address(), spanOf(block.TypeRange), func(name string, at model.Span) value {
		found := o.once(o.name+" "+name, at, func(scope) value {
			var v value
			switch {
			case o.called != nil:
				v = o.called.output(name, at)
			case block.Type == "data":
				body := o.arguments(block)
				o.dataSource(block.Labels[0], body)
				v = body.Get(name)
			case block.Type == "resource":
				v = o.attribute(block, name)
			}
			return cmp.Or(v, null(at))
		})
		if !found.Present() { // not cached, so that each reference keeps its own position
			return hole(o.address()+"."+name, at)
		}
		return found
	})
}

// lazyObject returns an object whose attributes are worked out on demand. As a whole, it is unknown for some cause.
func (e *evaluator) lazyObject(cause string, at model.Span, attribute func(string, model.Span) value) value {
	result := document.NewMap(at)
	mayHoldMore(result, hole(cause, at))
	e.lazy[result] = attribute
	return result
}

// arguments evaluates the block without its count and for_each, which each occurrence would otherwise work out and copy
// again.
func (o occurrence) arguments(block *hclsyntax.Block) value {
	attributes := maps.Clone(block.Body.Attributes)
	delete(attributes, "for_each")
	delete(attributes, "count")
	return o.body(&hclsyntax.Body{Attributes: attributes, Blocks: block.Body.Blocks}, spanOf(block.TypeRange))
}
