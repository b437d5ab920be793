package poolspec

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Layout says where a format keeps the parts of a pool.
type Layout struct {
	// Spec is the path from the document to one pool's spec, or to a list of them.
	Spec          string
	Name, Cluster Paths
	// Labels and taints are read from every one of their paths.
	Labels, Taints, StartupTaints Paths
	Shape                         TaintShape
	// StrayLabels and StrayTaints are where they are put by mistake, and the format has no such field.
	StrayLabels, StrayTaints Paths
	// Whole is set when the document describes a whole cluster.
	Whole bool
	// MaxSize is the pool's maximum size. If that is zero, the pool has no nodes.
	MaxSize Paths
	Machine MachineLayout
	Size    SizeLayout
	// Platform adds what the platform gives a pool with this exact name, which may be unknown.
	Platform func(d *Draft, name model.Value, m Machine)
	// More reads whatever cannot be described by a path.
	More func(d *Draft, spec *document.Node)
}

// MachineLayout holds the paths to the fields of a machine.
type MachineLayout struct {
	Types, Zones, Region, Image, Spot               Paths
	GPU, Sandbox, ArchTaint, Queued, Critical, Mode Paths
}

// LastPart returns the name at the end of a cloud's resource id.
func LastPart(id string) string { return id[strings.LastIndexByte(id, '/')+1:] }

func (l Layout) Read(r *Reading) {
	if cluster := r.At(r.Root, l.Cluster...).Scalar(); cluster.Type == model.String {
		r.Declaration.Cluster = LastPart(cluster.Text)
	}
	r.Declaration.Whole = r.Declaration.Whole || l.Whole
	specs := r.Root.At(l.Spec)
	isWholeDocument := l.Spec == "" && !specs.Is(model.List)
	if isWholeDocument || specs.Is(model.Map) {
		l.NewPool(r, specs)
	} else {
		r.EachOf(specs, func(spec *document.Node) { l.NewPool(r, spec) })
	}
}

// NewPool starts and fills the pool of one spec.
func (l Layout) NewPool(r *Reading, spec *document.Node) {
	name := r.At(spec, l.Name...).Scalar()
	l.Fill(r.NewPool(name, r.FallbackName), spec, name)
}

// Fill reads a spec into a pool. exactName is what its nodes are labelled with, and may be unknown.
func (l Layout) Fill(d *Draft, spec *document.Node, exactName model.Value) {
	r := d.Reading
	for _, path := range l.Labels {
		d.ReadLabels(spec.At(string(path)))
	}
	for _, path := range l.Taints {
		way, field := splitLast(string(path))
		holder := spec.At(way)
		if len(holder.List()) == 1 {
			holder = holder.Items[0]
		}
		d.ReadTaints(holder, field, l.Shape)
	}
	d.FindStrays(spec, model.InLabels, l.Labels, l.StrayLabels)
	d.FindStrays(spec, model.InTaints, l.Taints, l.StrayTaints)
	d.startupTaints(r.At(spec, l.StartupTaints...), l.Shape)
	d.ReadMaxSize(r.At(spec, l.MaxSize...))
	if l.More != nil {
		l.More(d, spec)
	}
	m := l.Machine
	one := func(field Paths) model.Value { return r.At(spec, field...).Scalar() }
	hardware := Machine{
		Types: Scalars(r.At(spec, m.Types...)), Image: one(m.Image), Spot: one(m.Spot),
		Zones: Scalars(r.At(spec, m.Zones...)), Region: one(m.Region),
		GPU: r.At(spec, m.GPU...), Sandbox: one(m.Sandbox), ArchTaint: one(m.ArchTaint), Queued: one(m.Queued),
		Critical: one(m.Critical), Mode: one(m.Mode),
	}
	if !hardware.Region.Set() && m.Region != nil {
		hardware.Region = r.At(r.Cluster, "location").Scalar()
	}
	if l.Platform == nil {
		d.AddMachine(hardware)
	} else {
		l.Platform(d, exactName, hardware)
	}
	l.Size.Read(d, spec, l.Spec)
	d.DefaultType(l.Size.DefaultType, spec, m.Types...)
}

// Under returns a copy of the layout for the pools at a path of the document.
func (l Layout) Under(spec string) Layout {
	l.Spec = spec
	return l
}

// With is Under, with other paths to the names. A nil name keeps the old one.
func (l Layout) With(spec string, name, cluster Paths) Layout {
	l.Spec, l.Cluster = spec, cluster
	if name != nil {
		l.Name = name
	}
	return l
}
