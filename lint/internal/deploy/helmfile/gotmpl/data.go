package gotmpl

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/list"
)

const (
	// question starts what a worker asks for in place of a path, if its template reads anything of its scope.
	question = "\x00values "
	// AllValues stands for every key.
	AllValues = "*"
)

// Asked reports whether a worker asks for values, and returns their top keys. The answer is a list in JSON: the values,
// and then the environment's own, if those differ. A template reads few of the values, which may be many.
func Asked(path string) (keys []string, asks bool) {
	rest, asks := strings.CutPrefix(path, question)
	return strings.Fields(rest), asks
}

// data returns the dot of the task's template.
func (r *run) data(tree *parse.Tree) (any, error) {
	var paths scopePaths
	if tree != nil {
		paths.collect(tree.Root, true)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	var values []any
	var labels any
	keys := list.SortedSet(list.Map(paths, valuesKey))
	answer := r.read(question + strings.Join(keys, " "))
	if err := errors.Join(decode(answer.Data, &values), decode(r.Labels, &labels)); err != nil {
		return nil, err
	}
	own := typed(values[len(values)-1])
	data := map[string]any{
		"Environment": map[string]any{"Name": r.Environment, "KubeContext": r.KubeContext, "Values": own},
		"Values":      typed(values[0]), "Namespace": r.Namespace,
	}
	data["StateValues"] = data["Values"]
	if r.Release != nil {
		release := map[string]any{"Labels": typed(labels)}
		for name, text := range r.Release {
			release[name] = text
		}
		data["Release"], data["KubeContext"], data["Chart"] = release, "", ""
	}
	return data, nil
}

// scopePaths are the paths by which a template reads its scope. Any other template sees only what this one hands it.
type scopePaths [][]string

func (p *scopePaths) collect(node parse.Node, dotIsScope bool) {
	var children []parse.Node
	switch node := node.(type) {
	case *parse.DotNode:
		if dotIsScope {
			*p = append(*p, nil)
		}
	case *parse.FieldNode:
		if dotIsScope {
			*p = append(*p, node.Ident)
		}
	case *parse.VariableNode:
		if node.Ident[0] == "$" {
			*p = append(*p, node.Ident[1:])
		}
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		if node != nil {
			children = list.FlatMap(node.Cmds, func(command *parse.CommandNode) []parse.Node { return command.Args })
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{node.Node}
	case *parse.IfNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		children = []parse.Node{node.Pipe, node.ElseList}
		p.collect(node.List, false)
	case *parse.RangeNode:
		children = []parse.Node{node.Pipe, node.ElseList}
		p.collect(node.List, false)
	}
	for _, child := range children {
		p.collect(child, dotIsScope)
	}
}

// valuesKey returns the top key of the values that a path leads to, AllValues, or "" if it leads to none.
func valuesKey(path []string) string {
	if len(path) > 0 && path[0] == "Environment" {
		path = path[1:]
	}
	switch {
	case len(path) == 0:
		return AllValues
	case path[0] != "Values" && path[0] != "StateValues":
		return ""
	case len(path) == 1:
		return AllValues
	}
	return path[1]
}

func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// typed returns a copy that a template may change, in which whole numbers are integers, as YAML gives them.
func typed(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = typed(field)
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = typed(item)
		}
		return items
	case json.Number:
		if whole, err := strconv.Atoi(value.String()); err == nil {
			return whole
		}
		number, _ := value.Float64() // it was written from one
		return number
	}
	return value
}
