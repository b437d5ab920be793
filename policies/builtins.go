package policies

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// An estimate returns about how many bytes a built-in would take for its operands. An operand of a wrong type
// counts as nothing, and is left to the built-in to refuse.
type estimate func(operands []*ast.Term) float64

// termBytes is about what a number, or an element of a collection, takes.
const termBytes = 64

// estimates are of the built-ins whose one call can give a result of any size.
var estimates = map[string]estimate{
	ast.NumbersRange.Name:     func(o []*ast.Term) float64 { return rangeBytes(o[0], o[1]) },
	ast.NumbersRangeStep.Name: func(o []*ast.Term) float64 { return rangeBytes(o[0], o[1]) / max(numberOf(o[2]), 1) },
	ast.BitsShiftLeft.Name:    func(o []*ast.Term) float64 { return numberOf(o[1]) },
	ast.Concat.Name: func(o []*ast.Term) float64 {
		return lengthOf(o[0])*lengthOf(o[1]) + printedBytes(o[1])
	},
	ast.Replace.Name:      replaceBytes,
	ast.Split.Name:        func(o []*ast.Term) float64 { return termBytes * occurrences(o[0], o[1]) },
	ast.ArrayConcat.Name:  func(o []*ast.Term) float64 { return termBytes * (lengthOf(o[0]) + lengthOf(o[1])) },
	ast.ArrayFlatten.Name: firstPrinted,
	ast.Sprintf.Name:      sprintfBytes,
	ast.JSONMarshal.Name:  firstPrinted,
	"internal.print":      firstPrinted,

	"internal.template_string": firstPrinted,
}

// unstoppable are the built-ins whose need is known only by running them, and that do not heed a context.
var unstoppable = []*ast.Builtin{
	ast.RenderTemplate, ast.ReachablePathsBuiltin, ast.JSONPatch, ast.JSONMarshalWithOptions, ast.YAMLMarshal,
	ast.YAMLUnmarshal, ast.RegexSplit, ast.RegexFind, ast.RegexFindAllStringSubmatch, ast.IndexOfN,
	ast.NetCIDRContainsMatches, ast.URLQueryEncodeObject, ast.JWTEncodeSign,
}

// OPA has one table of built-ins for the process. The guards act only under a context of limitMemory.
func init() {
	for name, need := range estimates {
		replaceBuiltIn(name, refusingLarge(topdown.GetBuiltin(name), need))
	}
	for _, each := range unstoppable {
		replaceBuiltIn(each.Name, abandonable(topdown.GetBuiltin(each.Name)))
	}
}

func replaceBuiltIn(name string, guarded topdown.BuiltinFunc) {
	ast.BuiltinMap[name].CanSkipBctx = false // else the guard would get no context
	topdown.RegisterBuiltinFunc(name, guarded)
}

func stopOf(call topdown.BuiltinContext) (context.CancelCauseFunc, bool) {
	if call.Context == nil {
		return nil, false
	}
	stop, isLimited := call.Context.Value(stopKey{}).(context.CancelCauseFunc)
	return stop, isLimited
}

func refusingLarge(builtIn topdown.BuiltinFunc, need estimate) topdown.BuiltinFunc {
	return func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		if stop, isLimited := stopOf(call); isLimited && need(operands) > maxMemory {
			stop(errMemory)
			return topdown.Halt{Err: errMemory}
		}
		return builtIn(call, operands, yield)
	}
}

// abandonable runs a built-in that has one result at most, and stops waiting for it when the context ends.
func abandonable(builtIn topdown.BuiltinFunc) topdown.BuiltinFunc {
	return func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		if _, isLimited := stopOf(call); !isLimited {
			return builtIn(call, operands, yield)
		}
		var result *ast.Term
		var err error
		panicked := make(chan any, 1)
		go func() {
			defer func() { panicked <- recover() }()
			err = builtIn(call, operands, func(term *ast.Term) error {
				result = term
				return nil
			})
		}()
		select {
		case <-call.Context.Done():
			return topdown.Halt{Err: context.Cause(call.Context)}
		case problem := <-panicked:
			if problem != nil {
				panic(problem)
			}
		}
		if err != nil || result == nil {
			return err
		}
		return yield(result)
	}
}

func rangeBytes(from, to *ast.Term) float64 { return termBytes * math.Abs(numberOf(to)-numberOf(from)) }

func replaceBytes(o []*ast.Term) float64 { return occurrences(o[0], o[1]) * lengthOf(o[2]) }

func firstPrinted(o []*ast.Term) float64 { return printedBytes(o[0]) }

// paddedVerb matches a verb of fmt with a width or a precision that is not small.
var paddedVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\d{4}|\*)`)

func sprintfBytes(o []*ast.Term) float64 {
	const widest = 2e6 // fmt takes no width or precision above a million
	format := textOf(o[0])
	uses := 1 + float64(strings.Count(format, "]")) // a verb with an index may repeat an operand
	return uses*printedBytes(o[1]) + widest*float64(len(paddedVerb.FindAllStringIndex(format, -1)))
}

func occurrences(text, part *ast.Term) float64 {
	return float64(strings.Count(textOf(text), textOf(part)))
}

func numberOf(term *ast.Term) float64 {
	written, _ := term.Value.(ast.Number)
	number, _ := strconv.ParseFloat(string(written), 64) // what is out of range is infinite
	return number
}

func lengthOf(term *ast.Term) float64 {
	if collection, is := term.Value.(interface{ Len() int }); is {
		return float64(collection.Len())
	}
	return float64(len(textOf(term)))
}

// printedBytes counts a value as often as the term holds it, and stops counting past the limit.
func printedBytes(term *ast.Term) (size float64) {
	var add func(*ast.Term) bool
	add = func(term *ast.Term) (isPast bool) {
		size += termBytes + float64(len(textOf(term)))
		switch value := term.Value.(type) {
		case *ast.Array:
			value.Until(add)
		case ast.Set:
			value.Until(add)
		case ast.Object:
			value.Until(func(key, element *ast.Term) bool { return add(key) || add(element) })
		}
		return size > maxMemory
	}
	add(term)
	return size
}
