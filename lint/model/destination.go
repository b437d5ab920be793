package model

// DestinationKind says what tells a destination from others.
type DestinationKind uint8

// The kinds of Destination.
const (
	// FolderDestination is wherever the things of one folder or file go: a Terraform root, an overlay, a helmfile, a Flux cluster folder.
	FolderDestination DestinationKind = iota + 1
	// NamedDestination is a cluster that a deployer gives by its name or address.
	NamedDestination
	// ConfiguredDestination is a cluster of the config.
	ConfiguredDestination
	// MadeDestination is a cluster that Terraform makes, by its root and address.
	MadeDestination
	// ObservedDestination is the cluster of a snapshot.
	ObservedDestination
)

// Destination is where things are deployed together. The zero Destination is that of a file which nothing deploys.
type Destination struct {
	Kind DestinationKind
	Name string
}

// InFolder returns the destination of a folder or file, by its shown name.
func InFolder(name string) Destination { return Destination{FolderDestination, name} }

// Known reports whether the files show a destination.
func (d Destination) Known() bool { return d.Kind != 0 }
