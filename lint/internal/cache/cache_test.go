package cache_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// include prints a file, and then each file that it names.
type include struct{ Name string }

func (task include) Do(read func(string) worker.Entry) worker.Result {
	entry := read(task.Name)
	text := fmt.Sprint(entry.Exists, " ", string(entry.Data), ";")
	for name := range strings.FieldsSeq(string(entry.Data)) {
		text += string(include{name}.Do(read).Files[0].Data)
	}
	return worker.Result{Files: []worker.File{{Data: []byte(text)}}}
}

type files map[string]string

func (f files) read(name string) worker.Entry {
	text, exists := f[name]
	return worker.Entry{Exists: exists, Data: []byte(text)}
}

// ran does the task through a store, checks its result, and reports whether it had to run.
func ran(t *testing.T, store *cache.Store, tree files) (ran bool) {
	t.Helper()
	task := include{"top"}
	got, err := store.Do(task, time.Second, tree.read, func(read cache.Reader) (worker.Result, error) {
		ran = true
		return task.Do(read), nil
	})
	if want := task.Do(tree.read); err != nil || string(got.Files[0].Data) != string(want.Files[0].Data) {
		t.Errorf("got %s, %v; want %s", got.Files[0].Data, err, want.Files[0].Data)
	}
	return ran
}

func entries(t *testing.T, dir string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*"))
	clitest.Must(t, err)
	return names
}

var variants = []files{{"top": "a b", "a": "c"}, {"top": "a b", "a": "c", "c": ""}, {"top": "a b", "a": "c", "b": "d"}, {"top": "b"}, {}}

func TestEachVariantRunsOnce(t *testing.T) {
	store := &cache.Store{Dir: t.TempDir()}
	var runs atomic.Int32
	for range 2 {
		var all sync.WaitGroup
		for _, tree := range variants {
			all.Go(func() {
				if ran(t, store, tree) {
					runs.Add(1)
				}
			})
		}
		all.Wait()
	}
	if int(runs.Load()) != len(variants) || ran(t, store, files{"top": "b", "unread": "x"}) {
		t.Errorf("%d runs for %d variants, or one for a file that is not read", runs.Load(), len(variants))
	}
}

func TestStoresShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for i := range 40 {
		all.Go(func() { ran(t, &cache.Store{Dir: dir}, variants[i%len(variants)]) })
	}
	all.Wait()
}

func TestDamageIsMended(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		store := &cache.Store{Dir: t.TempDir()}
		ran(t, store, variants[0])
		name := entries(t, store.Dir)[0]
		data := []byte(clitest.ReadFile(t, name))
		at := random.IntN(len(data))
		data[at] ^= 0x80
		if random.IntN(2) == 0 {
			data = data[:at]
		}
		clitest.Must(t, os.WriteFile(name, data, 0o600))
		if !ran(t, store, variants[0]) || ran(t, store, variants[0]) {
			t.Fatalf("damage at byte %d was not made good by one run", at)
		}
	}
}

func TestLimitsAndCrashesAreNotKept(t *testing.T) {
	store := &cache.Store{Dir: t.TempDir()}
	for _, failure := range []error{worker.LimitError("too slow"), errors.New("killed"), nil} {
		_, err := store.Do(include{}, time.Second, nil, func(cache.Reader) (worker.Result, error) {
			return worker.Result{Crashed: failure == nil}, failure
		})
		if !errors.Is(err, failure) || len(entries(t, store.Dir)) > 0 {
			t.Errorf("after %v: %v, %v", failure, err, entries(t, store.Dir))
		}
	}
}

func TestTrimKeepsTheUsersFiles(t *testing.T) {
	store := &cache.Store{Dir: t.TempDir()}
	names := []string{"prod.yaml", "0123456789012345678901234567890123456789", "partial-1", "trimmed"}
	for _, name := range names {
		clitest.WriteFile(t, store.Dir, name, "kind: Pod")
		clitest.Must(t, os.Chtimes(filepath.Join(store.Dir, name), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	ran(t, store, variants[0])
	store.Trim()
	for _, name := range names {
		if clitest.ReadFile(t, store.Dir, name) != "kind: Pod" {
			t.Errorf("%s was replaced", name)
		}
	}
}

func TestTrimKeepsWhatIsUsed(t *testing.T) {
	store := &cache.Store{Dir: t.TempDir()}
	ran(t, store, variants[0])
	ran(t, store, variants[1])
	for _, name := range entries(t, store.Dir) {
		clitest.Must(t, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	ran(t, store, variants[0])
	store.Trim()
	if ran(t, store, variants[0]) || !ran(t, store, variants[1]) {
		t.Error("the wrong entry was trimmed")
	}
}
