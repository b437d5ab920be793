package helm

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// reportBroken reports values that are proven not to parse, and returns the doubt that they leave, or nil.
// A template or an encrypted file need not parse as it stands.
func reportBroken(s *render.Step, text []byte, err error) *model.Doubt {
	failure, failed := errors.AsType[*document.Error](err)
	if !failed || failure.Template || failure.Limit || isEncrypted(text) {
		return nil
	}
	if _, err := loader.LoadValues(bytes.NewReader(text)); err == nil {
		return nil
	}
	doubt := render.Unplaced(render.FailedBuild, failure.Span, "its values do not parse: "+failure.Reason)
	doubt.Remedy = model.Advice("mend the YAML; Helm installs nothing with these values")
	s.Unread = append(s.Unread, model.Broken(failure.Span, failure.Reason, doubt.Remedy))
	return &doubt
}

// isEncrypted takes any binary data for encrypted, as git-crypt writes it.
func isEncrypted(text []byte) bool {
	chunk := document.Chunk{Text: text}
	return !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 || chunk.HasCiphertext() ||
		chunk.Mentions("$ANSIBLE_VAULT;", " ENCRYPTED ", "BEGIN PGP MESSAGE")
}

// brokenDefaults reports the first values.yaml of the chart or a subchart that does not parse.
func (c *chart) brokenDefaults(s *render.Step) *model.Doubt {
	for _, each := range c.withSubcharts() {
		name := each.valuesFile()
		if doubt := reportBroken(s, s.Text(name), s.Parse(name).Failure); doubt != nil {
			return doubt
		}
	}
	return nil
}
