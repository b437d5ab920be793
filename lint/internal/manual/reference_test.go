package manual_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

var (
	listedCommand = regexp.MustCompile(`(?m)^ +([a-z]+)  +\S`)
	listedFlag    = regexp.MustCompile(`(?m)^ +(--[a-z-]+)`)
	listedInput   = regexp.MustCompile(`(?m)^  ([a-z-]+):$`)
)

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	var names []string
	_, list, _ := strings.Cut(clitest.Succeed(t, t.TempDir(), "taintlint", "--help"), "COMMANDS:")
	for _, command := range captured(t, listedCommand, list) {
		names = append(names, command)
		help := clitest.Succeed(t, t.TempDir(), "taintlint", command, "--help")
		names = append(names, captured(t, listedFlag, help)...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "help" })
	requireMentions(t, names, "commands.md", "sources.md")
}

func TestEveryInputOfTheActionIsDocumented(t *testing.T) {
	declared, _, _ := strings.Cut(clitest.ReadFile(t, clitest.Project, "action.yml"), "\nruns:")
	requireMentions(t, captured(t, listedInput, declared), "ci.md")
}

func TestEveryConfigKeyIsDocumented(t *testing.T) {
	var schema any
	clitest.Must(t, json.Unmarshal([]byte(clitest.ReadFile(t, clitest.Project, "schema", "config.json")), &schema))
	requireMentions(t, propertiesOf(schema), "configuration.md", "policies.md", "sources.md")
}

// propertiesOf returns the names of the properties that a JSON Schema describes, at any depth.
func propertiesOf(schema any) (names []string) {
	switch schema := schema.(type) {
	case []any:
		for _, part := range schema {
			names = append(names, propertiesOf(part)...)
		}
	case map[string]any:
		properties, _ := schema["properties"].(map[string]any)
		for name := range properties {
			names = append(names, name)
		}
		for _, part := range schema {
			names = append(names, propertiesOf(part)...)
		}
	}
	return names
}

func captured(t *testing.T, pattern *regexp.Regexp, text string) (names []string) {
	t.Helper()
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	if names == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return names
}

// requireMentions fails the test for each name that the pages show nowhere as code.
func requireMentions(t *testing.T, names []string, pages ...string) {
	t.Helper()
	var code []string
	for _, page := range pages {
		text := clitest.ReadFile(t, filepath.Join(clitest.Project, "docs", page))
		code = append(code, regexp.MustCompile("(?s)```.*?```|`[^`]+`").FindAllString(text, -1)...)
	}
	words := regexp.MustCompile(`[\w-]+`).FindAllString(strings.Join(code, " "), -1)
	for _, name := range names {
		if !slices.Contains(words, name) {
			t.Errorf("%s is not in %s", name, strings.Join(pages, " or "))
		}
	}
}
