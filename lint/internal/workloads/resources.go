package workloads

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

// readResources reads what a pod spec asks for.
func readResources(w *model.Workload, spec *document.Node) {
	own := spec.Get("resources")
	if w.UnknownKind && own != nil {
		// These may be the main container's or the whole pod's. As a first init container's, they are a lower bound of
		// both.
		w.Containers = append(w.Containers, blockOf(w, model.Init, own).read(isDevice))
	}
	var blocks []resourceBlock
	for _, container := range spec.Get("initContainers").List() {
		role := model.Init
		if container.Get("restartPolicy").Scalar().Is("Always") {
			role = model.Sidecar
		}
		blocks = append(blocks, blockOf(w, role, container.Get("resources")))
	}
	for _, container := range spec.Get("containers").List() {
		blocks = append(blocks, blockOf(w, model.Main, container.Get("resources")))
	}
	for _, block := range blocks {
		w.Containers = append(w.Containers, block.read(always))
		block.check(spec)
	}
	if !w.UnknownKind && own != nil {
		// The pod's limit is its request only where no container asks for the resource.
		unasked := func(name string) bool {
			return !slices.ContainsFunc(w.Containers, func(c model.Container) bool {
				return c.Partial || requests.Has(c.Needs, name)
			})
		}
		block := blockOf(w, model.WholePod, own)
		w.Containers = append(w.Containers, block.read(unasked))
		block.check(spec)
		block.checkWholePod(blocks)
	}
	if overhead := readAmounts(spec.Get("overhead")); len(overhead) > 0 {
		w.Containers = append(w.Containers, model.Container{Role: model.Overhead, Needs: overhead})
	}
	requests.Total(w)
}

func always(string) bool { return true }

// isDevice holds for a resource whose request must equal its limit, so that no chart can default it to less.
func isDevice(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

// read takes a function that says of a resource whether its limit stands in for a missing request.
func (b resourceBlock) read(implies func(string) bool) model.Container {
	w, asked, limits := b.workload, b.requests, b.limits
	container := model.Container{Role: b.role, Partial: b.isPartial()}
	w.PartialRequests = w.PartialRequests || container.Partial
	container.Needs = slices.Grow(container.Needs, len(asked.Entries()))
	for _, field := range asked.Entries() {
		need := readNeed(w, field)
		b.checkLimit(need)
		container.Needs = append(container.Needs, need)
	}
	for _, field := range limits.Entries() {
		need := readNeed(w, field)
		if asked.Field(need.Resource) != nil {
			continue
		}
		if b.node.Incomplete() || asked.Incomplete() || !implies(need.Resource) {
			need.Amount = 0
		}
		container.Needs = append(container.Needs, need)
	}
	requests.Sort(container.Needs)
	return container
}

// placeholder matches text that something is meant to replace before it is applied.
var placeholder = regexp.MustCompile(`[$<>{}@#(\[]|%.+%|^[A-Z_][A-Z0-9_-]{2,}$|^__`)

// readNeed gives a zero amount for a quantity that is not known or not valid.
func readNeed(w *model.Workload, field document.Field) model.Need {
	need := model.Need{Resource: field.Key.Text, Written: field.Value.Scalar()}
	bad := model.BadQuantity{Resource: need.Resource, Written: need.Written}
	isKnown := need.Written.Set() && need.Written.Known() && field.Key.Known()
	isPatchDirective := strings.HasPrefix(need.Resource, "$")
	switch amount, valid := requests.Parse(need.Written); {
	case !isKnown || isPatchDirective:
		return need
	case !valid && placeholder.MatchString(need.Written.Text):
		need.Written.Type = model.Hole
		return need
	case !valid:
		bad.Fault = model.Malformed
	case amount < 0:
		bad.Fault = model.Negative
	case isDevice(need.Resource) && amount%model.Whole != 0:
		bad.Fault = model.Fractional
	case field.Value.Conditional:
		w.PartialRequests = true
		return need
	default:
		need.Amount = amount
		return need
	}
	w.BadQuantities = append(w.BadQuantities, bad)
	return need
}

// readAmounts returns the valid quantities of a map.
func readAmounts(list *document.Node) []model.Need {
	var needs []model.Need
	for _, field := range list.Entries() {
		if amount, valid := requests.Parse(field.Value.Scalar()); valid && amount > 0 {
			needs = append(needs, model.Need{Resource: field.Key.Text, Amount: amount, Written: field.Value.Scalar()})
		}
	}
	requests.Sort(needs)
	return needs
}
