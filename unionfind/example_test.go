package unionfind_test

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/unionfind"
)

func ExampleSets() {
	var sets unionfind.Sets
	sets.Reset(4)
	sets.Union(0, 1)
	sets.Union(1, 3)
	fmt.Println(sets.Find(0) == sets.Find(3), sets.Find(0) == sets.Find(2), sets.Size(3))
	// Output: true false 3
}
