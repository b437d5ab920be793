package render

import (
	"cmp"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// StandIn moves every position in a fetched source to the user's file that deploys it, since nobody can edit the cache.
// at is for what has no nearer place.
func (o *Output) StandIn(at model.Span) {
	for i := range o.Objects {
		o.Objects[i].standIn(at)
	}
	o.StandInForFailures(at)
}

// StandInForFailures is StandIn for what was not rendered.
func (o *Output) StandInForFailures(at model.Span) {
	if at.IsZero() || isRemote(at) {
		return
	}
	for i := range o.Unread {
		unread := &o.Unread[i]
		if isRemote(unread.Span) {
			unread.Why += ", in " + Unmounted(unread.Span.File)
			unread.Span, unread.Broken, unread.Remedy = standIn(unread.Span, at), false, model.RemedyRender
		}
		unread.Why = Unmounted(unread.Why)
	}
	for _, absent := range o.Absent {
		absent.Span, absent.Doubt = standIn(absent.Span, at), doubtAt(absent.Doubt, at)
		absent.Entries = localEntries(absent.Entries)
	}
}

func isRemote(span model.Span) bool { return source.IsRemote(span.File) }

func standIn(span, at model.Span) model.Span {
	if !isRemote(span) {
		return span
	}
	at.Derived, at.StandIn = true, crc32.ChecksumIEEE([]byte(span.String()))|1
	return at
}

func doubtAt(doubt model.Doubt, at model.Span) model.Doubt {
	doubt.Span, doubt.Why = standIn(doubt.Span, at), Unmounted(doubt.Why)
	return doubt
}

func localEntries(entries []string) []string {
	if !slices.ContainsFunc(entries, source.IsRemote) {
		return entries
	}
	return list.Without(entries, source.IsRemote)
}

// mount matches the folder of a fetched source: its name, its version, and a hash.
var mount = regexp.MustCompile(`@remote/([^/@\s]*)@([^/\s]*)~[0-9a-f]+`)

// Unmounted writes the fetched sources that a text names as NAME@VERSION.
func Unmounted(text string) string {
	if !strings.Contains(text, "@remote/") {
		return text
	}
	return mount.ReplaceAllStringFunc(text, func(folder string) string {
		parts := mount.FindStringSubmatch(folder)
		return strings.TrimSuffix(parts[1]+"@"+parts[2], "@")
	})
}

func (o *Object) standIn(at model.Span) {
	for _, via := range o.Via {
		// What the user wrote ends where the first fetched source starts.
		if isRemote(via.Span) && via.Through {
			break
		}
		if via.Through {
			at = via.Span
		}
	}
	if o.Maker != nil && !isRemote(o.Maker.At) {
		at = cmp.Or(o.Maker.At, at)
	}
	remoteObject := o.Root != nil && o.Release == nil && isRemote(o.Root.Span)
	o.Route = o.Route.standIn(at)
	hasSettings := o.Maker != nil && o.Maker.Setting != nil
	switch {
	case remoteObject && !hasSettings:
		o.Maker = &model.Maker{Remote: true, At: at}
		o.Route = o.SeenThrough(at, Unmounted(o.Root.Span.File))
	case o.Maker != nil && isRemote(o.Maker.At): // a release that is itself fetched has no values that the user can set
		o.Maker = &model.Maker{Remote: true, At: at, Versions: o.Maker.Versions}
	}
	o.Root = nodeAt(o.Root, at)
	if o.Release != nil && isRemote(o.Release.Span) {
		release := *o.Release
		release.Span = standIn(release.Span, at)
		o.Release = &release
	}
	// What a source loses of its own text is its own affair.
	losses := o.Losses
	o.Losses = nil
	for _, loss := range losses {
		if !isRemote(loss.Span) {
			loss.Tolerations = nodeAt(document.NewList(at, loss.Tolerations...), at).Items
			o.Losses = append(o.Losses, loss)
		}
	}
}

func (r Route) standIn(at model.Span) Route {
	r.Entries, r.Suppressed = localEntries(r.Entries), nodeAt(r.Suppressed, at)
	if slices.ContainsFunc(r.Doubts, func(doubt model.Doubt) bool { return doubt != doubtAt(doubt, at) }) {
		r.Doubts = slices.Clone(r.Doubts)
		for i, doubt := range r.Doubts {
			r.Doubts[i] = doubtAt(doubt, at)
		}
	}
	if slices.ContainsFunc(r.Via, func(via model.Related) bool { return isRemote(via.Span) }) {
		all := r.Via
		r.Via = nil
		for _, via := range all {
			if isRemote(via.Span) && via.Through {
				r = r.via(model.Related{Span: at, Message: Unmounted(via.Message), Through: true})
			} else if !isRemote(via.Span) {
				r = r.via(via)
			}
		}
	}
	return r
}

// nodeAt copies a tree that holds fetched text, since other objects may share its nodes.
func nodeAt(node *document.Node, at model.Span) *document.Node {
	if !holdsRemote(node) {
		return node
	}
	return node.Map(func(copied *document.Node) *document.Node {
		if isRemote(copied.Span) {
			copied = &document.Node{
				Value: copied.Value, Fields: copied.Fields, Items: copied.Items, Partial: copied.Partial,
			}
			copied.Span = standIn(copied.Span, at)
		}
		for i, field := range copied.Fields {
			copied.Fields[i].Key.Span = standIn(field.Key.Span, at)
			copied.Fields[i].Earlier = earlierAt(field.Earlier, at)
		}
		return copied
	})
}

func earlierAt(field *document.Field, at model.Span) *document.Field {
	if field == nil {
		return nil
	}
	moved := document.Field{Key: field.Key, Value: nodeAt(field.Value, at), Earlier: earlierAt(field.Earlier, at)}
	moved.Key.Span = standIn(moved.Key.Span, at)
	return &moved
}

func holdsRemote(node *document.Node) bool {
	if node == nil {
		return false
	}
	return isRemote(node.Span) || slices.ContainsFunc(node.Items, holdsRemote) ||
		slices.ContainsFunc(node.Fields, func(field document.Field) bool {
			return isRemote(field.Key.Span) || holdsRemote(field.Value)
		})
}
