package document

import "slices"

// Arena gives out the memory of nodes in blocks. Nodes take many times the size of their text, so one who drops all
// that were parsed may have their memory used again. The zero Arena is ready.
type Arena struct {
	nodes  block[Node]
	fields block[Field]
}

// Reuse says that no node or field of the arena is in use any longer.
func (a *Arena) Reuse() {
	a.nodes.reuse()
	a.fields.reuse()
}

type block[T any] struct {
	// items has the length of what was given out of it, and taken counts that of the blocks before it too.
	items []T
	taken int
}

const mostReused = 4096

func (a *Arena) node() *Node {
	const atOnce = 14 // just under 2 KiB, which the allocator does not round up
	return &a.nodes.take(1, atOnce)[0]
}

func (a *Arena) noFields(capacity int) []Field { return a.fields.take(capacity, capacity)[:0] }

// take returns zero items. If there are too few, it starts a block of a size.
func (b *block[T]) take(count, size int) []T {
	if cap(b.items)-len(b.items) < count {
		b.items = make([]T, 0, size)
	}
	start := len(b.items)
	b.items, b.taken = b.items[:start+count], b.taken+count
	return slices.Clip(b.items[start:])
}

// reuse leaves one block that would have held all.
func (b *block[T]) reuse() {
	if size := min(2*b.taken, mostReused); b.taken > cap(b.items) && size > cap(b.items) {
		b.items = make([]T, 0, size)
	}
	clear(b.items)
	b.items, b.taken = b.items[:0], 0
}
