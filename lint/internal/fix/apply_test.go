package fix

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteLeavesAChangedFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "pod.yaml")
	if err := os.WriteFile(path, []byte("edited meanwhile"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Write(path, []byte("as read"), []byte("fixed"))
	now, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, errChanged) || string(now) != "edited meanwhile" || len(entries) != 1 {
		t.Errorf("got %v, %q, %v", err, now, entries)
	}
}
