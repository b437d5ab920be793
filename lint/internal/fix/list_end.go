package fix

import (
	"strings"
	"unicode"

	"github.com/taintlint/taintlint/lint/model"
)

// The parser tells where a list starts, and not where it ends.

// endOfBlockList returns the end of the last line of the list whose first dash is at a position.
func (f *file) endOfBlockList(dash model.Span) model.Span {
	last := dash
	for number := dash.Line + 1; number <= len(f.lines); number++ {
		line := strings.TrimRight(f.lines[number-1], " \t\r")
		content := strings.TrimLeft(line, " ")
		column := len(line) - len(content) + 1
		startsItem := column == dash.Column && strings.HasPrefix(content+" ", "- ")
		switch {
		case content == "":
		case startsItem || column > dash.Column:
			last.Line = number
		case !strings.HasPrefix(content, "#"):
			return f.endOfLine(last)
		}
	}
	return f.endOfLine(last)
}

// endOfFlowItems returns the place after the last item of the list whose bracket is at a position, or after that
// bracket.
func (f *file) endOfFlowItems(bracket model.Span) (end model.Span, found bool) {
	var scanner flowScanner
	for at := bracket; at.Line <= len(f.lines); at.Line, at.Column = at.Line+1, 1 {
		previous := ' '
		for _, character := range f.lineFrom(at) {
			if character == '#' && scanner.quote == 0 && unicode.IsSpace(previous) {
				break
			}
			previous = character
			at.Column++
			isContent := scanner.take(character)
			if scanner.depth == 0 {
				return end, true
			}
			if isContent {
				end = at
			}
		}
	}
	return end, false
}

// flowScanner follows the brackets and quotes of YAML's flow style.
type flowScanner struct {
	depth int
	// quote is the one that is open, and last the latest character outside quotes that is no space.
	quote, last rune
	escaped     bool
}

// take reports whether a character is more than a separator.
func (s *flowScanner) take(character rune) bool {
	switch {
	case s.escaped:
		s.escaped = false
	case s.quote != 0:
		s.escaped = s.quote == '"' && character == '\\'
		if character == s.quote {
			s.quote = 0 // a doubled single quote opens it again
		}
	case unicode.IsSpace(character):
		return false
	case strings.ContainsRune(`"'`, character) && strings.ContainsRune("[{,:", s.last):
		s.quote = character
	default:
		s.last = character
		switch character {
		case '[', '{':
			s.depth++
		case ']', '}':
			s.depth--
		}
		return character != ','
	}
	return true
}
