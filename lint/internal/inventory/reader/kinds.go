package reader

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// deployerKinds are those of Flux and Argo CD, by API group.
var deployerKinds = map[string][]string{
	"argoproj.io":                 {"Application", "ApplicationSet"},
	"fluxcd.controlplane.io":      {"FluxInstance", "ResourceSet"},
	"helm.toolkit.fluxcd.io":      {"HelmRelease"},
	"kustomize.toolkit.fluxcd.io": {"Kustomization"},
}

func isOfController(owner model.Object) bool {
	return slices.Contains(slices.Concat(list.Values(deployerKinds)...), owner.Kind)
}

// knownKinds returns the kinds that are read, by API group.
var knownKinds = sync.OnceValue(func() map[string][]string {
	known := map[string][]string{}
	for _, table := range []map[string][]string{workloads.Kinds(), pools.Kinds(), deployerKinds} {
		for group, kinds := range table {
			known[group] = slices.Sorted(slices.Values(slices.Concat(known[group], kinds)))
		}
	}
	return known
})

// meantKind returns the known kind of a group that a word is a slip for, or "". The group may have kinds that are not
// known here, and those of two providers differ in their start, as OCIManagedMachinePool and GCPManagedMachinePool do.
func meantKind(group, word string) string {
	kinds := knownKinds()[group]
	if word == "" || slices.Contains(kinds, word) {
		return ""
	}
	if narrow := width.Fold.String(word); slices.Contains(kinds, narrow) {
		return narrow
	}
	for _, kind := range kinds {
		sameStart := strings.EqualFold(word[:1], kind[:1])
		if isBuiltIn(group) || sameStart || strings.EqualFold(word, kind[1:]) {
			if spelling.Typo(word, kind) {
				return kind
			}
		}
	}
	return ""
}

// isBuiltIn holds for a group to which no CRD can add a kind, since a CRD's group needs a dot.
func isBuiltIn(group string) bool { return !strings.Contains(group, ".") }

// noteMisspelledKind reports an object that is not read as what it is meant to be. hasPods is set if its shape gave some.
func (r Request) noteMisspelledKind(into *Contents, doc document.Document, hasPods bool) {
	if doc.Group() == "" && doc.APIVersion != "v1" {
		return
	}
	meant := meantKind(doc.Group(), doc.Kind)
	if meant == "" {
		r.noteUnknownPool(into, doc)
		return
	}
	unread := model.NotRead(doc.Root.Get("kind").Scalar().Or(doc.Root.Value).Span,
		fmt.Sprintf("the kind %s of %s seems to be a misspelling of %s", doc.Kind, doc.APIVersion, meant),
		model.Advice("change it to "+meant))
	if isBuiltIn(doc.Group()) && !r.deployment.fragment {
		unread.RefusedBy, unread.Why = "Kubernetes", fmt.Sprintf("%s has no kind %s", doc.APIVersion, doc.Kind)
	}
	into.unread(unread)
	intended := doc
	intended.Kind = meant
	switch {
	case pools.Concerns(intended):
		into.unreadablePools(doc.File(), r.deployment.destination)
	case !hasPods && meant != "RuntimeClass":
		unread.Kind = render.FailedBuild
		r.addAbsent(into, doc.Object(), unread.Doubt)
	}
}

// usualPoolKinds are what tools call their pools, also those that are not read, such as Kubermatic and Deckhouse.
var usualPoolKinds = []string{"MachineDeployment", "MachinePool", "MachineSet", "NodeGroup", "NodePool"}

// noteUnknownPool keeps the known pools from passing for all.
func (r Request) noteUnknownPool(into *Contents, doc document.Document) {
	isOfUnknownTool := knownKinds()[doc.Group()] == nil
	if isOfUnknownTool && slices.Contains(usualPoolKinds, doc.Kind) && !words.IsTrial(doc.File()) {
		why := fmt.Sprintf("the pools of %s are not read", doc.Group())
		into.unread(model.NotRead(doc.Object().Span, why, model.RemedySnapshot))
		into.unreadablePools(doc.File(), r.deployment.destination)
	}
}

// noteMissingSeparator reports two objects in one document, if either bears on pods.
func (r Request) noteMissingSeparator(into *Contents, doc document.Document) {
	if doc.Overwrites == nil {
		return
	}
	isRead := func(each document.Document) bool {
		return workloads.Reads(each.Kind) || pools.Concerns(each) || drivers.Reads(each) || len(r.shaped(each)) > 0
	}
	if isRead(doc) || isRead(*doc.Overwrites) {
		into.MissingSeparators = append(into.MissingSeparators, model.MissingSeparator{
			Span: doc.Root.Fields[0].Key.Span, Lost: doc.Overwrites.Object(), Next: doc.Object(), Doubts: r.deployment.Doubts,
		})
	}
}
