package admission

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// mostClaims bounds how many replicas' claims are looked up.
const mostClaims = 100

// applyVolumes follows each of a workload's claims to what says where its storage is.
func applyVolumes(w *model.Workload, find Finder) {
	for _, each := range w.Claims {
		var volume model.Volume
		switch {
		case !each.Name.Known():
		case each.Template:
			volume = volumeOfReplicas(w, each, find)
		default:
			held := storageOf(claim{Object: model.Object{Namespace: w.Namespace, Name: each.Name.Text}}, find)
			volume = model.Volume{Source: held.object, Terms: held.terms}
		}
		if len(volume.Terms) > 0 {
			volume.Claim = each.Name
			w.Volumes = append(slices.Clip(w.Volumes), volume)
		}
	}
}

// volumeOfReplicas allows the nodes that any replica's storage does, since a verdict is on all replicas together.
func volumeOfReplicas(w *model.Workload, template model.Claim, find Finder) model.Volume {
	replicas, _ := w.Replicas.Int()
	first, _ := template.FirstOrdinal.Int()
	var volume model.Volume
	var sources []model.Object
	for i := range min(max(replicas, 1), mostClaims) {
		name := fmt.Sprintf("%s-%s-%d", template.Name.Text, w.Name, first+i)
		object := model.Object{Namespace: w.Namespace, Name: name}
		held := storageOf(claim{object, template.Class, template.VolumeName}, find)
		uncounted := !w.Replicas.Known() || !template.FirstOrdinal.Known() || replicas > mostClaims
		mayBeUnused := uncounted && held.object.Kind != classKind
		if len(held.terms) == 0 || mayBeUnused {
			return model.Volume{}
		}
		if !slices.Contains(sources, held.object) {
			sources, volume.Terms = append(sources, held.object), append(volume.Terms, held.terms...)
		}
	}
	volume.Source = sources[0]
	if len(sources) > 1 {
		volume.Source.Name += fmt.Sprintf(" (with %d more, for other replicas)", len(sources)-1)
	}
	return volume
}

// storageOf returns what a claim is bound to, or provisioned by. It is zero unless the files prove which that is.
// A claim of the same name in the files takes the place of the one given.
func storageOf(wanted claim, find Finder) storage {
	written, mayExist := theOnly[claim](find, wanted.Key())
	switch {
	case written.Name != "":
		wanted = written
	case mayExist:
		return storage{}
	}
	if !wanted.volumeName.Empty() {
		named, _ := theOnly[storage](find, Key{Kind: volumeKind, Name: wanted.volumeName.Text})
		return named
	}
	reservation := Key{Kind: reservedKind, Namespace: cmp.Or(wanted.Namespace, "default"), Name: wanted.Name}
	if reserved, mayExist := theOnly[storage](find, reservation); mayExist {
		return reserved
	}
	// A free volume of the class is taken before one is provisioned, wherever it is.
	_, mayExist = theOnly[storage](find, Key{Kind: freeKind, Name: wanted.class.Text})
	if mayExist || wanted.class.Empty() {
		return storage{}
	}
	class, _ := theOnly[storage](find, Key{Kind: classKind, Name: wanted.class.Text})
	return class
}

// written is a companion that knows where it is written.
type written interface {
	Companion
	at() model.Span
}

func (c claim) at() model.Span { return c.Span }

func (s storage) at() model.Span { return s.object.Span }

// theOnly returns the one companion with a key that is proven to be there, or else zero. It also reports whether any
// may be.
func theOnly[T written](find Finder, key Key) (only T, mayExist bool) {
	var none T
	seen := false
	for each, proven := range found[T](find, key) {
		mayExist = true
		switch {
		case !proven:
		case seen && each.at() != only.at():
			return none, true
		default:
			only, seen = each, true
		}
	}
	return only, mayExist
}
