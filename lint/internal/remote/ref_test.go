package remote_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/source"
)

func TestARefCannotPrintItsSecret(t *testing.T) {
	ref := remote.Ref{Kind: remote.File, URL: "https://ci:SEKRET@host/a.yaml?token=SEKRET"}
	encoded, err := json.Marshal(ref)
	shown := fmt.Sprintf("%v %+v %#v %s %s", ref, &ref, []remote.Ref{ref}, encoded, ref.BaseName())
	shown += fmt.Sprintf(" %s %q %d %#v %v", ref.URL, ref.URL, ref.URL, &ref.URL, "see "+ref.URL)
	if err != nil || strings.Contains(shown, "SEKRET") || !strings.Contains(shown, "https://***@host/a.yaml?token=***") {
		t.Error(shown, err)
	}
}

func TestStoredCachesKeepTheirIDs(t *testing.T) {
	ref := remote.Ref{Kind: remote.Git, URL: "https://ci:SEKRET@host/a", Revision: "v1", Path: "base"}
	stored := `remote.Ref{Kind:0x3, URL:"https://ci:SEKRET@host/a", Revision:"v1", Path:"", Filter:""}`
	if ref.ID() != source.Digest([]byte(stored)) {
		t.Error("the ID has changed")
	}
}
