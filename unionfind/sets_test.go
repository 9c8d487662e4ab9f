package unionfind_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/unionfind"
)

func Example() {
	var islands unionfind.Sets
	islands.Reset(4)
	islands.Union(0, 1)
	islands.Union(1, 3)
	fmt.Println(islands.Find(0) == islands.Find(3), islands.Size(3), islands.Size(2))
	// Output: true 3 1
}

// labels is the slow twin: elements with the same label are in one set, and the label is its root.
type labels []int32

func (l labels) size(i int32) (count int) {
	for _, label := range l {
		if label == l[i] {
			count++
		}
	}
	return count
}

func (l labels) union(a, b int32) (root int32, merged bool) {
	root, other := l[a], l[b]
	if l.size(b) > l.size(a) {
		root, other = other, root
	}
	for i := range l {
		if l[i] == other {
			l[i] = root
		}
	}
	return root, root != other
}

func TestMatchesRelabelling(t *testing.T) {
	var sets unionfind.Sets
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		want := make(labels, 1+r.IntN(200))
		for i := range want {
			want[i] = int32(i)
		}
		sets.Reset(len(want))
		for range 300 {
			if r.IntN(8) == 0 {
				want = append(want, sets.Add())
			}
			a, b, c := r.Int32N(int32(len(want))), r.Int32N(int32(len(want))), r.Int32N(int32(len(want)))
			wantRoot, wantMerged := want.union(a, b)
			if root, merged := sets.Union(a, b); root != wantRoot || merged != wantMerged {
				t.Fatalf("seed %d: Union(%d, %d) = %d, %v; want %d, %v", seed, a, b, root, merged, wantRoot, wantMerged)
			}
			if sets.Find(c) != want[c] || sets.Size(c) != want.size(c) || sets.Len() != len(want) {
				t.Fatalf("seed %d: element %d has root %d and size %d; want %d and %d", seed, c, sets.Find(c), sets.Size(c), want[c], want.size(c))
			}
		}
	}
}

func TestResetReusesMemory(t *testing.T) {
	var sets unionfind.Sets
	sets.Reset(1000)
	if allocs := testing.AllocsPerRun(10, func() { sets.Reset(999); sets.Union(0, sets.Add()) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
	if sets.Reset(-1); sets.Len() != 0 {
		t.Errorf("Len() = %d after a negative Reset", sets.Len())
	}
}

func BenchmarkUnion(b *testing.B) {
	const elements, edges = 10_000, 30_000
	r := rand.New(rand.NewPCG(1, 0))
	pairs := make([][2]int32, edges)
	for i := range pairs {
		pairs[i] = [2]int32{r.Int32N(elements), r.Int32N(elements)}
	}
	var sets unionfind.Sets
	for b.Loop() {
		sets.Reset(elements)
		for _, pair := range pairs {
			sets.Union(pair[0], pair[1])
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*edges), "ns/union")
}
