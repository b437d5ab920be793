package confidential

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Files finds the confidential text in a set of files. It may be used from several goroutines.
type Files struct {
	read func(name string) ([]byte, error)
	// secretFiles and sensitiveVariables are what one file says of another.
	secretFiles, sensitiveVariables func() sets.Set[string]

	mutex  sync.Mutex
	recent map[string]*Text
}

// New reads nothing yet. varFiles are tfvars files, whatever their names.
func New(names func() []string, read func(name string) ([]byte, error), varFiles []string) *Files {
	// gather collects names from the wanted files that hold a word.
	gather := func(wanted func(string) bool, word string, namesIn func(string, []byte) []string) sets.Set[string] {
		found := sets.New[string]()
		for _, name := range list.Filter(names(), wanted) {
			data, _ := read(name) // a file that cannot be read names nothing
			if text := document.Decode(data); bytes.Contains(text, []byte(word)) {
				found.Insert(namesIn(name, text)...)
			}
		}
		return found
	}
	return &Files{
		read: read,
		secretFiles: sync.OnceValue(func() sets.Set[string] {
			return gather(isKustomization, "secretGenerator", generatorFiles).Insert(varFiles...)
		}),
		sensitiveVariables: sync.OnceValue(func() sets.Set[string] {
			return gather(isTerraform, "sensitive", sensitiveVariables)
		}),
	}
}

// Detach reads now what the files say of each other, so that Version works once they are closed.
func (f *Files) Detach() *Files {
	f.secretFiles()
	f.sensitiveVariables()
	return f
}

// Text examines a file.
func (f *Files) Text(name string) *Text {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if text, seen := f.recent[name]; seen {
		return text
	}
	if f.recent == nil || len(f.recent) > 64 {
		f.recent = map[string]*Text{}
	}
	data, _ := f.read(name) // what cannot be read is not shown
	f.recent[name] = f.Version(name, data)
	return f.recent[name]
}

// Holds reports whether a span starts in confidential text.
func (f *Files) Holds(span model.Span) bool {
	return !span.IsZero() && f.Text(span.File).holds(span.Line, span.Column)
}

var varFileName = regexp.MustCompile(`\.(tf|tofu)vars(\.|$)`)

// Version examines the text that a file had, or will have.
func (f *Files) Version(name string, data []byte) *Text {
	data = document.Decode(data)
	var parts []extent
	switch {
	case varFileName.MatchString(path.Base(name)) || f.secretFiles().Has(name):
		parts = []extent{{0, len(data)}}
	case !isTerraform(name):
		parts = inManifests(data)
	case strings.HasSuffix(name, ".json"):
		parts = inTerraformJSON(data, f.sensitiveVariables())
	default:
		parts = inHCL(data, f.sensitiveVariables())
	}
	for _, at := range document.Ciphertext.FindAllIndex(data, -1) {
		parts = append(parts, extent{at[0], at[1]})
	}
	return newText(data, parts)
}

func isKustomization(name string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, path.Base(name))
}

// generatorFiles returns the files that a kustomization puts into Secrets.
func generatorFiles(name string, data []byte) (files []string) {
	docs, _ := document.ParseFile(name, data) // one that does not parse generates nothing
	for _, doc := range docs {
		for _, generator := range doc.Root.Get("secretGenerator").List() {
			entries := slices.Concat(generator.Get("files").List(), generator.Get("envs").List())
			for _, entry := range append(entries, generator.Get("env")) {
				if entry.Present() {
					files = append(files, path.Join(path.Dir(name), entry.Text[strings.IndexByte(entry.Text, '=')+1:]))
				}
			}
		}
	}
	return files
}
