package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/model"
)

// refuseOverwriting returns an error if --output or --report would replace anything but an earlier report,
// or the page of one of the rules.
func refuseOverwriting(c *cli.Context, rules ...model.Rule) error {
	const refusal = "%s: %s is no report of taintlint's, and is left as it is; remove it, or choose another file"
	if name := c.String("output"); name != "-" && !mayReplace(name, rules) {
		return fmt.Errorf(refusal, "--output", name)
	}
	for _, request := range c.StringSlice("report") {
		if _, name, _ := strings.Cut(request, "="); !mayReplace(name, rules) {
			return fmt.Errorf(refusal, "--report", name)
		}
	}
	return nil
}

func mayReplace(name string, rules []model.Rule) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || streamAt(name) != nil {
		return true // writing to it loses nothing
	}
	text, err := endsOf(name, info.Size())
	if err != nil {
		return false
	}
	isPage := func(rule model.Rule) bool { return strings.TrimSpace(rule.Page) == strings.TrimSpace(text) }
	return strings.TrimSpace(text) == "" || report.IsReport(text) || slices.ContainsFunc(rules, isPage)
}

// streamAt returns standard output or standard error if a name, such as /dev/stdout, is that stream's.
func streamAt(name string) *os.File {
	return map[string]*os.File{"/dev/stdout": os.Stdout, "/dev/stderr": os.Stderr}[name]
}

// endsOf returns a file without the middle of a large one.
func endsOf(name string, size int64) (string, error) {
	const kept = 32 << 10
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head, tail := io.NewSectionReader(file, 0, kept), io.NewSectionReader(file, max(size-kept, kept), kept)
	text, err := io.ReadAll(io.MultiReader(head, tail))
	return string(text), err
}
