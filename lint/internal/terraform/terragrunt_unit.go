package terraform

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file does what Terragrunt does before it starts Terraform.
// https://github.com/gruntwork-io/terragrunt/blob/v1.0.6/internal/runner/run/run.go

// openUnit returns the configuration in the root's folder, or nil.
func (r *run) openUnit() *config {
	if file := path.Join(r.of.dir, terragruntFile); r.files.tree.IsFile(file) {
		r.unit = r.readConfig(file, r.files.start(file))
	}
	return r.unit
}

// resolveSource finds a module, a unit or a stack that the file names.
func (c *config) resolveSource(written value, root string) Resolved {
	source := written.Scalar()
	if c.files.tree.IsDir(c.pathOf(written)) && !path.IsAbs(source.Text) {
		source.Text = "./" + source.Text // unlike Terraform, it needs no dot before a path
	}
	return c.files.resolve(c.dir(), Call{Source: source, Root: root})
}

// workingCopy returns the module that Terraform is run in: the files of the source, then the unit's own, and then
// those that it generates.
func (r *run) workingCopy() *module {
	all := folder{}
	if source := r.unit.source(); source.Present() {
		r.deployed = new(r.unit.resolveSource(source, r.of.dir))
	}
	switch {
	case r.deployed == nil:
	case r.deployed.Dir != "":
		r.dirs.work, all = r.deployed.Dir, r.files.folder(r.deployed.Dir)
	case r.deployed.Missing, r.deployed.Doubt.Exists() && !r.unit.source().Known():
		r.cannotFollow(r.deployed.Doubt.Span, r.deployed.Doubt.Why, r.deployed.Doubt.Remedy)
	}
	r.noteUnreadLayers(r.unit)
	maps.Copy(all, r.files.folder(r.of.dir))
	for _, each := range r.unit.section("generate").Fields {
		r.generate(each.Value, all)
	}
	return newModule(r.dirs.work, all)
}

func (r *run) noteUnreadLayers(c *config) {
	for _, layer := range c.layers() {
		if !r.files.tree.IsFile(layer.file) {
			why, remedy := Explain(layer.unknown.Value)
			r.cannotFollow(layer.unknown.Span, why, remedy)
		}
	}
}

func (r *run) cannotFollow(at model.Span, why string, remedy model.Remedy) {
	r.broken = append(r.broken, Broken{Unread: model.NotRead(at, why, remedy)})
}

// settingsFile is named as one that makes no resource.
var settingsFile = regexp.MustCompile(`provider|backend|version|state`)

// quoteHoles puts each hole of a generated text in a string, where it evaluates to a hole again.
func quoteHoles(text string) string {
	var quoted strings.Builder
	for line := range strings.Lines(text) {
		done := 0
		for _, at := range firstHole.FindAllStringIndex(line, -1) {
			if strings.Count(line[:at[0]], `"`)%2 == 0 {
				quoted.WriteString(line[done:at[0]] + `"` + line[at[0]:at[1]] + `"`)
				done = at[1]
			}
		}
		quoted.WriteString(line[done:])
	}
	return quoted.String()
}

// generate adds the file of a generate block.
// https://github.com/gruntwork-io/terragrunt/blob/v1.0.6/internal/codegen/generate.go
func (r *run) generate(block value, into folder) {
	name, contents := path.Clean(block.Str("path")), block.Get("contents")
	_, exists := into[name]
	isKept := exists && block.Str("if_exists") == "skip"
	isRead := path.Dir(name) == "." && isOfModule(name)
	if !isRead || isKept || contents == nil || block.Get("disable").Scalar().True() {
		return
	}
	written := contents.Text
	if !contents.Known() {
		written = quoteHoles(written)
	}
	shown := path.Join(generatedFiles, r.of.dir, name)
	r.generated[shown], r.hasForeign = contents, true
	parse := func() parsed { return parseBody(shown, []byte(written)) }
	into[name] = parallel.Once(&r.files.bodies, shown+"\n"+written, parse)
	if into[name].broken == nil {
		r.texts[shown] = []byte(written)
		return
	}
	delete(into, name)
	if !settingsFile.MatchString(name) {
		why := "the file " + name + " that it generates does not parse, or is not known"
		r.cannotFollow(block.Span, why, model.RemedyShowJSON)
	}
}

// extraArguments returns the extra_arguments blocks that hold for a plan. One replaces another of its name.
func (c *config) extraArguments() []value {
	byName := document.NewMap(c.span())
	for _, layer := range c.layers() {
		for _, settings := range layer.blocks("terraform") {
			for _, block := range blocksOf(settings.Body, "extra_arguments") {
				body := scope{instance: layer.instance}.body(block.Body, spanOf(block.TypeRange))
				byName.Put(model.Literal(strings.Join(block.Labels, "")), body)
			}
		}
	}
	var all []value
	for _, each := range byName.Fields {
		commands := each.Value.Get("commands")
		applies := func(command value) bool { return command.Text == "apply" || command.Text == "plan" }
		if commands.Incomplete() || slices.ContainsFunc(commands.List(), applies) {
			all = append(all, each.Value)
		}
	}
	return all
}

// environment returns the variables that Terraform gets as TF_VAR_*. An input does not replace one that is set.
func (c *config) environment() value {
	return c.once("environment", c.span(), func(scope) value {
		variables := c.mergeAll(c.span(), c.inputs())
		for _, extra := range c.extraArguments() {
			for _, field := range extra.Get("env_vars").Entries() {
				if name, found := strings.CutPrefix(field.Key.Text, "TF_VAR_"); found {
					c.put(variables, text(name, field.Key.Span).Value, fromCommandLine(field.Value))
				}
			}
		}
		return variables
	})
}

// arguments returns what each -var and -var-file sets, in their order.
func (c *config) arguments() (sets []value) {
	addFile := func(name value) { sets = append(sets, c.variablesAt(c.dirs.find(name.Text), name.Span)) }
	for _, extra := range c.extraArguments() {
		flag := ""
		for _, argument := range c.forReaders(extra.Get("arguments")).List() {
			if strings.HasPrefix(argument.Text, "-") {
				flag, _, _ = strings.Cut(argument.Text, "=")
				argument = argument.Part(min(len(flag)+1, len(argument.Text)), len(argument.Text))
			}
			switch name, _, isPair := strings.Cut(argument.Text, "="); {
			case argument.Text == "":
			case flag == "-var-file":
				addFile(argument)
			case flag == "-var" && isPair:
				set := fromCommandLine(argument.Part(len(name)+1, len(argument.Text)))
				sets = append(sets, document.NewMap(set.Span, entry(name, set)))
			}
		}
		for _, name := range itemsOrHole(c.forReaders(extra.Get("required_var_files"))) {
			addFile(name)
		}
		for _, name := range itemsOrHole(c.forReaders(extra.Get("optional_var_files"))) {
			if !name.Known() || c.files.tree.IsFile(c.dirs.find(name.Text)) {
				addFile(name)
			}
		}
	}
	return sets
}

func itemsOrHole(items value) []value {
	if items.Is(model.Hole) {
		return []value{items}
	}
	return items.List()
}

// fromCommandLine takes a text for a string, unless Terraform may parse it as a list or a map.
func fromCommandLine(written value) value {
	if strings.HasPrefix(written.Text, "[") || strings.HasPrefix(written.Text, "{") {
		return hole("unknown", written.Span)
	}
	return written
}

func blocksOf(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return list.Without(body.Blocks, func(block *hclsyntax.Block) bool { return block.Type != kind })
}
