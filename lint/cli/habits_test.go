package cli_test

import (
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// tree is a YAML value: pairs, items, a word, or a raw scalar.
type tree interface {
	written(h habits, column int) string
}

type (
	pair struct {
		key   string
		value tree
	}
	pairs []pair
	items []tree
	word  string
	// raw is written as it is in every style.
	raw string
)

// habits are the ways in which people type and save the same YAML.
type habits struct {
	// FlowFrom is the column from which maps and lists are in flow style.
	FlowFrom, Indent                               int
	Quote, Encoding                                string
	JSON, QuotedKeys, Comments, CRLF, FinalNewline bool
}

var anyHabits = rapid.Custom(func(t *rapid.T) habits {
	h := habits{
		FlowFrom: rapid.SampledFrom([]int{99, 99, 0, 2, 6}).Draw(t, "flow"), Indent: rapid.IntRange(1, 5).Draw(t, "indent"),
		Quote: rapid.SampledFrom([]string{"", `"`, "'"}).Draw(t, "quote"), Encoding: rapid.SampledFrom([]string{"", "bom", "utf-16le", "utf-16be"}).Draw(t, "encoding"),
		JSON: rapid.IntRange(0, 5).Draw(t, "json") == 3, QuotedKeys: rapid.Bool().Draw(t, "quoted keys"), Comments: rapid.Bool().Draw(t, "comments"),
		CRLF: rapid.Bool().Draw(t, "crlf"), FinalNewline: rapid.Bool().Draw(t, "final newline"),
	}
	if h.JSON {
		h.FlowFrom, h.Quote, h.QuotedKeys = 0, `"`, true
	}
	return h
})

func (r raw) written(habits, int) string { return string(r) }

func (w word) written(h habits, _ int) string { return h.Quote + string(w) + h.Quote }

func (p pairs) written(h habits, column int) string {
	var lines []string
	for _, each := range p {
		key := each.key
		if h.QuotedKeys {
			key = strconv.Quote(key)
		}
		_, isWord := each.value.(word)
		_, isRaw := each.value.(raw)
		if inner := column + h.Indent; isWord || isRaw || inner >= h.FlowFrom {
			lines = append(lines, key+": "+each.value.written(h, inner))
		} else {
			lines = append(lines, key+":"+h.lineBreak(inner)+each.value.written(h, inner))
		}
	}
	if column >= h.FlowFrom {
		return "{" + strings.Join(lines, ", ") + "}"
	}
	return strings.Join(lines, h.lineBreak(column))
}

func (list items) written(h habits, column int) string {
	var lines []string
	for _, each := range list {
		lines = append(lines, each.written(h, column+2))
	}
	if column >= h.FlowFrom {
		return "[" + strings.Join(lines, ", ") + "]"
	}
	return "- " + strings.Join(lines, h.lineBreak(column)+"- ")
}

func (h habits) lineBreak(column int) string {
	if h.Comments {
		return "  # it's naïve\n" + strings.Repeat(" ", column)
	}
	return "\n" + strings.Repeat(" ", column)
}

// save returns the bytes of a file that holds a value.
func (h habits) save(value tree) string {
	text := value.written(h, 0)
	if h.FinalNewline {
		text += "\n"
	}
	if h.CRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if order, wide := map[string]unicode.Endianness{"utf-16le": unicode.LittleEndian, "utf-16be": unicode.BigEndian}[h.Encoding]; wide {
		text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // the text is valid UTF-8
	} else if h.Encoding == "bom" {
		text = "\ufeff" + text
	}
	return text
}

func podWith(name string, spec ...pair) tree {
	return pairs{
		{"apiVersion", word("v1")}, {"kind", word("Pod")}, {"metadata", pairs{{"name", word(name)}}},
		{"spec", append(pairs{{"containers", items{pairs{{"name", word("café")}}}}}, spec...)},
	}
}

// toleration takes the names and values of its fields in turn.
func toleration(fields ...string) (result pairs) {
	for i := 0; i < len(fields); i += 2 {
		if text, isRaw := strings.CutPrefix(fields[i+1], "raw "); isRaw {
			result = append(result, pair{fields[i], raw(text)})
		} else {
			result = append(result, pair{fields[i], word(text)})
		}
	}
	return result
}
