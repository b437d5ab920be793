// Package jsonnet is the engine for a jsonnet file.
//
// The text of a file and of its imports is scanned for signs of pods or pools. The file is evaluated in a worker, which
// also lists the literals of its sources. jsonnet tells no positions, so each value of the output gets that of the
// likeliest literal with its text.
package jsonnet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Variable is an external variable or a top-level argument.
type Variable struct {
	Name, Value string
	// Code is set if the value is jsonnet, and not a string.
	Code bool
}

// Settings are what the jsonnet command takes as flags.
type Settings struct {
	ExtVars, TLAs []Variable
	// Libraries are folders of the tree. The last wins.
	Libraries []string
}

// Inputs name a file of the tree to evaluate.
type Inputs struct {
	File string
	Settings
	// Flat is set if the deployer takes only an object or a list of them, as Argo CD does.
	Flat bool
}

// Render emits the objects that the file gives.
func (in Inputs) Render(s *render.Step, job render.Job) {
	at := s.Start(in.File)
	route := job.Route.Entering(at.File)
	found := scanAll(s.Session, in.File, in.Libraries)
	s.Used = append(s.Used, at.File)
	for _, name := range found.imports {
		if IsSource(name) && !s.IsNamed(name) {
			s.Used = append(s.Used, s.Shown(name))
		}
	}
	output, written, doubt := in.evaluate(s, found.imports)
	if doubt != nil {
		owner := job.Owner
		owner.Part = at.File
		if job.Owner.Kind == "" {
			owner = model.Object{Kind: "File", Name: path.Base(in.File), Span: at}
		}
		s.Lacks(owner, route, *doubt).HidesPools = found.signs&ofPools != 0 && doubt.Kind != render.Template
		return
	}
	manifests := manifestsIn(output, "")
	if fields, isMap := output.(map[string]any); isMap && len(manifests) == 0 && fields["kind"] == nil {
		manifests = []manifest{{fields: fields}} // values, or a spec that has no kind
	}
	data := dataAmong(s.Session, found.imports)
	for _, name := range data {
		for _, doc := range s.Parse(name).Docs {
			written.collectData(doc.Root, "", 0)
		}
	}
	positions := newLocator(at, written.All)
	given := map[[2]string]bool{}
	for _, each := range manifests {
		own := route
		own.Namespace = cmp.Or(each.namespace, route.Namespace)
		for _, doc := range document.New(positions.root(each.fields)) {
			object := render.Object{Document: doc, Route: own}
			if doc.Object().Span.File != at.File {
				object.Route = own.SeenThrough(at, at.File)
			}
			s.Objects = append(s.Objects, object)
			given[[2]string{doc.Kind, doc.Object().Name}] = true
		}
	}
	// An imported manifest is judged through the output only if it is found there.
	isGiven := func(doc document.Document) bool {
		return doc.Kind != "" && given[[2]string{doc.Kind, doc.Object().Name}]
	}
	for _, name := range data {
		docs := s.Parse(name).Docs
		if len(docs) > 0 && list.All(docs, isGiven) {
			s.Used = append(s.Used, s.Shown(name))
		}
	}
}

// dataAmong returns the imports that are the user's YAML or JSON, and may hold a value that matters.
func dataAmong(s *render.Session, imports []string) []string {
	const small = 64 << 10 // a larger file without signs is most likely a dashboard
	return list.Filter(imports, func(name string) bool {
		isData := render.IsYAML(name) || path.Ext(name) == ".json"
		if !isData || isVendored(name) {
			return false
		}
		return len(s.Text(name)) <= small || scan(s, name).signs != 0
	})
}

// evaluate returns the file's value and the literals of its sources, or else a doubt that has been noted.
func (in Inputs) evaluate(s *render.Step, imports []string) (output any, written literals, doubt *model.Doubt) {
	at := s.Start(in.File)
	inputs := append([]string{in.File}, imports...)
	secrets := func() []string {
		return list.FlatMap(inputs, func(name string) []string { return s.Confidential().Text(s.Shown(name)).Values() })
	}
	// No reader takes a CRD, so one matters only where every object does, as to a policy.
	whole := s.Matters(document.Chunk{Text: []byte("kind: CustomResourceDefinition\n")})
	task := evaluateTask{in.File, in.Settings, whole}
	files, failed := s.Attempt(task, in.reader(s.Session), secrets, at, path.Base(in.File))
	if failed != nil {
		doubt = &failed.Doubt
		in.explain(s, doubt)
		digests := list.Map(inputs, func(name string) string { return source.Digest(s.Text(name)) })
		failed.Inputs = source.Digest([]byte(strings.Join(digests, "")))
		s.Unread = append(s.Unread, *failed)
	}
	if len(files) == 0 {
		return nil, written, doubt
	}
	decoder := json.NewDecoder(bytes.NewReader(files[0].Data))
	decoder.UseNumber()
	why := ""
	if err := cmp.Or(decoder.Decode(&output), json.Unmarshal(files[1].Data, &written)); err != nil {
		why = "its output cannot be read: " + err.Error()
	} else if in.Flat && !isFlat(output) {
		why = "it gives neither an object with a kind nor a list of them, which is all that Argo CD takes"
	}
	if why != "" {
		failure := render.Unplaced(render.FailedBuild, at, path.Base(in.File)+": "+why)
		s.NoteDoubt(failure)
		return nil, written, &failure
	}
	for i, each := range written.All {
		file, _ := s.Tree.Resolve(each.Span.File) // the worker has read it
		written.All[i].Span.File = s.Shown(file)
	}
	return output, written, nil
}

// explain gives a failure a better kind or remedy, where its cause has one.
func (in Inputs) explain(s *render.Step, doubt *model.Doubt) {
	isVendor := func(dir string) bool { return path.Base(dir) == "vendor" }
	says := func(text string) bool { return strings.Contains(doubt.Why, text) }
	switch {
	case says("Undefined external variable") || says("Missing argument"):
		doubt.Kind = render.UnknownInput
	case says(notFound) && slices.ContainsFunc(in.Libraries, isVendor):
		doubt.Kind, doubt.Remedy = render.MissingSource, model.RemedyRender.After("commit the vendor folder, or ")
	case says(in.File+":") && document.Chunk{Text: s.Text(in.File)}.Mentions("{% ", "{%- ", "<% ", "<%- "):
		doubt.Kind = render.Template
	}
}

// leaves reports whether a path lies outside the repository or the fetched source of a file.
func leaves(top, name string) bool { return source.MountOf(name) != source.MountOf(top) }

func (in Inputs) reader(s *render.Session) func(string) worker.Entry {
	return func(name string) worker.Entry {
		if leaves(in.File, name) {
			return worker.Entry{}
		}
		data, err := s.Tree.ReadFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return worker.Entry{}
		case err != nil:
			return worker.Entry{Data: []byte(err.Error())}
		}
		if IsSource(name) {
			data = document.WithLineFeeds(data)
		}
		return worker.Entry{Exists: true, Data: data}
	}
}
