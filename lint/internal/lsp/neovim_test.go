package lsp_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestNeovimWithTheSetUpFromTheDocs(t *testing.T) {
	clitest.Needs(t, "nvim")
	home, dir := t.TempDir(), shop(t, "mended")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	setUp := regexp.MustCompile("(?s)```lua\n(.*?)```").FindStringSubmatch(clitest.ReadFile(t, clitest.Project, "docs", "ci.md"))
	clitest.WriteFile(t, home, "init.lua", setUp[1])
	clitest.CommitAll(t, dir)
	script, err := filepath.Abs(filepath.Join("testdata", "neovim.lua"))
	clitest.Must(t, err)
	seen := clitest.Succeed(t, dir, "nvim", "--headless", "-n", "-u", filepath.Join(home, "init.lua"), "-l", script)
	clitest.Contains(t, seen, "the mark\nunschedulable-pod\n", "the mark go\n", "key: reserved")
	if changed := clitest.Succeed(t, dir, "git", "status", "--porcelain"); changed != "" {
		t.Errorf("something was saved: %s", changed)
	}
}
