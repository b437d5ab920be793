package render

import (
	"encoding/base64"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// JSON returns a node's text for a library.
func JSON(root *document.Node) []byte { return root.AppendJSON(nil) }

// MayPlacePods reports whether a text mentions a field that decides where pods run.
func MayPlacePods(text []byte) bool {
	return document.Chunk{Text: text}.Mentions("oleration", "nodeSelector", "nodeAffinity")
}

// DataText returns the text of an entry of a ConfigMap's or a Secret's data.
func DataText(holder document.Document, entry *document.Node) *document.Node {
	if holder.Kind != "Secret" || entry == nil || entry.Origin != nil {
		return entry
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(entry.Text), ""))
	if err != nil {
		return document.NewScalar(model.Hole, "", entry.Span)
	}
	return document.NewScalar(model.String, string(data), model.Span{
		File: entry.Span.File, Line: entry.Span.Line, Column: entry.Span.Column, Derived: true,
	})
}
