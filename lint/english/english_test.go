package english_test

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/english"
)

func Example() {
	pools := []string{"gpu", "spot", "system"}
	fmt.Println(english.Count(0, "pool"), english.Count(1, "pool"), english.Count(2, "pool"))
	fmt.Println(english.FirstFew(pools, 3))
	fmt.Println(english.FirstFew(pools, 2))
	// Output:
	// 0 pools 1 pool 2 pools
	// gpu, spot, system
	// gpu, spot and 1 more
}
