package flux

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const substituteKey = "kustomize.toolkit.fluxcd.io/substitute"

// variables are those of a Kustomization's postBuild.
type variables struct {
	values map[string]*document.Node
	// isOpen is set if something that the files do not hold may set more.
	isOpen bool
	// overridable holds the doubt about each value that such a thing may replace.
	overridable map[string]model.Doubt
}

// secretAddress matches what a tool replaces with a secret before the file is applied, such as op://… or <path:…>.
// A real URL matches too, and is no loss: it is of no use in placement.
var secretAddress = regexp.MustCompile(`^(?:[\w+]+://|<path:)`)

// variablesOf gathers substituteFrom in its order and then substitute, and reports whether Flux substitutes at all.
func variablesOf(s *deploy.Step, deployer document.Document) (variables, bool) {
	post := deployer.Root.At("spec.postBuild")
	v := variables{values: map[string]*document.Node{}, overridable: map[string]model.Doubt{}}
	for _, reference := range post.Get("substituteFrom").List() {
		holder, found := holderOf(s, deployer, reference)
		if !found {
			v.isOpen = true
			for name := range v.values {
				v.overridable[name] = render.Partial(render.UnknownInput, reference.Span,
					titleOf(reference)+" is not in the repository, and may change "+name)
			}
			continue
		}
		// A generator may read files that are kept out of git.
		isGenerated := kustomize.FileIn(&s.Files, path.Dir(s.InTree(holder.File()))) == s.InTree(holder.File())
		v.isOpen = v.isOpen || isGenerated || mayHoldMore(holder)
		entries := slices.Concat(holder.Root.Get("data").Entries(), holder.Root.Get("stringData").Entries())
		for _, entry := range entries {
			value := entryOf(holder, entry.Key.Text)
			if holder.Kind == "Secret" && secretAddress.MatchString(value.Scalar().Text) {
				value = document.NewScalar(model.Hole, "", value.Span)
			}
			v.set(entry.Key.Text, value)
		}
	}
	for _, entry := range post.Get("substitute").Entries() {
		v.set(entry.Key.Text, entry.Value)
	}
	v.isOpen = v.isOpen || post.Get("substitute").Incomplete() || post.Get("substituteFrom").Incomplete()
	return v, len(v.values) > 0 || v.isOpen || post.Str("substituteStrategy") == "Always"
}

func (v variables) set(name string, value *document.Node) {
	v.values[name] = value
	delete(v.overridable, name)
}

// expression finds an escaped dollar, or a variable with whatever it nests.
var expression = regexp.MustCompile(`\$\$|\$\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`)

// Apply implements kustomize.PostBuild.
func (v variables) Apply(output []byte) []byte {
	result := make([]byte, 0, len(output))
	for chunk := range document.Split(output) {
		if !chunk.Mentions("$") || isExempt(chunk) {
			result = append(result, chunk.Text...)
		} else {
			result = append(result, expression.ReplaceAllFunc(chunk.Text, v.fill)...)
		}
	}
	return result
}

func isExempt(chunk document.Chunk) bool {
	return chunk.Mentions(substituteKey+": disabled") &&
		slices.ContainsFunc(chunk.ParseVerbatim(""), disablesSubstitution)
}

func disablesSubstitution(doc document.Document) bool {
	return slices.ContainsFunc([]string{"labels", "annotations"}, func(field string) bool {
		return doc.Root.Get("metadata", field, substituteKey).Scalar().Text == "disabled"
	})
}

// fill evaluates one expression. It stays a hole if it reads a variable that is not known, or one that is unset and has
// no default.
func (v variables) fill(hole []byte) []byte {
	known := true
	text, err := envsubst.Eval(string(hole), func(name string) (string, bool) {
		value, isSet := v.values[name]
		mayBeSet := !isSet && v.isOpen
		known = known && !value.Is(model.Hole) && !mayBeSet
		return strings.ReplaceAll(value.Scalar().Text, "\n", ""), isSet
	})
	if err != nil || !known {
		return hole
	}
	return []byte(text)
}

