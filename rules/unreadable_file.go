package rules

import "github.com/taintlint/taintlint/lint/model"

var unreadableFile = rule{name: "unreadable-file", severity: model.Error, inventory: func(p *pass) {
	for _, unread := range p.inventory.Unread {
		if unread.Broken {
			p.report(model.Finding{
				Message: "this cannot be read: " + unread.Why, Span: unread.Span, Help: unread.Remedy.String(),
				Subject: unread.Span.File, WholeFile: true, Inputs: unread.Inputs,
			})
		}
	}
}}
