package model

import (
	"strconv"
	"strings"
)

// Role says how one set of requests counts towards its pod's.
type Role uint8

// The roles of a Container.
const (
	// Main runs as long as the pod does.
	Main Role = iota
	// Sidecar is an init container that keeps running.
	Sidecar
	// Init ends before the next container starts.
	Init
	// WholePod is the pod's own requests, which replace those of its containers.
	WholePod
	// Overhead is added to all else.
	Overhead
)

// Container is what one container asks for, or the pod does beside them. A limit stands in for a missing request.
type Container struct {
	Role Role
	// Partial is set when a hole may hide more.
	Partial bool
	// Needs is in the order of the resources' names. A quantity that is not known counts as zero.
	Needs []Need
}

// QuantityFault says why the API server refuses a quantity.
type QuantityFault uint8

// The faults of a quantity.
const (
	Malformed QuantityFault = iota
	Negative
	// Fractional is a part of a device.
	Fractional
	AboveLimit
	// BelowLimit and NoLimit are requests for devices or huge pages, which must equal their limits.
	BelowLimit
	NoLimit
	UnknownResource
	// HugePagesAlone is a request or a limit for huge pages, with neither cpu nor memory beside it.
	HugePagesAlone
	PartOfPage
	// NotForPod is a resource that only a container may ask for.
	NotForPod
	// BelowContainers is a pod's own request or limit. With BelowDefaults, it is so only once limits stand in for
	// missing requests.
	BelowContainers
	BelowDefaults
	UnknownClaim
	RepeatedClaim
)

// BadQuantity is a request, a limit or a claim that the API server refuses.
type BadQuantity struct {
	Fault    QuantityFault
	Resource string
	Written  Value
	// Other is the limit or the total that it is held against.
	Other Value
	// Reader names the application that refuses it, where Kubernetes would not.
	Reader string
}

// Quantity writes an amount of a resource exactly, as a manifest would.
func (a Amount) Quantity(resource string) string {
	if a%Whole != 0 {
		return strconv.FormatInt(int64(a), 10) + "m"
	}
	number, unit := int64(a/Whole), ""
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti"} {
		if !InBytes(resource) || number == 0 || number%1024 != 0 {
			break
		}
		number, unit = number/1024, larger
	}
	return strconv.FormatInt(number, 10) + unit
}

// InBytes reports whether a resource is measured in bytes.
func InBytes(resource string) bool {
	return resource == "memory" || resource == "ephemeral-storage" || strings.HasPrefix(resource, "hugepages-")
}
