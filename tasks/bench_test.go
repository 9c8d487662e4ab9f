package tasks

import (
	"fmt"
	"testing"
)

// BenchmarkFor runs 16 tasks that are each a chain of dependent multiplications.
func BenchmarkFor(b *testing.B) {
	for _, length := range []int{0, 100, 1500} {
		for _, workers := range []int{1, 2, 7} {
			b.Run(fmt.Sprintf("length=%d/workers=%d", length, workers), func(b *testing.B) {
				p := newPool(b, workers)
				results := make([][16]uint64, workers)
				task := func(worker, index int) {
					x := uint64(index)
					for range length {
						x = x*x + 1
					}
					results[worker][0] += x
				}
				for b.Loop() {
					p.For(16, task)
				}
			})
		}
	}
}
