package terraform

import (
	"path"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const terragruntFile = "terragrunt.hcl"

func sourceIn(body *hclsyntax.Body) string {
	for _, block := range body.Blocks {
		if block.Type == "terraform" {
			return sourceOf(block)
		}
	}
	return ""
}

// terragruntSource returns the module that a folder's terragrunt.hcl deploys, if it names it literally.
func (f *files) terragruntSource(dir string) string {
	if body, broken := f.parse(path.Join(dir, terragruntFile)); broken == nil {
		return sourceIn(body)
	}
	return ""
}

// terragrunt returns the module that the root's folder deploys and the inputs that Terragrunt gives it, or else a remote module's call.
func (e *evaluator) terragrunt(root *Root) (deployed *module, inputs func(name string) value, remote *Block) {
	deployed, inputs = e.files.module(e.dir), func(string) value { return nil }
	name := path.Join(e.dir, terragruntFile)
	if !e.files.tree.IsFile(name) {
		return deployed, inputs, nil
	}
	body, broken := e.files.parse(name)
	if broken != nil {
		root.Broken = append(root.Broken, *broken)
		return deployed, func(variable string) value { return hole("var."+variable, broken.Span) }, nil
	}
	config := &module{dir: e.dir, byAddress: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}}
	config.add(body, false)
	given := scope{instance: e.instantiate(config, inputs)}.attribute(&hclsyntax.Block{Body: body}, "inputs")
	if given == nil {
		given = document.NewMap(spanOf(body.SrcRange))
	}
	source := sourceIn(body)
	if dir, isLocal := e.files.localModule(e.dir, source); isLocal {
		deployed = e.files.module(dir)
	} else if source != "" {
		call := e.forReaders(given)
		call.Put(model.Literal("source"), text(source, given.Span))
		remote = &Block{
			Type: "module", Address: "module." + path.Base(root.Name), Body: call, Source: given.Span.File, Dir: e.dir,
		}
	}
	return deployed, func(variable string) value {
		if found := e.index(given, text(variable, given.Span), given.Span); !isFailure(found) {
			return found
		}
		return nil
	}, remote
}
