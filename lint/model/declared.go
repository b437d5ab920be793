package model

// Karpenter names the consumer of NodePools and Provisioners.
const Karpenter = "Karpenter"

// DeclaredLabel is a label as a pool's spec writes it.
type DeclaredLabel struct {
	Key, Value Value
	// Consumer names what refuses a wrong one.
	Consumer string
	// ByKubelet is set when the kubelet puts it on its own node, and Doubts say why that is not sure.
	ByKubelet bool
	Doubts    []Doubt
}

// PoolRequirement is a requirement of a Karpenter pool, as it is written.
type PoolRequirement struct {
	Requirement
	MinValues Value
}
