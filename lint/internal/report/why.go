package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Why is the result of "taintlint why".
type Why struct {
	Workspace *inventory.Result
	Answers   []query.Answer
}

// WhyFormats are the formats of Why.
var WhyFormats = []Format[Why]{{"text", onPage(writeWhyText)}, {"json", writeWhyJSON}}

type jsonWhy struct {
	Object     string            `json:"object"`
	Namespace  string            `json:"namespace"`
	Part       string            `json:"part,omitempty"`
	Cluster    string            `json:"cluster"`
	File       string            `json:"file"`
	Line       int               `json:"line"`
	Pools      []jsonWhyPool     `json:"pools"`
	Because    string            `json:"because,omitempty"`
	Refused    []string          `json:"refused"`
	Suggestion *jsonWay          `json:"suggestion,omitempty"`
	Pending    *snapshot.Pending `json:"pending,omitempty"`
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
		Because:   because(why.Workspace, &e.Tie),
		Object:    e.ID(),
		Namespace: e.Namespace,
		Part:      e.Part,
		Cluster:   e.Cluster.Name,
		File:      why.Workspace.Display(e.Span.File),
		Line:      e.Span.Line,
		Pools: list.Map(e.Pools, func(pool query.PoolTests) jsonWhyPool {
			return jsonWhyPool{jsonCellOf(pool.Cell), list.Map(pool.Tests, test)}
		}),
		Refused: list.Map(e.Refusals, why.refusal), Pending: e.Pending,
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
	}{jsonVersion, list.Map(explanations, why.asJSON), jsonItems(why.Workspace, items.Unjudged())})
}

func writeWhyText(p page, why Why) {
	for i, answer := range why.Answers {
		if i > 0 {
			p.printf("\n")
		}
		p.answer(why, answer)
	}
}

func (p page) answer(why Why, answer query.Answer) {
	s := why.Workspace
	title := answer.Title()
	if answer.Unrendered != nil || len(answer.Explanations) == 0 {
		title = titleIn(s, answer.Object, answer.Cluster) // no cluster's heading follows at once
	}
	p.heading(title, fileLine(s, answer.Span))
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
			p.heading(e.Title(), fileLine(s, e.Span))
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
		p.noPools()
		p.pending(e.Pending)
		return
	}
	p.clusterHeading(e.Cluster)
	if len(e.Pools) == 0 {
		p.hang("  no pools: ", color.FgYellow, "none of this cluster's are in the files", 4)
	}
	for _, alike := range alikeNodes(e.Pools) {
		pool, name := alike[0], alike[0].Pool.Name
		if len(alike) > 1 {
			name += fmt.Sprintf(" and %d more nodes like it", len(alike)-1)
		}
		p.hang("\n  "+pad(pool.Verdict.String(), 9), markOf(pool.Result).hue, name, 11, color.Bold)
		for _, test := range pool.Tests {
			p.test(why, test)
		}
	}
	p.pending(e.Pending)
	if way := e.Suggestion; way != nil {
		p.printf("\n")
		p.hang("help: ", color.FgGreen, "to let it land on "+way.Pool.Name+", give its pod's spec:", 6)
		p.printf("\n%s", why.yaml(e.Workload, *way))
	}
}

// alikeNodes puts together the machines of a large cluster that give the same tests.
func alikeNodes(pools []query.PoolTests) (groups [][]query.PoolTests) {
	const mostToList = 10
	at := map[string]int{}
	for _, pool := range pools {
		key := strings.Join(list.Map(pool.Tests, placement.Reason.String), "\n")
		if i, seen := at[key]; seen && pool.Pool.IsNode() && len(pools) > mostToList {
			groups[i] = append(groups[i], pool)
			continue
		}
		if pool.Pool.IsNode() {
			at[key] = len(groups)
		}
		groups = append(groups, []query.PoolTests{pool})
	}
	return groups
}

// pending follows the pools, whose verdicts are those of an empty node.
func (p page) pending(pending *snapshot.Pending) {
	if pending == nil {
		return
	}
	text := "pod " + pending.Pod + " has no node"
	if pending.Others > 0 {
		text += fmt.Sprintf(", and nor have %d more", pending.Others)
	}
	p.hang("\npending: ", color.FgRed, text, 2)
	if pending.Message != "" {
		p.hang("  the scheduler says: ", color.Faint, pending.Message, 4)
	}
	for _, cause := range pending.Causes {
		p.hang("  ", color.Reset, cause, 4)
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
