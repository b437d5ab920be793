package workloads

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
)

const kubeSpawner = "KubeSpawner"

// chartTraits says where under singleuser JupyterHub's chart takes each trait from.
var chartTraits = map[string][]string{
	traitSelector: {"nodeSelector"}, traitPodConfig: {"extraPodConfig"},
	traitRequired: {"extraNodeAffinity", "required"}, traitPreferred: {"extraNodeAffinity", "preferred"},
	traitMemory: {"memory", "guarantee"}, traitMemoryLimit: {"memory", "limit"},
	traitCPU: {"cpu", "guarantee"}, traitCPULimit: {"cpu", "limit"},
	traitExtra: {"extraResource", "guarantees"}, traitExtraLimits: {"extraResource", "limits"},
}

// hub is the values of JupyterHub's chart.
type hub struct {
	values *document.Node
	// at is the path to the settings that name its servers, and span their position.
	at   string
	span model.Span
	// loose is set on a file that is not seen to be deployed. It may be one layer of several.
	loose bool
}

// readSingleUser returns the servers of the values that hold singleuser.
func readSingleUser(s settings) []pod {
	has := func(node *document.Node, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key).Filled() })
	}
	isChart := has(s.parent, "hub", "proxy", "scheduling", "prePuller") ||
		strings.HasSuffix(s.at, "jupyterhub.singleuser") ||
		has(s.node, "profileList", "extraTolerations", "extraNodeAffinity", "extraResource") ||
		has(s.node.Get("memory"), "guarantee")
	if !s.node.Is(model.Map) || !isChart {
		return nil
	}
	span := s.parent.Field("singleuser").Key.Span
	return hub{values: s.parent, at: s.at, span: span, loose: s.owner.Kind == ""}.servers()
}

// readSpawnerConfig returns the servers of values that have hub.config.KubeSpawner and no singleuser.
func readSpawnerConfig(s settings) []pod {
	values := findMap(s.doc.Root, func(node *document.Node) bool { return node.Get("hub", "config") == s.parent })
	if values == nil || values.Get("singleuser").Is(model.Map) {
		return nil
	}
	span := s.parent.Field(kubeSpawner).Key.Span
	return hub{values: values, at: s.at, span: span, loose: s.owner.Kind == ""}.servers()
}

func findMap(node *document.Node, wanted func(*document.Node) bool) *document.Node {
	if node.Is(model.Map) && wanted(node) {
		return node
	}
	children := slices.Clone(node.List())
	for _, field := range node.Entries() {
		children = append(children, field.Value)
	}
	for _, child := range children {
		if found := findMap(child, wanted); found != nil {
			return found
		}
	}
	return nil
}

func (h hub) config() *document.Node { return h.values.Get("hub", "config", kubeSpawner) }

// traits returns what the chart sets before any profile.
func (h hub) traits() spawner {
	traits := spawner{}
	for name, keys := range chartTraits {
		if value := h.values.Get("singleuser").Get(keys...); value.Present() {
			traits[name] = value
		}
	}
	if traits[traitSelector].Is(model.Map) {
		traits[traitSelector] = updated(nil, traits[traitSelector]) // Helm drops a null
	}
	userPods, extra := h.values.Get("scheduling", "userPods"), h.values.Get("singleuser", "extraTolerations")
	own := userPods.Get("tolerations")
	if !own.Present() {
		own = userTolerations(h.span)
	}
	traits[traitTolerations] = joinLists(own, extra)
	if h.loose && !extra.Present() {
		traits[traitTolerations].Partial = true
	}
	// The chart adds a term, so that a node may match either it or one of the user's.
	switch purpose := userPods.Get("nodeAffinity", "matchNodePurpose"); {
	case purpose.Is(model.Hole):
		traits[traitRequired] = joinLists(purpose, traits[traitRequired])
	case purpose.Scalar().Is("require"):
		at := purpose.Span
		at.Derived = true
		match := textMap(at, "key", "hub.jupyter.org/node-purpose", "operator", "In")
		putPresent(match, "values", document.NewList(at, document.NewScalar(model.String, "user", at)))
		term := document.MapOf("matchExpressions", document.NewList(at, match))
		traits[traitRequired] = joinLists(document.NewList(at, term), traits[traitRequired])
	}
	for _, name := range spawnerTraits {
		if value := h.config().Get(name); value.Present() {
			traits[name] = value
		}
	}
	return traits
}

