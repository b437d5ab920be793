package workloads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	overrideKey = "kubespawner_override"
	// mostCombinations bounds the servers of one profile that differ in several options.
	mostCombinations = 64
)

// server is what KubeSpawner starts for a profile and its choices.
type server struct {
	at     string
	span   model.Span
	traits spawner
	slips  []model.Oddity
}

// offered returns the servers of a list of profiles. Those whose settings are all written in the same places are one.
func offered(base server, profiles *document.Node, at string) (servers []server) {
	seen := map[string]bool{}
	for i, profile := range profiles.List() {
		if !profile.Is(model.Map) {
			continue
		}
		chosen := base.with(profile)
		chosen.at, chosen.span = itemAt(at, i), profile.Span
		if name := profile.Field("display_name"); name != nil {
			chosen.span = name.Key.Span
		}
		for _, each := range chosen.combinations(optionsOf(profile)) {
			if key := each.identity(); !seen[key] {
				seen[key] = true
				servers = append(servers, each)
			}
		}
	}
	return servers
}

// with applies the override of a profile or a choice.
func (s server) with(entry *document.Node) server {
	s.traits = s.traits.overridden(entry.Get(overrideKey))
	s.slips = slices.Concat(s.slips, slipsOf(entry))
	return s
}

// slipsOf returns the settings of a profile or a choice that KubeSpawner does not find.
func slipsOf(entry *document.Node) []model.Oddity {
	slips := ignoredKeys(kubeSpawner, entry.Get(overrideKey), spawnerTraits)
	for _, field := range entry.Entries() {
		if meant := traitLike(field.Key.Text, spawnerTraits); meant != "" && field.Value.Filled() {
			slips = append(slips, ignoredBy(kubeSpawner, model.Misplaced, field.Key, overrideKey+"."+meant))
		} else if misspellsOverride(field.Key.Text) && setsTraits(field.Value) {
			slips = append(slips, ignoredBy(kubeSpawner, model.Misspelled, field.Key, overrideKey))
		}
	}
	return slips
}

func setsTraits(override *document.Node) bool {
	return override.Incomplete() || slices.ContainsFunc(spawnerTraits, func(name string) bool {
		return override.Get(name) != nil
	})
}

// option is one of profile_options, with its default choice first.
type option struct {
	name    string
	choices []document.Field
}

func misspellsOverride(key string) bool {
	return key != overrideKey && traitLike(key, []string{overrideKey}) != ""
}

// optionsOf returns a profile's options that bear on placement. Of the choices that do not, one stands for all.
func optionsOf(profile *document.Node) (options []option) {
	for _, field := range profile.Get("profile_options").Entries() {
		choices := slices.Clone(field.Value.Get("choices").Entries())
		isDefault := func(f document.Field) bool { return f.Value.Get("default").Scalar().True() }
		if at := slices.IndexFunc(choices, isDefault); at > 0 {
			choices = slices.Concat(choices[at:at+1], choices[:at], choices[at+1:])
		}
		if typed := field.Value.Field("unlisted_choice"); typed != nil && typed.Value.Get("enabled").Scalar().True() {
			choices = append(choices, *typed)
		}
		if unknown := field.Value.Get("choices"); unknown.Is(model.Hole) {
			choices = append(choices, document.Field{Key: field.Key, Value: unknown})
		}
		var kept []document.Field
		idle := 0
		for _, choice := range choices {
			if setsTraits(choice.Value.Get(overrideKey)) || len(slipsOf(choice.Value)) > 0 {
				kept = append(kept, choice)
			} else if idle == 0 {
				kept, idle = append(kept, choice), 1
			}
		}
		if len(kept) > idle {
			options = append(options, option{field.Key.Text, kept})
		}
	}
	return options
}

// combinations returns a server for each way to choose. Where those are too many, each choice goes with the other
// options' defaults.
func (s server) combinations(options []option) (servers []server) {
	count := 1
	for _, each := range options {
		count = min(count*len(each.choices), mostCombinations+1)
	}
	var choose func(chosen server, rest []option, mayVary bool)
	choose = func(chosen server, rest []option, mayVary bool) {
		if len(rest) == 0 {
			servers = append(servers, chosen)
			return
		}
		for i, choice := range rest[0].choices {
			if i > 0 && !mayVary {
				return
			}
			next := chosen.with(choice.Value)
			next.at, next.span = chosen.at+" "+rest[0].name+"="+choice.Key.Text, choice.Key.Span
			hasRoom := i == 0 || count <= mostCombinations
			choose(next, rest[1:], mayVary && hasRoom)
		}
	}
	choose(s, options, true)
	return servers
}

// identity holds each of the server's settings with where it is written.
func (s server) identity() string {
	var key strings.Builder
	var write func(node *document.Node)
	write = func(node *document.Node) {
		if node.Present() && !node.Is(model.Map) && !node.Is(model.List) {
			fmt.Fprintf(&key, "%q %s,", node.Text, node.Span)
		}
		for _, item := range node.List() {
			write(item)
		}
		for _, field := range node.Entries() {
			key.WriteString(field.Key.Text)
			write(field.Value)
		}
	}
	for _, name := range spawnerTraits {
		key.WriteString(name)
		write(s.traits[name])
	}
	for _, slip := range s.slips {
		key.WriteString(slip.Found.Span.String())
	}
	return key.String()
}
