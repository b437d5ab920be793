package argo

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
)

// The outcomes of a template, which name its file in the result.
const (
	succeeded  = "succeeded"
	malformed  = "malformed"
	missingKey = "missing key"
	failed     = "failed"
	stopped    = "stopped"
)

// templateTask holds Go templates for a worker to run.
type templateTask struct {
	Options []string
	Runs    []templateRun
}

// templateRun holds the templates for one set of parameters, which is JSON.
type templateRun struct {
	Templates  []string
	Parameters []byte
	// Open is set if there are more parameters than these.
	Open bool
}

func init() { gob.Register(templateTask{}) }

// Do gives one file for each template.
func (task templateTask) Do(func(string) worker.Entry) (result worker.Result) {
	option := "missingkey=default"
	for _, each := range task.Options {
		known := []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}
		if slices.Contains(known, each) {
			option = each
		}
	}
	for _, run := range task.Runs {
		var data map[string]any
		if err := json.Unmarshal(run.Parameters, &data); err != nil {
			return worker.Result{Failure: err.Error()}
		}
		typeClusterMetadata(data)
		for _, text := range run.Templates {
			outcome, output := run.execute(text, option, data)
			result.Files = append(result.Files, worker.File{Name: outcome, Data: []byte(output)})
		}
	}
	return result
}

var (
	// wholeSet finds a dot or a dollar that stands alone, through which a template can ask for any parameter.
	wholeSet   = regexp.MustCompile(`\{\{(?:[^}]*[\s(])?[.$][\s)|}]`)
	missingEnd = regexp.MustCompile(`map has no entry for key ("[^"]*")$`)
)

func (run templateRun) execute(text, option string, data map[string]any) (outcome, output string) {
	if run.Open {
		option = "missingkey=error"
	}
	parsed, err := template.New("").Funcs(functions()).Option(option).Parse(text)
	switch {
	case err != nil && strings.HasSuffix(err.Error(), "not defined"): // a later Argo CD may have it
		return failed, ""
	case err != nil:
		return malformed, strings.TrimPrefix(err.Error(), "template: :")
	case run.Open && wholeSet.MatchString(text):
		return failed, ""
	}
	var printed strings.Builder
	if err := parsed.Execute(&printed, data); err != nil {
		if key := missingEnd.FindStringSubmatch(err.Error()); key != nil {
			return missingKey, key[1]
		}
		return failed, "" // the error may quote a parameter
	}
	return succeeded, printed.String()
}

// typeClusterMetadata gives a cluster's labels and annotations their type, by which a missing one is "" to index.
func typeClusterMetadata(data map[string]any) {
	metadata, _ := data["metadata"].(map[string]any)
	for key, value := range metadata {
		if entries, isMap := value.(map[string]any); isMap && data["nameNormalized"] != nil {
			typed := map[string]string{}
			for name, entry := range entries {
				typed[name], _ = entry.(string)
			}
			metadata[key] = typed
		}
	}
}

// unrepeatable finds the functions of sprig that are random, or read the clock or the machine.
var unrepeatable = regexp.MustCompile(`^(rand|gen[A-Z]|date|htmlDate|(mustT|t)oDate|` +
	`(now|ago|shuffle|uuidv4|bcrypt|htpasswd|encryptAES|durationRound)$)`)

var functions = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	for name := range all {
		if unrepeatable.MatchString(name) || name == "env" || name == "expandenv" || name == "getHostByName" {
			all[name] = func(...any) (string, error) { return "", errors.ErrUnsupported }
		}
	}
	maps.Copy(all, template.FuncMap{
		"keys":          list.Keys[any], // sprig's come in any order
		"values":        list.Values[any],
		"normalize":     normalize,
		"slugify":       slugify,
		"fromYaml":      fromYAML[map[string]any],
		"fromYamlArray": fromYAML[[]any],
		"toYaml": func(value any) (string, error) {
			data, err := yaml.Marshal(value)
			return strings.TrimSuffix(string(data), "\n"), err
		},
	})
	return all
})

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var notInDNSName = regexp.MustCompile(`[^a-z0-9.-]`)

// normalize makes a DNS name of a text.
func normalize(name string) string {
	name = notInDNSName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes a name, after an optional length and whether to cut between words. The library's settings are
// global, and a worker runs one task at a time. A wrong argument panics, which fails the template.
func slugify(arguments ...any) string {
	last := len(arguments) - 1
	slug.MaxLength, slug.EnableSmartTruncate = 50, true
	if last > 0 {
		slug.MaxLength = arguments[0].(int)
	}
	if last > 1 {
		slug.EnableSmartTruncate = arguments[1].(bool)
	}
	return slug.Make(normalize(arguments[last].(string)))
}
