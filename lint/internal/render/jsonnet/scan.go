package jsonnet

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/render"
)

// signs say what a text may give, without evaluating it.
type signs uint8

const (
	ofPods signs = 1 << iota
	ofPools
	ofDeployers
	// ofVariables is a text that may need something from whatever deploys it.
	ofVariables
)

var (
	podFields = []string{"containers", "tolerations", "nodeSelector", "nodeAffinity"}
	// podWords are calls of the usual Kubernetes libraries, which may not be in the repository, and objects that bear
	// on pods.
	podWords = []string{
		".withContainers", ".withTolerations", ".withNodeSelector", "eployment.new(", "aemonSet.new(",
		"tatefulSet.new(", "ronJob.new(",
		".Deployment(", ".DaemonSet(", ".StatefulSet(", ".CronJob(", "tanka.dev/v", "node.k8s.io/v",
		"kube-prometheus/main.libsonnet",
	}
	deployerWords = []string{"argoproj.io/v", "toolkit.fluxcd.io/v"}

	afterField  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^['"]?\s*\+?:`) })
	afterImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:str|bin)?\s*@?['"]([^'"\n]+)['"]`)
	})
)

// scanned is what the text of a file shows, with or without that of its imports.
type scanned struct {
	signs   signs
	imports []string
}

func scan(s *render.Session, file string) scanned {
	return render.Once(s, "jsonnet "+file, func(s *render.Session) (found scanned) {
		text := s.Text(file)
		mentions := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		sets := func(field string) bool {
			for rest := range after(text, field) {
				if afterField().Match(rest) {
					return true
				}
			}
			return false
		}
		if slices.ContainsFunc(podFields, sets) || slices.ContainsFunc(podWords, mentions) {
			found.signs |= ofPods
		}
		mentionsGroup := func(group string) bool { return mentions(group + "/v") }
		hasPoolKind := mentions("apiVersion") && slices.ContainsFunc(s.PoolGroups, mentionsGroup)
		if hasPoolKind || sets("nodeTaints") {
			found.signs |= ofPools
		}
		if slices.ContainsFunc(deployerWords, mentions) {
			found.signs |= ofDeployers
		}
		if mentions("std.extVar") || bytes.HasPrefix(text, []byte("function")) || mentions("\nfunction") {
			found.signs |= ofVariables
		}
		for rest := range after(text, "import") {
			if match := afterImport().FindSubmatch(rest); match != nil && IsSource(file) {
				found.imports = append(found.imports, string(match[1]))
			}
		}
		return found
	})
}

// after yields the start of what follows each use of a word, but for those on a line that is a comment.
func after(text []byte, word string) iter.Seq[[]byte] {
	const reach = 512
	return func(yield func([]byte) bool) {
		for end := 0; ; {
			at := bytes.Index(text[end:], []byte(word))
			if at < 0 {
				return
			}
			end += at + len(word)
			before := text[max(0, end-reach):end]
			line := bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])
			if line[0] != '#' && !bytes.HasPrefix(line, []byte("//")) && !yield(text[end:min(len(text), end+reach)]) {
				return
			}
		}
	}
}

// scanAll scans a file and all that it imports. The imports of the result are files of the tree.
func scanAll(s *render.Session, top string, libraries []string) (all scanned) {
	seen := map[string]bool{s.Resolve(path.Dir(top), path.Base(top)): true}
	for pending := []string{top}; len(pending) > 0; pending = pending[1:] {
		own := scan(s, pending[0])
		all.signs |= own.signs
		for _, name := range own.imports {
			candidates := places(pending[0], name, libraries)
			at := slices.IndexFunc(candidates, func(file string) bool {
				return s.Tree.IsFile(file) && !leaves(top, file)
			})
			if at < 0 || path.IsAbs(name) {
				continue
			}
			if target, _ := s.Tree.Resolve(candidates[at]); !seen[target] { // IsFile has resolved it
				seen[target] = true
				pending, all.imports = append(pending, candidates[at]), append(all.imports, target)
			}
		}
	}
	return all
}

// IsSource reports whether a file's name is that of jsonnet.
func IsSource(name string) bool {
	return strings.HasSuffix(name, ".jsonnet") || strings.HasSuffix(name, ".libsonnet")
}

func isVendored(name string) bool { return strings.Contains("/"+name, "/vendor/") }
