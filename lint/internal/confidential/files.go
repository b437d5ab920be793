package confidential

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Files finds the confidential text in a set of files. It may be used from several goroutines.
type Files struct {
	read func(name string) ([]byte, error)
	// secretFiles and sensitiveVariables are what one file says of another.
	secretFiles, sensitiveVariables func() map[string]bool

	mutex  sync.Mutex
	recent map[string]*Text
}

// New reads nothing yet. varFiles are tfvars files, whatever their names.
func New(list func() []string, read func(name string) ([]byte, error), varFiles []string) *Files {
	// gather collects names from the wanted files that hold a word.
	gather := func(
		wanted func(string) bool, word string, namesIn func(string, []byte) []string, given []string,
	) func() map[string]bool {
		return sync.OnceValue(func() map[string]bool {
			found := map[string]bool{}
			add := func(names []string) {
				for _, name := range names {
					found[name] = true
				}
			}
			add(given)
			for _, name := range list() {
				if !wanted(name) {
					continue
				}
				data, _ := read(name) // a file that cannot be read names nothing
				if text := document.Decode(data); bytes.Contains(text, []byte(word)) {
					add(namesIn(name, text))
				}
			}
			return found
		})
	}
	return &Files{
		read:               read,
		secretFiles:        gather(isKustomization, "secretGenerator", generatorFiles, varFiles),
		sensitiveVariables: gather(isTerraform, "sensitive", sensitiveVariables, nil),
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
	return !span.IsZero() && f.Text(span.File).Holds(span.Line, span.Column)
}

var varFileName = regexp.MustCompile(`\.(tf|tofu)vars(\.|$)`)

// Version examines the text that a file had, or will have.
func (f *Files) Version(name string, data []byte) *Text {
	data = document.Decode(data)
	var parts []extent
	switch {
	case varFileName.MatchString(path.Base(name)) || f.secretFiles()[name]:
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
