package model

// Amount is a quantity of a resource, in thousandths of a CPU, a byte or a device.
type Amount int64

// Whole is one CPU, byte or device.
const Whole Amount = 1000

// Resources holds amounts by the names that pods ask for, such as cpu, memory and nvidia.com/gpu.
type Resources map[string]Amount

// Need is what a pod asks for of one resource, all of its containers taken together.
type Need struct {
	Resource string
	Amount   Amount
	// Written is the quantity that adds the most to it.
	Written Value
}

// Machine is one type of node. It is shared between pools, and must not be changed.
type Machine struct {
	// Type is empty for a Node, or a pool that states its own size.
	Type string
	// Nominal is the most that any node of the type can offer. A resource that is left out is not known.
	Nominal Resources
	// Allocatable is what is left for pods. It is nil where the platform's reservations are not known.
	Allocatable Resources
	// Exact is set when Allocatable was stated, and not reckoned from a platform's defaults.
	Exact bool
	// GPUs is the number of its GPUs, and GPUResource their name in a request. With GPUsKnown, it has no others.
	GPUs        int
	GPUResource string
	GPUsKnown   bool
	// Labels are those that follow from the type, such as its arch and family.
	Labels map[string]string
}

// Size says how large a pool's nodes are, and how many it may have. The zero Size tells nothing.
type Size struct {
	// Types are the machine types that the spec lists, holes too. A platform's default has no position.
	Types []Value
	// AttachedGPUs is the number of NVIDIA GPUs that the spec attaches to each node, beside those of its type.
	AttachedGPUs Value
	// Disk is the volume that holds each node's ephemeral storage, and MaxPods the kubelet's limit. Each is zero if not known.
	Disk, MaxPods Need
	// Tuned is where the spec sets the kubelet's reservations, so that the platform's defaults do not hold.
	Tuned Span

	// Machines are the types that its nodes may have, as far as they are known.
	Machines []*Machine
	// Listed is set when its nodes can have no type but the Machines.
	Listed bool
	// Ceiling bounds any one node, whatever its type.
	Ceiling []Need
	// Limits bound all of its nodes together.
	Limits []Need
	// Span is where the types, or what narrows them, are written.
	Span Span

	// Conflict is set when its requirements or limits allow no type.
	Conflict *Conflict
	// Misspelled holds the Types that are unknown, and a typo away from a known one.
	Misspelled []MisspelledType

	// MaxNodes is the most nodes that it may have in all zones together, or zero if that is not known.
	MaxNodes   int
	MaxNodesAt Span
	// Resizable is set when MaxNodes is a count that people may change outside the files.
	Resizable bool
}

// Conflict is the requirement or the limit that leaves a pool no machine type.
type Conflict struct {
	// Key is the requirement's label, or the limit's resource.
	Key  string
	Span Span
	// Limit is the quantity of a limit, as it is written.
	Limit string
	// Named are the types or families that the pool lists, or the smallest type that is over a Limit.
	// It is empty if the requirements on Key contradict each other.
	Named   []string
	NamedAt Span
	// Offered are the values of Key on the types that were left.
	Offered []string
	// Impossible is a required value that no node anywhere has, and Declared a label's that the requirements rule out.
	Impossible, Declared string
	// MeantKey is the label that has the Impossible value, if another does.
	MeantKey string
}

// MisspelledType is a machine type as it is written, and as it was probably meant.
type MisspelledType struct {
	Written Value
	Meant   string
}
