package jsonnet

import (
	"cmp"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
)

// manifest is an object of the output.
type manifest struct {
	fields map[string]any
	// namespace is that of the Tanka environment around it, if any.
	namespace string
}

// manifestsIn returns the objects in a value: itself, or those in its lists and maps at any depth.
func manifestsIn(value any, namespace string) (found []manifest) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, manifestsIn(item, namespace)...)
		}
	case map[string]any:
		version, _ := value["apiVersion"].(string)
		kind, _ := value["kind"].(string)
		if kind == "Environment" && strings.HasPrefix(version, "tanka.dev/") {
			spec, _ := value["spec"].(map[string]any)
			own, _ := spec["namespace"].(string)
			return manifestsIn(value["data"], cmp.Or(own, namespace))
		}
		if version != "" && kind != "" {
			return []manifest{{value, namespace}}
		}
		return manifestsIn(list.Values(value), namespace)
	}
	return found
}

// isFlat reports whether a value is an object with a kind, or a list of them. null passes for either.
func isFlat(value any) bool {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	return list.All(items, func(item any) bool {
		fields, _ := item.(map[string]any)
		return item == nil || fields["kind"] != nil
	})
}
