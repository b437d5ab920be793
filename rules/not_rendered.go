package rules

import "github.com/taintlint/taintlint/lint/model"

var notRendered = rule{name: "not-rendered", severity: model.Note, inventory: func(p *pass) {
	for _, unread := range p.inventory.Unread {
		if !unread.Broken && unread.RefusedBy == "" {
			p.report(model.Finding{
				Message: "not rendered: " + unread.Why, Span: unread.Span, Help: unread.Remedy.String(),
				Subject: unread.Span.File, Inputs: unread.Inputs,
			})
		}
	}
}}
