package document

import (
	"bytes"
	"regexp"
	"sort"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// The tags of Jinja, Go's templates and Terraform's, told by their first word. Any other tag prints something.
var (
	opensTag = regexp.MustCompile(`^(?:(?:\{%|%\{)[-+~]?\s*(?:(?:if|for|with|block|macro|call|filter)\b|set\s[^=]*$)|` +
		`\{\{-?\s*(?:if|range|with|block|define)\s)`)
	switchesTag = regexp.MustCompile(`^(?:\{%|%\{|\{\{)[-+~]?\s*(?:else|elif)\b`)
	closesTag   = regexp.MustCompile(`^(?:(?:\{%|%\{)[-+~]?\s*end|\{\{-?\s*end\b)`)
	silentTag   = regexp.MustCompile(`^(?:\{#|\{%[-+]?\s*(?:set\s[^=]*=|(?:import|from|do|raw|endraw)\b)|` +
		`\{\{-?\s*(?:/\*|\$\w+\s*:?=))`)
)

// outline tells where a template's code may leave out or add lines. It evaluates nothing.
type outline struct {
	// branches holds, for each line at which it changes, the line that opened the innermost condition or loop.
	branches []branch
	prints   []printed
	// start is the first line of the document. A condition around all of it leaves none of its entries in doubt.
	start int
}

type branch struct{ after, opened int }

// printed is a line of nothing but code, which prints lines that are not known.
type printed struct{ line, indent int }

func outlineOf(chunk Chunk, codeLines map[int]codeLine) outline {
	var o outline
	var open []int
	line, counted := chunk.Line+1, 0
	for _, at := range codeHole.FindAllIndex(chunk.Text, -1) {
		tag := bytes.TrimLeft(chunk.Text[at[0]:at[1]], " \t")
		line += bytes.Count(chunk.Text[counted:at[0]], []byte("\n"))
		counted = at[0]
		outer := open[:max(len(open)-1, 0)]
		switch {
		case silentTag.Match(tag):
			continue
		case opensTag.Match(tag):
			open = append(open, line)
		case switchesTag.Match(tag):
			open = outer
			open = append(open, line)
		case closesTag.Match(tag):
			open = outer
		case codeLines[line-chunk.Line] == notCode:
			continue
		case bytes.IndexAny(tag, "-~") == len("{{"): // it trims its own indentation
			o.prints = append(o.prints, printed{line: line})
		default:
			o.prints = append(o.prints, printed{line, at[1] - at[0] - len(tag)})
		}
		innermost := branch{after: line}
		if len(open) > 0 {
			innermost.opened = open[len(open)-1]
		}
		o.branches = append(o.branches, innermost)
	}
	return o
}

// opened returns the line of the innermost condition or loop around a line, or zero.
func (o outline) opened(line int) int {
	next := sort.Search(len(o.branches), func(i int) bool { return o.branches[i].after >= line })
	if next == 0 {
		return 0
	}
	return o.branches[next-1].opened
}

// printsBetween reports whether code between two lines prints at an indentation of at most deepest.
func (o outline) printsBetween(after, before, deepest int) bool {
	for _, each := range o.prints[sort.Search(len(o.prints), func(i int) bool { return o.prints[i].line > after }):] {
		if each.line >= before {
			break
		}
		if each.indent <= deepest {
			return true
		}
	}
	return false
}

// mark notes what the code does to a node whose key or dash is on the line from, and that ends before the line until.
// It returns the node's last line.
func (o outline) mark(node *Node, from, until int) int {
	from = min(from, node.Span.Line) // an alias has the lines of its anchor
	entries, starts := node.Items, []int(nil)
	for _, item := range node.Items {
		starts = append(starts, item.Span.Line)
	}
	for _, field := range node.Fields {
		entries, starts = append(entries, field.Value), append(starts, field.Key.Span.Line)
	}
	if !node.Is(model.Map) && !node.Is(model.List) {
		return node.Span.Line
	}
	node.Open = node.Partial || o.printsBetween(from, node.Span.Line, anywhere)
	sorted := append([]int{until}, starts...) // a duplicate key keeps the place of the first
	sort.Ints(sorted)
	last := node.Span.Line
	for i, entry := range entries {
		next := sorted[min(sort.SearchInts(sorted, starts[i]+1), len(sorted)-1)]
		opened := o.opened(starts[i])
		entry.Conditional = node.Conditional || opened > o.start
		end := o.mark(entry, starts[i], next)
		if opened > from {
			node.Partial = true
			if node.Is(model.Map) && len(entry.Items)+len(entry.Fields) > 0 {
				entry.Partial = true
			}
		}
		// What is printed further in than the entry belongs to it, if it can hold more.
		deepest := node.Span.Column - 1
		if entry.Known() && !entry.Is(model.Map) && !entry.Is(model.List) && !strings.Contains(entry.Text, "\n") {
			deepest = anywhere
		}
		node.Open = node.Open || o.printsBetween(end, next, deepest)
		last = max(last, end)
	}
	node.Partial = node.Partial || node.Open
	return last
}

// anywhere is past any line or indentation.
const anywhere = 1 << 30

func (o outline) markRoot(root *Node) {
	o.start = root.Span.Line
	o.mark(root, o.start, anywhere)
}
