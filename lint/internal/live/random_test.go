package live_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

var seeds = flag.Uint64("seeds", 3, "how many series of random edits to make")

// editor changes a repository, partly without saving, and saves all of the same changes in a twin.
type editor struct {
	*testing.T
	random           *rand.Rand
	checker          *live.Checker
	dir, twin, cache string
	files            []txtar.File
	edits            map[string][]string
	// texts holds what the editor shows, and saved what is on disk. A file that is missing has no entry.
	texts, saved map[string]string
}

func newEditor(t *testing.T, seed uint64) *editor {
	archive, err := txtar.ParseFile("testdata/repository.txtar")
	clitest.Must(t, err)
	e := &editor{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir(), twin: t.TempDir(), cache: t.TempDir(),
		edits: map[string][]string{}, texts: map[string]string{}, saved: map[string]string{},
	}
	t.Setenv("TAINTLINT_CACHE", e.cache)
	e.checker = live.New(e.dir)
	t.Cleanup(e.checker.Close)
	for _, file := range archive.Files {
		if name, isEdits := strings.CutSuffix(file.Name, ".edits"); isEdits {
			e.edits[name] = strings.Split(strings.TrimSpace(string(file.Data)), "\n")
		} else {
			e.files = append(e.files, file)
			e.save(file.Name, string(file.Data))
		}
	}
	return e
}

func (e *editor) write(dir, name, text string) {
	file := filepath.Join(dir, name)
	clitest.Must(e, os.MkdirAll(filepath.Dir(file), 0o750))
	clitest.Must(e, os.WriteFile(file, []byte(text), 0o600))
}

func (e *editor) show(name, text string) {
	e.texts[name] = text
	e.write(e.twin, name, text)
}

func (e *editor) edit(name, text string) {
	if name == ".gitignore" { // git reads it from disk
		e.save(name, text)
		return
	}
	e.show(name, text)
	e.checker.Edit(filepath.Join(e.dir, name), []byte(text))
}

func (e *editor) save(name, text string) {
	e.show(name, text)
	e.saved[name] = text
	e.write(e.dir, name, text)
	e.checker.Revert(filepath.Join(e.dir, name))
}

func (e *editor) remove(name string) {
	delete(e.texts, name)
	delete(e.saved, name)
	clitest.Must(e, os.RemoveAll(filepath.Join(e.twin, name)))
	clitest.Must(e, os.RemoveAll(filepath.Join(e.dir, name)))
	e.checker.Revert(filepath.Join(e.dir, name))
}

// changeSomething returns what it did.
func (e *editor) changeSomething() string {
	file := e.files[e.random.IntN(len(e.files))]
	name, text := file.Name, e.texts[file.Name]
	put := []func(name, text string){e.edit, e.edit, e.save}[e.random.IntN(3)]
	switch choice := e.random.IntN(20); {
	case choice == 0:
		e.remove(name)
		return "removed " + name
	case choice == 1:
		put(name, text[:e.random.IntN(len(text)+1)]+"\n\t[{")
		return "broke " + name
	case choice == 2:
		name = fmt.Sprint([]string{"apps/", "envs/a/", "envs/b/"}[e.random.IntN(3)], filepath.Base(name))
		put(name, text)
		return "made " + name
	case choice == 3 && e.saved[name] != "":
		e.show(name, e.saved[name])
		e.checker.Revert(filepath.Join(e.dir, name))
		return "reverted " + name
	case choice < 7 || len(e.edits[name]) == 0:
		put(name, "\n"+text)
		return "moved the lines of " + name
	}
	edit := e.edits[name][e.random.IntN(len(e.edits[name]))]
	put(name, toggled(text, edit))
	return name + ": " + edit
}

// toggled makes an edit, or undoes it if it was made.
func toggled(text, edit string) string {
	from, to, _ := strings.Cut(strings.ReplaceAll(edit, `\n`, "\n"), " => ")
	if strings.Contains(text, to) {
		from, to = to, from
	}
	return strings.Replace(text, from, to, 1)
}

// mend brings back some of the files that are gone or broken, so that most checks get far.
func (e *editor) mend() {
	for _, file := range e.files {
		if text, found := e.texts[file.Name]; (!found || strings.Contains(text, "\t[{")) && e.random.IntN(3) == 0 {
			e.edit(file.Name, string(file.Data))
		}
	}
}

// compare returns the findings' rules, once it has seen that a new checker of the twin gives the same.
func (e *editor) compare(history []string) (rules []string) {
	e.Setenv("TAINTLINT_CACHE", os.DevNull) // so that it starts with nothing
	fresh := live.New(e.twin)
	defer fresh.Close()
	want, wantErr := fresh.Check(e.Context())
	e.Setenv("TAINTLINT_CACHE", e.cache)
	got, err := e.checker.Check(e.Context())
	if fmt.Sprint(err) != fmt.Sprint(wantErr) {
		e.Fatalf("got %v, want %v, after:\n%s", err, wantErr, strings.Join(history, "\n"))
	}
	if err != nil {
		return nil
	}
	for part, pair := range map[string][2]any{
		"findings": {got.Findings, want.Findings}, "rules": {got.Rules, want.Rules}, "skipped files": {got.Workspace.Skipped, want.Workspace.Skipped},
		"clusters":  {got.Workspace.Inventory.Clusters, want.Workspace.Inventory.Clusters},
		"workloads": {withoutMakers(got), withoutMakers(want)},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			e.Fatalf("%s:\ngot  %+v\nwant %+v\nafter:\n%s", part, pair[0], pair[1], strings.Join(history, "\n"))
		}
	}
	for _, f := range got.Findings {
		rules = append(rules, f.Rule)
	}
	return rules
}

// withoutMakers returns the workloads without their functions, which never compare equal.
func withoutMakers(result *live.Result) (all []model.Workload) {
	for _, w := range result.Workspace.Inventory.Workloads {
		all = append(all, *w)
		all[len(all)-1].Maker = nil
	}
	return all
}

func TestEachEditGivesWhatANewCheckerFinds(t *testing.T) {
	e, seen := newEditor(t, 0), map[string]bool{}
	for _, file := range e.files {
		for _, edit := range e.edits[file.Name] {
			e.check()
			e.edit(file.Name, toggled(string(file.Data), edit))
			for _, rule := range e.compare([]string{file.Name + ": " + edit}) {
				seen[rule] = true
			}
			e.edit(file.Name, string(file.Data))
		}
	}
	for _, rule := range []string{"unschedulable-pod", "unmatched-toleration", "oversized-pod", "host-port-clash", "forbidden-name"} {
		if !seen[rule] {
			t.Errorf("no edit led to %s, only to %v", rule, seen)
		}
	}
}

func TestRandomEditsGiveWhatANewCheckerFinds(t *testing.T) {
	for seed := range *seeds {
		e := newEditor(t, seed)
		if seed == 0 {
			for _, dir := range []string{e.dir, e.twin} {
				git := exec.CommandContext(t.Context(), "git", "init", "--quiet", dir)
				git.Env = source.GitEnvironment()
				clitest.Must(t, git.Run())
			}
		}
		history := []string{fmt.Sprint("seed ", seed)}
		for range 40 {
			e.compare(history)
			e.mend()
			history = append(history, e.changeSomething())
			if e.random.IntN(4) == 0 { // a newer edit makes a check stale
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(e.random.IntN(5000))*time.Microsecond)
				_, _ = e.checker.Check(ctx)
				cancel()
				history = append(history, e.changeSomething())
			}
		}
	}
}
