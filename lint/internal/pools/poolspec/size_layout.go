package poolspec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/model"
)

// SizeLayout holds the paths to what a format says of a pool's size, in the notation of a layout.
type SizeLayout struct {
	// Types are machine types that set no label.
	Types Paths
	// DefaultType holds where a spec surely names none.
	DefaultType string
	// Scales switches autoscaling on. Without that path, it is on wherever most is set.
	Scales Paths
	// Most is the number of nodes with autoscaling, and count that without. first is a count that holds only until someone resizes the pool.
	Most, Count, First Paths
	// PerZone is set when those are for each zone. total never is.
	PerZone bool
	Total   Paths
	// Disk is in GiB. It does not hold ephemeral storage if otherDisk is set.
	Disk, OtherDisk Paths
	MaxPods, Tuned  Paths
	// SharedGPUs splits the GPUs of the machine type.
	SharedGPUs Paths
}

// DefaultType records the platform's machine type, if the spec surely names none at the paths.
func (d *Draft) DefaultType(name string, spec *document.Node, fields ...Path) {
	if name == "" || d.Reading.Template {
		return
	}
	if len(d.Size.Types) == 0 && !d.Reading.Setting(spec, fields...).Set() {
		d.MachineTypes(model.Literal(name))
	}
}

// UnknownType records that the pool may have machine types that the files do not name.
func (d *Draft) UnknownType(at model.Span) {
	d.MachineTypes(model.Value{Type: model.Hole, Span: at})
}

// Read fills the pool's size. holder is the field of the document that holds the spec.
func (l SizeLayout) Read(d *Draft, spec *document.Node, holder string) {
	r := d.Reading
	d.MachineTypes(Scalars(r.At(spec, l.Types...))...)
	l.readCount(d, spec, holder)
	if other := r.Setting(spec, l.OtherDisk...); !other.Set() || other.Is("0") || other.Is("OS") {
		d.disk(r.At(spec, l.Disk...).Scalar())
	}
	d.SetMaxPods(r.At(spec, l.MaxPods...).Scalar())
	if tuned := r.At(spec, l.Tuned...); tuned != nil {
		d.Size.Tuned = tuned.Span
	}
	if shared := r.At(spec, l.SharedGPUs...); shared != nil {
		d.Size.AttachedGPUs = model.Value{Type: model.Hole, Span: shared.Span}
	}
}

// OneNode records that the pool stands for a single machine, if it has a name.
func (d *Draft) OneNode(name model.Value) {
	if !name.Empty() {
		d.Size.MaxNodes, d.Size.MaxNodesAt = 1, name.Span
	}
}

// NamedNode records that the pool is the one node that registers under a name.
func (d *Draft) NamedNode(name model.Value) {
	d.OneNode(name)
	if name.Known() && !name.Empty() {
		label := FixedLabel(strings.ToLower(name.Text), name.Span) // as the kubelet does
		label.Own = true
		d.DefaultLabel(HostnameKey, label)
	}
}

// positive returns a whole number above zero that is small enough to be multiplied.
func positive(value model.Value) (int, bool) {
	const largest = 1 << 20
	number, err := strconv.Atoi(value.Text)
	return number, err == nil && value.Known() && number > 0 && number <= largest
}

// disk records the volume for ephemeral storage, from a number of GiB with or without that unit.
func (d *Draft) disk(written model.Value) {
	size := written
	size.Text = strings.TrimSuffix(size.Text, "Gi")
	if gibibytes, known := positive(size); known && !d.scripted {
		d.Size.Disk = model.Need{
			Resource: "ephemeral-storage", Amount: model.Amount(gibibytes) << 30 * model.Whole, Written: written,
		}
	}
}

// SetMaxPods records the most pods of one node.
func (d *Draft) SetMaxPods(written model.Value) {
	if pods, known := positive(written); known {
		d.Size.MaxPods = model.Need{Resource: "pods", Amount: model.Amount(pods) * model.Whole, Written: written}
	} else if !written.Known() {
		d.Size.Tuned = written.Span // the reservations follow from it
	}
}

func (l SizeLayout) readCount(d *Draft, spec *document.Node, holder string) {
	r := d.Reading
	scales := r.Setting(spec, l.Scales...)
	if !scales.Known() {
		return
	}
	isLimit := func(field Paths) bool {
		value := r.Setting(spec, field...)
		mayScale := l.Scales == nil || scales.True()
		return mayScale && value.Set() && !value.Is("0") // a Terraform state has zero for a number that is not set
	}
	zones := 1
	if l.PerZone {
		zones = d.ZoneCount
	}
	count, resizable := l.First, false
	switch {
	case isLimit(l.Total):
		count, zones = l.Total, 1
	case scales.True() || isLimit(l.Most):
		count = l.Most
	case r.Setting(spec, l.Count...).Set():
		count = l.Count
	default:
		resizable = true
	}
	d.MaxNodes(r.Setting(spec, count...), zones)
	if r.Block != nil {
		for _, path := range append(Paths{Path(holder)}, count...) {
			resizable = resizable || slices.ContainsFunc(strings.Split(string(path), "."), r.Block.Ignores)
		}
	}
	d.Size.Resizable = d.Size.MaxNodes > 0 && resizable
}

// Reservations returns the paths to the reservations in a kubelet's configuration.
func Reservations(kubelet Path) Paths {
	return below(kubelet, "kubeReserved", "systemReserved", "evictionHard")
}

// MachineTypes records types that the pool's nodes may have.
func (d *Draft) MachineTypes(types ...model.Value) {
	d.Size.Types = append(d.Size.Types, types...)
	if d.Size.Span.IsZero() && len(types) > 0 {
		d.Size.Span = types[0].Span
	}
}

// MaxNodes records the most nodes, if the count is a known number. It holds for each of so many zones.
func (d *Draft) MaxNodes(count model.Value, zones int) {
	if number, known := positive(count); known && zones > 0 {
		d.Size.MaxNodes, d.Size.MaxNodesAt = number*zones, count.Span
	}
}

var reservers = map[model.Platform]machines.Reserver{
	model.EKS: machines.EKS, model.GKE: machines.GKE, model.AKS: machines.AKS,
}

// SetupOf returns what a pool adds to its machine types.
func SetupOf(pool *model.Pool) machines.Setup {
	size := &pool.Size
	setup := machines.Setup{MaxPods: int(size.MaxPods.Amount / model.Whole)}
	if size.Tuned.IsZero() {
		setup.Reserver = reservers[pool.Platform]
	}
	if size.AttachedGPUs.Set() {
		count, err := strconv.Atoi(size.AttachedGPUs.Text)
		if err != nil || !size.AttachedGPUs.Known() {
			count = -1
		}
		setup.AttachedGPUs = count
	}
	return setup
}
