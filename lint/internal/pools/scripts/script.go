// Package scripts reads the commands in shell scripts and Makefiles that make pools or taint and label nodes.
//
// A command's words are resolved against the variables that are assigned once. Its flags are gathered into a spec,
// which a layout reads like any other.
package scripts

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// IsScript reports whether a file's name is that of a shell script or a Makefile.
func IsScript(file string) bool {
	return isMakefile(file) || creator.MatchString(path.Base(file)) ||
		slices.Contains([]string{".sh", ".bash", ".zsh", ".ksh"}, strings.ToLower(path.Ext(file)))
}

func isMakefile(file string) bool {
	name := strings.ToLower(path.Base(file))
	return name == "makefile" || name == "gnumakefile" || strings.HasPrefix(name, "makefile.") ||
		path.Ext(name) == ".mk"
}

var (
	logicalLine = regexp.MustCompile(`(?m)^(?:.*\\\r?\n)*.*\b(?:taint|label|create|add)\b(?:.*\\\r?\n)*.*$`)
	recipeStart = regexp.MustCompile(`(?m)(?:\\\r?\n)?^\t[ \t]*[@+-]+`)
	// creator matches the names without an extension that are worth opening.
	creator = regexp.MustCompile(`^(create|make|add)[-_][\w-]*(cluster|pool|group)s?$`)
)

// Read returns the pools that a shell script or Makefile creates, and what its kubectl commands set on nodes.
func Read(file string, text []byte) poolspec.Found {
	s := script{file: file, text: text, variables: map[string]model.Value{}}
	s.needsVariables = slices.ContainsFunc(commands, func(c command) bool { return c.mayBeIn(text) }) ||
		bytes.Contains(text, []byte(" label "))
	if !s.needsVariables && !bytes.Contains(text, []byte("taint")) {
		return poolspec.Found{}
	}
	if isMakefile(file) {
		s.readMakeVariables()
		s.text = recipeStart.ReplaceAllFunc(text, func(prefix []byte) []byte {
			if prefix[0] == '\\' { // a line that is continued starts with a flag's dashes
				return prefix
			}
			return bytes.Repeat([]byte(" "), len(prefix))
		})
	} else if s.parse(0, len(text)) {
		return s.found
	}
	s.parseLines()
	return s.found
}

// Labels returns what the commands within a manifest, such as a DaemonSet's script, set on nodes.
func Labels(file string, text []byte) []model.TaintList {
	if !bytes.Contains(text, []byte(" label no")) {
		return nil
	}
	s := script{file: file, text: text}
	s.parseLines()
	return list.Filter(s.found.TaintLists, func(each model.TaintList) bool { return len(each.Labels) > 0 })
}

type script struct {
	file  string
	text  []byte
	found poolspec.Found
	// needsVariables is set when the text has the words of a command that makes pools or sets labels.
	needsVariables bool
	// variables holds those that are assigned once, to a literal.
	variables map[string]model.Value
}

// parseLines is for a text that is no script as a whole, such as a Makefile.
func (s *script) parseLines() {
	for _, line := range logicalLine.FindAllIndex(s.text, -1) {
		s.parse(line[0], line[1])
	}
}

func (s *script) parse(start, end int) bool {
	parsed, err := syntax.NewParser().Parse(bytes.NewReader(s.text[start:end]), s.file)
	if err != nil {
		return false
	}
	if s.needsVariables && end-start == len(s.text) {
		s.readShellVariables(parsed)
	}
	isVerb := func(word *syntax.Word) bool {
		return slices.Contains([]string{"taint", "label", "create", "add", "create-nodegroup"}, word.Lit())
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && slices.ContainsFunc(call.Args, isVerb) {
			words := list.Map(call.Args, func(word *syntax.Word) model.Value { return s.word(word, start) })
			s.kubectlTaint(words)
			s.kubectlLabel(words)
			s.creation(words)
		}
		return true
	})
	return true
}

// word returns a shell word without its quotes. Each expansion in it becomes a hole.
func (s *script) word(word *syntax.Word, base int) model.Value {
	source := func(node syntax.Node) []byte {
		end := min(base+int(node.End().Offset()), len(s.text))
		return s.text[min(base+int(node.Pos().Offset()), end):end]
	}
	value := model.Value{Type: model.String}
	var add func(parts []syntax.WordPart)
	add = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				value.Text += strings.ReplaceAll(part.Value, `\`, "")
			case *syntax.SglQuoted:
				value.Text += part.Value
			case *syntax.DblQuoted:
				add(part.Parts)
			default:
				value.Text += "${" + strings.Trim(string(source(part)), "${}()`") + "}"
				value.Type = model.Hole
			}
		}
	}
	add(word.Parts)
	if strings.Contains(value.Text, "{") { // xargs, brace expansion or a template
		value.Type = model.Hole
	}
	value.Span = s.span(base+int(word.Pos().Offset()), bytes.TrimSuffix(source(word), []byte("\r")))
	return value
}

// span returns the position of a piece of the script that starts at an offset.
func (s *script) span(offset int, piece []byte) model.Span {
	before := s.text[:min(offset, len(s.text))]
	return model.Span{
		File:   s.file,
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
		Width:  utf8.RuneCount(piece),
	}
}
