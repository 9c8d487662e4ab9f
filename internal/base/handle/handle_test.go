package handle

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"
)

func TestEveryCopyStaysWhatItWas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var table, old Table[int]
	want, wantOld := map[uint32]Entry[int]{}, map[uint32]Entry[int]{}
	for round := range 5000 {
		switch h := r.Uint32N(table.Last + 1); r.IntN(4) {
		case 0:
			table.Set(h, Entry[int]{})
			delete(want, h)
		case 1:
			table.Last += r.Uint32N(1 << r.IntN(20))
		default:
			value := new(int)
			want[table.Add(value)] = Entry[int]{Value: value}
		}
		if round%50 != 0 {
			continue
		}
		Diff(old, table, func(h uint32, was, now Entry[int]) {
			if was != wantOld[h] || was != old.At(h) || now != table.At(h) || was == now {
				t.Fatalf("handle %d went from %v to %v", h, was, now)
			}
			if wantOld[h] = now; now.Value == nil {
				delete(wantOld, h)
			}
		})
		if !maps.Equal(want, wantOld) {
			t.Fatalf("round %d: the differences do not add up", round)
		}
		old = table
	}
	table.Each(func(h uint32, _ Entry[int]) { table.Set(h, Entry[int]{}) })
	if table.root != nil {
		t.Error("an empty table holds nodes")
	}
}

func TestHandlesRunOut(t *testing.T) {
	table, value := Table[int]{Last: math.MaxUint32 - 1}, new(int)
	if last, next := table.Add(value), table.Add(new(int)); table.At(last).Value != value || next != 0 {
		t.Errorf("got handles %d and %d", last, next)
	}
}
