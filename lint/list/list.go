// Package list has the few operations on slices and maps that the standard library lacks. None changes its argument.
package list

import (
	"maps"
	"slices"
)

// Filter returns the items for which keep holds, or nil.
func Filter[S ~[]T, T any](items S, keep func(T) bool) S {
	var kept S
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items for which drop does not hold, or nil.
func Without[S ~[]T, T any](items S, drop func(T) bool) S {
	return Filter(items, func(item T) bool { return !drop(item) })
}

// All reports whether holds is true of every item. It is true of no items.
func All[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Map converts each item. The result is never nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// FlatMap joins what each item gives. It returns nil if none gives anything.
func FlatMap[From, To any](items []From, expand func(From) []To) []To {
	var all []To
	for _, item := range items {
		all = append(all, expand(item)...)
	}
	return all
}

// Distinct returns the first of each set of equal items, in their order, or nil.
func Distinct[S ~[]T, T comparable](items S) S {
	seen := make(map[T]bool, len(items))
	return Filter(items, func(item T) bool {
		isFirst := !seen[item]
		seen[item] = true
		return isFirst
	})
}

// SortedSet returns some names in order, each once.
func SortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Keys returns the keys of each map in turn, sorted. The result is never nil.
func Keys[V any](all ...map[string]V) []string {
	keys := []string{}
	for _, each := range all {
		keys = append(keys, slices.Sorted(maps.Keys(each))...)
	}
	return keys
}

// Values returns a map's values in the order of its keys. The result is never nil.
func Values[V any](byKey map[string]V) []V {
	return Map(Keys(byKey), func(key string) V { return byKey[key] })
}

// Groups returns the items with equal keys together, in the order of their first appearance.
func Groups[S ~[]T, T any, Key comparable](items S, keyOf func(T) Key) (groups []S) {
	index := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		at, seen := index[key]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			index[key] = at
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// Identity stands for a slice as a map's key. Two slices with equal items may differ in it.
type Identity[T any] struct {
	first  *T
	length int
}

// IdentityOf returns the identity of a slice, which must not change while that is in use.
func IdentityOf[T any](items []T) Identity[T] {
	if len(items) == 0 {
		return Identity[T]{}
	}
	return Identity[T]{&items[0], len(items)}
}
