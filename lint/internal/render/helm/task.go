package helm

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	texttemplate "text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	v2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
)

// lookedUp names the empty file that ends a chart's output if a template called lookup.
const lookedUp = "lookup"

// withoutLookedUp takes that file off, and reports whether it was there.
func withoutLookedUp(files []worker.File) ([]worker.File, bool) {
	if last := len(files) - 1; last >= 0 && files[last].Name == lookedUp {
		return files[:last], true
	}
	return files, false
}

// chartTask is a chart for a worker to render.
type chartTask struct {
	Files              []worker.File
	Release, Namespace string
	// Typed are the arguments of --set, which are in Values too.
	Typed []string
	// Values is JSON.
	Values      []byte
	KubeVersion string
	APIVersions []string
	// KnowsAPIs is set if the deployer tells Helm of the cluster's APIs. HasCluster is set if Helm itself installs and
	// upgrades the release there.
	KnowsAPIs, HasCluster bool
}

func init() { gob.Register(chartTask{}) }

func (task chartTask) digest() string {
	parts := [][]byte{
		[]byte(task.Release), []byte(task.Namespace), task.Values, []byte(task.KubeVersion),
		[]byte(strings.Join(task.APIVersions, ",")),
	}
	for _, file := range task.Files {
		parts = append(parts, []byte(file.Name), file.Data)
	}
	return source.Digest(parts...)
}

// Do gives one file for each template that prints something.
func (task chartTask) Do(func(string) worker.Entry) worker.Result {
	var result worker.Result
	e, err := task.execution()
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	outputs, err := e.run(&result)
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	if task.HasCluster {
		e.addUpgrade(outputs)
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		// A name starts with that of the chart.
		_, within, _ := strings.Cut(name, "/")
		if !strings.HasSuffix(name, "NOTES.txt") && strings.TrimSpace(outputs[name]) != "" {
			result.Files = append(result.Files, worker.File{Name: within, Data: manifestsIn(outputs[name])})
		}
	}
	hasRendered := len(result.Files) > 0 || result.Failure == ""
	if e.lookedUp && hasRendered {
		result.Files = append(result.Files, worker.File{Name: lookedUp})
	}
	return result
}

// manifestsIn returns a template's output as Helm parses it: cut into documents, with no white space around them.
func manifestsIn(output string) []byte {
	byName := releaseutil.SplitManifests(output)
	names := slices.Collect(maps.Keys(byName))
	sort.Sort(releaseutil.BySplitManifestsOrder(names))
	var text []byte
	for _, name := range names {
		text = fmt.Appendf(text, "---\n%s\n", strings.TrimSpace(byName[name]))
	}
	return bytes.TrimPrefix(text, []byte("---\n"))
}

// load returns the chart with the dependencies that are switched on, and the release's values.
func (task chartTask) load() (*v2.Chart, map[string]any, error) {
	files := make([]*archive.BufferedFile, len(task.Files))
	for i, file := range task.Files {
		files[i] = &archive.BufferedFile{Name: file.Name, Data: file.Data}
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return nil, nil, err
	}
	values := map[string]any{}
	if err := json.Unmarshal(task.Values, &values); err != nil {
		return nil, nil, err
	}
	restoreIntegers(values, task.Typed)
	acceptVendored(loaded)
	return loaded, values, chartutil.ProcessDependencies(loaded, values)
}

func (task chartTask) execution() (*execution, error) {
	loaded, values, err := task.load()
	if err != nil {
		return nil, err
	}
	version, err := common.ParseKubeVersion(task.KubeVersion)
	if err != nil {
		return nil, err
	}
	capabilities := *common.DefaultCapabilities
	capabilities.KubeVersion = *version
	if minor, err := strconv.Atoi(version.Minor); err == nil && task.KnowsAPIs {
		capabilities.APIVersions = builtInAPIs(minor)
	}
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, task.APIVersions)
	release := common.ReleaseOptions{Name: task.Release, Namespace: task.Namespace, Revision: 1, IsInstall: true}
	return &execution{
		chart: loaded, values: values, release: release, capabilities: &capabilities, hasCluster: task.HasCluster,
	}, nil
}

// acceptVendored drops the dependencies that are not here.
func acceptVendored(parent *v2.Chart) {
	parent.Metadata.Dependencies = slices.DeleteFunc(parent.Metadata.Dependencies, func(wanted *v2.Dependency) bool {
		return wanted == nil ||
			!slices.ContainsFunc(parent.Dependencies(), func(c *v2.Chart) bool { return c.Name() == wanted.Name })
	})
	for _, child := range parent.Dependencies() {
		acceptVendored(child)
	}
}

// certificate has the fields of the one that sprig makes.
type certificate struct{ Cert, Key string }

// functions replaces those of Helm that are random or slow, so that output is the same from run to run. A missing
// value that the chart requires is noted, and the rest is rendered.
func functions(result *worker.Result) texttemplate.FuncMap {
	filler := func(length int) string { return strings.Repeat("x", length) }
	digits := func(length int) string { return strings.Repeat("1", length) }
	secret := func(...any) string { return "secret" }
	signed := func(...any) certificate { return certificate{"certificate", "key"} }
	complain := func(message string) string {
		result.Failure = cmp.Or(result.Failure, strings.TrimSpace(message), "a required value is missing")
		return "$MISSING" // a hole, so that no rule judges it
	}
	return texttemplate.FuncMap{
		"randAlpha": filler, "randAlphaNum": filler, "randAscii": filler, "randBytes": filler, "randNumeric": digits,
		"randInt": func(least, _ int) int { return least }, "shuffle": func(text string) string { return text },
		"keys": list.Keys[any], "values": list.Values[any],
		"uuidv4":        func() string { return "00000000-0000-4000-8000-000000000000" },
		"now":           func() time.Time { return time.Unix(0, 0).UTC() },
		"genPrivateKey": secret, "htpasswd": secret, "bcrypt": secret, "derivePassword": secret,
		"genCA": signed, "genCAWithKey": signed, "genSelfSignedCert": signed, "genSelfSignedCertWithKey": signed,
		"genSignedCert": signed, "genSignedCertWithKey": signed, "buildCustomCert": signed,
		"fail": func(message string) string { return complain(message)[:0] },
		"required": func(message string, value any) any {
			if value == nil || value == "" {
				return complain(message)
			}
			return value
		},
	}
}
