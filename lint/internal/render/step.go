package render

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/cputime"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// Step collects what one render gives.
type Step struct {
	*Session
	Output
	// Cluster names the cluster of the config to which the output goes, if the deployer is sent to one.
	Cluster string
}

// Output is the result of a step. Its file names are those of positions.
type Output struct {
	Objects []Object
	// Find finds the referred objects of the source, which Objects may leave out. It may be nil.
	Find Finder
	// Used holds the files that are judged through the objects.
	// Unbuilt holds those of builds that failed, and of unused components.
	Used, Unbuilt []string
	Unread        []model.Unread
	Absent        []*Absent
	// Unresolved holds the names of sources that were not found here.
	Unresolved []string
	// Err ends the run.
	Err error
}

// Object is one deployed object, or the values of a chart that is not here.
type Object struct {
	document.Document
	Route
	// Release is set when the document holds values. It names their owner.
	Release *model.Object
	// Rendered is set on such values if their chart gave its pods. They tell only of the pods that those will start.
	Rendered bool
	// Absent is the chart that such values are for, if it gave no pods.
	Absent *Absent
	// Fragment is set on a patch that applies to nothing here.
	Fragment bool
	Losses   []Loss
}

// Absent is a source, or a part of one, whose pods are not known.
type Absent struct {
	// Object is what deploys the source, or else the source itself.
	model.Object
	Entries []string
	Doubt   model.Doubt
	// Remote is where it can be fetched, if it is kept elsewhere.
	Remote Ref
	// HidesPools is set if it seems to define pools.
	HidesPools bool
}

// Note says what was not rendered.
func (s *Step) Note(at model.Span, why string) { s.NoteDoubt(model.Doubt{Span: at, Why: why}) }

// NoteDoubt is Note for what a doubt says.
func (s *Step) NoteDoubt(doubt model.Doubt) {
	if doubt.Remedy != model.RemedyFetch {
		doubt.Remedy = model.RemedyRender
	}
	s.NoteWithRemedy(doubt)
}

// NoteWithRemedy is NoteDoubt with the doubt's own remedy as the help.
func (s *Step) NoteWithRemedy(doubts ...model.Doubt) {
	for _, doubt := range doubts {
		s.Unread = append(s.Unread, model.Unread{Doubt: doubt})
	}
}

// Refuse reports a field for which a tool is proven to refuse a deployment, and returns the doubt that this leaves.
func (s *Step) Refuse(tool string, at model.Span, reason string, remedy model.Remedy) model.Doubt {
	doubt := Unplaced(FailedBuild, at, reason)
	doubt.Remedy = remedy
	s.Unread = append(s.Unread, model.Unread{Doubt: doubt, RefusedBy: tool})
	return doubt
}

// Lacks records that the pods of an object are not known.
func (s *Step) Lacks(object model.Object, route Route, doubt model.Doubt) *Absent {
	absent := &Absent{Object: object, Entries: route.Entries, Doubt: doubt}
	s.Absent = append(s.Absent, absent)
	return absent
}

// Skip is Lacks with a note.
func (s *Step) Skip(object model.Object, route Route, doubt model.Doubt) *Absent {
	s.NoteDoubt(doubt)
	return s.Lacks(object, route, doubt)
}

// Try takes a task's result from the cache, or else runs it in a worker. It records nothing.
func (s *Session) Try(task worker.Task, read func(string) worker.Entry) (worker.Result, error) {
	limit := cmp.Or(s.Limit, cputime.DefaultLimit)
	result, err := s.Renders.Do(task, limit, read, func(read cache.Reader) (worker.Result, error) {
		return s.Workers.Run(s.Context, task, limit, read)
	})
	if err != nil || result.Crashed {
		s.Tree.MarkVolatile()
	}
	return result, err
}

// Finished counts a build or render.
func (s *Session) Finished() {
	if s.Progress != nil {
		s.Progress()
	}
}

// MarkInputs gives the digest of a render's inputs to what is unread from an index on.
// It works that out only if there is any.
func (s *Step) MarkInputs(first int, digest func() string) {
	digest = sync.OnceValue(digest)
	for i := first; i < len(s.Unread); i++ {
		s.Unread[i].Inputs = digest()
	}
}

// Work is Attempt, and notes a failure as it is.
func (s *Step) Work(
	task worker.Task, read func(string) worker.Entry, secrets func() []string, at model.Span, what string,
) ([]worker.File, *model.Doubt) {
	files, failure := s.Attempt(task, read, secrets, at, what)
	if failure == nil {
		return files, nil
	}
	s.Unread = append(s.Unread, *failure)
	return files, &failure.Doubt
}

// Attempt runs a task in a worker, and leaves it to the caller to note a failure.
// secrets returns the task's confidential inputs, which a library may quote in an error.
func (s *Step) Attempt(
	task worker.Task, read func(string) worker.Entry, secrets func() []string, at model.Span, what string,
) ([]worker.File, *model.Unread) {
	result, err := s.Try(task, read)
	s.Finished()
	if limit, exceeded := errors.AsType[worker.LimitError](err); exceeded {
		doubt := Unplaced(FailedBuild, at, what+": "+string(limit))
		doubt.Remedy = model.Advice("simplify it, or see limits and exclude in .taintlint.yaml")
		return nil, &model.Unread{Doubt: doubt, Broken: true, Stopped: true}
	}
	if err != nil {
		s.Err = cmp.Or(s.Err, fmt.Errorf("%s was not rendered: %w", what, err))
	}
	if result.Failure == "" {
		return result.Files, nil
	}
	result.Failure = confidential.Scrub(result.Failure, secrets())
	doubt := Unplaced(FailedBuild, at, what+" does not build: "+brief(result.Failure))
	if len(result.Files) > 0 {
		doubt = Partial(FailedBuild, at, what+" was rendered in part: "+brief(result.Failure))
	}
	return result.Files, &model.Unread{Doubt: doubt}
}

// brief keeps the end of a long error, which is where the libraries put the cause.
func brief(failure string) string {
	words := strings.Fields(failure)
	text := strings.Join(words, " ")
	for len(text) > 240 && len(words) > 1 {
		words = words[1:]
		text = "… " + strings.Join(words, " ")
	}
	return text
}
