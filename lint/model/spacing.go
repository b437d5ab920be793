package model

import "github.com/taintlint/taintlint/lint/list"

// Spacing holds what ties a workload's pods to other pods, or keeps them from sharing a node or a zone.
type Spacing struct {
	Terms     []AffinityTerm
	Spread    []Spread
	HostPorts []HostPort
	// Partners are the workloads whose pods meet its required affinity. It is nil unless they are all known.
	Partners []*Workload
}

// AffinityTerms returns all terms of its pod affinity and anti-affinity.
func (w *Workload) AffinityTerms() []AffinityTerm {
	if w.Spacing == nil {
		return nil
	}
	return w.Spacing.Terms
}

// RequiredAffinity returns the terms that one other pod is sure to have to meet.
func (w *Workload) RequiredAffinity() []AffinityTerm {
	if w.MayBeRewritten() {
		return nil
	}
	return list.Filter(w.AffinityTerms(), func(term AffinityTerm) bool { return term.Binds() && !term.Repels })
}

// Spreads returns all of its topology spread constraints.
func (w *Workload) Spreads() []Spread {
	if w.Spacing == nil {
		return nil
	}
	return w.Spacing.Spread
}

// LabelSelector picks pods or namespaces. An entry of matchLabels is a Requirement with In.
type LabelSelector struct {
	Requirements []Requirement
	// Span is zero where none is written.
	Span Span
	// Partial is set when it holds more than could be read.
	Partial bool
}

// Exists reports whether it is written. One that is not matches nothing.
func (s LabelSelector) Exists() bool { return !s.Span.IsZero() }

// PodTerm counts some pods in each domain, which is all the nodes with one value of the TopologyKey.
type PodTerm struct {
	TopologyKey    Value
	Selector       LabelSelector
	MatchLabelKeys []Value
	Span           Span
	// Partial is set when it holds more than could be read, or a template may leave it out.
	Partial bool
}

func (t PodTerm) isCertain() bool {
	return !t.Partial && t.TopologyKey.Type == String && t.TopologyKey.Text != ""
}

// AffinityTerm draws a pod to each domain that holds a pod of its term, or Repels it from there.
type AffinityTerm struct {
	PodTerm
	Repels, Preferred bool
	Weight            Value
	MismatchLabelKeys []Value
	Namespaces        []Value
	NamespaceSelector LabelSelector
}

// Binds reports whether the scheduler is sure to insist on it.
func (t AffinityTerm) Binds() bool { return t.isCertain() && !t.Preferred }

// Spread keeps the counts of its term's pods level across domains.
type Spread struct {
	PodTerm
	WhenUnsatisfiable                    Value
	MaxSkew, MinDomains                  Value
	NodeAffinityPolicy, NodeTaintsPolicy Value
}

// Binds reports whether the scheduler is sure to insist on it.
func (s Spread) Binds() bool { return s.isCertain() && s.WhenUnsatisfiable.Is("DoNotSchedule") }

// HostPort is a port of the node that a pod takes.
type HostPort struct {
	Port, Protocol, IP Value
}

// Strategy is how a Deployment replaces its pods.
type Strategy struct {
	Type, MaxSurge, MaxUnavailable Value
}
