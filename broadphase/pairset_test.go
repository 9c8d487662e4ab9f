package broadphase

import "testing"

func TestPairSetMatchesAMap(t *testing.T) {
	var set PairSet
	for _, ids := range []int32{3, 6, 20, 100} {
		r, want := seeded(uint64(ids)), map[[2]int32]int32{}
		set.Clear()
		for step := range int32(30_000) {
			a, b := r.Int32N(ids)-1, r.Int32N(ids)-1
			key := [2]int32{min(a, b), max(a, b)}
			value, ok := set.Get(b, a)
			if wantValue, wantOK := want[key]; value != wantValue || ok != wantOK || set.Len() != len(want) {
				t.Fatalf("Get(%d, %d) = %d, %v of %d; want %d, %v of %d", b, a, value, ok, set.Len(), wantValue, wantOK, len(want))
			}
			if r.IntN(2) == 0 {
				set.Delete(a, b)
				delete(want, key)
			} else if set.Put(a, b, step); key[0] >= 0 {
				want[key] = step
			}
		}
	}
}

func TestPairSetDoesNotAllocateAtSteadySize(t *testing.T) {
	const size = 1024
	var set PairSet
	set.Reserve(size)
	reserved := &set.table.buckets[0]
	for id := range int32(100 * size) {
		set.Delete(id-size, id)
		set.Put(id, id+size, 0)
	}
	if set.Len() != size || &set.table.buckets[0] != reserved {
		t.Errorf("%d pairs in a table that grew to %d", set.Len(), len(set.table.buckets))
	}
}
