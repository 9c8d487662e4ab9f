package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAgreesWithComparisons(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, mask := range []uint64{0, 1, 1 << 63, 0x1fff_00001fff, 0x0101010101010101, 1<<64 - 1} {
		for _, n := range []int{0, 1, few, few + 1, 1000, 20_000} {
			items := make([]Item, n)
			for i := range items {
				items[i] = Item{Key: r.Uint64() & mask, A: int32(i), B: -int32(i)}
			}
			byKey := func(a, b Item) int { return cmp.Compare(a.Key, b.Key) }
			whole := func(a, b Item) int { return cmp.Or(byKey(a, b), cmp.Compare(a.A, b.A)) }
			want := slices.SortedFunc(slices.Values(items), whole)
			Sort(items)
			if !slices.IsSortedFunc(items, byKey) {
				t.Errorf("%d keys within %#x are out of order", n, mask)
			}
			if slices.SortFunc(items, whole); !slices.Equal(items, want) {
				t.Errorf("%d keys within %#x: items were lost or changed", n, mask)
			}
		}
	}
}
