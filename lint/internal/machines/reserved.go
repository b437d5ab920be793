package machines

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// Reserver is what decides how much of a machine is kept from pods.
type Reserver uint8

// The reservers whose defaults are known.
const (
	UnknownReserver Reserver = iota
	EKS
	Karpenter
	GKE
	AKS
)

const (
	mebibyte    = 1 << 20 * model.Whole
	evictionMiB = 100
)

// allocatable returns what a platform's defaults leave for pods, or nil. Where the defaults differ by version or by
// network, it takes the smallest reservation, but on GKE. maxPods is zero if it is not set.
func allocatable(t *Type, by Reserver, maxPods int) model.Resources {
	cpu, memory := ladder(t.CPUs*1000, cpuLadder), t.MemoryMiB
	// This is what the kernel takes on Google Cloud. It takes more on the others.
	kernel := memory/64 + 80
	var reserved int
	switch {
	case by == EKS && t.Cloud == AWS:
		if !strings.Contains(t.Name, "metal") {
			kernel = max(kernel, memory/40) // the nodes that 2i2c-org/infrastructure records lose 2.7 to 3.7%
		}
		managedLimit := 110
		if t.CPUs >= 30 {
			managedLimit = 250
		}
		reserved = 11*min(t.MaxPods, cmp.Or(maxPods, managedLimit)) + 255
	case by == Karpenter && t.Cloud == AWS:
		if t.Arch == "arm64" {
			memory -= 64
		}
		kernel = (memory*75 + 999) / 1000
		reserved = 11*min(t.MaxPods, cmp.Or(maxPods, t.MaxPods)) + 255
	case by == GKE && t.Cloud == GCP:
		// For memory and shared cores, these are the figures of pools made before 1.37, which nearly all are.
		cpu, reserved = min(cpu, 1000), ladder(memory, memoryLadder)
		if sharedCore.MatchString(t.Name) {
			cpu = 1060
		}
		if memory < 1024 {
			reserved = 255
		}
	case by == AKS && t.Cloud == Azure:
		if memory == 0 || memory == 3072 { // these have half a GiB more than the table says
			memory += 512
		}
		cpu = aksCPU(t.CPUs)
		reserved = min(memory/4, (20*cmp.Or(maxPods, 30)+50)*1e6>>20)
	default:
		return nil
	}
	return model.Resources{
		"cpu":    model.Amount(t.CPUs*1000 - cpu),
		"memory": model.Amount(max(memory-kernel-reserved-evictionMiB, 0)) * mebibyte,
	}
}

var sharedCore = regexp.MustCompile(`^e2-(custom-)?(micro|small|medium)`)

// step takes so many ten-thousandths of the next part of an amount.
type step struct{ width, share int }

var (
	cpuLadder    = []step{{1000, 600}, {1000, 100}, {2000, 50}, {1 << 30, 25}}
	memoryLadder = []step{{4 << 10, 2500}, {4 << 10, 2000}, {8 << 10, 1000}, {112 << 10, 600}, {1 << 30, 200}}
)

func ladder(amount int, steps []step) (taken int) {
	for _, each := range steps {
		part := min(amount, each.width)
		taken += int(int64(part) * int64(each.share) / 10000)
		amount -= part
	}
	return taken
}

// aksCPU returns the reservation of the largest documented size that the machine reaches.
func aksCPU(cpus int) (reserved int) {
	for power, amount := range []int{60, 100, 140, 180, 260, 420, 740} {
		if cpus >= 1<<power {
			reserved = amount
		}
	}
	return reserved
}
