package poolspec

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Addon holds the settings of an EKS add-on, which may place its pods.
type Addon struct {
	model.Object
	Values      document.Document
	Destination model.Destination
}

// ReadAddon reads an add-on's settings, which are JSON or YAML in a string.
func (r *Reading) ReadAddon(name model.Value, values *document.Node) {
	if !values.Present() {
		return
	}
	docs, _ := document.ParseEmbedded(values) // what does not parse is unknown
	if values.Origin != nil && values.Origin.Encoded != nil {
		docs = []document.Document{{Root: values.Origin.Encoded}}
	}
	readable := len(docs) == 1 && docs[0].Root.Is(model.Map) && !docs[0].Root.Incomplete()
	if readable && name.Known() {
		r.Found.Addons = append(r.Found.Addons, Addon{
			model.Object{Kind: "Addon", Name: name.Text, Namespace: "kube-system", Span: name.Span}, docs[0],
			r.Declaration.Destination,
		})
	}
	if name.Is("coredns") || !name.Known() {
		mayUseFargate := !readable || !name.Known() ||
			strings.EqualFold(docs[0].Root.Get("computeType").Scalar().Text, "fargate")
		r.Declaration.CustomDNS = r.Declaration.CustomDNS || mayUseFargate
	}
}
