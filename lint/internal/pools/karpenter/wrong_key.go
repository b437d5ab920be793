package karpenter

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// noteWrongKey records a requirement that lists families as types, or the like. The table lacks AWS's next types, but
// none of those will be named as a family or a category is.
func (c *typeChoice) noteWrongKey() {
	if c.cloud != machines.AWS || c.Size.Conflict != nil {
		return
	}
	keys := []string{poolspec.InstanceTypeKey, c.prefix + "family", c.prefix + "category"}
	keyOf := func(value string) string {
		for _, t := range machines.Of(c.cloud) {
			if at := slices.Index([]string{t.Name, t.Family(), t.Category}, value); at >= 0 {
				return keys[at]
			}
		}
		return ""
	}
	for _, key := range keys {
		label := c.Labels[key]
		if label.State != model.LabelListed || len(label.Values) == 0 {
			continue
		}
		meant := keyOf(label.Values[0])
		if meant != "" && meant != key && list.All(label.Values, func(v string) bool { return keyOf(v) == meant }) {
			c.Size.Conflict = &model.Conflict{Key: key, Span: label.Span, Impossible: label.Values[0], MeantKey: meant}
		}
	}
}
