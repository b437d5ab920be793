package reader

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/helmfile"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/scripts"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func isManifest(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return path.Base(name) != config.FileName
	case ".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".template", ".gotmpl", ".tftpl", ".envsubst", ".in":
		return templateName.MatchString(name)
	}
	return false
}

var templateName = regexp.MustCompile(`(?i)\.ya?ml\.\w+$`)

// readable reports whether a file is of a type that is read. One that the user names is read whatever its name.
func (r Request) readable(name string) bool {
	return isManifest(name) || scripts.IsScript(name) || r.isNamed(name)
}

// lists reports whether a file is read under its own name.
func (r Request) lists(name string) bool {
	_, isPassedOver := r.passesOver(name, map[string]string{})
	return r.Wants(name) && r.readable(name) && r.Tree.IsFile(name) && !isPassedOver
}

// chartOf returns the folder of the chart that a file is a template or the default values of, or "".
func (r Request) chartOf(name string) string {
	dir, _, isTemplate := strings.Cut("/"+name, "/templates/")
	if !isTemplate {
		dir = path.Dir(name)
		if path.Base(name) != "values.yaml" {
			return ""
		}
	}
	dir = path.Clean("./" + dir)
	if r.Tree.IsFile(path.Join(dir, "Chart.yaml")) {
		return dir
	}
	return ""
}

func (r Request) readKept(name string, onlyComments bool) *Contents {
	// A file and a link to it are one file.
	if target, err := r.Tree.Resolve(name); err == nil && target != name && r.lists(target) {
		return &Contents{}
	}
	shown := path.Join(r.Prefix, name)
	holdsIt := func(p Place) bool { return r.holds(p, shown) || p.Path == name }
	part := r.usual
	if places := list.Filter(r.Places, holdsIt); places != nil || r.deployment.fragment {
		part = r.part(Request{Places: places, PriorState: r.PriorState, deployment: r.deployment})
	}
	type reading struct {
		name                  string
		onlyComments, isNamed bool
	}
	return r.markShapes(kept(r.session, part, reading{name, onlyComments, r.isNamed(name)}, func(r Request) *Contents {
		return r.noticingShapes(func(r Request) *Contents { return r.readFile(name, onlyComments) })
	}))
}

func (r Request) readFile(name string, onlyComments bool) *Contents {
	contents, file := &Contents{}, path.Join(r.Prefix, name)
	data, err := r.Tree.ReadFile(name)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		contents.unread(model.Broken(model.Span{File: file, Line: 1, Column: 1}, err.Error(),
			model.Advice("split the file, or list it under exclude in "+config.FileName)))
		return contents
	case err != nil:
		contents.skip(file, err.Error())
		return contents
	}
	text := document.Decode(data)
	contents.Files, contents.Suppressions = 1, suppression.InComments(file, text)
	if !scripts.IsScript(name) {
		contents.TaintLists = scripts.Labels(file, text)
		contents.hidesFromBuild = len(contents.TaintLists) > 0
	}
	whole, isHelmfile := helmfile.InFile(file, text)
	switch {
	case onlyComments:
		r.noteEncrypted(contents, file, text)
	case isHelmfile && r.chartOf(name) == "":
		contents.deployers = append(contents.deployers, whole)
	case scripts.IsScript(name):
		contents.addPools(scripts.Read(file, text))
	default:
		r.besideChart(name).readManifests(contents, file, text)
		contents.noteUnreadCluster(file, text, "")
		contents.noteDamagedSnapshot(file, text)
		if r.isNamed(name) {
			r.skipIfBarren(contents, file, text)
		}
	}
	return contents
}

// besideChart returns the request for a file that may be values for a chart beside it, whose defaults may add tolerations.
func (r Request) besideChart(name string) Request {
	dir := path.Dir(name)
	// No cluster gets the values with which chart-testing tries a chart.
	if path.Base(dir) == "ci" && r.Tree.IsFile(path.Join(dir, "../Chart.yaml")) {
		r.deployment.fragment = true
	}
	if !r.Tree.IsFile(path.Join(dir, "Chart.yaml")) {
		return r
	}
	captured := r // so that r stays off the heap for all other files
	r.deployment.defaultedParts = sync.OnceValue(func() []string { return captured.toleratingParts(dir) })
	return r
}

// readUnbuilt reads a file of a build that failed, for the validity rules alone. The failure has been reported.
func (r Request) readUnbuilt(name string) *Contents {
	r.deployment.fragment = true
	r.deployment.Strict = r.chartOf(name) == "" // it is then kustomize's
	contents := r.readKept(name, false)
	if !r.deployment.Strict {
		contents.Unread, contents.Skipped = nil, nil
	}
	return contents
}

