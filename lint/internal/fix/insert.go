package fix

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// enclosing returns the maps and lists around a position, innermost first. It finds none in a template.
func (f *file) enclosing(at model.Span) []*document.Node {
	if f.docs == nil && !terraform.IsFile(f.name) && !strings.Contains("/"+f.name, "/templates/") {
		f.docs, _ = document.ParseFile(f.name, f.text) // the documents before a broken one will do
	}
	later := sort.Search(len(f.docs), func(i int) bool { return f.docs[i].Root.Span.Compare(at) > 0 })
	for _, doc := range f.docs[max(later-1, 0):] {
		if around := nodesAround(doc.Root, at); around != nil && !doc.Template && !at.Derived {
			return around
		}
	}
	return nil
}

func nodesAround(node *document.Node, at model.Span) []*document.Node {
	// An alias has the position of its anchor, so the item that is found by position is only the likeliest.
	later := sort.Search(len(node.Items), func(i int) bool { return node.Items[i].Span.Compare(at) > 0 })
	children := slices.Clone(node.Items[max(later-1, 0):later])
	for _, field := range node.Fields {
		atKey := field.Key.Span.Compare(at) == 0 && !field.Key.Span.Derived
		atValue := field.Value.Span.Compare(at) == 0 && !field.Value.Span.Derived && field.Value.Span.Width > 0
		if atKey || atValue {
			return []*document.Node{node}
		}
		children = append(children, field.Value)
	}
	for _, some := range [][]*document.Node{children, node.Items[:max(later-1, 0)], node.Items[later:]} {
		for _, child := range some {
			if around := nodesAround(child, at); around != nil {
				return append(around, node)
			}
		}
	}
	return nil
}

func (f *file) isFlow(node *document.Node) bool {
	return strings.HasPrefix(f.lineFrom(node.Span), "{") || strings.HasPrefix(f.lineFrom(node.Span), "[")
}

func (f *file) newline(indent int) string { return f.lineEnd + strings.Repeat(" ", indent) }

func before(span model.Span, text string) Change {
	span.Width = 0
	return Change{span, text}
}

func after(span model.Span, text string) Change {
	span.Column += span.Width
	return before(span, text)
}

// endOfLine is the place after a line's comment, and before its line end.
func (f *file) endOfLine(span model.Span) model.Span {
	span.Column, span.Width = utf8.RuneCountInString(strings.TrimSuffix(f.lines[span.Line-1], "\r"))+1, 0
	return span
}

func (f *file) field(name, text string) string { return f.scalar(name) + ": " + f.scalar(text) }

func (f *file) addField(edit model.Edit) (Change, bool) {
	around := f.enclosing(edit.At.Span)
	switch {
	case around == nil || around[0].Span.Derived || around[0].Field(edit.Name) != nil:
		return Change{}, false
	case f.isFlow(around[0]):
		return after(edit.At.Span, ", "+f.field(edit.Name, edit.Text)), true
	}
	return after(f.endOfLine(edit.At.Span), f.newline(around[0].Span.Column-1)+f.field(edit.Name, edit.Text)), true
}

// addToleration puts the new toleration last, since a patch or a template may address the others by their index.
func (f *file) addToleration(edit model.Edit) (Change, bool) {
	around := f.enclosing(edit.At.Span)
	at := slices.IndexFunc(around, func(node *document.Node) bool {
		return node.Get("nodeSelector").Filled() || node.Get("affinity").Filled()
	})
	if at < 0 || around[at].Span.Derived {
		return Change{}, false
	}
	spec := around[at]
	fields := tolerationFields(edit.Taint, f.scalar)
	inline := "{" + strings.Join(fields, ", ") + "}"
	block := func(indent int) string { return "- " + strings.Join(fields, f.newline(indent+2)) }
	written, sibling := spec.Field("tolerations"), spec.Field("nodeSelector")
	if sibling == nil {
		sibling = spec.Field("affinity")
	}
	indent := sibling.Key.Span.Column - 1
	switch {
	case written == nil && !spec.Get("containers").Present() && !isInWorkload(around[at:]):
		return Change{}, false // these are Helm values, and the chart may not read a tolerations key
	case written == nil && f.isFlow(spec):
		return before(sibling.Key.Span, f.scalar("tolerations")+": ["+inline+"], "), !sibling.Key.Span.Derived
	case written == nil:
		text := "tolerations:" + f.newline(indent+2) + block(indent+2) + f.newline(indent)
		return before(f.withComments(sibling.Key.Span), text), !sibling.Key.Span.Derived
	case written.Value.Is(model.Null) && !f.isFlow(spec) && bareKey.MatchString(f.lineFrom(written.Key.Span)):
		return after(f.endOfLine(written.Key.Span), f.newline(indent+2)+block(indent+2)), !written.Key.Span.Derived
	case written.Value.Span.Derived || !written.Value.Is(model.List):
		return Change{}, false
	case !f.isFlow(written.Value):
		dash := written.Value.Span.Column - 1
		return after(f.endOfBlockList(written.Value.Span), f.newline(dash)+block(dash)), true
	case len(written.Value.Items) > 0:
		inline = ", " + inline
	}
	end, found := f.endOfFlowItems(written.Value.Span)
	return before(end, inline), found
}

// TolerationFields returns the narrowest toleration of a taint, as fields of YAML.
func TolerationFields(taint *model.Taint) []string { return tolerationFields(taint, Scalar) }

func tolerationFields(taint *model.Taint, scalar func(string) string) []string {
	field := func(name, text string) string { return scalar(name) + ": " + scalar(text) }
	match := field("value", taint.Value.Text)
	if taint.Value.Empty() || !taint.Value.Known() {
		match = field("operator", "Exists")
	}
	return []string{field("key", taint.Key.Text), match, field("effect", taint.KubernetesEffect())}
}

var bareKey = regexp.MustCompile(`^tolerations:\s*(#.*)?$`)

// isInWorkload reports whether the outermost of the enclosing nodes is a workload of a known kind, or a patch of one.
func isInWorkload(around []*document.Node) bool {
	return workloads.Reads(around[len(around)-1].Str("kind"))
}

// withComments moves the position of a key up to the comments that belong to it.
func (f *file) withComments(key model.Span) model.Span {
	indent := strings.Repeat(" ", key.Column-1)
	startsWith := func(line int, prefix string) bool { return strings.HasPrefix(f.lines[line-1], prefix) }
	for key.Line > 1 && startsWith(key.Line, indent) && startsWith(key.Line-1, indent+"#") {
		key.Line--
	}
	return key
}

// mergeLists merges two insertions of tolerations at the same position into one.
func mergeLists(first, second Change) (Change, bool) {
	switch {
	case first.Span != second.Span || first.Span.Width > 0:
		return first, false
	case strings.HasPrefix(first.Text, "tolerations:\r") || strings.HasPrefix(first.Text, "tolerations:\n"):
		first.Text = strings.TrimRight(first.Text, " \r\n") + strings.TrimPrefix(second.Text, "tolerations:")
	case strings.HasSuffix(first.Text, "], "):
		_, item, _ := strings.Cut(second.Text, "[")
		first.Text = strings.TrimSuffix(first.Text, "], ") + ", " + item
	case strings.HasSuffix(first.Text, "}") && strings.HasPrefix(second.Text, "{"):
		first.Text += ", " + second.Text
	default:
		first.Text += second.Text
	}
	return first, true
}
