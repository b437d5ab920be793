package scripts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file turns the flags of a command into a spec.

// fieldForms says how the words of a flag become a field. Any other field is one word.
var fieldForms = map[string]func(words []model.Value) *document.Node{
	"types": asList, "zones": asList, "taints": asList,
	"labels": asPairs, "gpu": asPairs, "sandbox": asPairs, "scaling": asPairs,
	"apiTaints": asListOfPairs,
}

var (
	switchFields = []string{"spot", "queued", "onDemand", "managed"}
	// otherSwitch matches the other flags that are known to take no value.
	otherSwitch = regexp.MustCompile(`^--(enable-|disable-|no-|` +
		`(quiet|async|preemptible|verbose|debug|yes|generate-ssh-keys|ssh-access)$)|^-[qy]$`)
)

func (c command) fieldOf(flag string) string {
	if slices.Contains([]string{"--help", "-h", "--dry-run", "--generate-cli-skeleton"}, flag) {
		return "none"
	}
	for field, flags := range c.flags {
		if slices.Contains(strings.Fields(flags), flag) {
			return field
		}
	}
	return ""
}

// takes returns how many of the words after a flag are its value.
func (c command) takes(flag, field string, rest []model.Value) int {
	count := slices.IndexFunc(rest, func(word model.Value) bool { return strings.HasPrefix(word.Text, "-") })
	if count < 0 {
		count = len(rest)
	}
	switch {
	case slices.Contains(switchFields, field) || otherSwitch.MatchString(flag):
		return 0
	case fieldForms[field] != nil && c.operand == "": // the lists of az and aws are several words
		return count
	}
	return min(count, 1)
}

func (s *script) specOf(c command, arguments []model.Value, at model.Span) *document.Node {
	spec := document.NewMap(at)
	put := func(field string, value *document.Node) { spec.Put(model.Literal(field), value) }
	repeated := map[string][]model.Value{}
	for len(arguments) > 0 {
		word := s.resolve(arguments[0])
		arguments = arguments[1:]
		if !strings.HasPrefix(word.Text, "-") {
			if c.operand != "" && spec.Get(c.operand) == nil && !strings.Contains(word.Text, "@") {
				put(c.operand, &document.Node{Value: word})
			} else if !word.Known() { // it may hold any flags
				put("unknown", &document.Node{Value: word})
			}
			continue
		}
		flag, _, joined := strings.Cut(word.Text, "=")
		field := c.fieldOf(flag)
		var values []model.Value
		if joined {
			values = []model.Value{partOf(word, len(flag)+1, len(word.Text))}
		} else {
			count := c.takes(flag, field, arguments)
			values, arguments = slices.Clone(arguments[:count]), arguments[count:]
		}
		for i := range values {
			values[i] = s.resolve(values[i])
		}
		if c.program == "eksctl" && fieldForms[field] != nil { // it adds up a flag that is repeated
			repeated[field] = append(repeated[field], values...)
			values = repeated[field]
		}
		isSwitchedOff := field == "none" && joined && values[0].Is("false")
		switch {
		case document.HasHole(flag):
			put("unknown", &document.Node{Value: word})
		case field != "" && !isSwitchedOff:
			put(field, fieldValue(field, values, word.Span))
		}
	}
	return spec
}

func fieldValue(field string, words []model.Value, flag model.Span) *document.Node {
	isSwitch := slices.Contains(switchFields, field)
	startsWith := func(prefix string) bool { return strings.HasPrefix(words[0].Text, prefix) }
	switch {
	case len(words) == 0 && isSwitch:
		return document.NewScalar(model.Bool, "true", flag)
	case len(words) == 0:
		return document.NewScalar(model.Hole, "", flag)
	case isSwitch && words[0].Known():
		return document.NewScalar(model.Bool, strings.ToLower(words[0].Text), flag)
	case fieldForms[field] == nil:
		return &document.Node{Value: words[0]}
	case startsWith("["), startsWith("{") && field != "apiTaints":
		return asJSON(words[0])
	case startsWith("^"), strings.Contains(words[0].Text, "://"): // another separator, or a file
		return document.NewScalar(model.Hole, "", words[0].Span)
	}
	return fieldForms[field](words)
}

// partOf is Substring for a word, which a brace makes unknown.
func partOf(word model.Value, start, end int) model.Value {
	part := poolspec.Substring(word, start, end)
	if strings.ContainsAny(part.Text, "{}") {
		part.Type = model.Hole
	}
	return part
}

func asJSON(word model.Value) *document.Node {
	if !strings.Contains(word.Text, "$") && !strings.Contains(word.Text, "=") && strings.Contains(word.Text, `"`) {
		docs, failure := document.ParseEmbedded(document.NewScalar(model.String, word.Text, word.Span))
		if failure == nil && len(docs) == 1 {
			return docs[0].Root
		}
	}
	return document.NewScalar(model.Hole, "", word.Span)
}

func asList(words []model.Value) *document.Node {
	list := document.NewList(words[0].Span)
	for _, word := range words {
		for _, at := range poolspec.ListEntry.FindAllStringIndex(poolspec.BlankHoles(word), -1) {
			list.Items = append(list.Items, &document.Node{Value: partOf(word, at[0], at[1])})
		}
	}
	return list
}

// pair matches a key, with a value or without. The shorthand of aws allows spaces around "=", and quotes around the value.
var pair = regexp.MustCompile(`([^,\s=]+)(?:\s+=\s+|=)?(?:"([^"]*)"|'([^']*)'|([^,\s]*))`)

// asPairs reads "key=value,key=value".
func asPairs(words []model.Value) *document.Node {
	pairs := document.NewMap(words[0].Span)
	for _, word := range words {
		for _, at := range pair.FindAllStringSubmatchIndex(poolspec.BlankHoles(word), -1) {
			key, value := partOf(word, at[2], at[3]), partOf(word, max(at[4], at[6], at[8]), max(at[5], at[7], at[9]))
			if at[1] == at[3] && !key.Known() { // a variable may hold any pairs
				pairs.Partial = true
			} else {
				pairs.Put(key, &document.Node{Value: value})
			}
		}
	}
	return pairs
}

// asListOfPairs reads one map from each word, in shorthand or in JSON.
func asListOfPairs(words []model.Value) *document.Node {
	list := document.NewList(words[0].Span)
	for i, word := range words {
		if strings.HasPrefix(word.Text, "{") {
			list.Items = append(list.Items, asJSON(word))
		} else {
			list.Items = append(list.Items, asPairs(words[i:i+1]))
		}
	}
	return list
}
