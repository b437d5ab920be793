package document

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// ListItems is a List split into items that are parsed one at a time, since a parsed dump of a whole cluster may not
// fit in memory.
type ListItems struct {
	Items            []Chunk
	APIVersion, Kind string
}

// SplitList cuts a List as kubectl prints it. It finds no items in anything else.
func (c Chunk) SplitList() ListItems {
	split := c.blockItems
	if startsLikeJSON(c.Text) {
		split = c.jsonItems
	}
	items, rest := split()
	if len(items) == 0 {
		return ListItems{}
	}
	header, _ := ParseRoots("", rest) // on an error the caller parses the whole chunk, which reports it
	if len(header) != 1 || !strings.HasSuffix(header[0].Str("kind"), "List") {
		return ListItems{}
	}
	return ListItems{items, header[0].Str("apiVersion"), strings.TrimSuffix(header[0].Str("kind"), "List")}
}

// Parse returns the objects of one item, or none if it does not parse by itself.
func (l ListItems) Parse(item Chunk, file string) []Document {
	docs, _ := item.Parse(file)
	for i := range docs {
		if docs[i].Kind == "" {
			docs[i].APIVersion, docs[i].Kind = l.APIVersion, l.Kind
		}
	}
	return docs
}

// blockItems returns the items under a top-level "items:", and the text without them.
func (c Chunk) blockItems() (items []Chunk, rest []byte) {
	text := bytes.Clone(c.Text) // each item's dash becomes a space
	number, inside, indent, start, end := c.Line, false, -1, 0, 0
	for line := range bytes.Lines(c.Text) {
		end += len(line)
		content := bytes.TrimLeft(line, " ")
		column, dashed := len(line)-len(content), bytes.HasPrefix(content, []byte("- "))
		blank := len(bytes.TrimSpace(content)) == 0 || content[0] == '#'
		alignsWithItems := indent < 0 || column == indent
		continuesItem := blank || column > indent
		switch {
		case inside && dashed && alignsWithItems:
			indent, start = column, end-len(line)
			text[start+column] = ' '
			items = append(items, Chunk{Text: text[start:end:end], Line: number})
		case inside && indent >= 0 && continuesItem:
			items[len(items)-1].Text = text[start:end:end]
		default:
			if !inside || !blank {
				inside = indent < 0 && string(bytes.TrimRight(line, " \r\n")) == "items:"
			}
			rest = append(rest, line...)
		}
		number++
	}
	return items, rest
}

func (c Chunk) jsonItems() (items []Chunk, rest []byte) {
	decoder := json.NewDecoder(bytes.NewReader(c.Text))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, nil
	}
	for decoder.More() {
		var value json.RawMessage
		if key, _ := decoder.Token(); key != "items" {
			if decoder.Decode(&value) != nil {
				return nil, nil
			}
			continue
		}
		if token, _ := decoder.Token(); token != json.Delim('[') {
			return nil, nil
		}
		first, at, done := int(decoder.InputOffset()), Chunk{Line: c.Line}, 0
		for decoder.More() {
			if decoder.Decode(&value) != nil {
				return nil, nil
			}
			start := int(decoder.InputOffset()) - len(value)
			at = at.after(c.Text[done:start])
			at.Text = c.Text[start:decoder.InputOffset()]
			done = start
			items = append(items, at)
		}
		return items, slices.Concat(c.Text[:first], c.Text[decoder.InputOffset():])
	}
	return nil, nil
}

// after returns an empty chunk positioned at the end of text, given that text starts at c's position.
func (c Chunk) after(text []byte) Chunk {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return Chunk{Line: c.Line + bytes.Count(text, []byte("\n")), Column: utf8.RuneCount(text[last+1:])}
	}
	return Chunk{Line: c.Line, Column: c.Column + utf8.RuneCount(text)}
}
