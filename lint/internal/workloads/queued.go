package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// allowForQueue leaves open whether a pod of a ProvisioningRequest tolerates GKE's queued pools. Such pods are seen
// with a toleration that their authors did not write. A PodTemplate is how a request describes them.
func allowForQueue(w *model.Workload, pod *document.Node) {
	consumes := func(field document.Field) bool {
		return strings.HasSuffix(field.Key.Text, "/consume-provisioning-request")
	}
	if w.Kind != "PodTemplate" && !slices.ContainsFunc(pod.Get("metadata", "annotations").Entries(), consumes) {
		return
	}
	queued := model.Toleration{
		Key: model.Literal("cloud.google.com/gke-queued"), Operator: model.Literal("Exists"), Span: w.Span,
	}
	request := model.Object{Kind: "ProvisioningRequest", Span: w.Span}
	w.Added = append(w.Added, model.Addition{
		By: request, Tolerations: []model.Toleration{queued}, Uncertain: true, Late: true,
	})
}
