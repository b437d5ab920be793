package terraform

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// A pipeline passes some inputs that no file sets. They are holes, unless a root cannot be read without them. It is
// then
// evaluated again with a guess, and all of its blocks get a doubt that says so.

// guessing is how much an evaluation guesses. Each level includes those before it.
type guessing int

const (
	// ofStage takes a variable such as env to be the stage for which the root's tfvars file or folder is named.
	ofStage guessing = iota + 1
	// ofDefaults takes the defaults of get_env. They are there to be replaced, so no warning may rest on them.
	ofDefaults
)

// evaluate returns a root, with the guesses that show more of it.
func (f *files) evaluate(of evaluation, atOnce int) *Root {
	e := f.newEvaluator(atOnce)
	root := e.evaluate(of)
	for _, level := range []guessing{ofStage, ofDefaults} {
		if !e.guesses[level].Exists() {
			continue
		}
		e = f.newEvaluator(atOnce)
		e.guessing = level
		guessed := e.evaluate(of)
		followsMore := len(guessed.Broken) < len(root.Broken) && guessed.Stopped == nil
		if followsMore || f.request.ShowsMore(guessed, root) {
			root = guessed
		}
	}
	return root
}

// guess notes that a value could be guessed, and returns it if it is. Otherwise it returns nil.
func (e *evaluator) guess(level guessing, v value, why string, allows model.Severity) value {
	e.guesses[level] = model.Doubt{
		Kind: "guessed-input", Span: v.Span, Why: why, Remedy: model.RemedyShowJSON, Allows: allows,
	}
	if e.guessing < level {
		return nil
	}
	return v
}

// guessDoubts returns a doubt for each kind of guess that was made.
func (r *run) guessDoubts() []model.Doubt {
	doubts := list.Filter(r.guesses[:r.guessing+1], model.Doubt.Exists)
	for i := range doubts {
		doubts[i].Span = r.top.visibleAt(doubts[i].Span)
	}
	return doubts
}

// stage returns the one that an evaluation is named for, or "".
func (of evaluation) stage() string {
	if of.found && of.environment != "" {
		return path.Base(of.environment)
	}
	names := strings.Split(of.dir, "/")
	for _, file := range of.varFiles {
		names = append(names, strings.Split(optionalFile{name: file.Name}.withoutExtension(), "/")...)
	}
	for _, name := range slices.Backward(names) {
		if words.IsStage(name) {
			return name
		}
	}
	return ""
}

// guessStage returns the value for a variable that has none, or nil. written is how the variable is asked for.
func (r *run) guessStage(name, written string, at model.Span) value {
	if !words.HoldsStage(name) || r.of.stage() == "" {
		return nil
	}
	at.Derived = true
	why := fmt.Sprintf("no file sets %s, so it is taken to be %q", written, r.of.stage())
	return r.guess(ofStage, text(r.of.stage(), at), why, model.Warning)
}

// getEnv never reads the environment. A stage that no name tells picks among maps and files, as a workspace does.
func (c call) getEnv() value {
	var guessed value
	switch name := c.args[0].Text; {
	case words.HoldsStage(name) && c.of.stage() == "":
		return c.workspaceAt(c.at)
	case words.HoldsStage(name):
		guessed = c.guessStage(name, "$"+name, c.at)
	case len(c.args) > 1:
		guessed = c.guess(ofDefaults, c.args[1], "get_env is taken to give its default", model.Note)
	}
	return cmp.Or(guessed, hole(fromEnvironment, c.at))
}
