package starter

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/spelling"
)

var (
	word     = regexp.MustCompile(`[a-z0-9]+`)
	synonyms = map[string]string{"production": "prod", "prd": "prod", "staging": "stage", "stg": "stage", "development": "dev", "testing": "test"}
	// common words say nothing of a cluster.
	common = strings.Fields("default cluster clusters main infra terraform tf yaml yml json pools pool k8s kubernetes apps config modules deployment environments")
)

func wordsOf(text string) []string {
	words := word.FindAllString(strings.ToLower(text), -1)
	for i, each := range words {
		if short, found := synonyms[each]; found {
			words[i] = short
		}
	}
	return slices.DeleteFunc(distinct(words), func(each string) bool { return slices.Contains(common, each) })
}

// guessWorkloads returns the paths that seem to belong to each cluster: those of proven ties, and those that share its name.
func guessWorkloads(s *survey.Survey, sources [][]string) [][]string {
	clusters := s.Inventory.Clusters
	guessed, words, names := make([][]string, len(clusters)), make([][]string, len(clusters)), make([]string, len(clusters))
	for i, each := range clusters {
		names[i], words[i] = each.Name, wordsOf(each.Name+" "+commonFolder(sources[i]))
	}
	for _, w := range s.Inventory.Workloads {
		home := append(slices.Clip(w.Entries), w.Span.File)[0]
		if len(clusters) < 2 || strings.HasPrefix(home, "<") {
			continue
		}
		if w.Tied {
			for _, each := range w.Clusters {
				at := slices.Index(clusters, each)
				guessed[at] = append(guessed[at], home)
			}
		} else if at, prefix := namedIn(home, names, words); at >= 0 {
			guessed[at] = append(guessed[at], prefix)
		}
	}
	for i := range guessed {
		guessed[i] = distinct(guessed[i])
	}
	return guessed
}

// namedIn returns the one cluster that a path names best, and the part of the path that names it. It is -1 for none.
func namedIn(file string, names []string, words [][]string) (int, string) {
	parts := strings.Split(file, "/")
	for end := range parts {
		prefix, stem := path.Join(parts[:end+1]...), strings.TrimSuffix(parts[end], path.Ext(parts[end]))
		if nearest, found := spelling.Nearest(stem, names); found && (nearest == stem || spelling.Typo(nearest, stem)) && len(wordsOf(stem)) > 0 {
			return slices.Index(names, nearest), prefix
		}
		scores := make([]int, len(words))
		for i, own := range words {
			for _, each := range wordsOf(prefix) {
				if slices.Contains(own, each) {
					scores[i]++
				}
			}
		}
		best := slices.Index(scores, slices.Max(scores))
		if scores[best] > 0 && !slices.Contains(scores[best+1:], scores[best]) {
			return best, prefix
		}
	}
	return -1, ""
}
