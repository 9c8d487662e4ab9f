package buffer

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPoolLendsNoItemTwiceAndReusesAll(t *testing.T) {
	var pool Pool[int]
	lists := make([][]int, 50)
	churn := func() {
		var source rand.PCG
		for range 2000 {
			i := int(source.Uint64() % uint64(len(lists)))
			if slices.ContainsFunc(lists[i], func(owner int) bool { return owner != i }) {
				t.Fatalf("list %d was overwritten: %v", i, lists[i])
			}
			n := int(source.Uint64()%4) * int(source.Uint64()%200)
			if lists[i] = pool.Resize(lists[i], n); len(lists[i]) != n {
				t.Fatalf("got %d items, want %d", len(lists[i]), n)
			}
			for j := range lists[i] {
				lists[i][j] = i
			}
		}
		for i := range lists {
			lists[i] = pool.Resize(lists[i], 0)
		}
	}
	if n := testing.AllocsPerRun(1, churn); n != 0 {
		t.Errorf("the same work again allocated %v times", n)
	}
}
