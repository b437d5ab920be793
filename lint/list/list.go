// Package list has the few operations on slices that package slices lacks. None changes its argument.
package list

import "slices"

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
