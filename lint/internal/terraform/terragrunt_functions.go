package terraform

import (
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// terragruntFunction returns one of Terragrunt's own functions. Those that ask a program or a cloud are not among
// them, and so give holes.
// https://github.com/gruntwork-io/terragrunt/blob/v1.0.6/pkg/config/config_helpers.go
func terragruntFunction(name string) (own ownFunction, found bool) {
	folder := func(of func(call) string) (ownFunction, bool) {
		return ownFunction{0, func(c call) value { return text(of(c), c.at) }}, true
	}
	unit := func(c call) string { return c.files.absolute(c.config.dir()) }
	parent := func(c call) string { return c.files.absolute(c.parentDir()) }
	switch name {
	case "find_in_parent_folders":
		return ownFunction{0, call.findInParentFolders}, true
	case "read_terragrunt_config":
		return ownFunction{1, call.readTerragruntConfig}, true
	case "read_tfvars_file":
		return ownFunction{1, call.readVarFile}, true
	case "get_env":
		return ownFunction{1, call.getEnv}, true
	case "mark_as_read":
		return ownFunctions["sensitive"], true
	case "get_terragrunt_dir":
		return folder(unit)
	case "get_original_terragrunt_dir":
		return folder(func(c call) string { return c.files.absolute(c.of.dir) })
	case "get_parent_terragrunt_dir":
		return folder(parent)
	case "get_repo_root":
		return folder(func(call) string { return repositoryTop })
	case "get_path_from_repo_root":
		return folder(func(c call) string { return relativeTo(repositoryTop, unit(c)) })
	case "get_path_to_repo_root":
		return folder(func(c call) string { return relativeTo(unit(c), repositoryTop) })
	case "path_relative_to_include":
		return folder(func(c call) string { return relativeTo(parent(c), unit(c)) })
	case "path_relative_from_include":
		return folder(func(c call) string { return relativeTo(unit(c), parent(c)) })
	}
	return own, false
}

// parentDir returns the folder of the included file that a call is in, or that it names. Else it is the file's own.
func (c call) parentDir() string {
	for _, each := range c.config.includes {
		isNamed := len(c.args) > 0 && c.args[0].Text == each.name
		if isNamed || len(c.config.includes) == 1 {
			return path.Dir(each.file)
		}
	}
	return path.Dir(c.config.file)
}

func (c call) findInParentFolders() value {
	if unknown := c.unknownIn(c.args...); unknown != nil {
		return unknown
	}
	name := terragruntFile
	if len(c.args) > 0 && c.args[0].Text != "" {
		name = c.args[0].Text
	}
	for dir := c.config.dir(); dir != "."; {
		dir = path.Dir(dir)
		if found := path.Join(dir, name); c.files.tree.IsFile(found) || c.files.tree.IsDir(found) {
			return text(c.files.absolute(found), c.at)
		}
	}
	switch {
	case c.files.absolute(".") != repositoryTop: // the folders above the tree are not known
		return hole(unreadConfig, c.at)
	case len(c.args) > 1:
		return c.args[1]
	}
	c.lacksStack = true
	return failureOf(unreadConfig, c.at)
}

func (c call) readTerragruntConfig() value {
	file := c.config.pathOf(c.args[0])
	if !c.args[0].Known() {
		return unknownAs(c.args[0])
	}
	if c.files.tree.IsDir(file) {
		file = path.Join(file, terragruntFile)
	}
	switch isAbsent := source.Under(file, ".") && !c.files.tree.IsFile(file); {
	case isAbsent && len(c.args) > 1:
		return c.args[1]
	case isAbsent:
		return failureOf(unreadConfig, c.at)
	}
	return c.readConfig(file, c.at).exposed(c.at)
}

// readVarFile returns the variables of a file as JSON.
func (c call) readVarFile() value {
	variables := c.variablesAt(c.config.pathOf(c.args[0]), c.at)
	if !variables.Is(model.Map) {
		return variables
	}
	c.args = []value{variables}
	return c.jsonEncode()
}

// allLocals returns a module's locals as one object.
func (s scope) allLocals(at model.Span) value {
	all := document.NewMap(at)
	for _, name := range slices.Sorted(maps.Keys(s.module.locals)) {
		s.put(all, text(name, spanOf(s.module.locals[name].NameRange)).Value, s.local(name, at))
	}
	return all
}
