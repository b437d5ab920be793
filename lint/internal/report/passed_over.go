package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/list"
)

// passedOver counts the files of one sort that were not read.
type passedOver struct {
	Holds   string   `json:"holds"`
	Files   int      `json:"files"`
	Folders []string `json:"folders"`
}

func passedOverIn(s *inventory.Result) []passedOver {
	all := []passedOver{}
	for _, holds := range []string{reader.Dependencies, reader.TestData} {
		var folders []string
		for _, each := range s.PassedOver {
			if each.Holds == holds {
				folders = append(folders, each.Folder)
			}
		}
		if files := len(folders); files > 0 {
			slices.Sort(folders)
			all = append(all, passedOver{holds, files, list.Map(slices.Compact(folders), s.Display)})
		}
	}
	return all
}

// passedOverLine is empty if nothing was passed over.
func (c *Check) passedOverLine() string {
	if len(c.passedOver) == 0 {
		return ""
	}
	parts := list.Map(c.passedOver, func(each passedOver) string {
		where := english.FirstFew(each.Folders, 1)
		return fmt.Sprintf("%s of %s (%s)", english.Count(each.Files, "file"), each.Holds, where)
	})
	return "Passed over " + strings.Join(parts, " and ") + ". Name a folder to check it."
}
