package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/model"
)

// sourceLine is a line as it is written, and with its confidential text hidden.
type sourceLine struct{ written, masked []rune }

// names reports whether a finding's own words hold a token. Only such a token is shown of confidential text:
// a span may also cover a whole line, or a string with a file in it.
func names(f model.Finding, token string) bool {
	token = strings.Trim(token, "\"' ")
	said := confidential.Redact(f.Message + "\n" + f.Label + "\n" + f.Help)
	for at := 0; token != ""; at++ {
		found := strings.Index(said[at:], token)
		if found < 0 {
			break
		}
		at += found
		if !isWordAt(said, at-1) && !isWordAt(said, at+len(token)) {
			return true
		}
	}
	return false
}

var diffWord = regexp.MustCompile(`\w+`)

func isWordAt(text string, at int) bool {
	return at >= 0 && at < len(text) && diffWord.MatchString(text[at:at+1])
}

// near cuts a line down to so many characters on each side of a span, and returns where the span lies in that.
func (l sourceLine) near(span model.Span, reach int) (sourceLine, model.Span) {
	from, to := max(span.Column-1-reach, 0), span.Column+span.Width+reach
	cut := func(line []rune) []rune { return line[min(from, len(line)):min(to, len(line))] }
	span.Column -= from
	return sourceLine{cut(l.written), cut(l.masked)}, span
}

// around returns what may be shown of the line for a finding, and where the span lies in that.
func (l sourceLine) around(span model.Span, f model.Finding) ([]rune, model.Span) {
	if !slices.Contains(l.masked, confidential.Hidden) {
		return l.written, span
	}
	start := min(max(span.Column-1, 0), len(l.written))
	end := min(start+span.Width, len(l.written))
	shown := slices.Clone(l.masked)
	if names(f, string(l.written[start:end])) {
		copy(shown[start:end], l.written[start:end])
	}
	// A span that starts in hidden text marks all that stands for it.
	isHidden := func(i int) bool { return i < len(shown) && shown[i] == confidential.Hidden }
	for start > 0 && isHidden(start) && isHidden(start-1) {
		start--
	}
	span.Column = len([]rune(confidential.Collapse(shown[:start]))) + 1
	span.Width = len([]rune(confidential.Collapse(shown[start:end])))
	return []rune(confidential.Collapse(shown)), span
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// redactJSON applies confidential.Redact to each string of a JSON text.
func redactJSON(text string) string {
	var shown strings.Builder
	shown.Grow(len(text))
	for line := range strings.Lines(text) {
		if confidential.MayHoldCredential(line) {
			line = jsonString.ReplaceAllStringFunc(line, redactJSONString)
		}
		shown.WriteString(line)
	}
	return shown.String()
}

func redactJSONString(literal string) string {
	var text string
	if !confidential.MayHoldCredential(literal) || json.Unmarshal([]byte(literal), &text) != nil {
		return literal
	}
	redacted := confidential.Redact(text)
	if redacted == text {
		return literal
	}
	encoded, _ := json.Marshal(redacted) // a string always has an encoding
	return string(encoded)
}

// loneField is a line with one field of a taint or toleration. If a fix changes it, it holds only the offending token.
var loneField = regexp.MustCompile(`^[ \t]*(- )?"?(key|operator|value|effect|tolerationSeconds)"?` +
	`[ \t]*[:=][ \t]*["']?[\w./-]*["']?,?\s*$`)

// diffLine is a line of a diff, with its confidential text hidden.
type diffLine struct {
	*udiff.Line
	masked []rune
}

// confidentialLines returns the lines of a diff that may not be shown.
func confidentialLines(diff udiff.UnifiedDiff, old, fixed *confidential.Text) (found []diffLine) {
	added := 0
	for _, hunk := range diff.Hunks {
		number := hunk.FromLine
		for i, line := range hunk.Lines {
			text, at := old, number
			switch line.Kind {
			case udiff.Insert:
				text, at = fixed, number+added
				added++
			case udiff.Delete:
				number++
				added--
			default:
				number++
			}
			isFixedField := line.Kind != udiff.Equal && loneField.MatchString(line.Content)
			if text.Columns(at) != nil && !isFixedField {
				found = append(found, diffLine{
					&hunk.Lines[i], text.Mask(at, []rune(strings.TrimRight(line.Content, "\r\n"))),
				})
			}
		}
	}
	return found
}

// discreetDiff returns a unified diff with as much context as shows no confidential text.
// If a changed line holds some, the diff is a comment, so that no tool applies it.
func discreetDiff(
	name, old, fixed string, edits []udiff.Edit, examine func([]byte) *confidential.Text,
) (string, error) {
	oldText, fixedText := examine([]byte(old)), examine([]byte(fixed))
	for context := udiff.DefaultContextLines; ; context-- {
		diff, err := udiff.ToUnifiedDiff("a/"+name, "b/"+name, old, edits, context)
		if err != nil {
			return "", err
		}
		hidden := confidentialLines(diff, oldText, fixedText)
		switch {
		case context > 0 && len(hidden) > 0:
		case context > 0:
			return diff.String(), nil
		case len(hidden) == 0:
			return fmt.Sprintf("# %s: the lines nearby hold secret text, so git apply needs --unidiff-zero.\n%s",
				name, diff), nil
		default:
			showOnlyChanges(diff, hidden)
			comment := fmt.Sprintf("# %s: a changed line holds secret text, which is left out. "+
				"Only --fix can make this change.\n", name)
			for line := range strings.Lines(diff.String()) {
				comment += "# " + line
			}
			return comment, nil
		}
	}
}

// showOnlyChanges rewrites hidden lines to keep, of their confidential text, the words that the diff removes or adds.
func showOnlyChanges(diff udiff.UnifiedDiff, hidden []diffLine) {
	words := map[udiff.OpKind]map[string]bool{udiff.Delete: {}, udiff.Insert: {}, udiff.Equal: {}}
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			for _, word := range diffWord.FindAllString(line.Content, -1) {
				words[line.Kind][word] = true
			}
		}
	}
	for _, line := range hidden {
		for _, at := range diffWord.FindAllStringIndex(line.Content, -1) {
			if word := line.Content[at[0]:at[1]]; words[udiff.Delete][word] != words[udiff.Insert][word] {
				copy(line.masked[len([]rune(line.Content[:at[0]])):], []rune(word))
			}
		}
		line.Content = confidential.Collapse(line.masked) + "\n"
	}
}
