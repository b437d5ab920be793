package terraform

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// stockFunctions behave in go-cty as in Terraform. They need all of their arguments to be known.
var stockFunctions = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc,
	"min": stdlib.MinFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc, "parseint": stdlib.ParseIntFunc,
	"tonumber": stdlib.MakeToFunc(cty.Number), "tobool": stdlib.MakeToFunc(cty.Bool),

	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc, "substr": stdlib.SubstrFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "strrev": stdlib.ReverseFunc,
	"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "csvdecode": stdlib.CSVDecodeFunc,

	"chunklist": stdlib.ChunklistFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
	"range": stdlib.RangeFunc, "sort": stdlib.SortFunc, "setintersection": stdlib.SetIntersectionFunc,
	"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
}

// call is a call of one of our own functions, which keep known parts and positions.
type call struct {
	scope
	at   model.Span
	args []value
}

type ownFunction struct {
	minArgs int
	run     func(call) value
}

// ownFunctions is filled by init to avoid an initialization cycle through templatefile.
var ownFunctions map[string]ownFunction

func init() {
	same := ownFunction{1, func(c call) value { return c.args[0] }}
	ownFunctions = map[string]ownFunction{
		"try": {1, call.try}, "can": {1, call.can}, "sensitive": same, "nonsensitive": same, "tomap": same,
		"coalesce": {1, call.coalesce}, "coalescelist": {1, call.coalesceList},

		"merge": {0, call.merge}, "concat": {0, call.concat}, "flatten": {1, call.flatten}, "lookup": {2, call.lookup},
		"element": {2, call.element}, "length": {1, call.length}, "keys": {1, call.keys}, "values": {1, call.values},
		"zipmap": {2, call.zipmap}, "one": {1, call.one}, "compact": {1, call.compact}, "distinct": {1, call.distinct},
		"index": {2, call.indexOf}, "contains": {2, call.contains}, "sum": {1, call.sum}, "tolist": {1, call.toList},
		"toset":   {1, func(c call) value { return c.toSet(c.args[0]) }},
		"alltrue": {1, func(c call) value { return c.decide(false) }},
		"anytrue": {1, func(c call) value { return c.decide(true) }},

		"tostring":  {1, func(c call) value { return asText(c.args[0]) }},
		"join":      {2, func(c call) value { return c.concatenate(c.args[1], c.args[0], c.at) }},
		"trimspace": {1, func(c call) value { return c.trimmed(strings.TrimSpace(c.args[0].Text)) }},
		"chomp":     {1, func(c call) value { return c.trimmed(strings.TrimRight(c.args[0].Text, "\r\n")) }},
		"replace":   {3, call.replace}, "split": {2, call.split}, "indent": {2, call.indent},
		"startswith": predicate(strings.HasPrefix), "endswith": predicate(strings.HasSuffix),
		"strcontains": predicate(strings.Contains),

		"md5": hashing(md5.New), "sha1": hashing(sha1.New), "sha256": hashing(sha256.New),
		"base64encode": {1, call.base64Encode}, "base64decode": {1, call.base64Decode},
		"yamlencode": {1, call.yamlEncode}, "yamldecode": {1, call.decode},
		"jsonencode": {1, call.jsonEncode}, "jsondecode": {1, call.decode},

		"provider::kubernetes::manifest_decode":       {1, call.decode},
		"provider::kubernetes::manifest_decode_multi": {1, func(c call) value { return c.decodeAll(c.args[0]) }},

		"abspath": {1, call.absolutePath}, "basename": {1, call.baseName}, "dirname": onText(path.Dir),
		"file": {1, call.file}, "fileexists": {1, call.fileExists}, "fileset": {2, call.fileSet},
		"templatefile": {2, call.templateFile},
	}
}

func (s scope) call(x *hclsyntax.FunctionCallExpr) value {
	at := computedAt(x.Range())
	evaluate := func() value { return document.NewList(at, s.evalAll(x.Args)...) }
	var args []value
	if x.Name == "try" || x.Name == "can" {
		args = s.workspaces.withFallback(evaluate).Items
	} else {
		args = evaluate().Items
	}
	if x.ExpandFinal {
		last := args[len(args)-1]
		if last.Incomplete() {
			return unknownAs(last)
		}
		args = append(args[:len(args)-1], last.Items...)
	}
	if stock, found := stockFunctions[x.Name]; found {
		return s.apply(stock, at, args...)
	}
	own, found := ownFunctions[x.Name]
	if !found && s.config != nil {
		own, found = terragruntFunction(x.Name)
	}
	switch {
	case !found:
		return hole(x.Name+"()", at)
	case len(args) < own.minArgs:
		return failure(at)
	}
	return own.run(call{s, at, args})
}

