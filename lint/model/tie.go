package model

// Grade says how well a fact about clusters is known.
type Grade uint8

// The grades, in rising order.
const (
	// Ungraded stands for no fact at all.
	Ungraded Grade = iota
	// Hinted is a guess, such as one from a folder's name.
	Hinted
	// Referenced is shown by one file that names another.
	Referenced
	// Observed was seen in a running cluster.
	Observed
	// Declared is what the config or a flag says.
	Declared
)

// Tie says which clusters something that is deployed meets, and what shows that.
type Tie struct {
	// Candidates are all the clusters that it may be in, and Clusters those of them that the hints leave.
	Candidates, Clusters []*Cluster
	// InEach is set when it is shown to run in each of them. Otherwise it runs in one, so a finding must hold in all.
	InEach bool
	// Grade is that of the weakest link to them, and Chain tells the links.
	Grade Grade
	Chain []Related
	// Doubt limits each finding that depends on pools, unless it also holds in all the clusters of Otherwise.
	Doubt     *Doubt
	Otherwise []*Cluster
	// Path is the file or folder that is named like its cluster, if that is what shows it.
	Path string
	// IsSample is set on an example or a test that nothing shows to be deployed.
	IsSample bool
}

// IsUndecided reports whether it runs in one of several clusters, and nothing shows in which.
func (t *Tie) IsUndecided() bool { return !t.InEach && len(t.Clusters) > 1 }

// DestinationKind says what tells a destination from others.
type DestinationKind uint8

// The kinds of Destination.
const (
	// FolderDestination is wherever the things of one folder or file go: a Terraform root, an overlay,
	// a helmfile, a Flux cluster folder.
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
