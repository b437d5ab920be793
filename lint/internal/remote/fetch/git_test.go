package fetch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// commitBases commits the bases a and b, whose pods have a name, and returns the commit.
func commitBases(t *testing.T, dir, name string) string {
	for _, base := range []string{"a", "b"} {
		clitest.WriteFile(t, dir, base+"/kustomization.yaml", "resources: [pod.yaml]")
		clitest.WriteFile(t, dir, base+"/pod.yaml", pod(base+"-"+name))
	}
	clitest.CommitAll(t, dir)
	return clitest.Succeed(t, dir, "git", "rev-parse", "HEAD")
}

func TestGitRevisions(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	revisions := []string{commitBases(t, upstream, "commit"), commitBases(t, upstream, "short")[:10], "v1.0.0", "1.x", "refs/heads/next", "", "nope"}
	for _, step := range []string{"tag -a -m one v1.0.0", "tag v1.1.0", "branch next"} {
		words := strings.Fields(step)
		commitBases(t, upstream, strings.ReplaceAll(words[len(words)-1], ".", "-"))
		clitest.Succeed(t, upstream, "git", words...)
	}
	commitBases(t, upstream, "head")
	s := serve(t, gitServer(t, upstream))
	for i, revision := range revisions {
		p.base(fmt.Sprint("r", i), s.URL+"/org/repo.git//a?ref="+revision)
	}
	p.base("other", s.URL+"/org/repo.git//b?ref=v1.0.0")
	p.fetch(1, "", "6 fetched, 0 already in the cache, 1 failed", "1.x (v1.1.0)", "nope: there is no such branch, tag or version")
	p.sees("a-commit", "a-short", "a-v1-0-0", "b-v1-0-0", "a-v1-1-0", "a-next", "a-head")
	commitBases(t, upstream, "later")
	p.fetch(1, "--refresh", "1 already in the cache")
	p.sees("a-later")
}

func TestGitRunsNothingAndKeepsNoWayOut(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	other, ran := serve(t, stall), filepath.Join(p.home, "ran")
	clitest.WriteFile(t, p.home, "private", "private text")
	clitest.WriteFile(t, upstream, ".gitattributes", "* filter=mark\na export-ignore\n")
	clitest.WriteFile(t, upstream, ".gitmodules", "[submodule \"sub\"]\npath = sub\nurl = "+other.URL+"/sub.git\n")
	for name, target := range map[string]string{"absolute": filepath.Join(p.home, "private"), "relative": "../../../private", "chained": "relative", "inside": "a"} {
		clitest.Must(t, os.Symlink(target, filepath.Join(upstream, name)))
	}
	commit := commitBases(t, upstream, "linked")
	clitest.Succeed(t, upstream, "sh", "-c", "git update-index --add --cacheinfo 160000,"+commit+",sub && git commit -qm sub")
	for _, hook := range []string{"post-checkout", "reference-transaction"} {
		clitest.WriteFile(t, p.home, hook, "#!/bin/sh\ntouch "+ran)
		clitest.Must(t, os.Chmod(filepath.Join(p.home, hook), 0o755))
	}
	clitest.WriteFile(t, p.home, "gitconfig", fmt.Sprintf(
		"[core]\nhooksPath = %s\n[filter \"mark\"]\nsmudge = touch %s\n[submodule]\nrecurse = true\n[protocol]\nallow = always\n", p.home, ran))
	s := serve(t, gitServer(t, upstream))
	p.base("web", s.URL+"/org/repo.git//inside?ref="+clitest.Succeed(t, upstream, "git", "rev-parse", "--short", "HEAD"))
	p.base("disk", s.URL+"/disk/repo.git//a")
	p.base("file", "file://"+upstream+"//a")
	clitest.Succeed(t, p.home, "git", "config", "--file", "gitconfig", "url.file://"+upstream+".insteadOf", s.URL+"/disk/repo.git")
	p.fetch(1, "", "1 fetched", "git may use only HTTP, HTTPS and ssh")
	p.sees("a-linked")
	p.keepsNo("private text", "/absolute", "/relative", "/chained")
	wantCount(t, "requests for the submodule", other.count(anyRequest), 0)
	if _, err := os.Stat(ran); err == nil {
		t.Error("a hook or a filter has run")
	}
}

func TestGitLoginsAndHosts(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	commitBases(t, upstream, "x")
	locked, open := serve(t, guarded(gitServer(t, upstream))), serve(t, gitServer(t, upstream))
	moved, renamed := serve(t, redirectTo(open)), serve(t, stall)
	clitest.WriteFile(t, p.home, "gitconfig", fmt.Sprintf("[url %q]\ninsteadOf = %s\n", open.URL, renamed.URL))
	p.base("locked", locked.URL+"/org/repo.git//a")
	p.base("inline", "http://me:"+password+"@"+locked.host()+"/org/repo.git//a")
	p.base("moved", "http://me:"+password+"@"+moved.host()+"/org/repo.git//a")
	p.base("renamed", renamed.URL+"/org/repo.git//a")
	p.fetch(1, "--allow-host "+locked.host()+" --allow-host "+moved.host()+" --allow-host "+renamed.host(),
		"1 fetched", "the server refused the login",
		moved.host()+"/org/repo.git: "+open.host()+" is not among the hosts", renamed.host()+"/org/repo.git: "+open.host()+" is not among the hosts")
	wantCount(t, "requests to a host that is not allowed", open.count(anyRequest), 0)

	clitest.WriteFile(t, p.home, "gitconfig", fmt.Sprintf("[credential %q]\nhelper = \"!f() { echo username=me; echo password=%s; }; f\"\n", locked.URL, password))
	clitest.Must(t, os.RemoveAll(filepath.Join(p.dir, "renamed")))
	p.base("hidden", "http://me:"+password+"@"+serve(t, guarded(redirectTo(open))).host()+"/org/repo.git//a")
	p.fetch(1, "", "2 fetched", "write the repository's new URL")
	wantCount(t, "logins sent to the other host", open.count(withLogin), 0)
	p.keepsNo(password)
}

func TestGitOverSSH(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	commitBases(t, upstream, "by-ssh")
	// This stands in for ssh, and opens no connection.
	p.env = append(p.env, "GIT_SSH_VARIANT=simple", "GIT_SSH_COMMAND=git upload-pack "+upstream+" #")
	p.base("web", "git@127.0.0.1:org/repo.git//a")
	p.fetch(1, "--allow-host localhost", "127.0.0.1 is not among the hosts")
	p.fetch(0, "--allow-host 127.0.0.1", "1 fetched")
	p.sees("a-by-ssh")
}

func TestGitServerThatStalls(t *testing.T) {
	p := newProject(t)
	p.base("web", serve(t, stall).URL+"/org/repo.git//a")
	p.base("ssh", "git@127.0.0.1:org/repo.git//a")
	p.env = append(p.env, "GIT_SSH_VARIANT=simple", "GIT_SSH_COMMAND=read line #")
	wantCount(t, "stalls", strings.Count(p.expect(1, "fetch", "--timeout", "500ms"), "the server stopped answering"), 2)
}
