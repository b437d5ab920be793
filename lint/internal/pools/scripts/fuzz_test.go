package scripts

import (
	"strings"
	"testing"
)

// FuzzReadScript holds that every taint of a script points at one of its lines.
func FuzzReadScript(f *testing.F) {
	for _, seed := range []string{
		"kubectl taint nodes a b=c:NoSchedule", "kubectl -n x taint node/a \\\r\n  'b:NoExecute-' --overwrite | tee", "a:\n\t@$(KUBECTL) taint nodes --all $(T) \"é",
		"for n in $(kubectl get no); do kubectl taint no $n -l a=b c:d; done # kubectl taint",
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, makefile bool) {
		for _, list := range Read(map[bool]string{true: "Makefile", false: "a.sh"}[makefile], []byte(text)).TaintLists {
			for _, taint := range append(list.Taints, list.Removals...) {
				if at := taint.Span; at.Line < 1 || at.Line > strings.Count(text, "\n")+1 || at.Column < 1 {
					t.Errorf("%s is at %s", taint.String(), at)
				}
			}
		}
	})
}
