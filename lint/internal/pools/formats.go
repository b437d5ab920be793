package pools

import (
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// format is one way of writing pools. A format without a name defines no pools: it keeps documents that other formats refer to.
type format struct {
	// name is the format's name in JSON output.
	name string
	// consumer names the program that would reject an invalid taint.
	consumer string
	// groups and kinds are the API groups and kinds of its objects.
	groups, kinds []string
	// These are for files without a kind. One is parsed if it holds a word of hint, and has this format if detects
	// returns true. what describes such files for the manual.
	hint, what string
	detects    func(document.Document) bool
	read       func(*reading)
	// reads says, for the manual, where labels and taints are read.
	reads string
	// optional marks documents that only refine the pools that refer to them, so that a broken one hides no pool.
	optional bool
}

const apiServer = "the API server"

var formats = slices.Concat(
	[]format{nodeFormat, ownFormat, karpenterFormat, provisionerFormat, eksctlFormat, computeClassFormat},
	cloudFormats, distributionFormats, clusterAPIFormats, kubeadmFormats, talosFormats, []format{k3sFormat, nodeClassFormat, autoModeClassFormat, azureClassFormat},
)

var formatsByKind, hints = func() (byKind map[string][]*format, hints []string) {
	byKind = map[string][]*format{}
	for i := range formats {
		for _, kind := range formats[i].kinds {
			byKind[kind] = append(byKind[kind], &formats[i])
		}
		hints = append(hints, strings.Fields(formats[i].hint)...)
	}
	return byKind, hints
}()

func formatOf(doc document.Document) *format {
	if doc.Group() == ownGroup && doc.Kind != "Config" { // whatever its kind, so that a misspelled one is refused
		return &ownFormat
	}
	for _, f := range formatsByKind[doc.Kind] {
		if slices.Contains(f.groups, doc.Group()) {
			return f
		}
	}
	for i := 0; doc.Kind == "" && i < len(formats); i++ {
		if formats[i].detects != nil && formats[i].detects(doc) {
			return &formats[i]
		}
	}
	return nil
}

// Kinds returns the kinds of all formats, by API group.
func Kinds() map[string][]string {
	kinds := map[string][]string{}
	for _, f := range formats {
		for _, group := range f.groups {
			kinds[group] = append(kinds[group], f.kinds...)
		}
	}
	return kinds
}

// Concerns reports whether Read needs the document.
func Concerns(doc document.Document) bool { return formatOf(doc) != nil }

// LooksLikeSpec reports, without parsing, whether a text seems to define pools.
func LooksLikeSpec(chunk document.Chunk, kinds []string) bool {
	for _, kind := range kinds {
		if slices.ContainsFunc(formatsByKind[kind], func(f *format) bool { return !f.optional && chunk.Mentions(f.groups...) }) {
			return true
		}
	}
	if chunk.Mentions("apiVersion: "+ownVersion) && !slices.Contains(kinds, "Config") {
		return true
	}
	if len(kinds) > 0 {
		return false
	}
	return chunk.Mentions("AWS::EKS::Nodegroup") || // CloudFormation
		chunk.HasTopKey("node-taint") || // k3s
		chunk.HasTopKey("machine") && (chunk.Mentions("nodeTaints", "nodeLabels") || chunk.HasTopKey("cluster") && chunk.Mentions("v1alpha1")) || // Talos
		chunk.HasTopKey("clusterName") && chunk.HasTopKey("nodes") // talhelper
}

// MayBeSpec reports whether a text is worth parsing, although it does not look like a spec.
func MayBeSpec(chunk document.Chunk) bool {
	isNodeClass := chunk.Mentions(nodeClassKind) && slices.Contains(chunk.Kinds(), nodeClassKind)
	return chunk.Mentions(ownGroup+"/", ownGroup+`\/`) || isNodeClass || chunk.OnlyKind() == "" && chunk.Mentions(hints...)
}

// Description is one row of the manual's table of formats.
type Description struct{ Name, What, Reads string }

// Describe lists the formats.
func Describe() []Description {
	var rows []Description
	for _, f := range formats {
		what := f.what
		if what == "" {
			what = strings.TrimSuffix("`"+strings.Join(f.kinds, "`, `")+"` of `"+strings.Join(f.groups, "`, `")+"`", " of ``")
		}
		if f.name != "" {
			rows = append(rows, Description{f.name, what, f.reads})
		}
	}
	return append(rows, Description{"terraform", "`" + strings.Join(slices.Sorted(maps.Keys(resources)), "`, `") + "`", "[Terraform](terraform.md)"})
}
