package poolspec

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads the kubelet's own flags, wherever they are passed.

// KubeletArguments reads a map of the kubelet's flags.
func (d *Draft) KubeletArguments(arguments *document.Node) {
	if arguments.Incomplete() {
		d.UnknownNodes(arguments.Value)
	}
	for _, field := range arguments.Entries() {
		d.KubeletFlag(field.Key.Text, field.Value)
	}
}

// KubeletFlag reads one flag, named without its dashes.
func (d *Draft) KubeletFlag(name string, value *document.Node) {
	if name == "max-pods" {
		d.SetMaxPods(value.Scalar())
	} else if value.Present() {
		d.kubeletList(name, value, 0, len(value.Text))
	}
}

// ListEntry matches an entry of a comma-separated list.
var ListEntry = regexp.MustCompile(`[^,\s]+`)

// kubeletList reads a flag's comma-separated value, which is a part of a string.
func (d *Draft) kubeletList(flag string, holder *document.Node, start, end int) {
	entries := document.NewList(holder.Span)
	for _, at := range ListEntry.FindAllStringIndex(BlankHoles(holder.Value)[start:end], -1) {
		entry := holder.Slice(start+at[0], start+at[1])
		if document.HasHole(entry.Text) { // a shell's variable in a script
			entry.Type = model.Hole
		}
		entries.Items = append(entries.Items, &document.Node{Value: entry})
	}
	switch flag {
	case "node-labels":
		earlier := len(d.Declared)
		d.LabelStrings(entries.Items)
		d.PassToKubelet(earlier, "the kubelet")
	case "register-with-taints":
		d.ReadTaintsFor("the kubelet", entries, StringTaints)
	}
}

// PassToKubelet records that the declared labels from an index on reach the node by the kubelet's flag.
func (d *Draft) PassToKubelet(first int, consumer string) {
	for i := range d.Declared[first:] {
		d.Declared[first+i].ByKubelet, d.Declared[first+i].Consumer = true, consumer
	}
}

// presumeRolesByKubelet is for a managed group. Its service may set other reserved labels through the API.
func (d *Draft) presumeRolesByKubelet() {
	for i, label := range d.Declared {
		if !label.ByKubelet && strings.HasPrefix(label.Key.Text, "node-role.kubernetes.io/") {
			d.Declared[i].ByKubelet, d.Declared[i].Consumer = true, "the kubelet"
			d.Declared[i].Doubts = []model.Doubt{{
				Kind: "presumed-flag", Allows: model.Warning,
				Why: string(d.Platform) + " is only believed to pass a group's labels to the kubelet",
			}}
		}
	}
}

// LabelStrings reads labels that are written as "key=value".
func (d *Draft) LabelStrings(entries []*document.Node) {
	for _, entry := range entries {
		switch equals := strings.IndexByte(BlankHoles(entry.Value), '='); {
		case equals >= 0:
			d.DeclareLabel(Substring(entry.Value, 0, equals), Substring(entry.Value, equals+1, len(entry.Text)))
		case entry.Known():
			d.DeclareLabel(entry.Value, model.Literal(""))
		default:
			d.UnknownLabels(entry.Value)
		}
	}
}
