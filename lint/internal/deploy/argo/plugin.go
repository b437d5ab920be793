package argo

import (
	"strings"
	"unicode"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
)

// addPlugin records a source that a plug-in renders. A chart is still rendered, with the values files that the plug-in
// is given, so that it is one release whose fields are checked. Its pods are not placed: the plug-in may change them.
func (d *deployment) addPlugin(src source) {
	job, dir := src.job, src.job.Source.Dir
	why := "the source " + job.Source.Name + " is for a plug-in, which is not run"
	doubt := render.Unplaced(render.Plugin, job.Source.At, why)
	if dir == "" || !helm.IsChart(&d.Files, dir) || kustomize.FileIn(&d.Files, dir) != "" {
		d.cannotDeploy(src, doubt)
		return
	}
	d.NoteWithRemedy(doubt)
	release := helm.NewRelease(d.Step.Step, job.Owner.Name, job.Source, job.Owner, job.Route.Doubting(doubt))
	release.SkipTestHooks()
	for _, word := range pluginWords(src.Get("plugin")) {
		if file := d.Resolve(dir, word.Text); render.IsYAML(file) && d.Tree.IsFile(file) {
			release.AddFound(file, word)
		}
	}
	d.jobs = append(d.jobs, release.Job())
}

// pluginWords splits a plug-in's variables and parameters as a command line, such as "-f a.yaml --values=b.yaml".
func pluginWords(node *document.Node) (words []*document.Node) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`=,"'`, r) }
	for _, word := range strings.FieldsFunc(node.Text, isSeparator) {
		words = append(words, computed(word, node.Span))
	}
	for _, field := range node.Fields {
		words = append(words, pluginWords(field.Value)...)
	}
	for _, item := range node.Items {
		words = append(words, pluginWords(item)...)
	}
	return words
}
