package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// RepositoryOf returns the top folder of the git repository that holds dir, or "".
func RepositoryOf(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func hasGit() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// hookVariables are set by git for its hooks, and would make it answer for the hook's repository.
var hookVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}

// GitEnvironment returns the environment without what ties git to the repository of a running hook.
func GitEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
}

func (s Spec) command(ctx context.Context, args ...string) *exec.Cmd {
	// A repository's config must start no program, and a partial clone must fetch nothing.
	safe := []string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir = s.Dir
	cmd.Env = append(GitEnvironment(), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0")
	if s.gitDir != "" { // its config may name a work tree that is gone
		cmd.Env = append(cmd.Env, "GIT_DIR="+s.gitDir, "GIT_WORK_TREE="+s.Dir)
	}
	// During "git commit -a" the files to be committed are in a temporary index.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" && !s.Foreign {
		if !filepath.IsAbs(index) {
			index = filepath.Join(RepositoryOf(s.Dir), index)
		}
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	}
	return cmd
}

func (s Spec) git(ctx context.Context, args ...string) (string, error) {
	if RepositoryOf(s.Dir) == "" {
		return "", fmt.Errorf("%s is not in a git repository", s.Dir)
	}
	output, err := s.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], complaint(string(exit.Stderr)))
	}
	return string(output), err
}

// complaint puts git's error on one line. What follows its first line is the remedy, as for a folder of another owner.
func complaint(stderr string) string {
	problem, remedy, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: "), "\n")
	if remedy == "" {
		return problem
	}
	return strings.TrimSuffix(problem, ".") + ". " + strings.NewReplacer("\n\n\t", " ", "\n", " ").Replace(remedy)
}

func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// Tracks reports whether git's index holds a file at or under a path.
func (s Spec) Tracks(ctx context.Context, name string) bool {
	listing, err := s.git(ctx, "ls-files", "--", name)
	return err == nil && listing != ""
}

// noCommit is the revision before a branch's first commit. It has no files.
const noCommit = "(no commit)"

// MergeBase returns the merge base of rev and the spec's revision, which defaults to HEAD.
func (s Spec) MergeBase(ctx context.Context, rev string) (string, error) {
	id, err := s.git(ctx, "merge-base", "--end-of-options", rev, cmp.Or(s.Rev, "HEAD"))
	if err == nil {
		return strings.TrimSpace(id), nil
	}
	if _, err := s.commit(ctx, rev); err != nil {
		if rev == "HEAD" && s.isOnBranch(ctx) { // as in the hook of a first commit
			return noCommit, nil
		}
		return "", err
	}
	if _, none := errors.AsType[*exec.ExitError](err); none {
		return "", fmt.Errorf(
			"%s shares no commit with %s; if this clone is shallow, fetch the rest with: git fetch --unshallow",
			rev, cmp.Or(s.Rev, "HEAD"))
	}
	return "", err
}

func (s Spec) isOnBranch(ctx context.Context) bool {
	_, err := s.git(ctx, "symbolic-ref", "--quiet", "HEAD")
	return err == nil
}

// commit returns the id of the commit that a revision names.
func (s Spec) commit(ctx context.Context, rev string) (string, error) {
	id, err := s.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if _, missing := errors.AsType[*exec.ExitError](err); missing {
		fetch := "origin " + strings.TrimPrefix(rev, "origin/")
		if strings.ContainsAny(rev, "~^") {
			fetch = "--unshallow"
		}
		return "", fmt.Errorf(
			"revision %q is not in this repository; if it is on the remote, fetch it with: git fetch %s", rev, fetch)
	}
	return strings.TrimSpace(id), err
}

// PathInRepository returns the path from the top of the git repository to the tree, which is "." without one.
func (t *Tree) PathInRepository() string {
	if within, err := filepath.Rel(RepositoryOf(t.Spec.Dir), t.Spec.Dir); err == nil {
		return filepath.ToSlash(within)
	}
	return "."
}