func (r Request) readManifests(into *Contents, file string, text []byte) {
	if terraform.IsState(text) {
		r.readState(into, file, text)
		return
	}
	r.noteEncrypted(into, file, text)
	r.deployment.template = templateName.MatchString(file)
	for chunk := range document.Split(text) {
		if r.isInert(chunk) {
			into.noteReferred(chunk.OnlyKind())
			continue
		}
		if odd := chunk.OddSpace(file); odd != nil {
			reported := len(into.Unread)
			r.failedToParse(into, chunk.AsItLooks(), odd)
			into.misspaced = append(into.misspaced, into.Unread[reported:]...)
			continue
		}
		if len(chunk.Text) > largeDocument && r.readLargeList(into, chunk, file) {
			continue
		}
		r.readChunk(into, chunk, file)
	}
}

// arenas are for workloads, which are the bulk of plain files.
var arenas = sync.Pool{New: func() any { return &document.Arena{} }}

func (r Request) readChunk(into *Contents, chunk document.Chunk, file string) {
	inArena := chunk
	if workloads.Reads(chunk.OnlyKind()) {
		inArena.Arena = arenas.Get().(*document.Arena)
	}
	docs, failure := inArena.Parse(file)
	if failure != nil {
		failure.Template = failure.Template || !failure.Limit && r.deployment.template
		r.failedToParse(into, chunk, failure)
	}
	if r.deployment.Strict {
		docs = list.Map(docs, document.AsKustomizeTypes)
	}
	r.extractAll(into, docs, inArena.Arena)
}

// extractAll gives the documents' arena back if nothing is kept of their nodes. It may be nil.
func (r Request) extractAll(into *Contents, docs []document.Document, arena *document.Arena) {
	areDropped := true
	for _, doc := range docs {
		into.noteReferred(doc.Kind)
		areDropped = r.extract(into, doc) && areDropped
	}
	if arena != nil && areDropped {
		arena.Reuse()
		arenas.Put(arena)
	}
}

func (c *Contents) noteReferred(kinds ...string) {
	for _, kind := range kinds {
		if render.IsReferred(kind) && !slices.Contains(c.referred, kind) {
			c.referred = append(c.referred, kind)
		}
	}
}

// failedToParse reports a broken document, unless it seems to have nothing to do with pods.
func (r Request) failedToParse(c *Contents, chunk document.Chunk, failure *document.Error) {
	looks := chunk.AsItLooks()
	c.noteReferred(looks.Kinds()...)
	if seems := r.guess(looks); seems != (likeness{}) || r.Shapes.Cover(failure.Span.File) {
		r.failed(c, chunk, failure, seems)
	}
}

func (r Request) failed(c *Contents, chunk document.Chunk, failure *document.Error, seems likeness) {
	file, isUnsure := failure.Span.File, !seems.workload && !seems.spec
	unread := model.Broken(failure.Span, failure.Reason, model.Remedy{})
	unread.Remedy = model.Advice(cmp.Or(failure.Help, "mend the syntax here; kubectl would refuse the file too"))
	switch {
	case failure.Limit:
		unread.Remedy = model.Advice("simplify the file, or list it under exclude in " + config.FileName)
		unread.Stopped, unread.Inputs = true, source.Digest(chunk.Text)
	case isUnsure && !failure.Template && r.Shapes.Cover(file) && r.Shapes.MayHold(chunk):
		unread.Remedy = model.Advice(cmp.Or(failure.Help, "mend the syntax here, or leave the file out of pods in "+config.FileName))
	case isUnsure && !chunk.Mentions("tolerations:", "nodeSelector:", "HelmRelease"):
		return
	case failure.Template:
		unread = model.NotRead(failure.Span, "a template that does not parse until it is rendered",
			model.RemedyRender)
		for _, doc := range chunk.Blocks(file, "tolerations") {
			r.addWorkloads(c, doc, doc.Object(), r.shaped(doc))
		}
	case isUnsure && !chunk.HasKind(): // it may be meant for something other than YAML's parser
		c.skip(file, failure.Reason)
		return
	}
	c.unread(unread)
	if seems.spec {
		c.unreadablePools(file, deploy.Destination{})
	}
	if seems.workload || seems.deployer {
		unread.Kind = render.FailedBuild
		if !unread.Broken {
			unread.Kind = render.Template
		}
		object := model.Object{Kind: "File", Name: path.Base(file), Span: model.Span{File: file, Line: chunk.Line + 1, Column: 1}}
		r.addAbsent(c, object, unread.Doubt)
	}
}
