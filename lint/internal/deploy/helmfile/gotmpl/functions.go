package gotmpl

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
)

// unknowable are the functions that run a program, read a secret, the environment, the clock or the network, or are
// random.
var unknowable = strings.Fields(`exec envExec fetchSecretValue expandenv getHostByName now ago randAlpha
	randAlphaNum randAscii randBytes randNumeric randInt shuffle uuidv4 genPrivateKey htpasswd bcrypt derivePassword
	encryptAES`)

// carriers are the functions whose result is right with a hole among their arguments.
var carriers = strings.Fields(`quote squote indent nindent toYaml toJson toPrettyJson toRawJson toString dict list tuple
	append prepend push set setValueAtPath required default coalesce fail`)

func isHole(value any) bool {
	text, isText := value.(string)
	return isText && strings.Contains(text, Hole)
}

// pure returns the functions that are the same for every task.
var pure = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	maps.Copy(all, template.FuncMap{
		"sprigGet": all["get"], "get": get, "toYaml": toYAML, "fromYaml": fromYAML, "required": required,
		"setValueAtPath":   setValueAtPath,
		"getOrNil":         func(name string, from any) (any, error) { return get(name, nil, from) },
		"expandSecretRefs": func(values any) any { return values },
		"not":              func(value any) bool { truth, _ := template.IsTrue(value); return !truth },
		"keys":             list.Keys[any], // sprig's come in any order
		"values":           list.Values[any],
	})
	for _, name := range []string{"eq", "ne", "lt", "le", "gt", "ge"} {
		all[name] = comparison(name)
	}
	for name, function := range all {
		if !slices.Contains(carriers, name) {
			all[name] = spreadingHoles(function)
		}
	}
	for _, name := range unknowable {
		all[name] = func(...any) string { return Hole + name }
	}
	all["env"] = func(string) string { return Hole + "env" }
	all["requiredEnv"] = all["env"]
	return all
})

// spreadingHoles returns a function that takes anything, and gives a hole if it gets one.
func spreadingHoles(function any) func(...any) (any, error) {
	callee := reflect.ValueOf(function)
	return func(args ...any) (any, error) {
		if at := slices.IndexFunc(args, isHole); at >= 0 {
			return Hole + "value", nil
		}
		signature, values := callee.Type(), make([]reflect.Value, len(args))
		for i, arg := range args {
			wanted := signature.In(min(i, signature.NumIn()-1))
			if signature.IsVariadic() && i >= signature.NumIn()-1 {
				wanted = wanted.Elem()
			}
			values[i] = reflect.ValueOf(arg)
			if arg == nil {
				values[i] = reflect.Zero(wanted)
			} else if values[i].CanInt() && wanted.Kind() != reflect.String {
				values[i] = values[i].Convert(wanted)
			}
		}
		results := callee.Call(values) // text/template turns a panic over the arguments into an error
		err, _ := results[len(results)-1].Interface().(error)
		return results[0].Interface(), err
	}
}

// comparison returns one of text/template's own, which only a template can call.
func comparison(name string) func(any, ...any) (bool, error) {
	compare := template.Must(template.New(name).Parse("{{" + name + " .A .B}}"))
	return func(first any, others ...any) (bool, error) {
		for _, other := range others {
			var out strings.Builder
			if err := compare.Execute(&out, struct{ A, B any }{first, other}); err != nil || out.String() == "true" {
				return err == nil, err
			}
		}
		return false, nil
	}
}

func (r *run) functions(root *template.Template) template.FuncMap {
	all := maps.Clone(pure())
	maps.Copy(all, r.probes())
	text := func(out *printer, err error) (string, error) {
		if err != nil {
			return "", err
		}
		return out.text.String(), nil
	}
	all["include"] = func(name string, data any) (string, error) { return text(r.print(root, name, data)) }
	all["tpl"] = func(source string, data any) (string, error) {
		return text(r.execute(source, func(*parse.Tree) (any, error) { return data, nil }))
	}
	all["isFile"] = spreadingHoles(func(name string) bool { return r.entry(name).Exists && !r.entry(name).IsDir })
	all["isDir"] = spreadingHoles(func(name string) bool { return r.entry(name).IsDir })
	all["readFile"] = spreadingHoles(r.readFile)
	all["readDir"] = spreadingHoles(r.readDir)
	all["readDirEntries"] = spreadingHoles(r.readDirEntries)
	return all
}

func (r *run) entry(name string) worker.Entry {
	if path.IsAbs(name) {
		return worker.Entry{}
	}
	return r.read(path.Join(r.Dir, name))
}

func (r *run) names(dir string) []string {
	if entry := r.entry(dir); entry.IsDir && len(entry.Data) > 0 {
		return strings.Split(string(entry.Data), "\n")
	}
	return nil
}

func (r *run) readFile(name string) (string, error) {
	entry := r.entry(name)
	if !entry.Exists || entry.IsDir {
		return "", fmt.Errorf("%s is not in the repository", name)
	}
	return string(entry.Data), nil
}

func (r *run) readDir(dir string) (files []string) {
	for _, name := range r.names(dir) {
		if file := path.Join(dir, name); !r.entry(file).IsDir {
			files = append(files, file)
		}
	}
	return files
}

func (r *run) readDirEntries(dir string) (entries []map[string]any) {
	for _, name := range r.names(dir) {
		entries = append(entries, map[string]any{"Name": name, "IsDir": r.entry(path.Join(dir, name)).IsDir})
	}
	return entries
}

// get follows a dotted path in its last argument. One before that is the default.
func get(name string, args ...any) (any, error) {
	value := args[len(args)-1]
	for key := range strings.SplitSeq(name, ".") {
		if key == "" || isHole(value) {
			break
		}
		holder, _ := value.(map[string]any)
		next, found := holder[key]
		if !found && len(args) > 1 {
			return args[0], nil
		}
		if !found {
			return nil, fmt.Errorf("there is no value for %s", name)
		}
		value = next
	}
	return value, nil
}

func setValueAtPath(name string, value any, values map[string]any) (map[string]any, error) {
	last := strings.LastIndex(name, ".")
	parent, err := get(name[:max(last, 0)], values)
	holder, isMap := parent.(map[string]any)
	if err != nil || !isMap {
		return nil, fmt.Errorf("there is no map to hold %s", name)
	}
	holder[name[last+1:]] = value
	return values, nil
}

func required(message string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errors.New(message)
	}
	return value, nil
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return string(text), err
}

func fromYAML(text string) (value any, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}
