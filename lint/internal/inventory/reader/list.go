package reader

import (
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
	parts := parallel.Map(slices.Collect(slices.Chunk(list.Items, perPart)), func(items []document.Chunk) *Contents {
		part := &Contents{}
		for _, item := range items {
			item.Arena = arenas.Get().(*document.Arena)
			docs := list.Parse(item, file)
			if len(docs) == 0 {
				return nil
			}
			r.extractAll(part, docs, item.Arena)
		}
		return part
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
