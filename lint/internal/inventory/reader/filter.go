package reader

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/workloads"
)

var coreVersion = regexp.MustCompile(`(?m)^apiVersion: v1\r?$`)

// isInert reports whether a text is surely of a kind that no reader takes. Every other text is parsed.
func (r Request) isInert(chunk document.Chunk) bool {
	if r.keepsAll() {
		return false
	}
	switch chunk.OnlyKind() {
	case "CustomResourceDefinition":
		return !chunk.Obscure()
	case "Secret", "Service": // Knative's Service holds a pod
		return coreVersion.Match(chunk.Text) && !chunk.Obscure()
	}
	return false
}

func (r Request) keepsAll() bool { return r.KeepManifests || r.Trial }

// matters reports whether a document of a build bears on a finding, or may once it is patched.
func (r Request) matters(chunk document.Chunk) bool {
	if r.isInert(chunk) {
		return false
	}
	seems := r.guess(chunk)
	if seems.isJudged() || r.Shapes.MayHold(chunk) {
		return true
	}
	docs, failure := chunk.Parse("")
	if failure != nil {
		return seems.admission
	}
	var taken Contents
	for _, doc := range docs {
		r.extract(&taken, doc)
	}
	return !reflect.ValueOf(taken).IsZero()
}

// likeness is what a text seems to be. It decides whether a syntax error is worth a report, and never keeps
// a document from a reader.
type likeness struct {
	workload, spec, deployer, admission bool
	// other is set on any other text that may hold a pod or an object that is kept.
	other bool
}

func (l likeness) isJudged() bool { return l.workload || l.spec || l.deployer || l.other }

func (r Request) guess(chunk document.Chunk) likeness {
	kinds := chunk.Kinds()
	seems := likeness{
		workload:  slices.ContainsFunc(kinds, workloads.Reads),
		spec:      pools.LooksLikeSpec(chunk, kinds),
		deployer:  looksLikeDeployer(chunk, kinds),
		admission: slices.ContainsFunc(kinds, admission.Reads),
	}
	if !seems.isJudged() {
		isKept := r.keepsAll() && len(kinds) > 0
		seems.other = isKept || workloads.MentionsScheduling(chunk) || chunk.Obscure()
	}
	return seems
}

func looksLikeDeployer(chunk document.Chunk, kinds []string) bool {
	for _, kind := range kinds {
		switch kind {
		case "HelmRelease", "FluxInstance", "ResourceSet":
			return true
		case "Kustomization":
			if chunk.Mentions("fluxcd.io") {
				return true
			}
		case "Application", "ApplicationSet":
			if chunk.Mentions("argoproj.io") {
				return true
			}
		}
	}
	return looksLikeHelmfile(chunk)
}

func looksLikeHelmfile(chunk document.Chunk) bool {
	if !chunk.Mentions("releases") || chunk.OnlyKind() != "" {
		return false
	}
	return chunk.HasTopKey("releases") || chunk.Mentions("chart", "inherit")
}
