package pools_test

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/tf"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

var wantedSize = regexp.MustCompile(`(?m)^# size of (.*)$`)

func TestSizesOfFormats(t *testing.T) {
	for _, name := range []string{"manifests.txtar", "terraform.txtar"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "sizes", name))
		clitest.Must(t, err)
		for _, sample := range archive.Files {
			t.Run(sample.Name, func(t *testing.T) {
				var got, want []string
				for _, line := range wantedSize.FindAllStringSubmatch(string(sample.Data), -1) {
					want = append(want, line[1])
				}
				for _, declaration := range readSample(t, sample).Declarations {
					for _, each := range declaration.Pools {
						got = append(got, describeSize(each))
					}
				}
				slices.Sort(got)
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			})
		}
	}
}

func readSample(t *testing.T, sample txtar.File) pools.Found {
	if path.Ext(sample.Name) != ".tf" {
		docs, err := document.ParseFile(sample.Name, sample.Data)
		clitest.Must(t, err)
		return pools.Read(docs)
	}
	dir := t.TempDir()
	clitest.WriteFile(t, dir, sample.Name, string(sample.Data))
	tree, err := source.Open(t.Context(), source.Spec{Dir: dir})
	clitest.Must(t, err)
	roots := terraform.Evaluate(t.Context(), terraform.Request{
		Resolve: func(*source.Tree, terraform.Call) terraform.Resolved { return terraform.Resolved{} },
		Tree:    tree, Files: []string{sample.Name}, Wants: tf.ReadsResource,
	})
	return tf.Read(roots[0])
}

func describeSize(p *model.Pool) string {
	size, zone := p.Size, p.Labels["topology.kubernetes.io/zone"]
	parts := []string{p.Name + ":"}
	add := func(known bool, part ...any) {
		if known {
			parts = append(parts, fmt.Sprint(part...))
		}
	}
	text := func(value model.Value) string {
		if value.Known() {
			return value.Text
		}
		return "?"
	}
	var types []string
	for _, each := range size.Types {
		types = append(types, text(each))
	}
	add(len(types) > 0, "types=", strings.Join(types, ","))
	add(size.MaxNodes > 0, "nodes=", size.MaxNodes)
	add(size.Resizable, "resizable")
	add(zone.State == model.LabelListed, "zones=", strings.Join(zone.Values, ","))
	add(zone.State == model.LabelAbsent && zone.Presumed, "zones=none")
	add(size.Disk.Amount > 0, "disk=", int64(size.Disk.Amount/model.Whole>>30))
	add(size.MaxPods.Amount > 0, "pods=", int64(size.MaxPods.Amount/model.Whole))
	add(size.AttachedGPUs.Set(), "gpus=", text(size.AttachedGPUs))
	add(!size.Tuned.IsZero(), "tuned")
	return strings.Join(parts, " ")
}
