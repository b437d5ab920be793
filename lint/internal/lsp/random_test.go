package lsp_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

var swaps = [][]string{
	{"NoSchedule", "NoExecute", "NoSchedul", "PreferNoSchedule"},
	{"gpu", "spot", "gpus", "dedicated"},
	{"Exists", "Equal", "exists"},
	{"labels: {", `labels: {é: "😀", `, "labels: ["},
	{"  - ", "  - # 😀\n    ", "  -"},
}

func mutate(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	at := random.IntN(len(lines))
	switch random.IntN(8) {
	case 0:
		return strings.Join(slices.Delete(lines, at, at+1), "")
	case 1:
		return strings.Join(slices.Insert(lines, at, lines[at]), "")
	case 2:
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	for range 100 {
		words, at := swaps[random.IntN(len(swaps))], random.IntN(len(lines))
		if old := words[random.IntN(len(words))]; strings.Contains(lines[at], old) {
			lines[at] = strings.Replace(lines[at], old, words[random.IntN(len(words))], 1)
			break
		}
	}
	return strings.Join(lines, "")
}

// TestRandomEditsAgreeWithCheck runs check on a copy in which every edit is saved.
func TestRandomEditsAgreeWithCheck(t *testing.T) {
	t.Parallel()
	files := []string{pools, pools, trainer, indexer, "apps/mailer.yaml", "overlay/kustomization.yaml", "overlay/pod.yaml"}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, dir := rand.New(rand.NewPCG(seed, 0)), shop(t, "broken")
			clitest.WriteFile(t, dir, "overlay/pod.yaml", strings.ReplaceAll(clitest.ReadFile(t, dir, trainer), "trainer", "tuner"))
			clitest.WriteFile(t, dir, "overlay/kustomization.yaml", "resources:\n  - pod.yaml\nnamespace: gpu\n")
			e, saved := start(t, dir), clitest.CopyOf(t, dir)
			for step := range 20 {
				// Edits come in bursts, so that some overtake a check.
				for range 1 + random.IntN(3) {
					file := files[random.IntN(len(files))]
					if random.IntN(3) == 0 {
						e.close(file)
					} else {
						e.write(file, mutate(random, e.text(file)))
					}
					clitest.WriteFile(t, saved, file, e.text(file))
				}
				got, want, broken := e.findings(), clitest.Findings(t, saved), brokenFiles(e)
				// While a file is broken, the others are judged by its earlier text.
				other := func(f clitest.Finding) bool { return len(broken) > 0 && !slices.Contains(broken, f.File) }
				if got, want := listed(slices.DeleteFunc(got, other)), listed(slices.DeleteFunc(want, other)); got != want {
					t.Fatalf("step %d: got\n%s\nwant\n%s\nwith %q", step, got, want, e.buffers)
				}
				for _, file := range broken {
					e.close(file)
					clitest.WriteFile(t, saved, file, e.text(file))
				}
			}
		})
	}
}

func brokenFiles(e *editor) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.buffers)), func(file string) bool {
		var parsed any
		return !strings.Contains(e.rules(file), "unreadable-file") && yaml.Unmarshal([]byte(e.text(file)), &parsed) == nil
	})
}

func listed(findings []clitest.Finding) string {
	var lines []string
	for _, f := range findings {
		// An editor is not told the object or the clusters, but in the message.
		lines = append(lines, fmt.Sprint(f.Place, f.Severity, " ", f.Rule, " ", f.Message, f.Related))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (e *editor) findings() (all []clitest.Finding) {
	e.settle()
	for file, marks := range e.marks {
		for _, mark := range marks {
			var related []clitest.Place
			for _, each := range mark.RelatedInformation {
				related = append(related, e.place(e.name(each.Location.URI), each.Location.Range.Start))
			}
			severity := map[int]string{1: "error", 2: "warning", 4: "note"}[mark.Severity]
			message, _, _ := strings.Cut(mark.Message, "\nHelp: ")
			all = append(all, clitest.Finding{Place: e.place(file, mark.Range.Start), Rule: mark.Code, Severity: severity, Message: message, Related: related})
		}
	}
	return all
}

func (e *editor) place(file string, at position) clitest.Place {
	before := covered(e.text(file), textRange{position{Line: at.Line}, at})
	return clitest.Place{File: file, Line: at.Line + 1, Column: utf8.RuneCountInString(before) + 1}
}
