package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Why is the result of "taintlint why".
type Why struct {
	Workspace *inventory.Result
	Answers   []query.Answer
}

// WhyFormats are the formats of Why.
var WhyFormats = []Format[Why]{{"text", writeWhyText}, {"json", writeWhyJSON}}

type jsonWhy struct {
	Object     string        `json:"object"`
	Namespace  string        `json:"namespace"`
	Part       string        `json:"part,omitempty"`
	Cluster    string        `json:"cluster"`
	File       string        `json:"file"`
	Line       int           `json:"line"`
	Pools      []jsonWhyPool `json:"pools"`
	Because    string        `json:"because,omitempty"`
	Refused    []string      `json:"refused"`
	Suggestion *jsonWay      `json:"suggestion,omitempty"`
}

type jsonWhyPool struct {
	jsonCell
	Tests []jsonTest `json:"tests"`
}

type jsonTest struct {
	Verdict string    `json:"verdict"`
	Message string    `json:"message"`
	Pod     jsonPlace `json:"pod,omitzero"`
	Pool    jsonPlace `json:"pool,omitzero"`
	// NotJudged marks a test that passes only because the files tell too little.
	NotJudged bool `json:"notJudged,omitempty"`
}

type jsonWay struct {
	Pool string `json:"pool"`
	YAML string `json:"yaml"`
}

func (why Why) refusal(f model.Finding) string {
	return fileLine(why.Workspace, f.Span) + ": " + f.Message + "; " + f.Help
}

func (why Why) place(span model.Span) jsonPlace {
	return jsonPlace{why.Workspace.Display(span.File), span.Line, span.Column}
}

func (why Why) asJSON(e query.Explanation) jsonWhy {
	test := func(r placement.Reason) jsonTest {
		return jsonTest{r.Verdict.String(), r.String(), why.place(r.PodSpan), why.place(r.PoolSpan), r.NotJudged}
	}
	result := jsonWhy{
		Because:   because(why.Workspace, &e.Workload.Tie),
		Object:    e.ID(),
		Namespace: e.Namespace,
		Part:      e.Part,
		Cluster:   e.Cluster.Name,
		File:      why.Workspace.Display(e.Span.File),
		Line:      e.Span.Line,
		Pools: mapped(e.Pools, func(pool query.PoolTests) jsonWhyPool {
			return jsonWhyPool{jsonCellOf(pool.Cell), mapped(pool.Tests, test)}
		}),
		Refused: mapped(e.Refusals, why.refusal),
	}
	if way := e.Suggestion; way != nil {
		result.Suggestion = &jsonWay{way.Pool.Name, why.yaml(e.Workload, *way)}
	}
	return result
}

func writeWhyJSON(w io.Writer, why Why, _ Style) error {
	var explanations []query.Explanation
	var items coverage.Items
	for _, answer := range why.Answers {
		explanations = append(explanations, answer.Explanations...)
		items = append(items, answer.Item)
	}
	return JSON(w, struct {
		Version   int        `json:"version"`
		Workloads []jsonWhy  `json:"workloads"`
		Unjudged  []jsonItem `json:"unjudged"`
	}{jsonVersion, mapped(explanations, why.asJSON), jsonItems(why.Workspace, items.Unjudged())})
}

func writeWhyText(w io.Writer, why Why, style Style) error {
	p := newPage(w, style)
	for i, answer := range why.Answers {
		if i > 0 {
			p.printf("\n")
		}
		p.answer(why, answer)
	}
	return p.Flush()
}

func (p page) answer(why Why, answer query.Answer) {
	s := why.Workspace
	title := answer.Title()
	if answer.Unrendered != nil || len(answer.Explanations) == 0 {
		title = titleIn(s, answer.Object, answer.Cluster) // no cluster's heading follows at once
	}
	p.hang(notCommand(Clean(title))+"  ", color.Reset, fileLine(s, answer.Span), 2)
	if answer.Workload != nil {
		p.route(s, answer.Workload)
	}
	p.tie(s, answer.Item)
	// A lack of pools is said in place of the pools.
	if answer.State != coverage.Judged && answer.State != coverage.NoPools {
		p.hang(string(answer.State)+": ", stateColors[answer.State], answer.Why, 2)
		p.hang("  to judge it: ", color.FgGreen, answer.Remedy.String(), 4)
	}
	for i, e := range answer.Explanations {
		if i > 0 || answer.Unrendered != nil {
			p.printf("\n")
			p.hang(notCommand(Clean(e.Title()))+"  ", color.Reset, fileLine(s, e.Span), 2)
			p.route(s, e.Workload)
		}
		p.explanation(why, e)
	}
}

func (p page) route(s *inventory.Result, w *model.Workload) {
	for _, via := range w.Via {
		p.hang("  ", color.Reset, fileLine(s, via.Span)+": "+via.Message, 4)
	}
}

func (p page) explanation(why Why, e query.Explanation) {
	for _, refusal := range e.Refusals {
		p.hang("refused: ", color.FgRed, why.refusal(refusal), 2)
	}
	hasCluster := e.Cluster != nil && e.Cluster.Name != ""
	if len(e.Pools) == 0 && !hasCluster {
		p.hang("no pools: ", color.FgYellow, noPools, 2)
		return
	}
	p.clusterHeading(e.Cluster)
	if len(e.Pools) == 0 {
		p.hang("  no pools: ", color.FgYellow, "none of this cluster's are in the files", 4)
	}
	for _, pool := range e.Pools {
		p.hang("\n  "+pad(pool.Verdict.String(), 9), markOf(pool.Result).hue, pool.Pool.Name, 11, color.Bold)
		for _, test := range pool.Tests {
			p.test(why, test)
		}
	}
	if way := e.Suggestion; way != nil {
		p.printf("\n")
		p.hang("help: ", color.FgGreen, "to let it land on "+way.Pool.Name+", give its pod's spec:", 6)
		p.printf("\n%s", why.yaml(e.Workload, *way))
	}
}

var testMarks = []mark{
	placement.Fits:    {meaning: "passes", hue: color.FgGreen},
	placement.Avoids:  {meaning: "avoids", hue: color.FgYellow},
	placement.Unknown: {meaning: "unknown", hue: color.FgCyan},
	placement.Blocked: {meaning: "blocks", hue: color.FgRed},
}

func (p page) test(why Why, test placement.Reason) {
	m := testMarks[test.Verdict]
	if test.NotJudged {
		m = mark{meaning: "skipped", hue: color.Faint}
	}
	p.hang("    "+pad(m.meaning, 9), m.hue, test.String(), 13)
	var places []string
	for _, span := range []model.Span{test.PodSpan, test.PoolSpan} {
		if at := why.place(span); at.File != "" {
			places = append(places, fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column))
		}
	}
	if len(places) > 0 {
		p.hang(pad("", 13)+"at ", color.Faint, strings.Join(places, " and "), 16, color.Faint)
	}
}
