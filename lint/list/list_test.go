package list_test

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
)

func Example() {
	pools := []string{"spot", "gpu-b", "spot", "gpu-a"}
	isGPU := func(name string) bool { return strings.HasPrefix(name, "gpu") }
	fmt.Println(list.Filter(pools, isGPU), list.Without(pools, isGPU))
	fmt.Println(list.All(pools, isGPU), list.All(pools[3:], isGPU), list.Map(pools, isGPU))
	fmt.Println(list.Distinct(pools), list.SortedSet(pools), pools)
	// Output:
	// [gpu-b gpu-a] [spot spot]
	// false true [false true false true]
	// [spot gpu-b gpu-a] [gpu-a gpu-b spot] [spot gpu-b spot gpu-a]
}

func ExampleValues() {
	taints := map[string][]string{"spot": {"c"}, "gpu": {"a", "b"}}
	fmt.Println(list.Keys(taints), list.Values(taints))
	fmt.Println(list.FlatMap(list.Keys(taints), func(pool string) []string { return taints[pool] }))
	// Output:
	// [gpu spot] [[a b] [c]]
	// [a b c]
}
