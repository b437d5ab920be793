// Package machines knows the machine types of AWS, Google Cloud and Azure, and what platforms reserve of them.
//
// Lookup finds a Type in the embedded table, whose sources refresh_test.go lists. Type.Machine adds a pool's Setup, and
// gives two sizes. The nominal one bounds what any node of the type has, so it can prove an error. The allocatable one
// takes off the kernel's share, the platform's default reservation and the eviction threshold, and is an estimate.
package machines

import (
	"cmp"
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Cloud is the owner of a machine type.
type Cloud string

// The clouds of the table.
const (
	AWS   Cloud = "aws"
	GCP   Cloud = "gcp"
	Azure Cloud = "azure"
)

// Type is one row of the table. It must not be changed.
type Type struct {
	Cloud Cloud
	Name  string
	// MemoryMiB is rounded down to whole GiB on Azure.
	CPUs, MemoryMiB int
	Arch            string
	// GPUs is zero beside a GPUVendor where the type has a part of one.
	GPUs      int
	GPUVendor string

	// The rest is known only on AWS. The texts are the values of Karpenter's labels, and empty where it sets none.
	GPUName, Category, Generation, CPUVendor, LocalNVMe string
	// MaxPods is the number of pods that its network interfaces have addresses for.
	MaxPods int
}

// Family returns the part of an AWS name before the dot.
func (t *Type) Family() string {
	family, _, _ := strings.Cut(t.Name, ".")
	return family
}

// Size returns the part of an AWS name after the dot.
func (t *Type) Size() string {
	_, size, _ := strings.Cut(t.Name, ".")
	return size
}

//go:embed machines.tsv
var tableText string

const columns = 13

type table struct {
	byName  map[string]*Type
	byCloud map[Cloud][]*Type
}

var loadTable = sync.OnceValue(func() table {
	t := table{map[string]*Type{}, map[Cloud][]*Type{}}
	_, rows, _ := strings.Cut(tableText, "\n")
	for line := range strings.Lines(rows) {
		var cell [columns]string
		copy(cell[:], strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		row := &Type{
			Cloud: Cloud(cell[0]), Name: cell[1], CPUs: number(cell[2]), MemoryMiB: number(cell[3]), Arch: cell[4],
			GPUs: number(cell[5]), GPUVendor: cell[6], GPUName: cell[7], Category: cell[8], Generation: cell[9],
			CPUVendor: cell[10], LocalNVMe: cell[11], MaxPods: number(cell[12]),
		}
		t.byName[foldAzure(row.Name)] = row
		t.byCloud[row.Cloud] = append(t.byCloud[row.Cloud], row)
	}
	return t
})

func number(text string) int {
	n, _ := strconv.Atoi(text) // an empty cell is zero
	return n
}

// foldAzure lowers a name of Azure, which alone takes any case.
func foldAzure(name string) string {
	if lower := strings.ToLower(name); strings.HasPrefix(lower, "standard_") || strings.HasPrefix(lower, "basic_") {
		return lower
	}
	return name
}

// Of returns all types of a cloud.
func Of(cloud Cloud) []*Type { return loadTable().byCloud[cloud] }

var customName = regexp.MustCompile(`^(?:([a-z]\d[a-z]?)-)?custom-(\d{1,3}|micro|small|medium)-(\d{1,8})(?:-ext)?$`)

// Lookup returns the type with a name, or nil. A custom type of Google Cloud has its size in its name.
func Lookup(name string) *Type {
	if row := loadTable().byName[foldAzure(name)]; row != nil {
		return row
	}
	parts := customName.FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	family, cpus := cmp.Or(parts[1], "n1"), number(parts[2])
	if family == "e2" && cpus == 0 {
		cpus = 2 // they share a core
	}
	sibling := loadTable().byName[family+"-standard-4"]
	if sibling == nil || cpus == 0 {
		return nil
	}
	return &Type{
		Cloud: GCP, Name: name, CPUs: cpus, MemoryMiB: number(parts[3]), Arch: sibling.Arch,
		GPUVendor: sibling.GPUVendor,
	}
}
