package document

import (
	"bytes"
	"iter"
)

// Chunk is the text of one document.
type Chunk struct {
	Text []byte
	// Line is the number of lines before it in its file.
	Line int
	// Column is the number of characters before it on its first line.
	Column int
	// Arena gives the nodes that are parsed of it. It may be nil.
	Arena *Arena
}

// Split cuts a stream at its "---" lines, as kubectl does, so that one broken document hides no other.
func Split(text []byte) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		line := 0
		for len(text) > 0 {
			end := nextSeparator(text)
			if !yield(Chunk{Text: text[:end], Line: line}) {
				return
			}
			line += bytes.Count(text[:end], []byte("\n"))
			text = text[end:]
		}
	}
}

func nextSeparator(text []byte) int {
	const separator = "\n---"
	for offset := 0; ; {
		found := bytes.Index(text[offset:], []byte(separator))
		if found < 0 {
			return len(text)
		}
		offset += found + len(separator)
		if offset == len(text) || bytes.IndexByte([]byte(" \t\r\n"), text[offset]) >= 0 {
			return offset - len("---")
		}
	}
}

// Blocks parses, each by itself, the blocks under a key in a template that does not parse as a whole.
func (c Chunk) Blocks(file, key string) []Document {
	var docs []Document
	lines := bytes.SplitAfter(c.Text, []byte("\n"))
	indentOf := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
	for start, line := range lines {
		if string(bytes.TrimSpace(line)) != key+":" {
			continue
		}
		end := start + 1
		for ; end < len(lines); end++ {
			content, indent := bytes.TrimSpace(lines[end]), indentOf(lines[end])
			isYAML := len(content) > 0 && !bytes.ContainsAny(content[:1], "{#%") // not blank, a comment or code
			isSibling := indent == indentOf(line) && !bytes.HasPrefix(content, []byte("-"))
			outside := indent < indentOf(line) || isSibling
			if isYAML && outside {
				break
			}
		}
		block := Chunk{Text: bytes.Join(lines[start:end], nil), Line: c.Line + start}
		parsed, _ := block.Parse(file) // a broken block is skipped
		for _, doc := range parsed {
			doc.Template, doc.Excerpt = true, true
			docs = append(docs, doc)
		}
	}
	return docs
}
