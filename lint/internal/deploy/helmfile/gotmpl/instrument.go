package gotmpl

import (
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

// instrumenter changes a parsed template so that it reports its positions, and the conditions that a hole decides.
type instrumenter struct {
	*run
	// isOwn is set if positions are in the task's text, and isTop outside any define there.
	isOwn, isTop bool
}

func (in instrumenter) list(list *parse.ListNode) (end int) {
	if list == nil {
		return 0
	}
	var nodes []parse.Node
	for _, node := range list.Nodes {
		at := int(node.Position())
		end = max(end, at)
		switch node := node.(type) {
		case *parse.TextNode:
			end = at + len(node.Text)
			if in.isOwn && len(node.Text) > 0 {
				in.marks[&node.Text[0]] = Piece{Source: at, Verbatim: true}
			}
		case *parse.ActionNode:
			watchAnd(node.Pipe)
			nodes = append(nodes, in.marker(at))
		case *parse.TemplateNode:
			nodes = append(nodes, in.marker(at))
		case *parse.IfNode:
			end = in.branch(&node.BranchNode)
		case *parse.WithNode:
			end = in.branch(&node.BranchNode)
		case *parse.RangeNode:
			end = in.branch(&node.BranchNode)
		}
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
	return end
}

// marker returns a node that prints nothing, and starts the piece of an action.
func (in instrumenter) marker(at int) parse.Node {
	node := &parse.TextNode{NodeType: parse.NodeText}
	if in.isOwn {
		node.Text = make([]byte, 1)
		in.marks[&node.Text[0]] = Piece{Source: max(strings.LastIndex(in.Text[:at], "{{"), 0)}
	}
	return node
}

func (in instrumenter) branch(node *parse.BranchNode) (end int) {
	end = max(int(node.Pos), in.list(node.List), in.list(node.ElseList))
	block, guess := Block{int(node.Pos), end, node.ElseList != nil}, "_guessTrue"
	if node.NodeType == parse.NodeRange {
		block.Omits, guess = true, "_guessEmpty"
	}
	if !in.isTop || assigns(node.List) { // its effect may show anywhere
		block = Block{0, len(in.Text), true}
	}
	number := len(in.blocks)
	in.blocks = append(in.blocks, block)
	watchAnd(node.Pipe)
	node.Pipe.Cmds = append(node.Pipe.Cmds, call(guess, &parse.NumberNode{
		NodeType: parse.NodeNumber, IsInt: true, Int64: int64(number), Text: strconv.Itoa(number),
	}))
	return end
}

// assigns reports whether a block sets a variable, or drops the result of a call that it makes for its effect.
func assigns(list *parse.ListNode) bool {
	text := list.String()
	return strings.Contains(text, " = ") || strings.Contains(text, "$_ :=")
}

func call(name string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{
		NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(name)}, args...),
	}
}

// watchAnd makes "and" give a hole where one decides it. A function in its place would evaluate every operand.
func watchAnd(pipe *parse.PipeNode) {
	var commands []*parse.CommandNode
	for _, command := range pipe.Cmds {
		for _, arg := range command.Args {
			if inner, isPipe := arg.(*parse.PipeNode); isPipe {
				watchAnd(inner)
			}
		}
		commands = append(commands, command)
		if name, isCall := command.Args[0].(*parse.IdentifierNode); !isCall || name.Ident != "and" {
			continue
		}
		for i, arg := range command.Args[1:] {
			command.Args[i+1] = &parse.PipeNode{
				NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{call("_operand", arg)},
			}
		}
		commands = append(commands, call("_conjunction"))
	}
	pipe.Cmds = commands
}

// probes are the functions that an instrumented template calls.
func (r *run) probes() template.FuncMap {
	guess := func(number int, value, instead any) any {
		if !isHole(value) {
			return value
		}
		if !slices.Contains(r.guesses, r.blocks[number]) {
			r.guesses = append(r.guesses, r.blocks[number])
		}
		return instead
	}
	return template.FuncMap{
		"_guessTrue":  func(number int, value any) any { return guess(number, value, value) },
		"_guessEmpty": func(number int, value any) any { return guess(number, value, []any{}) },
		"_operand": func(value any) any {
			r.andSawHole = r.andSawHole || isHole(value)
			return value
		},
		"_conjunction": func(value any) any {
			if truth, _ := template.IsTrue(value); truth && r.andSawHole {
				value = Hole + "condition"
			}
			r.andSawHole = false
			return value
		},
	}
}
