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
	const perPart = 100
	parts := make([]*Contents, (len(list.Items)+perPart-1)/perPart)
	parallel.Each(context.Background(), len(parts), func(part int) {
		read := &Contents{}
		for i := part * perPart; i < min((part+1)*perPart, len(list.Items)); i++ {
			arena := arenas.Get().(*document.Arena)
			docs := list.Parse(i, file, arena)
			if len(docs) == 0 {
				return
			}
			r.extractAll(read, docs, arena)
		}
		parts[part] = read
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
