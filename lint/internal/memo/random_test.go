package memo_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

var (
	seeds = flag.Uint64("seeds", 1, "how many series of random changes to make")
	steps = flag.Int("steps", 40, "how many changes a series has")
)

// choice matches the alternatives in the repository's files, of which each starts with the first: «a|b».
var choice = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)

// repository is the files of testdata/repository.txtar, with a history.
type repository struct {
	*testing.T
	dir     string
	files   []txtar.File
	commits []string
}

func newRepository(t *testing.T) *repository {
	t.Setenv("TAINTLINT_CACHE", t.TempDir())
	archive, err := txtar.ParseFile("testdata/repository.txtar")
	clitest.Must(t, err)
	r := &repository{T: t, dir: t.TempDir(), files: archive.Files}
	r.git("init", "--quiet")
	r.git("remote", "add", "origin", "https://example.com/acme/fleet.git")
	for _, file := range r.files {
		r.write(file, func(int) bool { return false })
	}
	r.commit()
	return r
}

func (r *repository) git(arguments ...string) string {
	author := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
	outcome := clitest.Run(r.T, r.dir, "git", append(author, arguments...)...)
	if outcome.Code != 0 {
		r.Fatalf("git %v: %+v", arguments, outcome)
	}
	return strings.TrimSpace(outcome.Stdout)
}

func (r *repository) commit() {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", "change")
	r.commits = append(r.commits, r.git("rev-parse", "HEAD"))
}

func (r *repository) write(file txtar.File, takesSecond func(number int) bool) {
	number := -1
	clitest.WriteFile(r.T, r.dir, file.Name, choice.ReplaceAllStringFunc(string(file.Data), func(written string) string {
		if number++; takesSecond(number) {
			return choice.FindStringSubmatch(written)[2]
		}
		return choice.FindStringSubmatch(written)[1]
	}))
}

// check returns what a command gives, once it has seen that the cache makes no difference.
func (r *repository) check(after string, arguments ...string) clitest.Outcome {
	arguments = append(arguments, "--format", "json")
	cached := clitest.Run(r.T, r.dir, "taintlint", arguments...)
	if anew := clitest.Run(r.T, r.dir, "taintlint", append(arguments, "--no-cache")...); cached != anew {
		r.Fatalf("%v after %s:\n%+v\nwithout the cache:\n%+v", arguments, after, cached, anew)
	}
	return cached
}

// Each choice is a thing that the memo could overlook, so each must change the answer.
func TestEachEditIsSeen(t *testing.T) {
	r := newRepository(t)
	first := r.check("no edit", "check")
	for _, file := range r.files {
		for i, written := range choice.FindAllString(string(file.Data), -1) {
			r.write(file, func(number int) bool { return number == i })
			if edit := file.Name + ": " + written; r.check(edit, "check") == first {
				t.Errorf("%s changes nothing", edit)
			}
		}
		r.write(file, func(int) bool { return false })
	}
}

func TestRandomChangesGiveTheAnswerOfNoCache(t *testing.T) {
	for seed := range *seeds {
		r, random := newRepository(t), rand.New(rand.NewPCG(seed, 1))
		history := fmt.Sprint("seed ", seed)
		for range *steps {
			history += "; " + r.changeSomething(random)
			commands := [][]string{{"check"}, {"check"}, {"coverage"}, {"check", "--base", r.commits[0]}, {"check", "--staged"}}
			r.check(history, commands[random.IntN(len(commands))]...)
		}
	}
}

// changeSomething returns what it did.
func (r *repository) changeSomething(random *rand.Rand) string {
	file := r.files[random.IntN(len(r.files))]
	switch random.IntN(10) {
	case 0:
		clitest.Must(r, os.RemoveAll(filepath.Join(r.dir, file.Name)))
		return "removed " + file.Name
	case 1:
		r.commit()
		return "committed"
	case 2:
		at := random.IntN(len(r.commits))
		r.git("checkout", "--quiet", "--force", r.commits[at])
		return fmt.Sprint("checked out ", at)
	case 3:
		file.Name = filepath.Join(filepath.Dir(r.files[random.IntN(len(r.files))].Name), filepath.Base(file.Name))
	case 4:
		file.Data = append([]byte("\n"), file.Data...)
	case 5:
		file = r.files[0] // the config
	}
	r.write(file, func(int) bool { return random.IntN(2) == 0 })
	return "wrote " + file.Name
}
