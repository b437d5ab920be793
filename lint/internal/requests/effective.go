package requests

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	helpers "k8s.io/component-helpers/resource"

	"github.com/taintlint/taintlint/lint/model"
)

// Total sets a workload's Needs and Requests from its Containers.
func Total(w *model.Workload) {
	w.Needs, w.Requests = nil, nil
	if len(w.Containers) == 1 && w.Containers[0].Role == model.Main {
		w.Needs = w.Containers[0].Needs
	} else if slices.ContainsFunc(w.Containers, func(c model.Container) bool { return len(c.Needs) > 0 }) {
		w.Needs = Effective(w.Containers)
	}
	if len(w.Needs) == 0 {
		return
	}
	quantities := map[string]string{}
	for _, need := range w.Needs {
		quantities[need.Resource] = need.Written.Text
		if largest(w.Containers, need.Resource).Amount != need.Amount {
			quantities[need.Resource] = need.Amount.Quantity(need.Resource)
		}
	}
	w.Requests = shared(quantities)
}

// Effective returns the most that some containers ask for at one time.
func Effective(containers []model.Container) []model.Need {
	var pod corev1.Pod
	for _, container := range containers {
		list := make(corev1.ResourceList, len(container.Needs))
		for _, need := range container.Needs {
			// The pod's own request is at least its containers', so one that is not known must not replace them.
			if container.Role != model.WholePod || need.Amount > 0 {
				list[corev1.ResourceName(need.Resource)] = *resource.NewMilliQuantity(int64(need.Amount), resource.DecimalSI)
			}
		}
		resources := corev1.ResourceRequirements{Requests: list}
		switch container.Role {
		case model.Main:
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Resources: resources})
		case model.Sidecar:
			always := corev1.ContainerRestartPolicyAlways
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Resources: resources, RestartPolicy: &always})
		case model.Init:
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Resources: resources})
		case model.WholePod:
			pod.Spec.Resources = &corev1.ResourceRequirements{Requests: list}
		case model.Overhead:
			pod.Spec.Overhead = list
		}
	}
	total := helpers.PodRequests(&pod, helpers.PodResourcesOptions{})
	needs := make([]model.Need, 0, len(total))
	for name, quantity := range total {
		needs = append(needs, model.Need{Resource: string(name), Amount: amountOf(quantity), Written: largest(containers, string(name)).Written})
	}
	Sort(needs)
	return needs
}

// largest returns the greatest single request for a resource. Of equal ones it is the pod's own, or else the first.
func largest(containers []model.Container, name string) model.Need {
	found := model.Need{Amount: -1}
	for _, container := range containers {
		for _, need := range container.Needs {
			if need.Resource == name && (need.Amount > found.Amount || need.Amount == found.Amount && container.Role == model.WholePod) {
				found = need
			}
		}
	}
	return found
}

// Sort puts needs in the order of their resources' names.
func Sort(needs []model.Need) {
	slices.SortFunc(needs, func(a, b model.Need) int { return cmp.Compare(a.Resource, b.Resource) })
}

// Has reports whether a resource is among the needs.
func Has(needs []model.Need, name string) bool {
	return slices.ContainsFunc(needs, func(need model.Need) bool { return need.Resource == name })
}
