package scripts

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// switches are the flags of kubectl taint and label that take no separate value.
var switches = []string{
	"--all", "--overwrite", "--dry-run", "--validate", "--show-managed-fields", "--allow-missing-template-keys",
	"--insecure-skip-tls-verify", "--match-server-version", "--warnings-as-errors", "--disable-compression",
	"--local", "--list",
}

// kubectlOperands returns the words of a kubectl command that follow its verb and are no flags.
func kubectlOperands(words []model.Value, verb string) (operands []model.Value, at model.Span, found bool) {
	index := slices.IndexFunc(words, func(word model.Value) bool { return word.Is(verb) })
	if index < 1 || words[0].Is("echo") || words[0].Is("printf") || !slices.ContainsFunc(words[:index], isKubectl) {
		return nil, at, false
	}
	for i := index + 1; i < len(words); i++ {
		switch word := words[i]; {
		case word.Is("-h") || word.Is("--help"):
			return nil, at, false
		case !strings.HasPrefix(word.Text, "-"):
			operands = append(operands, word)
		case takesSeparateValue(word.Text):
			i++
		}
	}
	return operands, words[index].Span, true
}

// kubectlLabel records the labels that a "kubectl label" command sets on nodes.
func (s *script) kubectlLabel(words []model.Value) {
	operands, at, _ := kubectlOperands(words, "label")
	if len(operands) == 0 {
		return
	}
	kind, _, _ := strings.Cut(strings.ToLower(operands[0].Text), "/")
	if !slices.Contains([]string{"node", "nodes", "no"}, kind) && !document.HasHole(kind) && kind != "{}" {
		return
	}
	list := model.TaintList{Owner: model.Object{Name: "kubectl label", Span: at}}
	for _, operand := range operands[1:] {
		word := s.resolve(operand)
		if equals := strings.IndexByte(poolspec.BlankHoles(word), '='); equals > 0 {
			list.Labels = append(list.Labels, model.Tag{
				Key: partOf(word, 0, equals), Value: partOf(word, equals+1, len(word.Text)),
			})
		}
	}
	s.found.TaintLists = append(s.found.TaintLists, list)
}

// kubectlTaint records the taints of a "kubectl taint" command.
func (s *script) kubectlTaint(words []model.Value) {
	operands, at, found := kubectlOperands(words, "taint")
	if !found {
		return
	}
	list := model.TaintList{Owner: model.Object{Name: "kubectl taint", Span: at}, Consumer: "kubectl"}
	first := slices.IndexFunc(operands, func(word model.Value) bool {
		return strings.ContainsAny(poolspec.BlankHoles(word), "=:") || strings.HasSuffix(word.Text, "-")
	})
	if first < 0 {
		// kubectl refuses a command without a taint, so take the last operand for a malformed one,
		// unless a variable or a wrapper such as xargs may add more.
		if len(operands) < 3 || !operands[len(operands)-1].Known() || !isKubectl(words[0]) {
			return
		}
		first = len(operands) - 1
	}
	list.Taints, list.Removals = poolspec.ParseTaintChanges(operands[first:]...)
	s.found.TaintLists = append(s.found.TaintLists, list)
}

// takesSeparateValue reports whether the word after a flag is the flag's value.
func takesSeparateValue(flag string) bool {
	if strings.Contains(flag, "=") || slices.Contains(switches, flag) {
		return false
	}
	return len(flag) == 2 || strings.HasPrefix(flag, "--")
}

func isKubectl(word model.Value) bool {
	name := strings.ToLower(path.Base(word.Text))
	return strings.Contains(name, "kubectl") || name == "oc" || name == "k"
}
