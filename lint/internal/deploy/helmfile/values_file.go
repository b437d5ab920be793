package helmfile

import (
	"path"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// readYAML reads a file of values or patches, which is a template if its name says so.
func readYAML(s *render.Step, name string, sc scope) rendered {
	text := string(s.Text(name))
	if path.Ext(name) == ".gotmpl" && strings.Contains(text, "{{") {
		return renderYAML(s, text, path.Dir(name), sc, s.Start(name))
	}
	return parseYAML(text, s.Start(name))
}

// readEnvironmentValues reads a file only once if it can, since each environment and nested helmfile may list it again.
func readEnvironmentValues(s *render.Step, name string, env environment) rendered {
	read := func(s *render.Session, env environment) rendered {
		file := readYAML(&render.Step{Session: s}, name, scope{environment: env})
		file.roots = file.roots[:min(1, len(file.roots))] // helmfile reads no further document
		for i, root := range file.roots {
			file.roots[i] = asYAML12(holesWhere(root, isBlob))
		}
		return file
	}
	anywhere := render.Once(s.Session, "helmfile values "+name, func(s *render.Session) rendered {
		return read(s, environment{})
	})
	if anywhere.readsScope || anywhere.failure != nil {
		return read(s.Session, env)
	}
	return anywhere
}

// blobSize is far more than any word that bears on placement.
const blobSize = 4096

// isBlob holds for a value such as an image in base64, which would be copied for every template.
func isBlob(node *document.Node) bool {
	return len(node.Text) > blobSize && !strings.Contains(node.Text, " ")
}
