package machines

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

// The names by which pods ask for GPUs.
const (
	NvidiaGPU = "nvidia.com/gpu"
	AMDGPU    = "amd.com/gpu"
)

// Setup is what a pool adds to a type.
type Setup struct {
	Reserver Reserver
	// MaxPods is zero if it is not set.
	MaxPods int
	// AttachedGPUs is negative if their number is not known.
	AttachedGPUs int
	// LabelPrefix starts the keys with which Karpenter describes the type, if it makes the nodes.
	LabelPrefix string
}

type machineKey struct {
	name string
	Setup
}

var made sync.Map

// Machine returns the type as a pool has it. Equal calls share their result.
func (t *Type) Machine(setup Setup) *model.Machine {
	key := machineKey{t.Name, setup}
	machine, found := made.Load(key)
	if !found {
		machine, _ = made.LoadOrStore(key, t.newMachine(setup))
	}
	return machine.(*model.Machine)
}

func (t *Type) newMachine(setup Setup) *model.Machine {
	memory := t.MemoryMiB
	if t.Cloud == Azure {
		memory += 1023
	}
	machine := &model.Machine{
		Type: t.Name,
		Nominal: model.Resources{
			"cpu": model.Amount(t.CPUs) * model.Whole, "memory": model.Amount(memory) * mebibyte,
		},
		Allocatable: allocatable(t, setup.Reserver, setup.MaxPods),
		GPUs:        t.GPUs,
		GPUsKnown:   t.GPUs > 0 || !t.mayHaveGPUs(),
		Labels:      map[string]string{corev1.LabelInstanceTypeStable: t.Name, corev1.LabelArchStable: t.Arch},
	}
	if t.GPUVendor != "" {
		machine.GPUResource = t.GPUVendor + ".com/gpu"
	}
	// A spec may repeat the GPUs that come with its type.
	switch {
	case setup.AttachedGPUs > 0:
		machine.GPUs, machine.GPUResource, machine.GPUsKnown = max(t.GPUs, setup.AttachedGPUs), NvidiaGPU, true
	case setup.AttachedGPUs < 0 && t.GPUs == 0:
		machine.GPUsKnown = false
	}
	if setup.LabelPrefix != "" {
		for _, property := range Properties(t.Cloud) {
			if value := property.Of(t); value != "" {
				machine.Labels[setup.LabelPrefix+property.Name] = value
			}
		}
	}
	return machine
}

var gpusNotCounted = regexp.MustCompile(`^(n1-|custom-|Standard_N)`)

// mayHaveGPUs holds where the table's count of none proves nothing: GPUs attach to the type, or it has a part of one.
func (t *Type) mayHaveGPUs() bool { return t.GPUVendor != "" || gpusNotCounted.MatchString(t.Name) }

// Property is a label with which Karpenter describes a type.
type Property struct {
	// Name is its key without the provider's prefix.
	Name string
	// Of returns its value, or "" if the type lacks it.
	Of func(*Type) string
	// OfFamily is set when all sizes of a family have one value.
	OfFamily bool
}

// Properties returns those of Karpenter's labels on a cloud that the table tells exactly.
func Properties(cloud Cloud) []Property { return properties[cloud] }

// https://github.com/aws/karpenter-provider-aws/blob/main/pkg/apis/v1/labels.go
var properties = map[Cloud][]Property{
	AWS: {
		{Name: "family", Of: (*Type).Family, OfFamily: true},
		{Name: "category", Of: func(t *Type) string { return t.Category }, OfFamily: true},
		{Name: "generation", Of: func(t *Type) string { return t.Generation }, OfFamily: true},
		{Name: "cpu-manufacturer", Of: func(t *Type) string { return t.CPUVendor }, OfFamily: true},
		{Name: "gpu-manufacturer", Of: func(t *Type) string { return t.GPUVendor }, OfFamily: true},
		{Name: "gpu-name", Of: func(t *Type) string { return t.GPUName }, OfFamily: true},
		{Name: "size", Of: (*Type).Size},
		{Name: "cpu", Of: func(t *Type) string { return strconv.Itoa(t.CPUs) }},
		{Name: "memory", Of: func(t *Type) string { return strconv.Itoa(t.MemoryMiB) }},
		{Name: "local-nvme", Of: func(t *Type) string { return t.LocalNVMe }},
		{Name: "gpu-count", Of: func(t *Type) string {
			if t.GPUVendor == "" {
				return ""
			}
			return strconv.Itoa(t.GPUs)
		}},
	},
	Azure: {
		{Name: "name", Of: func(t *Type) string { return t.Name }},
		{Name: "family", Of: func(t *Type) string { return t.Name[strings.Index(t.Name, "_")+1:][:1] }, OfFamily: true},
	},
}

// Stated returns a machine that a user describes. It has no GPUs but those among its resources.
func Stated(name string, resources model.Resources) *model.Machine {
	machine := &model.Machine{Type: name, Nominal: resources, GPUsKnown: true}
	for _, gpu := range []string{NvidiaGPU, AMDGPU} {
		if resources[gpu] == 0 {
			continue
		}
		machine.GPUsKnown = machine.GPUResource == "" // it can name only one make
		machine.GPUs, machine.GPUResource = int(resources[gpu]/model.Whole), gpu
	}
	if name != "" {
		machine.Labels = map[string]string{corev1.LabelInstanceTypeStable: name}
	}
	return machine
}
