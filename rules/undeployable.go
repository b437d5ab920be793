package rules

import "github.com/taintlint/taintlint/lint/model"

var undeployable = rule{name: "undeployable", severity: model.Warning, inventory: func(p *pass) {
	for _, unread := range p.inventory.Unread {
		if unread.RefusedBy != "" {
			p.report(model.Finding{
				Message: unread.RefusedBy + " refuses to deploy this: " + unread.Why, Span: unread.Span,
				Help: unread.Remedy.String(), Subject: unread.Why,
			})
		}
	}
}}
