package helm

import (
	"maps"
	"regexp"
	"strings"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/internal/render"
)

// influence says what some unknown answers decide in a template: those of lookup, or of .Files for a withheld file.
type influence uint8

const (
	// asks is set if the template needs such an answer at all.
	asks influence = 1 << iota
	decidesPlacement
	decidesPods
)

var (
	placementKey = regexp.MustCompile(
		`^(tolerations|nodeSelector|affinity|nodeAffinity|nodeName|runtimeClassName|topologySpreadConstraints):`)
	placementWord = regexp.MustCompile(`(?i)toleration|nodeSelector|affinity`)
	podKind       = regexp.MustCompile(`^kind: *"?(Pod|Deployment|DaemonSet|StatefulSet|ReplicaSet|Job|CronJob)\b`)
)

// influences says what the answers of lookup decide in each template.
func (c *chart) influences(r *render.Session) map[string]influence {
	return render.Once(r, "lookups "+c.dir, func(*render.Session) map[string]influence {
		return c.follow(func(command *parse.CommandNode) bool { return command.Args[0].String() == "lookup" })
	})
}

// follow follows the answers of some commands through the variables, conditions and named templates of a chart.
func (c *chart) follow(isUnknown func(*parse.CommandNode) bool) map[string]influence {
	all := &lookups{isUnknown: isUnknown, named: map[string]*parse.Tree{}, known: map[call]influence{}}
	for _, t := range c.allTemplates() {
		maps.Copy(all.named, t.trees())
	}
	found := map[string]influence{}
	for _, t := range c.allTemplates() {
		found[t.file] = all.of(call{name: t.file})
	}
	return found
}

type lookups struct {
	isUnknown func(*parse.CommandNode) bool
	named     map[string]*parse.Tree
	known     map[call]influence
}

// call is a use of a named template. dependent is set if an answer decides that it runs, or what it is given.
type call struct {
	name      string
	dependent bool
}

func (l *lookups) of(c call) influence {
	if _, seen := l.known[c]; !seen && l.named[c.name] != nil {
		l.known[c] = 0 // it may call itself
		scan := &lookupScan{lookups: l, answers: map[string]bool{}, blockIndent: -1}
		scan.list(l.named[c.name].Root, c.dependent)
		l.known[c] = scan.found
	}
	return l.known[c]
}

// lookupScan reads one template from top to bottom.
type lookupScan struct {
	*lookups
	found influence
	// answers holds the variables that depend on an answer.
	answers map[string]bool
	// blockIndent is the indentation of the scheduling key whose value is being printed, or -1.
	blockIndent int
}

func (s *lookupScan) list(nodes *parse.ListNode, dependent bool) {
	if nodes == nil {
		return
	}
	for _, node := range nodes.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			s.text(string(node.Text), dependent)
		case *parse.ActionNode:
			prints := len(node.Pipe.Decl) == 0
			if !s.pipe(node.Pipe, dependent) {
				continue
			}
			printsInBlock := prints && s.blockIndent >= 0
			if printsInBlock || placementWord.MatchString(node.String()) {
				s.found |= decidesPlacement
			}
		case *parse.TemplateNode:
			if s.include(node.Name, s.pipe(node.Pipe, dependent)) && s.blockIndent >= 0 {
				s.found |= decidesPlacement
			}
		case *parse.IfNode:
			s.branch(node.BranchNode, dependent)
		case *parse.WithNode:
			s.branch(node.BranchNode, dependent)
		case *parse.RangeNode:
			s.branch(node.BranchNode, dependent)
		}
	}
}

func (s *lookupScan) branch(node parse.BranchNode, dependent bool) {
	dependent = s.pipe(node.Pipe, dependent)
	s.list(node.List, dependent)
	s.list(node.ElseList, dependent)
}

func (s *lookupScan) text(text string, dependent bool) {
	for i, line := range strings.Split(text, "\n") {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		if content == "" || content[0] == '#' {
			continue
		}
		isSibling := indent == s.blockIndent && content[0] != '-'
		endsBlock := indent < s.blockIndent || isSibling
		if i > 0 && endsBlock {
			s.blockIndent = -1
		}
		if s.blockIndent < 0 && placementKey.MatchString(content) {
			s.blockIndent = indent
		}
		switch {
		case dependent && podKind.MatchString(line):
			s.found |= decidesPods
		case dependent && s.blockIndent >= 0:
			s.found |= decidesPlacement
		}
	}
}

// pipe reports whether a pipeline's value depends on an answer, and notes the variables that then do.
func (s *lookupScan) pipe(pipe *parse.PipeNode, dependent bool) bool {
	if pipe == nil {
		return dependent
	}
	for _, command := range pipe.Cmds {
		if s.isUnknown(command) {
			s.found, dependent = s.found|asks, true
		}
		for _, argument := range command.Args {
			dependent = s.argument(argument) || dependent
		}
		if len(command.Args) > 1 && command.Args[0].String() == "include" {
			if name, literal := command.Args[1].(*parse.StringNode); literal {
				dependent = s.include(name.Text, dependent)
			}
		}
	}
	for _, variable := range pipe.Decl {
		staysDependent := pipe.IsAssign && s.answers[variable.Ident[0]]
		s.answers[variable.Ident[0]] = dependent || staysDependent
	}
	return dependent
}

func (s *lookupScan) argument(node parse.Node) bool {
	switch node := node.(type) {
	case *parse.VariableNode:
		return s.answers[node.Ident[0]]
	case *parse.ChainNode:
		return s.argument(node.Node)
	case *parse.PipeNode:
		return s.pipe(node, false)
	}
	return false
}

func (s *lookupScan) include(name string, dependent bool) bool {
	inner := s.of(call{name, dependent})
	s.found |= inner
	return dependent || inner&asks != 0
}
