package memo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// bench runs work as separate runs would, and counts how often it is really done.
type bench struct {
	*testing.T
	dir, cache string
	done       int
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, dir: t.TempDir(), cache: t.TempDir()}
	clitest.WriteFile(t, b.dir, "a/one.txt", "1")
	clitest.WriteFile(t, b.dir, "b/two.txt", "2")
	return b
}

// run calls use with the result before the run ends.
func run[T any](b *bench, work func(*source.Tree) T, use func(T)) {
	store := memo.Open(b.cache, b.dir)
	tree, err := source.Open(b.Context(), source.Spec{Dir: b.dir})
	clitest.Must(b, err)
	use(memo.Do(store.Scope(b.Context(), tree, nil), tree, memo.KeyOf("work"), func(view *source.Tree) T {
		b.done++
		return work(view)
	}))
	store.Commit()
	store.Save()
	clitest.Must(b, tree.Close())
}

func (b *bench) expect(work func(*source.Tree) string, want string, done int) {
	b.Helper()
	run(b, work, func(got string) {
		b.Helper()
		if got != want || b.done != done {
			b.Errorf("got %q after %d times, want %q after %d", got, b.done, want, done)
		}
	})
}

func reading(name string) func(*source.Tree) string {
	return func(tree *source.Tree) string {
		data, _ := tree.ReadFile(name)
		return string(data)
	}
}

func TestWorkIsDoneAgainOnlyForWhatItRead(t *testing.T) {
	b, work := newBench(t), reading("a/one.txt")
	b.expect(work, "1", 1)
	clitest.WriteFile(t, b.dir, "b/two.txt", "other")
	clitest.WriteFile(t, b.dir, "a/new.txt", "other")
	b.expect(work, "1", 1)
	clitest.WriteFile(t, b.dir, "a/one.txt", "3")
	b.expect(work, "3", 2)
	clitest.WriteFile(t, b.dir, "a/one.txt", "1")
	b.expect(work, "1", 2)
}

func TestAFileThatWasMissingMayCome(t *testing.T) {
	for _, name := range []string{"a/late.txt", "a/late.yaml", "a/deep/late.yaml"} {
		b, work := newBench(t), reading(name)
		b.expect(work, "", 1)
		clitest.WriteFile(t, b.dir, "b/other.txt", "other")
		b.expect(work, "", 1)
		clitest.WriteFile(t, b.dir, name, "here")
		b.expect(work, "here", 2)
	}
}

func TestAFolderMayBecomeALink(t *testing.T) {
	b, work := newBench(t), reading("a/late.yaml")
	clitest.WriteFile(t, b.dir, "b/late.yaml", "linked")
	b.expect(work, "", 1)
	clitest.Must(t, os.RemoveAll(filepath.Join(b.dir, "a")))
	clitest.Must(t, os.Symlink("b", filepath.Join(b.dir, "a")))
	b.expect(work, "linked", 2)
}

func TestVolatileWorkIsNotKept(t *testing.T) {
	b := newBench(t)
	work := func(tree *source.Tree) string {
		tree.MarkVolatile()
		return "now"
	}
	b.expect(work, "now", 1)
	b.expect(work, "now", 2)
}

func TestAFileThatChangesUnderTheWorkIsNotKept(t *testing.T) {
	b := newBench(t)
	b.expect(func(tree *source.Tree) string {
		first := reading("a/one.txt")(tree)
		clitest.WriteFile(t, b.dir, "a/one.txt", "2")
		return first + reading("a/one.txt")(tree)
	}, "12", 1)
	clitest.WriteFile(t, b.dir, "a/one.txt", "1")
	b.expect(reading("a/one.txt"), "1", 2)
}

func TestAFunctionKeepsItsAnswersAndWhatTheyRead(t *testing.T) {
	b := newBench(t)
	ask := func(name, want string, done int) {
		t.Helper()
		reader := func(tree *source.Tree) func(string) string {
			return func(name string) string { return reading(name)(tree) }
		}
		run(b, reader, func(read func(string) string) {
			if got := read(name); got != want || b.done != done {
				t.Errorf("got %q after %d times, want %q after %d", got, b.done, want, done)
			}
		})
	}
	ask("a/one.txt", "1", 1)
	ask("a/one.txt", "1", 1)
	ask("b/two.txt", "2", 2)
	ask("a/one.txt", "1", 2)
	clitest.WriteFile(t, b.dir, "a/one.txt", "3")
	ask("a/one.txt", "3", 3)
}

func TestDamageOnlyCostsTime(t *testing.T) {
	b, work := newBench(t), reading("a/one.txt")
	b.expect(work, "1", 1)
	files, err := filepath.Glob(filepath.Join(b.cache, strings.Repeat("?", 40)))
	clitest.Must(t, err)
	data, err := os.ReadFile(files[0])
	clitest.Must(t, err)
	data[len(data)/2]++
	clitest.WriteFile(t, b.cache, filepath.Base(files[0]), string(data))
	b.expect(work, "1", 2)
	b.expect(work, "1", 2)
}

func TestNoMissingNameIsStored(t *testing.T) {
	b := newBench(t)
	tree, err := source.Open(t.Context(), source.Spec{Dir: b.dir})
	clitest.Must(t, err)
	defer tree.Close()
	view := tree.Traced(source.Basis{})
	view.IsFile("a/password=hunter2")
	view.Files("hunter2/x.yaml")
	if basis, _ := view.Basis(); len(basis.Questions) != 2 || strings.Contains(fmt.Sprint(basis), "hunter2") {
		t.Errorf("it holds %v", basis)
	}
}

func TestWorkIsDoneAgainOnlyForAnotherAnswer(t *testing.T) {
	b, store := newBench(t), memo.Open("", "")
	tree, err := source.Open(t.Context(), source.Spec{Dir: b.dir})
	clitest.Must(t, err)
	defer tree.Close()
	for _, each := range []struct {
		answer string
		done   int
	}{{"one", 1}, {"one", 1}, {"two", 2}, {"one", 2}} {
		keyOf := func(question string) memo.Key { return memo.KeyOf(question + each.answer) }
		work := func(view *source.Tree) string {
			b.done++
			memo.Told(view, "which", keyOf("which"))
			return each.answer
		}
		got := memo.DoAsking(store.Scope(t.Context(), tree, nil), tree, memo.KeyOf("work"), keyOf, work)
		if store.Commit(); got != each.answer || b.done != each.done {
			t.Errorf("got %q after %d times, want %v", got, b.done, each)
		}
	}
}

func TestTheLogGrowsAndForgets(t *testing.T) {
	b, work := newBench(t), reading("a/one.txt")
	const versions = 40
	for i := range versions {
		clitest.WriteFile(t, b.dir, "a/one.txt", fmt.Sprint(i))
		b.expect(work, fmt.Sprint(i), i+1)
	}
	for _, recent := range []string{"39", "35", "25"} {
		clitest.WriteFile(t, b.dir, "a/one.txt", recent)
		b.expect(work, recent, versions)
	}
	clitest.WriteFile(t, b.dir, "a/one.txt", "0")
	b.expect(work, "0", versions+1)
}
