package workloads

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// application is a program that makes pods from settings in a shape of its own.
type application struct {
	// key is the key that holds its settings, at any depth.
	key string
	// group and kind are set if only the spec of such an object holds them.
	group, kind string
	// read returns the pods of the settings. Where it returns any, nothing else is looked for below the key.
	read func(settings) []pod
	// passedOn is set if a chart copies such settings from its values to an object, where they are read.
	passedOn bool
}

// applications lists the shapes that are known without a config. A row has a Layout of paths, or a function that
// returns pods. Strings are opened before a row sees them. An operator's row names its kind, and can give the pod its
// replicas and labels (operators.go).
var applications = []application{
	{key: "runners", read: gitLabJobs},
	{key: "clouds", read: jenkinsClouds},
	{key: "agent", read: jenkinsAgent},
	// OpenShift
	{key: "nodePlacement", read: Layout{NodeSelector: "nodeSelector.matchLabels"}.read, passedOn: true},
	// Prow's generators
	{key: "jobs", read: Layout{NodeSelector: "node_selector"}.read, passedOn: true},
	{key: "singleuser", read: readSingleUser},
	{key: kubeSpawner, read: readSpawnerConfig},
	{key: buildExecutor, read: readBuilds},
	{key: binderHub, read: readOlderBuilds},
	{key: "spec", group: "monitoring.coreos.com", kind: "Prometheus", read: prometheusPods("prometheus")},
	{key: "spec", group: "monitoring.coreos.com", kind: "Alertmanager", read: prometheusPods("alertmanager")},
	{key: "spec", group: "postgresql.cnpg.io", kind: "Cluster", read: postgresInstances},
	{key: "spec", group: "opentelemetry.io", kind: "OpenTelemetryCollector", read: collectorDaemons},
}

// settings is a value in a document.
type settings struct {
	doc document.Document
	// owner has no kind if the document is a file that nothing is seen to deploy.
	owner model.Object
	// parent is the map that holds node.
	parent, node *document.Node
	// at is the path to node.
	at string
}

// pod is one that an application makes.
type pod struct {
	// spec has the fields of a pod's spec, under Kubernetes' names. Its span stands for the pod.
	spec *document.Node
	// at is the path that names it.
	at string
	// adjust, if set, adds to the workload what a spec cannot say, such as a doubt.
	adjust func(*model.Workload)
}

// podsOf returns the pods of the first application that has some in the settings under a key.
func (r Reader) podsOf(key string, s settings) []pod {
	for _, app := range applications {
		isReadInOutput := app.passedOn && r.Rendered
		if app.key != key || isReadInOutput {
			continue
		}
		isOwnSpec := s.at == key && s.doc.Is(app.group, app.kind) && s.node.Is(model.Map)
		if app.kind != "" && !isOwnSpec {
			continue
		}
		if pods := app.read(s); len(pods) > 0 && !slices.ContainsFunc(pods, r.Shapes.overrule) {
			return pods
		}
	}
	return nil
}

// DoubtOtherCluster says that an application starts the pod in another cluster than its own.
const DoubtOtherCluster model.DoubtKind = "other-cluster"

// doubtServer marks a pod that is sent to an API server, unless that is the application's own.
func doubtServer(w *model.Workload, server *document.Node) {
	if url := server.Scalar().Text; url != "" && !strings.Contains(url, "kubernetes.default") {
		w.Doubts = append(w.Doubts, model.Doubt{
			Kind:   DoubtOtherCluster,
			Span:   server.Span,
			Allows: model.Warning,
			Why:    "it is started through an API server that may be another cluster's",
		})
	}
}

func below(at, key string) string { return strings.TrimPrefix(at+"."+key, ".") }

func itemAt(at string, index int) string { return at + "[" + strconv.Itoa(index) + "]" }
