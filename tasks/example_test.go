package tasks_test

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/tasks"
)

func Example() {
	pool := tasks.NewPool(4)
	defer pool.Close()

	sums := make([]int, pool.Workers()) // one for each worker, so that no lock is needed
	pool.For(100, func(worker, index int) { sums[worker] += index })

	fmt.Println(sums[0] + sums[1] + sums[2] + sums[3])
	// Output: 4950
}
