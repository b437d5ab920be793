package remote

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// longestMessage bounds the answers that are parsed to tell a server's message from a file.
const longestMessage = 16 << 10

var (
	markup    = regexp.MustCompile(`^\s*<[!?\w]`)
	objectKey = regexp.MustCompile(`\bkind["']?\s*:`)
)

// CheckFile returns an error if a text cannot be the file that a ref names. A server that wants a login
// may send its sign-in page, or a message, with the status 200.
func (r Ref) CheckFile(text []byte) error {
	isShort := len(text) < longestMessage
	text = document.Decode(text[:min(len(text), longestMessage)])
	if markup.Match(text) {
		return errors.New("the server sent a web page in place of the file; it may want a login")
	}
	if isShort && r.isMessage(text) {
		return errors.New("the server sent a message in place of the file; it may want a login")
	}
	return nil
}

func (r Ref) isMessage(text []byte) bool {
	if objectKey.Match(text) || bytes.Contains(text, []byte("{{")) {
		return false
	}
	docs, err := document.ParseFile("", text)
	if err != nil || len(docs) == 0 {
		return err != nil && r.HoldsObjects
	}
	root := docs[0].Root
	if root.Is(model.String) {
		return true
	}
	return r.HoldsObjects && len(root.Entries()) > 0
}

// holdsFile applies CheckFile to a cached file, which an earlier release may have kept without it.
func (r Ref) holdsFile(dir string) bool {
	listed, _ := os.ReadDir(dir)
	if len(listed) == 0 {
		return false
	}
	file, err := os.Open(filepath.Join(dir, listed[0].Name()))
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, longestMessage))
	return err == nil && r.CheckFile(head) == nil
}
