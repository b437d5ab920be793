package rules

import "github.com/taintlint/taintlint/lint/model"

var undeployable = rule{name: "undeployable", severity: model.Warning, inventory: func(p *pass) {
	for _, unread := range p.inventory.Unread {
		if unread.RefusedBy != "" {
			p.report(model.Finding{
				Message: unread.RefusedBy + " refuses to deploy this: " + unread.Reason, Span: unread.Span,
				Help: unread.Help, Subject: unread.Reason,
			})
		}
	}
}}
