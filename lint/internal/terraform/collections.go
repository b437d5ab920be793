package terraform

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func (c call) merge() value {
	result := document.NewMap(c.at)
	for _, arg := range c.args {
		if isFailure(arg) {
			return arg
		}
		if arg.Present() && arg.Known() && !arg.Is(model.Map) {
			return failure(c.at)
		}
		// An argument that is not fully known may override any earlier entry.
		for i := 0; arg.Incomplete() && i < len(result.Fields); i++ {
			result.Fields[i].Value = unknownAs(arg)
		}
		mayHoldMore(result, arg)
		for _, field := range arg.Fields {
			c.tick(1)
			c.put(result, field.Key, field.Value)
		}
	}
	return result
}

func (c call) concat() value {
	result := document.NewList(c.at)
	for _, arg := range c.args {
		if isFailure(arg) {
			return arg
		}
		if arg.Known() && !arg.Is(model.List) {
			return failure(c.at)
		}
		c.tick(len(arg.Items))
		mayHoldMore(result, arg)
		result.Items = append(result.Items, arg.Items...)
	}
	return result
}

func (c call) flatten() value {
	result := document.NewList(c.at)
	var add func(value)
	add = func(v value) {
		c.tick(1)
		if !v.Is(model.List) && v.Known() {
			result.Items = append(result.Items, v)
			return
		}
		mayHoldMore(result, v)
		for _, item := range v.Items {
			add(item)
		}
	}
	if c.args[0].Known() && !c.args[0].Is(model.List) {
		return failure(c.at)
	}
	add(c.args[0])
	if isFailure(c.args[0]) {
		return c.args[0]
	}
	return result
}

func (c call) lookup() value {
	if failed := c.failedArg(); failed != nil {
		return failed
	}
	if c.args[0].Is(model.List) || c.args[1].Is(model.Null) {
		return failure(c.at)
	}
	index := func() value { return c.index(c.args[0], c.args[1], c.at) }
	if len(c.args) == 2 || !c.args[0].Is(model.Map) {
		return index()
	}
	found := c.workspaces.withFallback(index)
	if isFailure(found) {
		return c.args[2]
	}
	return found
}

func (c call) contains() value {
	if names := c.args[0]; isWorkspace(c.args[1]) && !names.Incomplete() && c.workspaces.differsFrom(names.Items...) {
		return boolean(false, c.at)
	}
	return c.apply(stdlib.ContainsFunc, c.at, c.args...)
}

func (c call) element() value {
	if i, err := strconv.Atoi(c.args[1].Text); err == nil && len(c.args[0].Items) > 0 && !c.args[0].Partial {
		count := len(c.args[0].Items)
		return c.args[0].Items[(i%count+count)%count]
	}
	return c.index(c.args[0], c.args[1], c.at)
}

func (c call) length() value {
	switch v := c.args[0]; {
	case v.Incomplete():
		return unknownAs(v)
	case isCollection(v):
		return number(len(v.Items)+len(v.Fields), c.at)
	case v.Is(model.String):
		return number(utf8.RuneCountInString(v.Text), c.at)
	}
	return failure(c.at)
}

// mapElements returns a list with what pick returns for each element of the first argument. It leaves out nil.
func (c call) mapElements(pick func(result value, each element) value) value {
	source, result := c.args[0], document.NewList(c.at)
	if !isCollection(source) {
		return c.index(source, text("", c.at), c.at)
	}
	mayHoldMore(result, source)
	for _, each := range c.elements(source) {
		if item := pick(result, each); item != nil {
			result.Items = append(result.Items, item)
		}
	}
	return result
}

func (c call) keys() value {
	return c.mapElements(func(_ value, each element) value { return each.key })
}

func (c call) values() value {
	return c.mapElements(func(_ value, each element) value { return each.value })
}

func (c call) toList() value {
	if !c.args[0].Present() {
		return c.args[0]
	}
	return c.values()
}

func (c call) compact() value {
	return c.mapElements(func(result value, each element) value {
		mayHoldMore(result, each.value)
		if each.value.Empty() || !each.value.Known() {
			return nil
		}
		return asText(each.value)
	})
}

func (c call) distinct() value {
	seen := map[int][]value{}
	return c.mapElements(func(_ value, each element) value {
		if c.unknownIn(each.value) != nil {
			return each.value
		}
		hash := toCty(each.value).Hash()
		if slices.ContainsFunc(seen[hash], func(other value) bool { return c.equal(other, each.value) }) {
			return nil
		}
		seen[hash] = append(seen[hash], each.value)
		return each.value
	})
}

func (s scope) toSet(list value) value {
	if !list.Is(model.List) {
		return list
	}
	set := call{s, list.Span, []value{list}}.distinct()
	slices.SortStableFunc(set.Items, func(a, b value) int { return strings.Compare(a.Text, b.Text) })
	s.sets[set] = true
	return set
}

func (c call) zipmap() value {
	keys, values, result := c.args[0], c.args[1], document.NewMap(c.at)
	switch unknown := c.unknownIn(keys); {
	case unknown != nil:
		return unknown
	case !values.Incomplete() && len(values.Items) != len(keys.Items):
		return failure(c.at)
	}
	for i, key := range keys.Items {
		c.put(result, asText(key).Value, c.index(values, number(i, c.at), c.at))
	}
	return result
}

func (c call) one() value {
	switch list := c.args[0]; {
	case list.Is(model.Map), len(list.Items) > 1 && c.unknownIn(list) == nil:
		return failure(c.at)
	case list.Is(model.List) && !list.Partial && len(list.Items) == 0:
		return null(c.at)
	}
	return c.index(c.args[0], number(0, c.at), c.at)
}

// decide implements anytrue (decisive is true) and alltrue (decisive is false): one item with that value gives the
// result.
func (c call) decide(decisive bool) value {
	if slices.ContainsFunc(c.args[0].Items, func(item value) bool { return item.Known() && item.True() == decisive }) {
		return boolean(decisive, c.at)
	}
	if unknown := c.unknownIn(c.args[0]); unknown != nil {
		return unknown
	}
	return boolean(!decisive, c.at)
}

func (c call) indexOf() value {
	if unknown := c.unknownIn(c.args...); unknown != nil {
		return unknown
	}
	if at := slices.IndexFunc(c.args[0].Items, func(item value) bool { return c.equal(item, c.args[1]) }); at >= 0 {
		return number(at, c.at)
	}
	return failure(c.at)
}

func (c call) sum() value {
	if unknown := c.unknownIn(c.args...); unknown != nil {
		return unknown
	}
	total := number(0, c.at)
	for _, item := range c.args[0].Items {
		total = c.apply(stdlib.AddFunc, c.at, total, item)
	}
	return total
}
