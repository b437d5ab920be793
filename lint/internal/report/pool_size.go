package report

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

type jsonSize struct {
	// Listed is set when the pool can have no other machines.
	Listed   bool              `json:"listed"`
	Machines []jsonMachine     `json:"machines"`
	Ceiling  map[string]string `json:"ceiling,omitempty"`
	Limits   map[string]string `json:"limits,omitempty"`
	Disk     string            `json:"disk,omitempty"`
	MaxPods  int64             `json:"maxPods,omitempty"`
	MaxNodes int               `json:"maxNodes,omitempty"`
}

type jsonMachine struct {
	Type        string            `json:"type,omitempty"`
	Nominal     map[string]string `json:"nominal"`
	Allocatable map[string]string `json:"allocatable,omitempty"`
}

// jsonSizeOf leaves out the machines of a pool that may have others, which can be all of a cloud's.
func jsonSizeOf(size *model.Size) jsonSize {
	result := jsonSize{
		Listed:   size.Listed,
		Machines: []jsonMachine{},
		Ceiling:  needTexts(size.Ceiling),
		Limits:   needTexts(size.Limits),
		MaxPods:  int64(size.MaxPods.Amount / model.Whole),
		MaxNodes: size.MaxNodes,
	}
	if size.Disk.Amount > 0 {
		result.Disk = quantityText(size.Disk.Amount)
	}
	if size.Listed {
		result.Machines = list.Map(size.Machines, func(m *model.Machine) jsonMachine {
			machine := jsonMachine{m.Type, amountTexts(m.Nominal), amountTexts(m.Allocatable)}
			if m.GPUs > 0 {
				machine.Nominal[m.GPUResource] = fmt.Sprint(m.GPUs)
			}
			return machine
		})
	}
	return result
}

func quantityText(amount model.Amount) string {
	format := resource.DecimalSI
	if amount%(1<<20*model.Whole) == 0 {
		format = resource.BinarySI
	}
	return resource.NewMilliQuantity(int64(amount), format).String()
}

func amountTexts(resources model.Resources) map[string]string {
	texts := map[string]string{}
	for name, amount := range resources {
		texts[name] = quantityText(amount)
	}
	return texts
}

func needTexts(needs []model.Need) map[string]string {
	texts := map[string]string{}
	for _, need := range needs {
		texts[need.Resource] = quantityText(need.Amount)
	}
	return texts
}

// sizeTexts describes a pool's size in a few words.
func sizeTexts(size *model.Size) (texts []string) {
	const mostShown = 3
	switch {
	case size.Conflict != nil:
		texts = append(texts, "no machine type")
	case size.Listed && len(size.Machines) <= mostShown:
		texts = list.Map(size.Machines, machineText)
	case size.Listed:
		largest := slices.MaxFunc(size.Machines, func(a, b *model.Machine) int {
			return int((a.Nominal["cpu"] - b.Nominal["cpu"]) / model.Whole)
		})
		texts = append(texts, fmt.Sprintf("%d types up to %s", len(size.Machines), machineText(largest)))
	default:
		for _, written := range size.Types {
			isWritten := func(m *model.Machine) bool { return m.Type == written.Text }
			if written.Known() && !slices.ContainsFunc(size.Machines, isWritten) {
				texts = append(texts, written.Text+" (not judged)")
			}
		}
		for _, most := range size.Ceiling {
			if !slices.Contains(size.Limits, most) && most.Amount > 0 {
				texts = append(texts, fmt.Sprintf("%s up to %s a node", most.Resource, quantityText(most.Amount)))
			}
		}
	}
	for _, limit := range size.Limits {
		texts = append(texts, fmt.Sprintf("%s up to %s in all", limit.Resource, quantityText(limit.Amount)))
	}
	if size.Disk.Amount > 0 {
		texts = append(texts, "disk "+quantityText(size.Disk.Amount))
	}
	if size.MaxNodes == 1 {
		texts = append(texts, "1 node")
	} else if size.MaxNodes > 1 {
		texts = append(texts, fmt.Sprintf("at most %d nodes", size.MaxNodes))
	}
	return texts
}

func machineText(m *model.Machine) string {
	var parts []string
	for _, name := range []string{"cpu", "memory"} {
		if amount, known := m.Nominal[name]; known {
			parts = append(parts, name+" "+quantityText(amount))
		}
	}
	if m.GPUs > 0 {
		parts = append(parts, fmt.Sprint(m.GPUResource, " ", m.GPUs))
	}
	if m.Type == "" {
		return strings.Join(parts, ", ")
	}
	return m.Type + " (" + strings.Join(parts, ", ") + ")"
}