func joinLists(first, second *document.Node) *document.Node {
	joined := document.NewList(first.Span, slices.Concat(first.List(), second.List())...)
	joined.Partial = first.Incomplete() || second.Incomplete()
	return joined
}

// servers returns a pod for each server that a user may choose.
func (h hub) servers() []pod {
	base := server{
		at: h.at, span: h.span, traits: h.traits(), slips: ignoredKeys(kubeSpawner, h.config(), spawnerTraits),
	}
	if field := h.values.Get("singleuser").Field("tolerations"); field != nil && field.Value.Filled() {
		base.slips = append(base.slips, ignoredBy(
			"JupyterHub's chart", model.Misspelled, field.Key, "extraTolerations",
		))
	}
	profiles, key := h.values.Get("singleuser", "profileList"), "profileList"
	if own := h.config().Get("profile_list"); own.Present() {
		profiles, key = own, "profile_list"
	}
	servers := offered(base, inKeyOrder(profiles), below(h.at, key))
	doubts := h.doubts(len(servers) > 0, profiles)
	if len(servers) == 0 && h.saysAnything(base) {
		servers = []server{base}
	}
	var pods []pod
	for _, each := range servers {
		pods = append(pods, pod{spec: each.traits.podSpec(each.span), at: each.at, adjust: func(w *model.Workload) {
			w.Oddities, w.Doubts = append(w.Oddities, each.slips...), append(w.Doubts, doubts...)
			w.BadQuantities = append(w.BadQuantities, each.traits.refusedSizes(
				kubeSpawner, traitMemory, traitMemoryLimit,
			)...)
			if isSwitchedOff(h.values) {
				w.MarkFragment()
			}
			if !h.loose {
				askForCPULimit(w, each.traits)
			}
		}})
	}
	return pods
}

func isSwitchedOff(values *document.Node) bool {
	enabled := values.Get("enabled").Scalar()
	return enabled.Type == model.Bool && !enabled.True()
}

// askForCPULimit lets the limit stand in for a missing request. For memory, the chart has a request of its own.
func askForCPULimit(w *model.Workload, traits spawner) {
	limit, valid := requests.Parse(traits[traitCPULimit].Scalar())
	if valid && limit > 0 && !isGiven(traits[traitCPU]) && traits[traitExtra].Get("cpu") == nil {
		need := model.Need{Resource: "cpu", Amount: limit, Written: traits[traitCPULimit].Scalar()}
		w.Containers = append(w.Containers, model.Container{Role: model.Main, Needs: []model.Need{need}})
		requests.Total(w)
	}
}

// saysAnything reports whether values without profiles bear on where their servers run.
func (h hub) saysAnything(base server) bool {
	written := func(name string) bool { return base.traits[name].Filled() }
	tolerates := h.values.Get("singleuser", "extraTolerations").Filled() || h.config().Get(traitTolerations).Filled()
	selects := slices.ContainsFunc([]string{traitSelector, traitRequired, traitPreferred, traitPodConfig}, written)
	sizes := []string{traitMemory, traitCPU, traitCPULimit, traitExtra, traitExtraLimits}
	requests := !h.loose && slices.ContainsFunc(sizes, written)
	return len(base.slips) > 0 || tolerates || selects || requests
}

var (
	setsTrait = regexp.MustCompile(`\.(` + strings.Join(spawnerTraits, "|") + `)` +
		`\s*(\+?=[^=]|\[.*\]\s*=[^=]|\.(append|extend|update|pop)\()`)
	setsProfiles = regexp.MustCompile(`\.profile_list\s*\+?=[^=]`)
)

// doubts returns what may change the servers after the values are read.
func (h hub) doubts(hasProfiles bool, profiles *document.Node) []model.Doubt {
	doubt := model.Doubt{
		Kind:   "hub-code",
		Allows: model.Note,
		Why:    "Python in hub.extraConfig changes the spawner's settings",
		Remedy: model.Advice("set them in the values"),
	}
	code := h.values.Get("hub", "extraConfig")
	for _, snippet := range append([]*document.Node{code}, inKeyOrder(code).List()...) {
		text := snippet.Scalar().Text
		addsProfiles := !hasProfiles && setsProfiles.MatchString(text)
		if addsProfiles || setsTrait.MatchString(text) {
			doubt.Span = snippet.Span
			return []model.Doubt{doubt}
		}
	}
	if profiles.Incomplete() && !hasProfiles {
		return []model.Doubt{{
			Kind: "hub-profiles", Span: profiles.Span, Allows: model.Note, Why: "its profiles are not known",
		}}
	}
	return nil
}
