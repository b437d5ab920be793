package terraform_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
)

func wantsAll(string) bool { return true }

// FuzzReadState holds that a state or a plan gives a root, and that each of its blocks has a body.
func FuzzReadState(f *testing.F) {
	const values = `{"root_module": {"child_modules": [{"resources": [{"address": "a.b", "mode": "managed", "type": "a",
		"values": {"c": ["d"], "node_pool": []}, "sensitive_values": {"c": [true]}}]}]}}`
	f.Add(`{"format_version": "1.0", "values": ` + values + `}`)
	f.Add(`{"planned_values": ` + values + `, "prior_state": {"values": ` + values + `}, "resource_changes": [
		{"address": "a.b", "change": {"actions": ["delete"], "after_unknown": {"e": true, "node_pool": true}}}]}`)
	f.Add(`{"version": 4, "terraform_version": "1", "resources": [{"mode": "managed", "type": "a", "instances": [
		{"attributes": {"c": ["d"]}, "sensitive_attributes": [[{"value": "c"}, {"value": {"value": 0}}]]}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		terraform.IsState([]byte(text))
		root, prior := terraform.ReadState("plan.json", []byte(text), wantsAll)
		if prior != nil {
			root.Blocks = append(root.Blocks, prior.Blocks...)
		}
		for _, block := range root.Blocks {
			if block.Body == nil || block.Body.Span.File != "plan.json" {
				t.Errorf("%s has no body in the file", block.Address)
			}
		}
	})
}

// fuzzFiles evaluates texts as files of these names, and holds that each block is at a line of one of them.
func fuzzFiles(f *testing.F, names [3]string) {
	f.Helper()
	dir, err := filepath.EvalSymlinks(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, first, second, third string) {
		texts, unsaved := map[string]string{}, source.Unsaved{}
		for i, text := range []string{first, second, third} {
			texts[names[i]], unsaved[filepath.Join(dir, names[i])] = text, []byte(text)
		}
		tree, err := source.Open(t.Context(), source.Spec{Dir: dir, Unsaved: unsaved})
		if err != nil {
			t.Fatal(err)
		}
		for _, root := range terraform.Evaluate(t.Context(), terraform.Request{
			Tree: tree, Files: names[:], Wants: wantsAll, Limit: time.Second,
			Resolve: func(*source.Tree, terraform.Call) terraform.Resolved { return terraform.Resolved{} },
		}) {
			for _, block := range root.Blocks {
				at := block.Body.Span
				if text, found := texts[at.File]; !found || at.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1 {
					t.Errorf("%s is at %s", block.Address, at)
				}
			}
		}
	})
}

func FuzzTerraform(f *testing.F) {
	f.Add(`variable "pools" { type = map(object({ taints = optional(list(string), []) })) }
resource "a" "b" {
  for_each = var.pools
  name     = format("%s-%s", each.key, local.stage[terraform.workspace])
  dynamic "taint" {
    for_each = [for t in each.value.taints : split(":", t) if t != ""]
    content { key = try(taint.value[0], null) }
  }
}`, `{"locals": {"stage": {"prod": "${upper(\"p\")}"}}, "resource": {"c": {"d": {"count": 2}}}}`,
		`pools = { gpu = { taints = ["a=b:NoSchedule"] } }`)
	fuzzFiles(f, [3]string{"main.tf", "more.tf.json", "terraform.tfvars"})
}

func FuzzTerragrunt(f *testing.F) {
	f.Add(`include "root" {
  path           = find_in_parent_folders("root.hcl")
  expose         = true
  merge_strategy = "deep"
}
dependency "self" { config_path = "." }
terraform { source = "../module" }
inputs = { name = "${include.root.locals.name}-${path_relative_to_include()}", id = dependency.self.outputs.id }`,
		`locals { name = basename(get_terragrunt_dir()) }
generate "more" {
  path     = "more.tf"
  contents = "resource \"c\" \"d\" { name = \"${local.name}\" }"
}
terraform {
  extra_arguments "a" {
    commands  = ["apply"]
    arguments = ["-var", "id=1"]
  }
}`, `variable "name" {}
resource "a" "b" { name = var.name }`)
	fuzzFiles(f, [3]string{"unit/terragrunt.hcl", "root.hcl", "module/main.tf"})
}
