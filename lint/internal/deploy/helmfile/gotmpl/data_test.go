package gotmpl

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/worker"
)

func TestATemplateAsksForTheValuesThatItMayRead(t *testing.T) {
	for text, want := range map[string]string{
		`Values {{ range list 1 }}{{ . }}{{ end }}`:                                             "nothing",
		`{{ define "a" }}{{ .Values.b }}{{ end }}`:                                              "nothing",
		`{{ .Environment.Name }}`:                                                               "",
		`{{ .Values.b.c }}{{ .StateValues.a }}{{ (.Environment.Values.c).d }}`:                  "a b c",
		`{{ with .Values.a }}{{ .Values.b }}{{ $.Values.c }}{{ else }}{{ .Values.d }}{{ end }}`: "a c d",
		`{{ if true }}{{ tpl "" . }}{{ end }}`:                                                  AllValues,
		`{{ range list 1 }}{{ template "a" $ }}{{ end }}`:                                       AllValues,
		`{{ $all := .Values }}`:                                                                 AllValues,
		`{{ toYaml .Environment }}`:                                                             AllValues,
	} {
		got := "nothing"
		Task{Name: "t", Text: text, Labels: []byte("{}")}.Do(func(path string) worker.Entry {
			if keys, asks := Asked(path); asks {
				got = strings.Join(keys, " ")
			}
			return worker.Entry{Data: []byte("[{}]")}
		})
		if got != want {
			t.Errorf("%s asks for %q, want %q", text, got, want)
		}
	}
}
