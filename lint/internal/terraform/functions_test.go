package terraform

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func evaluated(t *testing.T, file, source string) value {
	t.Helper()
	parsed := parseBody(file, []byte(source))
	if parsed.broken != nil {
		t.Fatal(parsed.broken.Why)
	}
	e := (&files{shared: &shared{ctx: t.Context()}}).newEvaluator(1)
	return e.newRun(evaluation{dir: "."}).bareScope().eval(parsed.body.Attributes["a"].Expr)
}

// The results are those of "tofu console" in OpenTofu 1.11.5.
func TestFunctionsAgreeWithOpenTofu(t *testing.T) {
	for _, each := range []struct{ expression, want string }{
		{`coalesce([], ["x"])`, `[]`},
		{`coalesce({}, {a = "x"})`, `{}`},
		{`coalesce(null, "", "x")`, `"x"`},
		{`coalesce(null, [], ["x"])`, `[]`},
		{`coalesce(1, "x")`, `"1"`},
		{`coalesce(false, true)`, `false`},
		{`coalesce("", null)`, `fails`},
		{`coalesce("x", {}.a)`, `fails`},
		{`coalesce("", ["x"])`, `fails`},
		{`coalescelist([], ["x"])`, `["x"]`},
		{`coalescelist([], [])`, `fails`},
		{`coalescelist(["x"], {}.a)`, `fails`},
		{`coalescelist("a", ["x"])`, `fails`},
		{`compact(["a", "", null, "b"])`, `["a","b"]`},
		{`compact([1, true, "a"])`, `["1","true","a"]`},
		{`compact(null)`, `fails`},
		{`try(null, "x")`, `null`},
		{`try({}.a, [][0], "x")`, `"x"`},
		{`try([{}.a], "x")`, `"x"`},
		{`lookup({a = null}, "a", "x")`, `null`},
		{`lookup({}, "a", null)`, `null`},
		{`lookup({}, "a")`, `fails`},
		{`lookup(null, "a", "x")`, `fails`},
		{`lookup({a = "b"}, "a", {}.a)`, `fails`},
		{`lookup(["a"], "0", "x")`, `fails`},
		{`lookup({}, null, "x")`, `fails`},
		{`one([])`, `null`},
		{`one(["a"])`, `"a"`},
		{`one(["a", "b"])`, `fails`},
		{`one(toset(["a", "a"]))`, `"a"`},
		{`one(null)`, `fails`},
		{`merge(null, {a = "b"}, null)`, `{"a":"b"}`},
		{`merge({a = "b"}, {a = null})`, `{"a":null}`},
		{`merge(null, null)`, `{}`},
		{`merge(null)`, `{}`},
		{`merge()`, `{}`},
		{`merge([{a = "b"}])`, `fails`},
		{`merge({a = "b"}, [])`, `fails`},
		{`merge([{a = "b"}, {c = "d"}]...)`, `{"a":"b","c":"d"}`},
		{`concat(["a"], null)`, `fails`},
		{`concat(["a"], "b")`, `fails`},
		{`flatten([["a"], [], [["b"]]])`, `["a","b"]`},
		{`flatten(null)`, `fails`},
		{`distinct(["b", "a", "b"])`, `["b","a"]`},
		{`distinct([{a = "b"}, {a = "b"}, {a = "c"}])`, `[{"a":"b"},{"a":"c"}]`},
		{`element([], 0)`, `fails`},
		{`length(null)`, `fails`},
		{`keys(null)`, `fails`},
		{`{for v in ["a", "b", "a"] : v => v...}`, `{"a":["a","a"],"b":["b"]}`},
		{`{for i in range(40) : "k${i}" => i}["k33"]`, `33`},
		{`merge({for i in range(40) : "k${i}" => i}, {k33 = "x"}).k33`, `"x"`},
	} {
		got := "fails"
		if result := evaluated(t, "a.tfvars", "a = "+each.expression); !isFailure(result) {
			encoded, err := json.Marshal(result.Plain())
			if err != nil {
				t.Fatal(err)
			}
			got = string(encoded)
		}
		if got != each.want {
			t.Errorf("%s is %s, want %s", each.expression, got, each.want)
		}
	}
}

func TestDeepExpressionInJSONIsNotParsed(t *testing.T) {
	deep := strings.Repeat("(", 1_000_000)
	body, failure := parseJSON("a.tf.json", []byte(`{"a": "${`+deep+`1}", "variable": {"b": {"type": "`+deep+`"}}}`))
	if failure != nil {
		t.Fatal(failure)
	}
	if _, isLiteral := body.Attributes["a"].Expr.(*hclsyntax.LiteralValueExpr); !isLiteral || len(body.Blocks[0].Body.Attributes) > 0 {
		t.Error("it was parsed")
	}
}

func TestIsState(t *testing.T) {
	for text, want := range map[string]bool{
		`{"version": 4, "terraform_version": "1.9.0", "resources": [{"kind": "a", "cut off`:       true,
		`{"format_version": "1.0", "terraform_version": "1.9.0"}`:                                 true,
		`{"planned_values": {"root_module": {}}}`:                                                 true,
		`{"state": {"terraform_version": "1.9.0", "lineage": "a"}}`:                               true,
		`{"kind": "Pod", "metadata": {"labels": {"terraform_version": "1", "root_module": "a"}}}`: false,
		`{"nodegroup": {"tags": {"terraform_version": "1.9.0"}}}`:                                 false,
	} {
		if got := IsState([]byte(text)); got != want {
			t.Errorf("IsState(%s) is %t", text, got)
		}
	}
}
