package reader

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
)

// toolGroups are the API groups of specs that no kustomization would list: a tool's own input, or a dump of nodes.
var toolGroups = []string{"", "taintlint", "eksctl.io", "kind.x-k8s.io", "kops.k8s.io", "kops", "kubeadm.k8s.io", "k3d.io"}

// readPlainPools reads the specs of plain files, and marks those that their kustomization does not list.
func (r Request) readPlainPools(plain, deployed *Contents, walked deploy.Result) {
	builtFrom := map[string]bool{}
	for _, declaration := range deployed.declarations {
		if len(declaration.Entries) > 0 {
			builtFrom[path.Dir(declaration.Source)] = true
		}
	}
	leftOutBy := map[string]string{}
	var leftOut []document.Document
	plain.specs = slices.DeleteFunc(plain.specs, func(doc document.Document) bool {
		file := doc.File()
		if slices.Contains(toolGroups, doc.Group()) || templateName.MatchString(file) {
			return false
		}
		if _, seen := leftOutBy[file]; !seen {
			leftOutBy[file] = r.leavesOut(file, builtFrom[path.Dir(file)], walked)
		}
		if leftOutBy[file] != "" {
			leftOut = append(leftOut, doc)
		}
		return leftOutBy[file] != ""
	})
	plain.addPools(pools.ReadAmongFiles(plain.specs, r.readNamed))
	plain.specs = nil
	found := pools.Read(leftOut)
	for _, declaration := range found.Declarations {
		declaration.Idle = leftOutBy[declaration.Source] + " does not list it, so its pools are not deployed"
	}
	plain.Add(&Contents{declarations: found.Declarations, TaintLists: found.TaintLists})
}

// leavesOut returns the kustomization that was built without a file, or "". It is the one beside the file,
// or else the nearest above it if other pools of the file's folder were built.
func (r Request) leavesOut(file string, siblingsBuilt bool, walked deploy.Result) string {
	files := &render.Files{Tree: r.Tree, Prefix: r.Prefix}
	dir := path.Dir(files.InTree(file))
	for siblingsBuilt && dir != "." && kustomize.FileIn(files, dir) == "" {
		dir = path.Dir(dir)
	}
	name := kustomize.FileIn(files, dir)
	shown := files.Shown(name)
	if name == "" || !walked.Used[shown] || walked.Unbuilt[shown] {
		return ""
	}
	// A file that is listed may still have been kept out of the build, as a template is.
	data, _ := r.Tree.ReadFile(name) // the build has read it
	docs, _ := document.ParseFile(shown, data)
	for _, doc := range docs {
		for _, entry := range doc.Root.Get("resources").List() {
			if files.Shown(path.Join(dir, entry.Text)) == file {
				return ""
			}
		}
	}
	return strings.TrimPrefix(name, path.Dir(files.InTree(file))+"/")
}

// markLibraries marks the pools of the Terraform modules that are written to be called, and that nothing calls.
func markLibraries(c *Contents, roots []root) {
	isLibrary := map[deploy.Destination]bool{}
	for _, root := range roots {
		isLibrary[deploy.InFolder(root.name)] = root.isLibrary
	}
	for _, declaration := range c.declarations {
		if isLibrary[declaration.Destination] {
			declaration.Idle = "nothing calls this Terraform module, so its pools form no cluster"
		}
	}
}
