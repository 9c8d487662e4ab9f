package sieve

import (
	"context"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/tasks"
)

func TestPassedItemsComeInOrder(t *testing.T) {
	pool, labels := tasks.NewPool(3), context.Background()
	defer pool.Close()
	s := New(pool, &labels, func(first, end int) (passed uint64) {
		for i := first; i < end; i++ {
			if i%7 == 6 {
				passed |= 1 << (i - first)
			}
		}
		return passed
	})
	for _, n := range []int{5000, 0, 6, 64, 1025} {
		var want []int
		for i := 6; i < n; i += 7 {
			want = append(want, i)
		}
		if some := s.Run(n); some != (len(want) > 0) || !slices.Equal(slices.Collect(s.Passed), want) {
			t.Errorf("of %d items, %v passed (some: %v), want %v", n, slices.Collect(s.Passed), some, want)
		}
	}
}
