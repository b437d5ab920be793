package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/model"
)

// holderOf returns the ConfigMap or Secret that an entry of valuesFrom or substituteFrom names.
func holderOf(s *deploy.Step, deployer document.Document, reference *document.Node) (document.Document, bool) {
	wanted := referenceIn(deployer, reference)
	if wanted.Name == "" {
		return document.Document{}, false
	}
	return s.Lookup(deployer, wanted)
}

func referenceIn(deployer document.Document, entry *document.Node) deploy.Reference {
	return deploy.Reference{Kind: entry.Str("kind"), Namespace: deployer.Object().Namespace, Name: entry.Get("name").Scalar().Text}
}

// mayHoldMore reports whether a ConfigMap or a Secret is a template, or a placeholder that something else fills.
func mayHoldMore(holder document.Document) bool {
	isEmpty := !holder.Root.Get("data").Filled() && !holder.Root.Get("stringData").Filled()
	return holder.Template || isEmpty
}

func titleOf(reference *document.Node) string {
	return reference.Str("kind") + " " + reference.Get("name").Scalar().Text
}

// entryOf returns the text under a key of a ConfigMap or a Secret, or nil.
func entryOf(holder document.Document, key string) *document.Node {
	return cmp.Or(holder.Root.Get("stringData", key), render.DataText(holder, holder.Root.Get("data", key)))
}

// addValues adds valuesFrom in its order, and then values.
// https://github.com/fluxcd/pkg/blob/e2cfd1a2d181/chartutil/values.go
func addValues(s *deploy.Step, release *helm.Release, deployer document.Document) {
	inline := deployer.Root.At("spec.values")
	var earlier []*document.Node
	var last []func()
	for _, reference := range deployer.Root.At("spec.valuesFrom").List() {
		holder, found := holderOf(s, deployer, reference)
		key := reference.Get("valuesKey").Scalar().Or(model.Literal("values.yaml"))
		text := entryOf(holder, key.Text)
		target, optional := reference.Get("targetPath").Scalar(), reference.Get("optional").Scalar().True()
		what := "the values in " + titleOf(reference)
		switch {
		case found && text == nil && optional:
		case !found && optional && s.IsOnlyForOtherClusters(referenceIn(deployer, reference)):
		case found && text == nil && key.Known() && isWhole(s, deployer, reference):
			why := titleOf(reference) + " has no key " + key.Text
			help := model.Advice("correct valuesKey, add the key, or set optional")
			release.Route = release.Route.Doubting(s.Refuse("Flux", cmp.Or(key.Span, reference.Span), why, help))
		case target.Set():
			set := func() { setValue(release, reference, text) }
			if writesInto(inline, earlier, target.Text) {
				last = append(last, set)
			} else {
				set()
			}
			earlier = append(earlier, inline)
		case text == nil && optional:
			release.Doubt(reference.Span, what+" are not in the repository")
		case text == nil:
			release.Lacks(reference.Span, what+" are not in the repository")
		case text.Is(model.Hole) && holder.Root.Get("sops").Present():
			release.Lacks(reference.Span, what+" are encrypted")
		default:
			release.AddText(text)
			docs, _ := document.ParseEmbedded(text) // AddText says what is wrong with it
			if len(docs) > 0 {
				earlier = append(earlier, docs[0].Root)
			}
			if text.Origin != nil && text.Span.File != holder.File() {
				s.Used = append(s.Used, text.Span.File)
			}
		}
	}
	release.Add(inline)
	for _, set := range last {
		set()
	}
}

// isWhole reports whether what an entry names is deployed, and the files show all of its keys.
func isWhole(s *deploy.Step, deployer document.Document, entry *document.Node) bool {
	deployed := s.Deployed(referenceIn(deployer, entry))
	return len(deployed) == 1 && !mayHoldMore(deployed[0])
}

// writesInto reports whether a targetPath wins over the inline values.
// Flux merges those before it and again at the end, so it wins only where it leads through a part that the first merge
// did not copy: a list, or a map that nothing earlier has.
func writesInto(inline *document.Node, earlier []*document.Node, target string) bool {
	beforeIndex, _, isIndexed := strings.Cut(target, "[")
	steps := strings.Split(beforeIndex, ".")
	if isIndexed && inline.Get(steps...).Is(model.List) {
		return true
	}
	for depth := 1; depth < len(steps); depth++ {
		hasMap := func(layer *document.Node) bool { return layer.Get(steps[:depth]...).Is(model.Map) }
		if hasMap(inline) && !slices.ContainsFunc(earlier, hasMap) {
			return true
		}
	}
	return false
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// setValue sets a targetPath. A text that the files do not hold is a hole.
func setValue(release *helm.Release, reference, text *document.Node) {
	target := reference.Get("targetPath").Scalar()
	if text == nil || text.Is(model.Hole) {
		release.Set(target, document.NewScalar(model.Hole, "${valuesFrom}", reference.Span), helm.SetTyped)
		return
	}
	value, mode := text.Copy(), helm.SetString
	isQuoted := func(quote string) bool {
		return strings.HasPrefix(text.Text, quote) && strings.HasSuffix(text.Text, quote)
	}
	switch {
	case reference.Get("literal").Scalar().True():
		value.Text = literalEscapes.Replace(text.Text)
	case isQuoted(`"`) || isQuoted("'"):
		value.Text = strings.Trim(text.Text, `"'`)
	default:
		mode = helm.SetTyped
	}
	value.Span.Derived = value.Span.Derived || value.Text != text.Text
	release.Set(target, value, mode)
}
