package render

import "github.com/taintlint/taintlint/lint/model"

// The kinds of doubt that rendering raises.
const (
	// RemoteChart is a chart that is kept elsewhere, and RemoteSource any other such source.
	RemoteChart  model.DoubtKind = "remote-chart"
	RemoteSource model.DoubtKind = "remote-source"
	// MissingSource is a path that should be in the repository, and is not.
	MissingSource model.DoubtKind = "missing-source"
	// Plugin is a program that is not run.
	Plugin model.DoubtKind = "plug-in"
	// FailedBuild is a build or render that gave no output, or only a part.
	FailedBuild model.DoubtKind = "failed-build"
	// Cycle is a source that leads back to what deploys it.
	Cycle model.DoubtKind = "cycle"
	// UnknownInput is a value or a patch that the files do not tell, or that is not applied.
	UnknownInput model.DoubtKind = "unknown-input"
	// Template is a file that a template engine has yet to fill in.
	Template model.DoubtKind = "template"
)

// Partial returns the doubt about something that may change an object.
func Partial(kind model.DoubtKind, at model.Span, why string) model.Doubt {
	return model.Doubt{Kind: kind, Span: at, Why: why, Remedy: model.RemedyRender, Allows: model.Warning}
}

// Unplaced returns the doubt about something that very likely changes where pods run, or hides them.
func Unplaced(kind model.DoubtKind, at model.Span, why string) model.Doubt {
	return model.Doubt{Kind: kind, Span: at, Why: why, Remedy: model.RemedyRender, Allows: model.Off}
}
