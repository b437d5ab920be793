package report

import (
	"regexp"
	"slices"
	"strings"
)

const clusterLine = `cluster .* \((closed: all of its pools are known\)|open: )`

// reportStarts match the start of each format of each command, where that tells it from any other file.
var reportStarts = []string{
	`\{\n  "version": 1,\n  "(findings|summary|workloads|changes|rules|pools)": [\[{]`,
	`\{\n  "\$schema": "[^"]*sarif(?s:.{0,300})"name": "taintlint"`,
	`\[\]\n$|\[\n  \{\n    "description": .*\n    "check_name": .*\n    "fingerprint": `,
	`<\?xml .*\n<testsuites>\n  <testsuite name="taintlint"`,
	`<!doctype html>(?s:.{0,600}) · taintlint</title>`,
	`## (taintlint\n\n(\| Severity \||\*\*No pools|Passed over|\d))`,
	`## (What taintlint judged|What this change does to pods)\n`,
	`## Cluster .*\n\n(It is open: .*\n\n)?\| Workload \||## Not judged\n\n\||\*\*No pools:\*\* none were found`,
	`(error|warning|note)\[[a-z][\w-]*\]: .*\n +--> `,
	`.+:\d+:\d+: (error|warning|note): .* \[[a-z][\w-]*\]\n`,
	`::(error|warning|notice) file=.*,endColumn=\d+,title=`,
	`cluster .* \(\d+ of \d+ judged\)\n|no known cluster \(\d+ of|` + clusterLine,
	// why starts with a workload and its place.
	`\S.*  .+:\d+\n(  .+:\d+: .*\n)*(refused: |  runs in |` + clusterLine + `|[a-z -]+: .*\n  to judge it: )`,
	`([a-z][\w-]* +(error|warning|note|off) +[A-Z].*\n){5}`,
	`--- a/.*\n\+\+\+ b/.*\n@@ |# .*: (the lines nearby hold|a changed line holds) secret text`,
}

// reportEnds match the last line of the formats whose start may be any text.
var reportEnds = []string{
	`Judged \d+ of \d+\b.*\.`,
	`Coverage is .*, below the minimum of .*`,
	`Placement changes for \d+ workloads?: \d+ stranded, .*`,
	`[Nn]o pools: ` + regexp.QuoteMeta(noPools),
}

// IsReport reports whether a text is what one of taintlint's commands writes, in any format. It cannot tell a RulePage.
func IsReport(text string) bool {
	text = regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(text, "")
	trimmed := strings.TrimSuffix(text, "\n")
	lastLine := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	starts := func(pattern string) bool { return regexp.MustCompile(`^(` + pattern + `)`).MatchString(text) }
	ends := func(pattern string) bool { return regexp.MustCompile(`^(` + pattern + `)$`).MatchString(lastLine) }
	return slices.ContainsFunc(reportStarts, starts) || slices.ContainsFunc(reportEnds, ends)
}
