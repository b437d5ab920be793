package reader

import (
	"path"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// noteEncrypted records the objects that SOPS hides, and that may make pods, as not judged.
func (r Request) noteEncrypted(into *Contents, file string, text []byte) {
	if !(document.Chunk{Text: text}).HasCiphertext() {
		return
	}
	for chunk := range document.Split(text) {
		if !chunk.MayHidePods() {
			continue
		}
		at := model.Span{File: file, Line: chunk.Line + 1, Column: 1}
		doubt := render.Unplaced(render.UnknownInput, at, "its kind is encrypted, and it may hold pods")
		doubt.Remedy = model.Advice("check it decrypted: sops decrypt FILE | taintlint -")
		into.hidesFromBuild = true
		into.skip(file, doubt.Why)
		r.addAbsent(into, model.Object{Kind: "File", Name: path.Base(file), Span: at}, doubt)
	}
}
