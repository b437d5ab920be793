package reader

import (
	"context"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
)

// largeDocument is the size from which parsing a document whole takes too much memory.
const largeDocument = 1 << 20

// readLargeList reads a List item by item. It fails, and adds nothing, unless each item parses by itself.
func (r Request) readLargeList(into *Contents, chunk document.Chunk, file string) bool {
	list := chunk.SplitList()
	parts := make([]*Contents, len(list.Items))
	parallel.Each(context.Background(), len(parts), func(i int) {
		arena := arenas.Get().(*document.Arena)
		if docs := list.Parse(i, file, arena); len(docs) > 0 {
			parts[i] = &Contents{}
			r.extractAll(parts[i], docs, arena)
		}
	})
	if len(parts) == 0 || slices.Contains(parts, nil) {
		return false
	}
	for _, part := range parts {
		into.Add(part)
		into.noteReferred(part.referred...)
		into.deployers = append(into.deployers, part.deployers...)
	}
	return true
}
