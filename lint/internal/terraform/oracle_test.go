package terraform_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/list"
)

// TestAgreesWithTheRealTools applies each testdata/oracle/*.txtar, and compares the input of every terraform_data
// resource with what Evaluate gives. Each line of a file's comment is a root's name and the command that applies it.
func TestAgreesWithTheRealTools(t *testing.T) {
	names, _ := filepath.Glob("testdata/oracle/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			clitest.Must(t, err)
			dir := t.TempDir()
			for _, file := range archive.Files {
				clitest.WriteFile(t, dir, file.Name, string(file.Data))
			}
			clitest.CommitAll(t, dir)
			ours := evaluatedInputs(t, dir)
			for line := range strings.Lines(string(archive.Comment)) {
				if root, command, isStep := strings.Cut(strings.TrimSpace(line), ": "); isStep && root[0] != '#' {
					folder, _, _ := strings.Cut(root, "@")
					if stack, _, isGenerated := strings.Cut(folder, "/.terragrunt-stack/"); isGenerated {
						clitest.Needs(t, "terragrunt")
						clitest.Succeed(t, filepath.Join(dir, stack),
							"env", "TG_TF_PATH=tofu", "terragrunt", "stack", "generate")
					}
					theirs := appliedInputs(t, filepath.Join(dir, folder), command)
					if len(theirs) == 0 || !reflect.DeepEqual(ours[root], theirs) {
						t.Errorf("%s: ours\n%v\ntheirs\n%v", root, ours[root], theirs)
					}
					delete(ours, root)
				}
			}
			if len(ours) > 0 {
				t.Errorf("roots that nothing applies: %v", ours)
			}
		})
	}
}

func isProbe(resourceType string) bool { return resourceType == "terraform_data" }

func evaluatedInputs(t *testing.T, dir string) map[string]map[string]any {
	tree, err := source.Open(t.Context(), source.Spec{Dir: dir})
	clitest.Must(t, err)
	defer tree.Close()
	byRoot := map[string]map[string]any{}
	for _, root := range terraform.Evaluate(t.Context(), terraform.Request{
		Tree: tree, Files: list.Filter(tree.Files("."), terraform.IsFile), Wants: isProbe,
		ShowsMore: func(_, _ *terraform.Root) bool { return false },
		Resolve:   func(*source.Tree, terraform.Call) terraform.Resolved { return terraform.Resolved{} },
	}) {
		inputs := map[string]any{}
		for _, block := range root.Blocks {
			inputs[block.Address] = block.Body.Get("input").Plain()
		}
		if len(inputs) > 0 {
			byRoot[root.Name] = reencoded(t, inputs)
		}
	}
	return byRoot
}

// reencoded gives numbers the type that they have in a state.
func reencoded(t *testing.T, inputs map[string]any) (decoded map[string]any) {
	data, err := json.Marshal(inputs)
	clitest.Must(t, err)
	clitest.Must(t, json.Unmarshal(data, &decoded))
	return decoded
}

func appliedInputs(t *testing.T, dir, command string) map[string]any {
	tool := "tofu"
	clitest.Needs(t, tool)
	if strings.Contains(command, "terragrunt") {
		tool = "terragrunt"
		clitest.Needs(t, tool)
	}
	shown := clitest.Succeed(t, dir, "env", "TG_TF_PATH=tofu", "TG_NO_AUTO_PROVIDER_CACHE_DIR=true",
		"TF_CLI_CONFIG_FILE="+os.DevNull, "sh", "-c", "("+command+" -auto-approve) >&2 && "+tool+" show -json")
	var state struct {
		Values struct {
			Root shownModule `json:"root_module"`
		}
	}
	clitest.Must(t, json.Unmarshal([]byte(shown), &state))
	inputs := map[string]any{}
	state.Values.Root.addTo(inputs)
	return inputs
}

type shownModule struct {
	Resources []struct {
		Address, Type string
		Values        struct{ Input any }
	}
	Children []shownModule `json:"child_modules"`
}

func (m shownModule) addTo(inputs map[string]any) {
	for _, resource := range m.Resources {
		if isProbe(resource.Type) {
			inputs[resource.Address] = resource.Values.Input
		}
	}
	for _, child := range m.Children {
		child.addTo(inputs)
	}
}
