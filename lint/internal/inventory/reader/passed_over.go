package reader

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/model"
)

// What a folder that is passed over holds.
const (
	Dependencies = "dependencies"
	TestData     = "test data"
)

// PassedOver is a file that was not read, since it lies in a folder of Dependencies or TestData.
type PassedOver struct{ File, Folder, Holds string }

// heldIn returns Dependencies, TestData or "".
func heldIn(tree *source.Tree, dir string) string {
	switch {
	case words.HoldsDependencies(dir, tree.IsFile):
		return Dependencies
	case words.HoldsTestData(dir):
		return TestData
	}
	return ""
}

// testInputKeys are the keys under which the tests of Kyverno's CLI and of Chainsaw name their files.
var testInputKeys = []string{
	"resources", "resource", "targetResources", "patchedResource", "patchedResources", "generatedResource",
	"cloneSourceResource", "file",
}

// inputsOfTest returns the files that a document names, if it is a test.
func inputsOfTest(doc document.Document) (files []string) {
	isTest := doc.Is("cli.kyverno.io", "Test") || doc.Is("chainsaw.kyverno.io", "Test")
	if !isTest && (doc.Kind != "" || path.Base(doc.File()) != "kyverno-test.yaml") {
		return nil
	}
	var collect func(node *document.Node, isInput bool)
	collect = func(node *document.Node, isInput bool) {
		if isInput && node.Is(model.String) {
			files = append(files, path.Join(path.Dir(doc.File()), node.Text))
		}
		for _, item := range node.List() {
			collect(item, isInput)
		}
		for _, field := range node.Entries() {
			collect(field.Value, slices.Contains(testInputKeys, field.Key.Text))
		}
	}
	collect(doc.Root, false)
	return files
}

// passesOver reports whether a file lies in a folder of dependencies or test data, into which no named path leads.
// It gives the outermost such folder. held remembers the answers of heldIn.
func (r Request) passesOver(name string, held map[string]string) (over PassedOver, found bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, seen := held[dir]; !seen {
			held[dir] = heldIn(r.Tree, dir)
		}
		if held[dir] != "" && !r.leadsInto(dir, name) {
			over, found = PassedOver{File: name, Folder: dir, Holds: held[dir]}, true
		}
	}
	return over, found
}

// leadsInto reports whether a named path reaches a file by way of a folder. A path that only lies above the folder does not.
func (r Request) leadsInto(dir, name string) bool {
	for i, named := range r.Paths {
		spellsOut := strings.ContainsAny(named.Text, "*?[{") && strings.Contains(named.Text, path.Base(dir))
		if (source.Under(named.Text, dir) || spellsOut) && config.Patterns.Match(r.Paths[i:i+1], name) {
			return true
		}
	}
	return false
}

// takeDeployed splits the files that were passed over into those that something deploys after all, and the rest.
func (r Request) takeDeployed(all []PassedOver, walked deploy.Result, roots []root) (deployed listing, rest []PassedOver) {
	sources, modules := map[string]bool{}, map[string]bool{}
	for _, edge := range walked.Graph.Edges {
		sources[edge.Source.Dir] = true
	}
	for _, root := range roots {
		for _, dir := range root.modules {
			modules[dir] = true
		}
	}
	for _, over := range all {
		file, dir := path.Join(r.Prefix, over.File), path.Dir(over.File)
		if walked.Used[file] || walked.Unbuilt[file] || sources[dir] || modules[dir] && terraform.IsFile(file) {
			r.sortInto(&deployed, over.File)
		} else {
			rest = append(rest, over)
		}
	}
	return deployed, rest
}
