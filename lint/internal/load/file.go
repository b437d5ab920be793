package load

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

func isManifest(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return path.Base(name) != config.FileName
	}
	return false
}

// readable reports whether a file is of a type that is read. One that the user names is read whatever its name.
func (r Request) readable(name string) bool {
	return isManifest(name) || pools.IsScript(name) || name == r.Named || slices.Contains(r.Tree.Spec.Named, name)
}

func (c *Contents) skip(file, reason string) {
	c.Skipped = append(c.Skipped, model.Skipped{File: file, Reason: reason})
}

func (c *Contents) unread(unread model.Unread) {
	c.Unread = append(c.Unread, unread)
	c.skip(unread.Span.File, unread.Reason)
}

func (r Request) readFile(name string) *Contents {
	contents, file := &Contents{}, path.Join(r.Prefix, name)
	// A file and a link to it are one file.
	if target, err := r.Tree.Resolve(name); err == nil && target != name && r.Wants(target) && r.readable(target) && r.Tree.IsFile(target) {
		return contents
	}
	data, err := r.Tree.ReadFile(name)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		contents.unread(model.Unread{
			Span: model.Span{File: file, Line: 1, Column: 1}, Reason: err.Error(), Broken: true,
			Help: "split the file, or list it under exclude in " + config.FileName,
		})
	case err != nil:
		contents.skip(file, err.Error())
	default:
		text := document.Decode(data)
		contents.Files, contents.Suppressions = 1, suppression.InComments(file, text)
		if pools.IsScript(name) {
			contents.TaintLists = pools.ReadScript(file, text)
		} else {
			r.readManifests(contents, file, text)
		}
	}
	return contents
}

func (r Request) readManifests(into *Contents, file string, text []byte) {
	if terraform.IsState(text) {
		if r.ReadsStates {
			into.Add(r.readRoot(terraform.ReadState(file, text, wantsResource)))
		}
		return
	}
	for chunk := range document.Split(text) {
		kinds := chunk.Kinds()
		isWorkload, isSpec := slices.ContainsFunc(kinds, workloads.Reads), pools.LooksLikeSpec(chunk, kinds)
		if !isWorkload && !isSpec && (!r.KeepManifests || len(kinds) == 0) && (chunk.HasTopKey("kind") || !pools.MayBeSpec(chunk)) {
			continue
		}
		docs, failure := chunk.Parse(file)
		if failure != nil && (isWorkload || isSpec) {
			into.failed(failure, isSpec)
		} else if failure != nil && len(kinds) > 0 {
			into.skip(file, failure.Reason)
		}
		for _, doc := range docs {
			r.extract(into, doc)
		}
	}
}

func mayMatter(chunk document.Chunk, kinds []string) bool {
	return slices.ContainsFunc(kinds, workloads.Reads) || pools.LooksLikeSpec(chunk, kinds)
}

func (c *Contents) unreadablePools(file, unit string) {
	c.Groups = append(c.Groups, &pools.Group{Source: file, Unit: unit, Unreadable: true, OpenBecause: "a pool spec could not be read"})
}

const renderHelp = "render it and check the output: COMMAND | taintlint -"

func (c *Contents) failed(failure *document.Error, isSpec bool) {
	unread := model.Unread{Span: failure.Span, Reason: failure.Reason, Broken: true, Help: "mend the syntax here; kubectl would refuse the file too"}
	switch {
	case failure.Limit:
		unread.Help = "simplify the file, or list it under exclude in " + config.FileName
	case failure.Template:
		unread = model.Unread{Span: failure.Span, Reason: "a template that does not parse until it is rendered", Help: renderHelp}
	}
	c.unread(unread)
	if isSpec {
		c.unreadablePools(failure.Span.File, "")
	}
}

// extract takes the small model out of a document, so that its nodes can be dropped.
func (r Request) extract(c *Contents, doc document.Document) {
	found := workloads.Read(doc)
	if r.KeepManifests && doc.Kind != "" && !doc.Template && doc.Group() != "taintlint" {
		if whole, err := json.Marshal(doc.Root.Plain()); err == nil {
			c.Manifests = append(c.Manifests, model.Manifest{Object: doc.Object(), JSON: whole})
		}
	}
	c.Workloads = append(c.Workloads, found...)
	c.Suppressions = append(c.Suppressions, suppression.InAnnotation(doc, found)...)
	if doc.Template && len(found) > 0 {
		c.unread(model.Unread{Span: found[0].Span, Reason: "a template, so only its literal values are checked", Help: renderHelp})
	}
	if class := workloads.ReadRuntimeClass(doc); class != nil {
		c.RuntimeClasses = append(c.RuntimeClasses, class)
	}
	if pools.Concerns(doc) {
		c.specs = append(c.specs, doc)
	}
}
