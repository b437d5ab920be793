package kustomize

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/taintlint/taintlint/lint/internal/worker"
)

// addresses finds the pointers that some of kustomize's errors print, which differ from run to run.
var addresses = regexp.MustCompile(`\b0x[0-9a-f]{6,}\b`)

// badFile finds why a listed file did not load. kustomize buries that under each folder on the way, and under
// its second try of the file as a folder.
var badFile = regexp.MustCompile(`(?s).*accumulating resources from '([^']*)': (.*?)': must build at directory`)

// buildTask is a kustomization for a worker to build.
type buildTask struct {
	// Dir is an absolute, slash-separated folder.
	Dir string
	// SkipsCRDs is set if nothing reads them.
	SkipsCRDs bool
	// foresee stays in the parent. It may be nil.
	foresee func() map[string]worker.Entry
}

func init() { gob.Register(buildTask{}) }

// Foresee implements worker.Foreseer.
func (task buildTask) Foresee() map[string]worker.Entry {
	if task.foresee == nil {
		return nil
	}
	return task.foresee()
}

// Do gives one file for each object, named by its id.
func (task buildTask) Do(read func(string) worker.Entry) worker.Result {
	files := &askedFiles{FileSystem: filesys.MakeFsInMemory(), read: read, known: map[string]worker.Entry{}}
	files.isHasty, files.dropsSchemas = true, task.SkipsCRDs
	if result := task.build(files); result.Failure == "" {
		return result
	}
	files.isHasty = false // a patch may reach into a schema, and an error must name the true line
	return task.build(files)
}

func (task buildTask) build(files *askedFiles) worker.Result {
	defer func() {
		if files.setsSchema { // it is global, and would change the next build
			openapi.ResetOpenAPI()
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone // as in Flux; the files end at the repository all the same
	objects, err := krusty.MakeKustomizer(options).Run(files, task.Dir)
	if err != nil {
		return failed(err)
	}
	var result worker.Result
	for _, object := range objects.Resources() {
		if task.SkipsCRDs && object.GetKind() == "CustomResourceDefinition" {
			continue
		}
		text, err := yamlOf(object)
		if err != nil {
			return failed(err)
		}
		id := object.CurId()
		name := strings.Join([]string{id.Group, id.Version, id.Kind, id.EffectiveNamespace(), id.Name}, "\n")
		result.Files = append(result.Files, worker.File{Name: name, Data: text})
	}
	return result
}

func failed(err error) worker.Result {
	text := strings.NewReplacer(mount+"/", "", markedSuffix, "").Replace(err.Error())
	if found := badFile.FindStringSubmatch(text); found != nil {
		text = "resource " + found[1] + ": " + found[2]
	}
	return worker.Result{Failure: addresses.ReplaceAllString(text, "…")}
}

// askedFiles has the methods that a build uses. The embedded file system is empty.
type askedFiles struct {
	filesys.FileSystem
	read       func(string) worker.Entry
	known      map[string]worker.Entry
	setsSchema bool
	// isHasty allows the changes to a file that matter only if the build fails, of which dropsSchemas is one.
	isHasty, dropsSchemas bool
}

func (f *askedFiles) entry(name string) worker.Entry {
	name = strings.TrimSuffix(path.Join("/", filepath.ToSlash(name)), markedSuffix)
	if _, asked := f.known[name]; !asked {
		f.known[name] = f.read(name)
		f.setsSchema = f.setsSchema || bytes.Contains(f.known[name].Data, []byte("openapi"))
	}
	return f.known[name]
}

func (f *askedFiles) Exists(name string) bool { return f.entry(name).Exists }

func (f *askedFiles) IsDir(name string) bool { return f.entry(name).IsDir }

func (f *askedFiles) ReadFile(name string) ([]byte, error) {
	entry := f.entry(name)
	file, isCopy := strings.CutSuffix(path.Join("/", filepath.ToSlash(name)), markedSuffix)
	switch {
	case !entry.Exists || entry.IsDir:
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	case isCopy:
		return f.markedCopy(file, entry.Data)
	case isKustomization(file):
		return f.withMarkedResources(path.Dir(file), entry.Data), nil
	}
	return entry.Data, nil
}

func (f *askedFiles) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	name = filepath.Clean(name)
	switch {
	case f.IsDir(name):
		return filesys.ConfirmedDir(name), "", nil
	case f.Exists(name):
		return filesys.ConfirmedDir(filepath.Dir(name)), filepath.Base(name), nil
	}
	return "", "", &fs.PathError{Op: "find", Path: name, Err: fs.ErrNotExist}
}
