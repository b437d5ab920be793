package argo

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/jsonnet"
	tree "github.com/taintlint/taintlint/lint/internal/source"
)

// jsonnetSettings returns what a folder's jsonnet files are evaluated with.
// Its libs start at the top of the repository.
func (d *deployment) jsonnetSettings(src source) jsonnet.Settings {
	written, dir := src.Get("directory", "jsonnet"), src.job.Source.Dir
	settings := jsonnet.Settings{
		ExtVars: d.jsonnetVariables(src, written.Get("extVars")), TLAs: d.jsonnetVariables(src, written.Get("tlas")),
		Libraries: []string{dir},
	}
	for _, lib := range written.Get("libs").Texts() {
		lib = cmp.Or(strings.TrimLeft(lib, "/"), ".")
		found := d.FromTop(d.deployer.File(), lib)
		if tree.IsRemote(dir) {
			found = d.FetchedPath(refOf(src.Node), path.Clean(lib))
		}
		if found != "" {
			settings.Libraries = append(settings.Libraries, found)
		}
	}
	return settings
}

// jsonnetVariables turns a value that the files do not tell into an error, which only a file that uses it meets.
func (d *deployment) jsonnetVariables(src source, list *document.Node) (variables []jsonnet.Variable) {
	for _, item := range list.List() {
		value := d.expanded(src, item.Get("value")).Scalar()
		variable := jsonnet.Variable{Name: text(item, "name"), Value: value.Text, Code: isTrue(item, "code")}
		if !value.Known() {
			why := "the files do not tell the value of " + variable.Name
			variable.Value, variable.Code = "error "+strconv.Quote(why), true
		}
		variables = append(variables, variable)
	}
	return variables
}
