package confidential

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
)

func isTerraform(name string) bool { return terraform.IsFile(name) || path.Ext(name) == ".hcl" }

// isSensitiveName reports an argument, a block or a type of resource that is meant for secrets.
func isSensitiveName(name string) bool {
	return slices.Contains([]string{
		"set_sensitive", "set_wo", "kubernetes_secret", "kubernetes_secret_v1", "kubernetes_secret_v1_data",
	}, name)
}

func mayBeSensitive(data []byte, variables sets.Set[string]) bool {
	for name := range variables {
		if bytes.Contains(data, []byte(name)) {
			return true
		}
	}
	return document.Chunk{Text: data}.Mentions("sensitive", "set_wo", "kubernetes_secret") || mayHoldSecret(data)
}

// marksSensitive takes anything but a plain false for true.
func marksSensitive(block *hclsyntax.Block) bool {
	mark := block.Body.Attributes["sensitive"]
	if mark == nil {
		return false
	}
	literal, isLiteral := mark.Expr.(*hclsyntax.LiteralValueExpr)
	return !isLiteral || !literal.Val.RawEquals(cty.False)
}

func sensitiveVariables(name string, data []byte) (names []string) {
	body := terraform.Syntax(name, data)
	if body == nil {
		return nil
	}
	for _, block := range body.Blocks {
		if block.Type == "variable" && marksSensitive(block) {
			names = append(names, block.Labels...)
		}
	}
	return names
}

// inHCL also takes what is assigned to the name of a sensitive variable: by a module call, Terragrunt's inputs or an
// override.
func inHCL(data []byte, variables sets.Set[string]) (parts []extent) {
	if !mayBeSensitive(data, variables) {
		return nil
	}
	body := terraform.Syntax("", data)
	if body == nil {
		return []extent{{0, len(data)}}
	}
	add := func(at hcl.Range) { parts = append(parts, extent{at.Start.Byte, at.End.Byte}) }
	assigned := func(name string, value hclsyntax.Expression) {
		_, isReference := value.(*hclsyntax.ScopeTraversalExpr)
		isSensitive := variables.Has(name) || isSensitiveName(name) || name == "stringData"
		if isSensitive && !isReference {
			add(value.Range())
		}
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			isVariable := node.Type == "variable" && len(node.Labels) == 1 && variables.Has(node.Labels[0])
			isSensitive := isVariable || marksSensitive(node)
			for _, name := range []string{"default", "value"} {
				if given := node.Body.Attributes[name]; given != nil && isSensitive {
					add(given.Expr.Range())
				}
			}
			isSecretResource := len(node.Labels) > 0 && isSensitiveName(node.Labels[0])
			if isSensitiveName(node.Type) || isSecretResource {
				add(hcl.RangeBetween(node.OpenBraceRange, node.CloseBraceRange))
			}
		case *hclsyntax.Attribute:
			assigned(node.Name, node.Expr)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				key := string(bytes.Trim(item.KeyExpr.Range().SliceBytes(data), `"`))
				assigned(key, item.ValueExpr)
				isSecretKind := key == "kind" && string(item.ValueExpr.Range().SliceBytes(data)) == `"Secret"`
				if isSecretKind && secretBody.Match(node.Range().SliceBytes(data)) {
					add(node.Range())
				}
			}
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "sensitive" {
				add(hcl.RangeBetween(node.OpenParenRange, node.CloseParenRange))
			}
		case *hclsyntax.TemplateExpr:
			if mayHoldSecret(node.Range().SliceBytes(data)) {
				add(node.Range())
			}
		}
		return nil
	})
	return parts
}

func inTerraformJSON(data []byte, variables sets.Set[string]) []extent {
	if !mayBeSensitive(data, variables) {
		return nil
	}
	return inYAML(data, func(keys []string, node *yaml.Node) bool {
		if len(keys) > 0 {
			if name := keys[len(keys)-1]; variables.Has(name) || isSensitiveName(name) {
				return true
			}
		}
		isMarked := field(node, "sensitive").Value == "true" || strings.Contains(node.Value, "sensitive(")
		return isMarked || isSecret(keys, node)
	})
}
