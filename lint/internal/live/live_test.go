package live_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint"
	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/model"
)

func (e *editor) check() *live.Result {
	result, err := e.checker.Check(e.Context())
	clitest.Must(e, err)
	return result
}

func (e *editor) replace(name, from, to string) {
	e.edit(name, strings.Replace(e.texts[name], from, to, 1))
}

func TestUnsavedTextsGiveWhatCheckFindsInSavedOnes(t *testing.T) {
	e := newEditor(t, 0)
	before := e.check().Findings
	e.replace("pools/pools.yaml", "key: dedicated", "key: reserved")
	e.edit("apps/new.yaml", strings.ReplaceAll(e.texts["apps/batch.yaml"], "name: batch", "name: new"))
	want, err := lint.Run(t.Context(), lint.Options{Dir: e.twin})
	clitest.Must(t, err)
	same := func(a, b model.Finding) bool {
		return a.Span == b.Span && a.Message == b.Message && a.Severity == b.Severity
	}
	if got := e.check().Findings; !slices.EqualFunc(got, want.Findings, same) || slices.EqualFunc(got, before, same) {
		t.Errorf("got  %v\nwant %v", got, want.Findings)
	}
}

func TestARuntimeClassThatIsRenderedAgainStaysItsClusters(t *testing.T) {
	e := newEditor(t, 0)
	e.replace("apps/class.yaml", "pool: batch", "pool: bacth")
	e.check()
	e.replace("flux/apps.yaml", "./overlays/prod", "./apps")
	e.compare(nil)
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	e := newEditor(t, 0)
	e.check()
	text := "\n" + e.saved["apps/web.yaml"]
	e.show("apps/web.yaml", text)
	e.write(e.dir, "apps/web.yaml", text)
	e.compare(nil)
}

func TestABadConfigHasItsPlace(t *testing.T) {
	e := newEditor(t, 0)
	for _, text := range []string{"\nrulez: {}\n", "\nrules: {no-such-rule: off}\n", "\nrules: a: b\n"} {
		e.edit(".taintlint.yaml", text)
		_, err := e.checker.Check(t.Context())
		if mistake, ok := errors.AsType[*live.ConfigError](err); !ok || mistake.Span.Line != 2 || filepath.Base(mistake.Path) != ".taintlint.yaml" {
			t.Errorf("%q gave %#v", text, err)
		}
	}
}

func TestACancelledCheckLosesNoEdit(t *testing.T) {
	e := newEditor(t, 0)
	e.check()
	e.edit("apps/new.yaml", e.texts["apps/exporter.yaml"])
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.checker.Check(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	e.compare(nil)
}