// Values implements kustomize.PostBuild.
func (v variables) Values() []*document.Node { return list.Values(v.values) }

// substituted is a build with variables. It says where they leave a scheduling field unset or in doubt.
type substituted struct {
	kustomize.Inputs
	variables variables
}

var plainVariable = regexp.MustCompile(`\$\{(\w+)\}`)

// Render implements render.Inputs.
func (in substituted) Render(s *render.Step, job render.Job) {
	first, v := len(s.Objects), in.variables
	in.Inputs.Render(s, job)
	for i := first; i < len(s.Objects); i++ {
		object := &s.Objects[i]
		if object.Fragment || disablesSubstitution(object.Document) {
			continue
		}
		eachSchedulingValue(object.Root, false, func(value *document.Node) {
			for _, name := range slices.Sorted(maps.Keys(v.overridable)) {
				if from := v.values[name].Span; from.File == value.Span.File && from.Line == value.Span.Line {
					object.Route = object.Doubting(v.overridable[name])
				}
			}
			match := plainVariable.FindStringSubmatch(value.Text)
			// A derived hole was escaped, or came from a variable.
			isPlain := !value.Span.Derived && value.Text != document.Encrypted
			if match == nil || v.isOpen || v.values[match[1]] != nil || !isPlain {
				return
			}
			why := "Kustomization " + job.Owner.Name + " does not set the variable " + match[1] +
				", which fails the build, or is empty before kustomize-controller 1.9"
			help := "set it under postBuild, or give it a default: ${" + match[1] + ":=VALUE}"
			object.Route = object.Doubting(s.Refuse("Flux", value.Span, why, model.Advice(help)))
		})
	}
}

// unsubstituted is a build in which Flux fills in no variable, or none in the objects that are exempt.
type unsubstituted struct {
	render.Inputs
	onlyExempt bool
}

// Render refuses a variable that is left in a pod's scheduling fields, where it is no valid key, value or keyword.
func (in unsubstituted) Render(s *render.Step, job render.Job) {
	first := len(s.Objects)
	in.Inputs.Render(s, job)
	for i := first; i < len(s.Objects); i++ {
		object := &s.Objects[i]
		isFilled := in.onlyExempt && !disablesSubstitution(object.Document)
		if isFilled || object.Fragment || object.Group() != workloads.GroupOf(object.Kind) {
			continue
		}
		eachSchedulingValue(object.Root.Get(workloads.PodSpecPath(object.Kind)...), false, func(value *document.Node) {
			if !strings.Contains(value.Text, "${") || value.Text == document.Encrypted {
				return
			}
			why := "Kustomization " + job.Owner.Name + " substitutes no variable here, so the pod gets it as text"
			help := model.Advice("set the variable under postBuild, or write its value")
			object.Route = object.Doubting(s.Refuse("Kubernetes", value.Span, why, help))
		})
	}
}

// knowsPostBuild reports whether a Kustomization is applied as it stands here. A patch that the Flux Operator makes
// to its own may hand variables down to all.
func knowsPostBuild(s *deploy.Step, deployer render.Object) bool {
	isDeployed := s.To.IsCluster && len(deployer.Entries) > 0 && len(deployer.Doubts) == 0
	return isDeployed && deploy.Once(s, "flux operator gives no variables", func(s *deploy.Step) bool {
		return !slices.ContainsFunc(s.Bootstrappers(), func(doc document.Document) bool {
			_, syncs := syncOf(s.Session, doc)
			return syncs && bytes.Contains(s.Text(s.InTree(doc.File())), []byte("postBuild"))
		})
	})
}

func eachSchedulingValue(node *document.Node, schedules bool, visit func(*document.Node)) {
	if schedules && node.Scalar().Text != "" {
		visit(node)
	}
	for _, item := range node.List() {
		eachSchedulingValue(item, schedules, visit)
	}
	for _, field := range node.Entries() {
		_, isScheduling := workloads.SchedulingField(field.Key.Text)
		eachSchedulingValue(field.Value, schedules || isScheduling, visit)
	}
}
