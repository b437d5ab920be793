// Package suppression reads the comments and annotations that hide findings.
package suppression

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	marker = "taintlint:ignore"
	// Annotation is the key of the annotation that lists rules.
	Annotation = "taintlint/ignore"
)

// comment matches the marker after the start of a comment in YAML, a shell, HCL or a template.
var comment = regexp.MustCompile(`(?:^|\s)(?:#|//|\{#|(?:\{\{-? *)?/\*)[ \t]*` + marker + `(?:[ \t]+([\w-]+(?:,[ \t]*[\w-]+)*)|\s|$)`)

// Comment returns the words of a comment that hides a rule's findings.
func Comment(rule, reason string) string { return marker + " " + rule + " " + reason }

// InComments returns the suppressions in a file's comments.
func InComments(file string, text []byte) []model.Suppression {
	if !bytes.Contains(text, []byte(marker)) {
		return nil
	}
	var found []model.Suppression
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		match := comment.FindStringSubmatchIndex(line)
		if match == nil {
			continue
		}
		start, end := match[2], match[3]
		if start < 0 {
			start = strings.Index(line, marker)
			end = start
		}
		first, last := i, i
		for isBlank(lines[last]) && last+1 < len(lines) {
			last++
		}
		var reach []model.Span
		for number, end := first+1, endOfItem(lines, last)+1; number <= end; number++ {
			reach = append(reach, model.Span{File: file, Line: number})
		}
		column := utf8.RuneCountInString(line[:start]) + 1
		for _, name := range strings.Split(line[start:end], ",") {
			rule := strings.TrimSpace(name)
			span := model.Span{File: file, Line: i + 1, Column: column + len(name) - len(rule), Width: len(rule)}
			found = append(found, model.Suppression{
				Rule: model.Value{Text: rule, Type: model.String, Span: span}, Lines: reach, From: reach[0], To: reach[len(reach)-1],
				InString: inString(lines, i, match[0]),
			})
			column += len(name) + 1
		}
	}
	return found
}

var blockScalarStart = regexp.MustCompile(`(:|-)\s+[|>][-+\d]*\s*(#.*)?$`)

// inString reports whether a place lies within quotes on its line, or in a block scalar.
func inString(lines []string, line, offset int) bool {
	if before := lines[line][:offset]; strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 {
		return true
	}
	// Walk up through the line's parents, each of which is indented less than the last.
	indent := indentOf(lines[line])
	for above := line - 1; above >= 0 && indent > 0; above-- {
		if isBlank(lines[above]) || indentOf(lines[above]) >= indent {
			continue
		}
		if blockScalarStart.MatchString(lines[above]) {
			return true
		}
		indent = indentOf(lines[above])
	}
	return false
}

var blankOrComment = regexp.MustCompile(`^\s*(?:$|#|//|\{#|(?:\{\{-? *)?/\*)`)

func isBlank(line string) bool { return blankOrComment.MatchString(line) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// endOfItem returns the last line of the list item that starts at a line, or that line if none does.
func endOfItem(lines []string, start int) int {
	end, indent := start, indentOf(lines[start])
	for next := start + 1; strings.HasPrefix(lines[start][indent:], "- ") && next < len(lines); next++ {
		if isBlank(lines[next]) {
			continue
		}
		if indentOf(lines[next]) <= indent {
			break
		}
		end = next
	}
	return end
}

// AnnotationOf returns a document's list of rules, or nil.
func AnnotationOf(doc document.Document) *document.Node {
	if list := doc.Root.Get("metadata", "annotations", Annotation); list.Is(model.String) {
		return list
	}
	return nil
}

// InAnnotation returns the suppressions in a document's annotation. They cover its workloads, or else all that is written in it.
func InAnnotation(doc document.Document, workloads []*model.Workload) []model.Suppression {
	found := Of(workloads, AnnotationOf(doc))
	for i := range found {
		if len(workloads) == 0 {
			found[i].From = doc.Root.Span
			doc.Root.Walk(func(_ string, at model.Span) { found[i].To.Line = max(found[i].To.Line, at.Line) })
		}
	}
	return found
}

// Of returns the suppressions that an annotation, which may be nil, gives to some workloads.
func Of(workloads []*model.Workload, annotation *document.Node) (found []model.Suppression) {
	if annotation == nil {
		return nil
	}
	each := model.Suppression{Rule: annotation.Value, InObject: true}
	for _, w := range workloads {
		each.Lines = append(each.Lines, model.Span{File: w.Span.File, Line: w.Span.Line})
		each.Workloads = append(each.Workloads, w.Object)
	}
	for name := range strings.SplitSeq(annotation.Text, ",") {
		if each.Rule.Text = strings.TrimSpace(name); each.Rule.Text != "" {
			found = append(found, each)
		}
	}
	return found
}
