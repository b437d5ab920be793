package assist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// typing is what is being typed, as far as the lines' indentation tells. The text need not parse.
type typing struct {
	// section is the key whose map or list holds the cursor.
	section string
	// field is the key whose value is being typed. It is empty where a key or an entry is.
	field string
	// entry is set at the start of a list's item.
	entry bool
	// flow is set within brackets or braces.
	flow bool
	// lead is the line up to the partial word, and rest is the line after the cursor.
	lead, rest string
	// siblings is the text of the list item that holds the cursor.
	siblings string
}

var (
	partialWord = regexp.MustCompile(`[^\s"':,{}\[\]]*$`)
	// blockLead is an indent, perhaps a dash, perhaps a key, and perhaps an open quote.
	blockLead   = regexp.MustCompile(`^( *)(- *)?(?:["']?([^\s"':{\[]+)["']? *: *)?["']?$`)
	flowLead    = regexp.MustCompile(`[{,] *(?:["']?([^\s"':,{}\[\]]+)["']? *: *)?["']?$`)
	flowSection = regexp.MustCompile(`\b(tolerations)["']? *: *\[[^\]]*$|\b(nodeSelector)["']? *: *\{[^}]*$`)
	flowItem    = regexp.MustCompile(`^ *- +\{[^}]*$`)
	opening     = regexp.MustCompile(`^ *(?:- +)?["']?([\w.-]+)["']? *: *(?:&\S+ *)?(?:#.*)?$`)
	// noStructure matches a blank line, a comment and a template's action.
	noStructure = regexp.MustCompile(`^\s*(?:$|#|\{\{|\{%)`)
	keyField    = regexp.MustCompile(`(?:^|[\s{,])["']?key["']? *: *["']?([^\s"',{}]+)`)
)

func typingAt(text []byte, line, column int) typing {
	offset, found := offsetOf(text, line, column)
	if !found {
		return typing{}
	}
	text = document.WithLineFeeds(text)
	split := func(part []byte) []string { return strings.Split(strings.ReplaceAll(string(part), "\r\n", "\n"), "\n") }
	above, below := split(text[:offset]), split(text[offset:])
	above[0] = strings.TrimPrefix(above[0], "\uFEFF")
	before := above[len(above)-1]
	t := typing{lead: strings.TrimSuffix(before, partialWord.FindString(before)), rest: below[0]}
	above, below = above[:len(above)-1], below[1:]
	if strings.TrimSpace(before) == "-" {
		t.lead = before
	}
	section := flowSection.FindStringSubmatch(t.lead)
	switch {
	case strings.Contains(" "+before, " #"):
	case section != nil:
		t.section = section[1] + section[2]
		t.readFlow()
	case flowItem.MatchString(t.lead):
		t.section = parentOf(above, indentOf(t.lead), true)
		t.readFlow()
	default:
		t.readBlock(above, below)
	}
	return t
}

func (t *typing) readFlow() {
	t.flow = true
	open := strings.LastIndexByte(t.lead, '{')
	if open <= strings.LastIndexByte(t.lead, '}') {
		t.entry = true
		return
	}
	lead := flowLead.FindStringSubmatch(t.lead[open:])
	if lead == nil {
		t.section = ""
		return
	}
	after, _, _ := strings.Cut(t.rest, "}")
	t.field, t.siblings = lead[1], t.lead[open:]+after
}

func (t *typing) readBlock(above, below []string) {
	lead := blockLead.FindStringSubmatch(t.lead)
	if lead == nil {
		return
	}
	indent, inItem := len(lead[1]), lead[2] != ""
	t.field, t.entry = lead[3], inItem && lead[3] == ""
	item := []string{t.lead + t.rest}
	start := outdented(above, indent)
	continuesItem := !inItem && start >= 0 && isItem(above[start])
	if continuesItem && !strings.Contains(above[start], "nodeSelector") {
		item = append(item, above[start:]...)
		above, indent, inItem = above[:start], indentOf(above[start]), true
	}
	for _, line := range below {
		if !noStructure.MatchString(line) && indentOf(line) <= indent {
			break
		}
		item = append(item, line)
	}
	t.siblings = strings.Join(slices.DeleteFunc(item, noStructure.MatchString), "\n")
	t.section = parentOf(above, indent, inItem)
	if inItem != (t.section == "tolerations") {
		t.section = "" // only tolerations are a list
	}
}

// parentOf returns the key that opens the block of a line. A list may be indented as far as its key.
func parentOf(above []string, indent int, inItem bool) string {
	for _, line := range slices.Backward(above) {
		opensList := inItem && !isItem(line)
		isSibling := indentOf(line) == indent && !opensList
		if noStructure.MatchString(line) || indentOf(line) > indent || isSibling {
			continue
		}
		if key := opening.FindStringSubmatch(line); key != nil {
			return key[1]
		}
		break
	}
	return ""
}

// outdented returns the index of the last line with less than an indent, or -1.
func outdented(lines []string, indent int) int {
	for i, line := range slices.Backward(lines) {
		if !noStructure.MatchString(line) && indentOf(line) < indent {
			return i
		}
	}
	return -1
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isItem(line string) bool { return strings.HasPrefix(line[indentOf(line):]+" ", "- ") }

// key returns the key of the toleration that holds the cursor, if it has one yet.
func (t *typing) key() string {
	if key := keyField.FindStringSubmatch(t.siblings); key != nil {
		return key[1]
	}
	return ""
}

func (t *typing) inQuotes() bool {
	return strings.HasSuffix(t.lead, `"`) || strings.HasSuffix(t.lead, "'")
}

// gap is the space that YAML needs after a colon or a dash, if that is yet to be typed.
func (t *typing) gap() string {
	if strings.HasSuffix(t.lead, ":") || strings.HasSuffix(t.lead, "-") {
		return " "
	}
	return ""
}
