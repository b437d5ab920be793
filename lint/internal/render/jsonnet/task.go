package jsonnet

import (
	_ "embed"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// evaluateTask is a file for a worker to evaluate. Its paths are those of the tree.
type evaluateTask struct {
	File string
	Settings
	// Whole is set if every object is wanted as it is deployed.
	Whole bool
}

//go:embed trim.jsonnet
var trim string

func init() { gob.Register(evaluateTask{}) }

// Do gives two files: the output, and the literals of its sources.
func (task evaluateTask) Do(read func(string) worker.Entry) worker.Result {
	files := &importer{
		libraries: task.Libraries, read: read, entries: map[string]worker.Entry{},
		contents: map[string]jsonnet.Contents{},
	}
	vm := jsonnet.MakeVM()
	vm.Importer(files)
	vm.SetTraceOut(io.Discard)
	bind(task.ExtVars, vm.ExtVar, vm.ExtCode)
	bind(task.TLAs, vm.TLAVar, vm.TLACode)
	program, _, err := vm.ImportAST("", task.File)
	if err == nil && !task.Whole {
		file, _ := json.Marshal(task.File) // a string always has an encoding, which is jsonnet too
		program, err = jsonnet.SnippetToAST("", fmt.Sprintf("(%s)(import %s)", trim, file))
	}
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	output, err := vm.Evaluate(program)
	if err != nil {
		return worker.Result{Failure: files.cause(err)}
	}
	var found literals
	for _, name := range files.order {
		isLibrary := isVendored(name) && name != task.File
		if isLibrary || !IsSource(name) {
			continue
		}
		if parsed, _, err := vm.ImportAST("", name); err == nil { // one that is imported as text need not parse
			found.collect(name, parsed, "", 0)
		}
	}
	table, _ := json.Marshal(found) // plain data always has an encoding
	return worker.Result{Files: []worker.File{{Name: "output", Data: []byte(output)}, {Name: "literals", Data: table}}}
}

func bind(variables []Variable, text, code func(name, value string)) {
	for _, variable := range variables {
		if variable.Code {
			code(variable.Name, variable.Value)
		} else {
			text(variable.Name, variable.Value)
		}
	}
}

// importer asks the parent for each file. Of a file that may not be read, the entry's data is the reason.
type importer struct {
	libraries []string
	read      func(string) worker.Entry
	entries   map[string]worker.Entry
	contents  map[string]jsonnet.Contents
	// order holds the files that were found, the top first.
	order []string
}

// places returns where an import is looked for: beside the importing file, then in the libraries, the last first.
func places(from, name string, libraries []string) []string {
	all := []string{path.Join(path.Dir(from), name)}
	for _, dir := range slices.Backward(libraries) {
		all = append(all, path.Join(dir, name))
	}
	return all
}

// Import implements jsonnet.Importer, for import, importstr and importbin alike.
func (i *importer) Import(from, name string) (jsonnet.Contents, string, error) {
	candidates := places(from, name, i.libraries)
	outside := fmt.Errorf("the import %q lies outside the repository", name)
	if path.IsAbs(name) {
		return jsonnet.Contents{}, "", outside
	}
	for _, file := range candidates {
		if !source.Under(file, ".") {
			continue
		}
		entry, asked := i.entries[file]
		if !asked {
			entry = i.read(file)
			i.entries[file] = entry
			if entry.Exists {
				i.contents[file], i.order = jsonnet.MakeContentsRaw(entry.Data), append(i.order, file)
			}
		}
		if entry.Exists {
			return i.contents[file], file, nil
		}
		if len(entry.Data) > 0 {
			return jsonnet.Contents{}, "", fmt.Errorf("the import %q is %s", name, entry.Data)
		}
	}
	if !source.Under(candidates[0], ".") {
		return jsonnet.Contents{}, "", outside
	}
	return jsonnet.Contents{}, "", fmt.Errorf("the import %q %s", name, notFound)
}

const notFound = "is not in the repository"

// cause words an error with the innermost line of the user's files, in place of its whole trace.
func (i *importer) cause(err error) string {
	failure, isRuntime := errors.AsType[jsonnet.RuntimeError](err)
	if !isRuntime {
		return err.Error()
	}
	for _, frame := range slices.Backward(failure.StackTrace) {
		if file := fileOf(frame.Loc); i.entries[file].Exists {
			return fmt.Sprintf("%s:%d: %s", file, frame.Loc.Begin.Line, failure.Msg)
		}
	}
	return failure.Msg
}

func fileOf(at ast.LocationRange) string {
	if at.File == nil {
		return ""
	}
	return string(at.File.DiagnosticFileName)
}
