package cow

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgainstMaps(t *testing.T) {
	var family Family[int]
	var arrays [4]Array[int]
	models := [len(arrays)]map[int32]int{{}, {}, {}, {}}
	r := rand.New(rand.NewPCG(1, 2))
	for turn := 1; turn < 3000; turn++ {
		a, b := r.IntN(len(arrays)), r.IntN(len(arrays))
		if index := []int32{0, 5000, Len - 40}[r.IntN(3)] + r.Int32N(40); r.IntN(6) > 0 {
			family.Set(&arrays[a], index, &turn)
			models[a][index] = turn
		} else {
			family.Copy(&arrays[a], &arrays[b])
			models[a] = maps.Clone(models[b])
		}
		var got, want []int32
		Diff(&arrays[a], &arrays[b], func(index int32) { got = append(got, index) })
		either := maps.Clone(models[a])
		maps.Copy(either, models[b])
		for _, index := range slices.Sorted(maps.Keys(either)) {
			if v := arrays[b].Get(index); (v == nil) != (models[b][index] == 0) || v != nil && *v != models[b][index] {
				t.Fatalf("turn %d: element %d is wrong", turn, index)
			}
			if models[a][index] != models[b][index] {
				want = append(want, index)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("turn %d: they differ at %v, want %v", turn, got, want)
		}
	}
}
