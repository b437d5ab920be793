package report

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/list"
)

// markdownBudget leaves room for a diff beside the report in GitHub's job summary, which takes 1 MiB.
const markdownBudget = 480 << 10

// escapeEach puts a backslash before each of the characters.
func escapeEach(text, characters string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r == '\\' || strings.ContainsRune(characters, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// entities escapes HTML, and breaks up links and mentions, which GitHub makes in spite of a backslash.
var entities = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	"://", ":&#8203;//", "www.", "www&#8203;.", "@", "@&#8203;",
)

// PlainMarkdown returns Markdown that shows the text as it is.
func PlainMarkdown(text string) string { return entities.Replace(escapeEach(Clean(text), "`*_[]|~$")) }

// InlineCode returns Markdown that shows the text as code.
func InlineCode(text string) string {
	return "`" + strings.ReplaceAll(Clean(text), "`", "'") + "`"
}

// table prints rows of plain text, as many as the page's budget allows.
func (p page) table(header []string, rows [][]string) {
	p.streamTable(header, len(rows), func(i int) []string { return rows[i] })
}

// streamTable asks for each row as it prints it.
func (p page) streamTable(header []string, rows int, row func(int) []string) {
	line := func(cells []string) string {
		return "| " + strings.Join(list.Map(cells, PlainMarkdown), " | ") + " |\n"
	}
	p.printf("%s|%s\n", line(header), strings.Repeat("---|", len(header)))
	for i := range rows {
		text := line(row(i))
		*p.tableBytes += len(text)
		if *p.tableBytes > markdownBudget && !p.Verbose {
			p.printf("\n%s left out for length; --verbose shows all.\n", english.Count(rows-i, "row"))
			break
		}
		p.printf("%s", text)
	}
	p.printf("\n")
}

func writeMarkdown(p page, c *Check) {
	p.printf("## taintlint\n\n")
	var rows [][]string
	for _, f := range c.worstFirst() {
		if !c.shows(f, p.Style) {
			continue
		}
		text := withHelp(f)
		for _, related := range firstRelated(f) {
			text += fmt.Sprintf(". See %s:%d: %s", c.inRepository(related.Span), related.Span.Line, related.Message)
		}
		rows = append(rows, []string{
			f.Severity.String(), f.Rule, fmt.Sprintf("%s:%d", c.inRepository(f.Span), f.Span.Line), text,
		})
	}
	if p.Verbose {
		for _, skipped := range c.Skipped {
			rows = append(rows, []string{"skipped", "", skipped.File, skipped.Reason})
		}
	}
	if len(rows) > 0 {
		p.table([]string{"Severity", "Rule", "Where", "Finding"}, rows)
	}
	if line := c.passedOverLine(); line != "" {
		p.printf("%s\n\n", PlainMarkdown(line))
	}
	if c.Pools == 0 {
		p.printf("**No pools:** %s\n\n", noPools)
	}
	p.printf("%s\n\n%s\n\n", c.totals(!p.Verbose), c.judged(p.Style))
	if shortfall := c.Shortfall(); shortfall != "" {
		p.printf("**%s**\n\n", shortfall)
	}
}
