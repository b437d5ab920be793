package terraform

import (
	"cmp"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// This file moves positions out of the files that nobody can edit: those of fetched modules, and generated ones.

// generatedFiles is the folder of the names that generated files have in positions.
const generatedFiles = "@generated/"

// enter notes how a module was found. at is where it is called.
func (in *instance) enter(at model.Span, resolved Resolved) {
	caller := cmp.Or(in.parent, in)
	in.entry, in.doubts = caller.visibleAt(at), caller.doubts
	if resolved.Doubt.Why != "" {
		resolved.Doubt.Span = in.entry
		in.doubts = append(slices.Clip(in.doubts), resolved.Doubt)
	}
	in.hasForeign = in.hasForeign || source.IsRemote(resolved.Dir)
}

// visibleAt returns the place in the user's files that stands for one in the module.
func (in *instance) visibleAt(span model.Span) model.Span {
	if source.IsRemote(span.File) {
		return in.entry
	}
	return in.userSpan(span, in.entry)
}

// userSpan returns where generated text is written, and standIn for a place in a fetched module.
func (e *evaluator) userSpan(span, standIn model.Span) model.Span {
	if contents := e.generated[span.File]; contents != nil {
		return placeIn(contents, span)
	}
	if source.IsRemote(span.File) {
		standIn.Derived, standIn.StandIn = true, crc32.ChecksumIEEE([]byte(span.String()))|1
		return standIn
	}
	return span
}

// placeIn returns where a part of a computed text is written.
func placeIn(contents value, part model.Span) model.Span {
	start, number := 0, 1
	for line := range strings.Lines(contents.Text) {
		if number == part.Line {
			start += len(string([]rune(line)[:min(part.Column-1, len([]rune(line)))]))
			piece := contents.Part(start, start).Pieces()[0]
			piece.Span.Derived = part.Derived || !piece.Verbatim || strings.Contains(line, "${")
			if !piece.Span.Derived {
				piece.Span.Width = part.Width
			}
			return piece.Span
		}
		start, number = start+len(line), number+1
	}
	return contents.Span
}

// inUserFiles applies userSpan to all of a value.
func (e *evaluator) inUserFiles(v value, standIn model.Span) value {
	if !e.hasForeign {
		return v
	}
	return v.Map(func(part value) value {
		part.Span = e.userSpan(part.Span, standIn)
		for i, field := range part.Fields {
			part.Fields[i].Key.Span, part.Fields[i].Earlier = e.userSpan(field.Key.Span, standIn), nil
		}
		if part.Origin == nil {
			return part
		}
		origin := &document.Origin{Encoded: e.inUserFiles(part.Origin.Encoded, standIn)}
		for _, piece := range part.Origin.Pieces {
			piece.Span = e.userSpan(piece.Span, standIn)
			piece.Verbatim = piece.Verbatim && !piece.Span.Derived
			origin.Pieces = append(origin.Pieces, piece)
		}
		part.Origin = origin
		return part
	})
}

// addBroken notes a file that does not parse. One of a fetched module is not the user's to mend.
func (r *run) addBroken(broken Broken, call model.Span) {
	if source.IsRemote(broken.Span.File) {
		reason := "the file " + path.Base(broken.Span.File) + " of this module does not parse"
		broken.Unread = model.NotRead(call, reason, model.RemedyShowJSON)
	}
	r.broken = append(r.broken, broken)
}
