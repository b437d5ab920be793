package flux

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// copied is a part of one artifact that is put into another: an include of a GitRepository, or a copy of an
// ArtifactGenerator.
type copied struct {
	// holder is the object that asks for it, in entry, and reference names the other artifact.
	holder           document.Document
	entry, reference *document.Node
	from, to         string
	// isPartial is set if only some files of the folder are taken.
	isPartial bool
}

// followCopy moves the location to the artifact that its path was copied from, and reports whether there is one.
func (at *location) followCopy(s *deploy.Step) bool {
	copies := at.copies(s)
	chosen := -1
	for i, each := range copies {
		if at.path == each.to || source.Under(at.path, each.to) {
			chosen = i
		}
	}
	for i, each := range copies {
		overlaps := at.path == each.to || source.Under(each.to, at.path) || source.Under(at.path, each.to)
		isExact := i == chosen && !each.isPartial
		if overlaps && !isExact {
			const why = "this copy into the source is not applied exactly"
			at.doubts = append(at.doubts, render.Partial(render.UnknownInput, each.entry.Span, why))
		}
	}
	if chosen < 0 {
		return false
	}
	each := copies[chosen]
	rest := at.path
	if each.to != "." {
		rest = strings.TrimPrefix(at.path, each.to)
	}
	at.artifact, at.path = artifactOf(s, each.holder, each.reference), cleanPath(path.Join(each.from, rest))
	return true
}

func (a artifact) copies(s *deploy.Step) (copies []copied) {
	for _, entry := range a.spec.Get("include").List() {
		to := cmp.Or(entry.Str("toPath"), entry.Str("repository.name"))
		copies = append(copies, copied{
			holder: a.object, entry: entry, reference: entry.Get("repository"), from: entry.Str("fromPath"),
			to: cleanPath(to),
		})
	}
	if a.Kind != "ExternalArtifact" {
		return copies
	}
	generators := deploy.Reference{Kind: "ArtifactGenerator", Namespace: a.Namespace}
	for _, generator := range slices.Concat(s.Deployed(generators), s.Written(generators)) {
		for _, output := range generator.Root.At("spec.artifacts").List() {
			if output.Str("name") == a.Name {
				return generatedCopies(generator, output)
			}
		}
	}
	return nil
}

// generatedCopies reads entries such as {from: "@repo/apps/**", to: "@artifact/"}.
func generatedCopies(generator document.Document, output *document.Node) (copies []copied) {
	for _, entry := range output.Get("copy").List() {
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(entry.Str("from"), "@"), "/")
		to := strings.TrimPrefix(entry.Str("to"), "@artifact")
		isPartial := entry.Get("exclude").Filled() || entry.Get("strategy").Present()
		each := copied{holder: generator, entry: entry, from: pattern, isPartial: isPartial}
		switch glob := strings.IndexAny(pattern, "*?["); {
		case glob < 0 && !strings.HasSuffix(to, "/") && render.IsYAML(pattern): // a file gets a new name
		case glob < 0:
			to = path.Join(to, path.Base(pattern))
		case pattern[glob:] == "**":
			each.from = pattern[:glob]
		default: // the matches keep their whole paths
			each.from, each.isPartial = path.Dir(pattern[:glob]), true
			to = path.Join(to, each.from)
		}
		each.to = cleanPath(to)
		for _, input := range generator.Root.At("spec.sources").List() {
			if input.Str("alias") == alias {
				each.reference = input
				copies = append(copies, each)
			}
		}
	}
	return copies
}
