package document

import "strings"

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// PointerKey returns the key that one step of a JSON pointer (RFC 6901) stands for.
func PointerKey(step string) string { return pointerEscapes.Replace(step) }

// PointerPath splits a JSON pointer into keys. The empty one is the whole object.
func PointerPath(pointer string) []string {
	if pointer == "" {
		return nil
	}
	steps := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, step := range steps {
		steps[i] = PointerKey(step)
	}
	return steps
}
