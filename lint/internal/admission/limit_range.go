package admission

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

// limitRange gives a request to each container of its namespace that has none.
type limitRange struct {
	model.Object
	defaults []model.Need
}

func (l limitRange) Key() Key { return Key{Kind: "LimitRange", Namespace: l.Namespace} }

func readLimitRange(doc document.Document) []Companion {
	read := limitRange{Object: doc.Object()}
	for _, item := range doc.Root.Get("spec", "limits").List() {
		if item.Str("type") != "Container" || doc.Template {
			continue
		}
		// The API server fills each of these from the next.
		for _, list := range []string{"defaultRequest", "default", "max", "min"} {
			for _, field := range item.Get(list).Entries() {
				if !requests.Has(read.defaults, field.Key.Text) {
					amount, _ := requests.Parse(field.Value.Scalar()) // one that is not known adds nothing
					read.defaults = append(read.defaults, model.Need{
						Resource: field.Key.Text, Amount: max(amount, 0), Written: field.Value.Scalar(),
					})
				}
			}
			if item.Get(list).Incomplete() {
				break
			}
		}
	}
	return []Companion{read}
}

// applyLimitRanges adds the default requests that are proven to apply. Without them, the written request is a lower
// bound.
func applyLimitRanges(w *model.Workload, find Finder) {
	defaults := defaultRequests(w, find)
	if len(defaults) == 0 || w.UnknownKind {
		return
	}
	w.Containers = slices.Clone(w.Containers)
	for i := range w.Containers {
		container := &w.Containers[i]
		if container.Partial || container.Role == model.WholePod || container.Role == model.Overhead {
			continue
		}
		container.Needs = slices.Clone(container.Needs)
		for _, need := range defaults {
			if !requests.Has(container.Needs, need.Resource) {
				container.Needs = append(container.Needs, need)
			}
		}
		requests.Sort(container.Needs)
	}
	requests.Total(w)
}

// defaultRequests takes the least where LimitRanges disagree, since any of them may come first.
func defaultRequests(w *model.Workload, find Finder) []model.Need {
	var least []model.Need
	var certain []string
	for each, proven := range found[limitRange](find, Key{Kind: "LimitRange", Namespace: w.Namespace}) {
		// Objects without a namespace may each be applied to another.
		sharesNamespace := w.Namespace != "" || each.Span.File == w.Span.File
		proven = proven && sharesNamespace
		for _, need := range each.defaults {
			if proven {
				certain = append(certain, need.Resource)
			}
			if at := slices.IndexFunc(least, func(n model.Need) bool { return n.Resource == need.Resource }); at < 0 {
				least = append(least, need)
			} else if need.Amount < least[at].Amount {
				least[at] = need
			}
		}
	}
	return slices.DeleteFunc(least, func(need model.Need) bool { return !slices.Contains(certain, need.Resource) })
}
