package helmfile

import (
	"path"
	"regexp"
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

// mayReadValues matches the ways in which a template reaches the values: by name, or through the whole scope.
var mayReadValues = regexp.MustCompile(`Values|\{\{(?:[^}]*[^\w)"'./}])?\.\W|\$[^\w.]|\.Environment[^.]`)

// readEnvironmentValues reads a file once for each environment if it can, since every nested helmfile may list it
// again.
func readEnvironmentValues(s *render.Step, name string, env environment) rendered {
	read := func(s *render.Session) rendered {
		file := readYAML(&render.Step{Session: s}, name, scope{environment: env})
		file.roots = file.roots[:min(1, len(file.roots))] // helmfile reads no further document
		for i, root := range file.roots {
			file.roots[i] = asYAML12(holesWhere(root, isBlob))
		}
		return file
	}
	readsValues := func(s *render.Session) bool { return path.Ext(name) == ".gotmpl" && mayReadValues.Match(s.Text(name)) }
	if render.Once(s.Session, "helmfile reads values "+name, readsValues) {
		return read(s.Session)
	}
	env.defaults, env.values = nil, nil
	key := strings.Join([]string{"helmfile values", name, env.name, env.kubeContext, env.namespace}, "\n")
	return render.Once(s.Session, key, read)
}

// blobSize is far more than any word that bears on placement.
const blobSize = 4096

// isBlob holds for a value such as an image in base64, which would be copied for every template.
func isBlob(node *document.Node) bool {
	return len(node.Text) > blobSize && !strings.Contains(node.Text, " ")
}
