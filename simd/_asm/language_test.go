package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

type (
	Row  struct{ Words [12]lanes.Float }
	Item struct {
		X, Y, Z lanes.Float
		Hit     lanes.Mask
		A, B    lanes.Ref[Row]
	}
	Scale     struct{ By lanes.Float }
	OddRow    struct{ To lanes.Ref[Scale] }
	MaskedRow struct{ Hit lanes.Mask }
	Plain     struct{ Count int }
	Hidden    struct{ X, y lanes.Float }
)

func define(body func(k *lanes.Kernel, item *Item)) lanes.Definition {
	return lanes.Definition{Name: "Test", Group: "test", Body: func(k *lanes.Kernel) {
		body(k, lanes.Batch[Item](k, "items"))
	}}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, body := range map[string]func(k *lanes.Kernel, item *Item){
		"stores nothing":           func(*lanes.Kernel, *Item) {},
		"Scale has 4 bytes":        func(k *lanes.Kernel, _ *Item) { lanes.Batch[OddRow](k, "odd") },
		"MaskedRow.Hit: only":      func(k *lanes.Kernel, _ *Item) { lanes.Uniform[MaskedRow](k, "row") },
		"cannot hold a int":        func(k *lanes.Kernel, _ *Item) { lanes.Batch[Plain](k, "plain") },
		"Hidden.y is not exported": func(k *lanes.Kernel, i *Item) { i.X = lanes.Batch[Hidden](k, "hidden").y },
		"scale.By is uniform":      func(k *lanes.Kernel, i *Item) { lanes.Uniform[Scale](k, "scale").By = i.X },
		"items.Hit is a Mask":      func(_ *lanes.Kernel, i *Item) { i.X = i.Hit.Select(i.Y, i.Z) },
		"items.A is a Ref":         func(_ *lanes.Kernel, i *Item) { i.A = i.B },
		"does not come from a":     func(*lanes.Kernel, *Item) { lanes.Ref[Row]{}.Gather() },
		"two parameters":           func(k *lanes.Kernel, _ *Item) { lanes.Batch[Item](k, "items") },
		`"v1" cannot name`:         func(k *lanes.Kernel, _ *Item) { lanes.Batch[Item](k, "v1") },
		"Scale would name two": func(k *lanes.Kernel, _ *Item) {
			lanes.Batch[Scale](k, "scales").By = lanes.Uniform[Scale](k, "scale").By
		},
	} {
		if _, err := generate(moduleRoot, []lanes.Definition{define(body)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Comparing results cannot show a chunk rewritten with what it held, which would race with its readers.
func TestScheduleTouchesOnlyWhatItMust(t *testing.T) {
	graph, err := define(func(k *lanes.Kernel, item *Item) {
		scale, a, b := lanes.Uniform[Scale](k, "scale"), item.A.Gather(), item.B.Gather()
		item.Z.Add(b.Words[0]) // dead
		item.X = item.Y.Mul(scale.By.Neg())
		a.Words[9] = a.Words[1].Add(scale.By.Neg().Mul(item.Y)) // the same product
		item.Z = item.Z.Sqrt()
	}).Trace()
	if err != nil {
		t.Fatal(err)
	}
	p := ir.Schedule(graph)
	var got []string
	for _, s := range p.Steps {
		switch s.Action {
		case ir.Compute:
			got = append(got, "compute")
		case ir.Store:
			got = append(got, "store"+s.Place.Path)
		case ir.Gather:
			got = append(got, fmt.Sprint("gather", s.Chunk.Row.Ref.Path, s.Chunk.Offset))
		case ir.Scatter:
			got = append(got, fmt.Sprint("scatter", s.Chunk.Row.Ref.Path, s.Chunk.Offset))
		}
	}
	want := []string{"compute", "store.X", "gather.A0", "compute", "gather.A32", "scatter.A32", "compute", "store.Z"}
	if !slices.Equal(got, want) || len(p.Setup) != 2 {
		t.Errorf("steps %v after %d of setup, want %v after 2", got, len(p.Setup), want)
	}
}
