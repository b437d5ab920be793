package codec_test

import (
	"reflect"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/codec"
)

type node struct {
	Text     string
	number   int
	small    uint8
	next     *node
	items    []*node
	bytes    []byte
	byName   map[string][]string
	held     any
	function func(string) string
}

func sample() *node {
	shared := &node{Text: "shared", number: -7, items: []*node{}, bytes: []byte{0, 1}}
	return &node{small: 3, items: []*node{shared, nil, shared}, byName: map[string][]string{"a": {"", "shared"}, "b": nil}}
}

func TestAValueComesBackWithItsSharedPointers(t *testing.T) {
	value := sample()
	value.next = value
	data, _, err := codec.Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	got, err := codec.Decode[*node](data, nil)
	if err != nil || !reflect.DeepEqual(got, value) || got.next != got || got.items[0] != got.items[2] {
		t.Errorf("got %+v, %v", got, err)
	}
	for length := range data {
		if _, err := codec.Decode[*node](data[:length], nil); err == nil {
			t.Errorf("%d of %d bytes were taken for all", length, len(data))
		}
	}
}

func TestAFunctionIsKnownByItsNumber(t *testing.T) {
	value := []node{{function: func(string) string { return "first" }}, {}, {function: func(s string) string { return s }}}
	data, functions, _ := codec.Encode(value)
	got, err := codec.Decode[[]node](data, func(number int, _ reflect.Type) reflect.Value { return functions[number] })
	if err != nil || got[0].function("") != "first" || got[1].function != nil || got[2].function("last") != "last" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, isPlain := codec.Digest(value); isPlain {
		t.Error("a function has a digest")
	}
}

func TestEachChangeChangesTheDigest(t *testing.T) {
	type otherText string
	seen := map[[32]byte]int{}
	for i, change := range []func(*node){
		func(*node) {},
		func(n *node) { n.items[0].number++ },
		func(n *node) { n.items[0].items = nil },
		func(n *node) { n.items[0].bytes[1]++ },
		func(n *node) { n.byName["a"], n.byName["b"] = nil, n.byName["a"] },
		func(n *node) { n.held = "text" },
		func(n *node) { n.held = otherText("text") },
		func(n *node) { n.held = "other" },
	} {
		value, twin := sample(), sample()
		change(value)
		change(twin)
		digest, _ := codec.Digest(value)
		if again, _ := codec.Digest(twin); again != digest {
			t.Errorf("change %d gives two digests", i)
		}
		if earlier, found := seen[digest]; found {
			t.Errorf("changes %d and %d give one digest", earlier, i)
		}
		seen[digest] = i
	}
}

func TestAnInterfaceIsNotStored(t *testing.T) {
	if _, _, err := codec.Encode(node{held: 1}); err == nil {
		t.Error("it was encoded")
	}
}
