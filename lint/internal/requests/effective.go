package requests

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"sync/atomic"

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
			sidecar := corev1.Container{Resources: resources, RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, sidecar)
		case model.Init:
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Resources: resources})
		case model.WholePod:
			pod.Spec.Resources = &resources
		case model.Overhead:
			pod.Spec.Overhead = list
		}
	}
	total := helpers.PodRequests(&pod, helpers.PodResourcesOptions{})
	needs := make([]model.Need, 0, len(total))
	for name, quantity := range total {
		written := largest(containers, string(name)).Written
		needs = append(needs, model.Need{Resource: string(name), Amount: amountOf(quantity), Written: written})
	}
	Sort(needs)
	return needs
}

// largest returns the greatest single request for a resource. Of equal ones it is the pod's own, or else the first.
func largest(containers []model.Container, name string) model.Need {
	found := model.Need{Amount: -1}
	for _, container := range containers {
		for _, need := range container.Needs {
			winsTie := need.Amount == found.Amount && container.Role == model.WholePod
			isLarger := need.Amount > found.Amount || winsTie
			if need.Resource == name && isLarger {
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

var (
	// recentRequests holds the last map that had each hash, so it never grows.
	recentRequests [1024]atomic.Pointer[map[string]string]
	seed           = maphash.MakeSeed()
)

// shared returns an equal map that other workloads may hold too. Many ask for the same, and even a small map is large.
func shared(requests map[string]string) map[string]string {
	var hash uint64
	for resource, quantity := range requests {
		hash += maphash.Comparable(seed, [2]string{resource, quantity})
	}
	slot := &recentRequests[hash%uint64(len(recentRequests))]
	if recent := slot.Load(); recent != nil && maps.Equal(*recent, requests) {
		return *recent
	}
	kept := make(map[string]string, len(requests)) // a copy, so that the caller's map can stay on its stack
	maps.Copy(kept, requests)
	slot.Store(&kept)
	return kept
}
