package starter

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
)

var (
	word     = regexp.MustCompile(`[a-z0-9]+`)
	synonyms = map[string]string{"production": "prod", "prd": "prod", "staging": "stage", "stg": "stage", "development": "dev", "testing": "test"}
	// common words say nothing of a cluster.
	common = strings.Fields("default cluster clusters main infra terraform tf yaml yml json pools pool k8s kubernetes apps config modules deployment environments values")

	environments       = strings.Fields("prod stage dev")
	environmentFolders = strings.Fields("overlays environments envs env clusters cluster")
)

func wordsOf(text string) []string {
	words := word.FindAllString(strings.ToLower(text), -1)
	for i, each := range words {
		if short, found := synonyms[each]; found {
			words[i] = short
		}
	}
	return slices.DeleteFunc(list.SortedSet(words), func(each string) bool { return slices.Contains(common, each) })
}

// guessWorkloads returns the paths that seem to belong to each cluster: those that share its name.
// A proven tie needs no entry.
func guessWorkloads(s *workspace.Workspace, sources [][]string) [][]string {
	clusters := s.Inventory.Clusters
	guessed, aliases := make([][]string, len(clusters)), make([][][]string, len(clusters))
	for i, each := range clusters {
		aliases[i] = aliasesOf(each.Name, sources[i])
	}
	for _, w := range s.Inventory.Workloads {
		home := append(slices.Clip(w.Entries), w.Span.File)[0]
		if len(clusters) < 2 || w.Tied || strings.HasPrefix(home, "<") {
			continue
		}
		if at, prefix := namedIn(home, aliases); at >= 0 {
			guessed[at] = append(guessed[at], prefix)
		}
	}
	for i, own := range guessed {
		own = list.SortedSet(own)
		guessed[i] = slices.DeleteFunc(slices.Clone(own), func(inner string) bool {
			return slices.ContainsFunc(own, func(outer string) bool { return outer != inner && source.Under(inner, outer) })
		})
	}
	return guessed
}

// aliasesOf returns the words of a cluster's name, and those of the environment that holds its pools.
func aliasesOf(name string, sources []string) [][]string {
	name, _, _ = strings.Cut(name, "@")
	aliases, parts := [][]string{wordsOf(name)}, strings.Split(commonFolder(sources), "/")
	for i, part := range parts {
		if namesEnvironment(parts, i) {
			aliases = append(aliases, wordsOf(part))
		}
	}
	return aliases
}

func namesEnvironment(parts []string, at int) bool {
	words := wordsOf(parts[at])
	return at > 0 && slices.Contains(environmentFolders, parts[at-1]) || len(words) == 1 && slices.Contains(environments, words[0])
}

// namedIn returns the one cluster that a part of a path names, and the path up to that part. It is -1 for none.
// A wrong tie makes false findings and a missing one does not, so a shared word counts only where it names an environment.
func namedIn(file string, aliases [][][]string) (int, string) {
	parts := strings.Split(file, "/")
	for end, part := range parts {
		words := wordsOf(part)
		if len(words) == 0 {
			continue
		}
		at := onlyOne(aliases, func(alias []string) bool { return slices.Equal(alias, words) })
		if at < 0 && namesEnvironment(parts, end) {
			at = onlyOne(aliases, func(alias []string) bool {
				return !slices.ContainsFunc(words, func(each string) bool { return !slices.Contains(alias, each) })
			})
		}
		if at >= 0 {
			return at, path.Join(parts[:end+1]...)
		}
	}
	return -1, ""
}

// onlyOne returns the one cluster with an alias that fits, or -1.
func onlyOne(aliases [][][]string, fits func(alias []string) bool) int {
	has := func(own [][]string) bool { return slices.ContainsFunc(own, fits) }
	if at := slices.IndexFunc(aliases, has); !slices.ContainsFunc(aliases[at+1:], has) {
		return at
	}
	return -1
}