// apply calls a function of go-cty. A string that it passes through keeps its position.
func (e *evaluator) apply(f function.Function, at model.Span, args ...value) value {
	if unknown := e.unknownIn(args...); unknown != nil {
		return unknown
	}
	converted, places := make([]cty.Value, len(args)), map[string]model.Span{}
	for i, arg := range args {
		parameter := f.VarParam()
		if i < len(f.Params()) {
			parameter = &f.Params()[i]
		}
		if parameter == nil {
			return failure(at)
		}
		var err error
		if converted[i], err = convert.Convert(toCty(arg), parameter.Type); err != nil {
			return failure(at)
		}
		e.find(arg, func(part value) bool {
			places[part.Text] = part.Span
			return false
		})
	}
	result, err := f.Call(converted)
	if err != nil {
		return failure(at)
	}
	return e.fromCty(result, func(text string) model.Span {
		if span, found := places[text]; found && text != "" {
			return span
		}
		return at
	})
}

func predicate(holds func(a, b string) bool) ownFunction {
	return ownFunction{2, func(c call) value {
		if unknown := c.unknownIn(c.args...); unknown != nil {
			return unknown
		}
		return boolean(holds(c.args[0].Text, c.args[1].Text), c.at)
	}}
}

func onText(change func(string) string) ownFunction {
	return ownFunction{1, func(c call) value {
		if !c.args[0].Known() {
			return unknownAs(c.args[0])
		}
		return text(change(c.args[0].Text), c.at)
	}}
}

// failedArg returns the first argument that failed, which fails the call whether or not it is needed.
func (c call) failedArg() value {
	if at := slices.IndexFunc(c.args, isFailure); at >= 0 {
		return c.args[at]
	}
	return nil
}

func (c call) try() value {
	for _, arg := range c.args {
		if c.find(arg, isFailure) == nil {
			return arg
		}
	}
	return failure(c.at)
}

func (c call) can() value {
	if c.args[0].Known() || isFailure(c.args[0]) {
		return boolean(c.find(c.args[0], isFailure) == nil, c.at)
	}
	return unknownAs(c.args[0])
}

// coalesce passes over null and "", but not over an empty collection. One string among the arguments makes the result a
// string.
func (c call) coalesce() value {
	if failed := c.failedArg(); failed != nil {
		return failed
	}
	at := slices.IndexFunc(c.args, func(arg value) bool { return !arg.Empty() })
	holdsString := slices.ContainsFunc(c.args, func(arg value) bool { return arg.Is(model.String) })
	switch {
	case at < 0, holdsString && slices.ContainsFunc(c.args, isCollection):
		return failure(c.at)
	case holdsString:
		return asText(c.args[at])
	}
	return c.args[at]
}

// coalesceList passes over null, as Terraform does if it is of a list type. Values here keep no type for null.
func (c call) coalesceList() value {
	if failed := c.failedArg(); failed != nil {
		return failed
	}
	for _, arg := range c.args {
		switch {
		case arg.Incomplete() || len(arg.Items) > 0:
			return arg
		case arg.Present() && !arg.Is(model.List):
			return failure(c.at)
		}
	}
	return failure(c.at)
}

func (c call) replace() value {
	pattern := c.args[1].Text
	if len(pattern) > 1 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
		return c.apply(stdlib.RegexReplaceFunc, c.at, c.args[0], text(pattern[1:len(pattern)-1], c.at), c.args[2])
	}
	if whole := c.args[0]; whole.Known() && whole.Origin != nil && whole.Origin.Encoded == nil && !c.args[1].Empty() {
		// A file keeps its positions.
		parts := call{c.scope, c.at, []value{c.args[1], whole}}.split()
		return c.concatenate(parts, c.args[2], c.at)
	}
	return c.apply(stdlib.ReplaceFunc, c.at, c.args...)
}

// indent and trimmed work on text with holes too, since YAML is passed through them.
func (c call) indent() value {
	width, err := strconv.Atoi(c.args[0].Text)
	if err != nil || width < 0 || width > 1000 {
		return unknownAs(c.args[0])
	}
	indented := strings.ReplaceAll(c.args[1].Text, "\n", "\n"+strings.Repeat(" ", width))
	return document.NewScalar(c.args[1].Type, indented, c.at)
}

func (c call) trimmed(rest string) value {
	if whole := c.args[0]; whole.Origin != nil {
		start := strings.Index(whole.Text, rest)
		return whole.Part(start, start+len(rest))
	}
	return document.NewScalar(c.args[0].Type, rest, c.at)
}

// split keeps the positions of a file's parts, which are often its documents.
func (c call) split() value {
	separator, whole := c.args[0], c.args[1]
	hasPositions := whole.Origin != nil && len(whole.Origin.Pieces) > 0
	// A hole is taken to hold no separator of documents, as in any YAML.
	certain := whole.Known() || strings.Contains(separator.Text, "---")
	if !hasPositions || !certain || !separator.Is(model.String) || separator.Text == "" {
		return c.apply(stdlib.SplitFunc, c.at, c.args...)
	}
	parts, start := document.NewList(c.at), 0
	for part := range strings.SplitSeq(whole.Text, separator.Text) {
		c.tick(1)
		parts.Items = append(parts.Items, whole.Part(start, start+len(part)))
		start += len(part) + len(separator.Text)
	}
	return parts
}
