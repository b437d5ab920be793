package workloads

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	helpers "k8s.io/component-helpers/resource"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

// This file records what the API server refuses in resources, beside a quantity by itself. It follows
// validateResourceRequirements and validatePodResourceConsistency in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/apis/core/validation/validation.go

// resourceBlock is the resources of a container or of a whole pod.
type resourceBlock struct {
	workload         *model.Workload
	role             model.Role
	node             *document.Node
	requests, limits *document.Node
}

func blockOf(w *model.Workload, role model.Role, node *document.Node) resourceBlock {
	return resourceBlock{w, role, node, node.Get("requests"), node.Get("limits")}
}

func (b resourceBlock) isPartial() bool {
	return b.node.Incomplete() || b.requests.Incomplete() || b.limits.Incomplete()
}

func (b resourceBlock) refuse(fault model.QuantityFault, name string, written, other model.Value) {
	b.workload.BadQuantities = append(b.workload.BadQuantities, model.BadQuantity{
		Fault: fault, Resource: name, Written: written, Other: other,
	})
}

func isHugePages(name string) bool { return strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) }

// check leaves alone what a chart or an operator reads, which may take forms and names of its own.
func (b resourceBlock) check(spec *document.Node) {
	if b.node == nil || b.workload.UnknownKind {
		return
	}
	resourcesType.check(b.node, "resources", document.Shapes{Section: model.InResources, Oddities: &b.workload.Oddities})
	b.checkNames()
	b.checkClaims(spec)
}

// checkNames also refuses huge pages without cpu or memory beside them.
func (b resourceBlock) checkNames() {
	var hugePages model.Value
	hasCompute := b.isPartial()
	for _, list := range []*document.Node{b.requests, b.limits} {
		for _, field := range list.Entries() {
			switch key := field.Key; {
			case key.Is("cpu"), key.Is("memory"), !key.Known(), placeholder.MatchString(key.Text):
				hasCompute = true
			case !isContainerResource(key.Text):
				b.refuse(model.UnknownResource, key.Text, key, model.Value{})
				hasCompute = true // it may be meant as that
			case b.role == model.WholePod && !helpers.IsSupportedPodLevelResource(corev1.ResourceName(key.Text)):
				b.refuse(model.NotForPod, key.Text, key, model.Value{})
			case isHugePages(key.Text):
				hugePages = key
				b.checkPageSize(key.Text, field.Value.Value)
			}
		}
	}
	if hugePages.Set() && !hasCompute {
		b.refuse(model.HugePagesAlone, hugePages.Text, hugePages, model.Value{})
	}
}

func isContainerResource(name string) bool {
	if isDevice(name) { // a quota must be able to name it
		return !strings.HasPrefix(name, corev1.DefaultResourceRequestsPrefix) &&
			len(content.IsLabelKey(corev1.DefaultResourceRequestsPrefix+name)) == 0
	}
	isNative := name == "ephemeral-storage" || isHugePages(name) || strings.Contains(name, "/")
	return isNative && len(content.IsLabelKey(name)) == 0
}

func (b resourceBlock) checkPageSize(name string, written model.Value) {
	size, _ := requests.Amount(model.Literal(strings.TrimPrefix(name, corev1.ResourceHugePagesPrefix)))
	amount, known := requests.Amount(written)
	isWhole := size > 0 && size%model.Whole == 0 && amount%size == 0
	if known && !isWhole {
		b.refuse(model.PartOfPage, name, written, model.Value{})
	}
}

func (b resourceBlock) checkLimit(need model.Need) {
	isKnown := need.Amount > 0 || need.Written.Is("0")
	if b.isPartial() || !isKnown {
		return
	}
	name := need.Resource
	isExclusive := isDevice(name) || isHugePages(name)
	written := b.limits.Get(name).Scalar()
	// A chart's defaults may hold the limit, and an unknown field is probably meant to.
	mayGainLimit := b.workload.UnknownKind || resourcesType.hasUnknown(b.node)
	switch limit, hasLimit := requests.Amount(written); {
	case hasLimit && need.Amount > limit:
		b.refuse(model.AboveLimit, name, need.Written, written)
	case hasLimit && need.Amount < limit && isExclusive:
		b.refuse(model.BelowLimit, name, need.Written, written)
	case written.Type == model.Absent && isExclusive && !mayGainLimit:
		b.refuse(model.NoLimit, name, need.Written, written)
	}
}

// checkClaims holds the block's claims against the pod's resourceClaims.
func (b resourceBlock) checkClaims(spec *document.Node) {
	declared := spec.Get("resourceClaims")
	claims := b.node.Get("claims").List()
	for i, claim := range claims {
		name, request := claim.Get("name").Scalar(), claim.Get("request").Scalar()
		mayDeclare := func(item *document.Node) bool {
			return item.Incomplete() || !item.Get("name").Scalar().Known() || item.Str("name") == name.Text
		}
		overlaps := func(earlier *document.Node) bool {
			isSameRequest := request.Empty() || earlier.Str("request") == "" || request.Is(earlier.Str("request"))
			return earlier.Str("name") == name.Text && isSameRequest
		}
		isDeclared := spec.Incomplete() || declared.Incomplete() || slices.ContainsFunc(declared.List(), mayDeclare)
		switch at := name.Or(claim.Value); {
		case claim.Incomplete() || !name.Known() || !request.Known():
		case b.role == model.WholePod:
			b.refuse(model.NotForPod, "claims", at, model.Value{})
		case !isDeclared:
			b.refuse(model.UnknownClaim, name.Text, at, model.Value{})
		case slices.ContainsFunc(claims[:i], overlaps):
			b.refuse(model.RepeatedClaim, name.Text, at, model.Value{})
		}
	}
}

// checkWholePod holds the pod's own resources against those of its containers.
func (b resourceBlock) checkWholePod(containers []resourceBlock) {
	stated := func(of func(resourceBlock) *document.Node) (all []model.Container) {
		for _, each := range containers {
			all = append(all, model.Container{Role: each.role, Needs: readAmounts(of(each))})
		}
		return all
	}
	atLeast := func(own *document.Node, totals []model.Need, fault model.QuantityFault) {
		for _, total := range totals {
			written := own.Get(total.Resource).Scalar()
			if amount, known := requests.Amount(written); known && amount < total.Amount {
				b.refuse(fault, total.Resource, written, model.Literal(total.Amount.Quantity(total.Resource)))
			}
		}
	}
	earlier := len(b.workload.BadQuantities)
	atLeast(b.requests, requests.Effective(stated(func(c resourceBlock) *document.Node { return c.requests })),
		model.BelowContainers)
	limits := stated(func(c resourceBlock) *document.Node { return c.limits })
	isShared := func(need model.Need) bool { return !isHugePages(need.Resource) }
	atLeast(b.limits, slices.DeleteFunc(requests.Effective(limits), isShared), model.BelowContainers)
	for _, container := range limits {
		if container.Role == model.Main {
			atLeast(b.limits, container.Needs, model.BelowContainers)
		}
	}
	if len(b.workload.BadQuantities) == earlier {
		// In a pod, though not in its template, a limit stands in for each missing request.
		defaulted := requests.Effective(b.workload.Containers[:len(containers)])
		atLeast(b.requests, defaulted, model.BelowDefaults)
		atLeast(b.limits, defaulted, model.BelowDefaults)
	}
}
