package pools

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

var k3sFormat = poolspec.Format{
	Name: "k3s", Consumer: "the kubelet",
	What: "`config.yaml` and `config.yaml.d` of k3s and RKE2",
	Read: readK3s, Detects: isK3s,
}

func isK3s(doc document.Document) bool {
	hasToken := doc.Root.Field("token") != nil || doc.Root.Field("token-file") != nil
	joins := strings.HasPrefix(doc.Root.Get("server").Scalar().Text, "https://") && hasToken
	isAgent := joins && doc.Root.Is(model.Map)
	return isAgent || slices.ContainsFunc(doc.Root.Entries(), func(field document.Field) bool {
		return slices.Contains([]string{"node-taint", "node-label", "node-name", "kubelet-arg"},
			strings.TrimSuffix(field.Key.Text, "+"))
	})
}

// k3sConfigOf returns the main config file for a drop-in in its .yaml.d folder, and otherwise the file itself.
func k3sConfigOf(file string) string {
	if config, adds := strings.CutSuffix(path.Dir(file), ".yaml.d"); adds {
		return config + ".yaml"
	}
	return file
}

// k3sSettings holds each option's values.
type k3sSettings map[string][]*document.Node

// mergeK3s merges a config with its drop-ins. A later value replaces an earlier one, unless its key ends in "+".
func mergeK3s(parts ...document.Document) k3sSettings {
	settings := k3sSettings{}
	for _, part := range parts {
		for _, field := range part.Root.Fields {
			key, appends := strings.CutSuffix(field.Key.Text, "+")
			if !appends {
				settings[key] = nil
			}
			settings[key] = append(settings[key], field.Value.Items...)
			if field.Value.Present() && !field.Value.Is(model.List) {
				settings[key] = append(settings[key], field.Value)
			}
		}
	}
	return settings
}

// k3sOptions names the option from which k3s makes each flag of the kubelet.
var k3sOptions = map[string]string{"node-labels": "node-label", "register-with-taints": "node-taint"}

var k3sKubeletArgument = regexp.MustCompile(`^-*(node-labels|register-with-taints)([+-]?)=`)

// kubeletValues returns the values of a kubelet's flag. The first in kubelet-arg replaces what k3s passes, unless it has += or -=.
func (s k3sSettings) kubeletValues(flag string) []*document.Node {
	var written []*document.Node
	replaces := false
	for _, argument := range s["kubelet-arg"] {
		if match := k3sKubeletArgument.FindStringSubmatch(argument.Text); match != nil && match[1] == flag {
			if len(written) == 0 {
				replaces = match[2] == ""
			}
			written = append(written, &document.Node{
				Value: poolspec.Substring(argument.Value, len(match[0]), len(argument.Text)),
			})
		}
	}
	if replaces {
		return written
	}
	return slices.Concat(s[k3sOptions[flag]], written)
}

func setsK3sPlacement(doc document.Document) bool {
	if !isK3s(doc) {
		return false
	}
	settings := mergeK3s(doc)
	for flag, option := range k3sOptions {
		if _, set := settings[option]; set || len(settings.kubeletValues(flag)) > 0 {
			return true
		}
	}
	return false
}

func readK3s(r *poolspec.Reading) {
	config := k3sConfigOf(r.File())
	parts := list.Filter(r.All, func(doc document.Document) bool {
		return k3sConfigOf(doc.File()) == config && isK3s(doc)
	})
	// A plain node matters only beside one that is set apart.
	if parts[0].Root != r.Root || !slices.ContainsFunc(r.All, setsK3sPlacement) {
		return
	}
	settings := mergeK3s(parts...)
	if slices.ContainsFunc(poolspec.Scalars(settings["disable-agent"]...), poolspec.IsOn) { // a server that is no node
		return
	}
	fallback := r.FileStem()
	if path.Base(config) == "config.yaml" {
		fallback.Text = path.Base(path.Dir(config))
		if fallback.Text == "." {
			fallback.Text = "config"
		}
	}
	d := r.NewPool(append(poolspec.Scalars(settings["node-name"]...), fallback)...)
	d.Owner = d.Object
	for _, name := range poolspec.Scalars(settings["node-name"]...) {
		if slices.ContainsFunc(poolspec.Scalars(settings["with-node-id"]...), poolspec.IsOn) {
			name.Type = model.Hole // it gets a random suffix
		}
		d.NamedNode(name)
	}
	d.LeaveUnknown(poolspec.ControlPlaneKeys...) // the file does not tell a server from an agent
	for _, flag := range slices.Sorted(maps.Keys(k3sOptions)) {
		for _, value := range settings.kubeletValues(flag) {
			d.KubeletFlag(flag, value)
		}
	}
}
