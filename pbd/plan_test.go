package pbd

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/ecs"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/island"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// randomGraph has many small islands, one that is shared, and a hub with more edges than a palette has bits.
func randomGraph(r *rand.Rand) *graph.Graph {
	const bodies, statics = 3000, 5
	g := &graph.Graph{Bodies: &body.Table{}, Islands: &island.Set{}, Dirty: true}
	store := ecs.NewStore(g.Bodies)
	for slot := range int32(bodies + statics) {
		kind := body.Awake
		if slot >= bodies {
			kind = body.Static + body.Kind(slot%2)
		} else {
			g.Islands.Add(slot)
		}
		store.Add(body.MakeID(slot, 1), uint32(slot+1), kind)
	}
	for range 9000 {
		a := r.Int32N(bodies)
		b := a/10*10 + r.Int32N(10)
		switch {
		case r.IntN(8) == 0:
			b = bodies + r.Int32N(statics)
		case a < 1000 && r.IntN(10) == 0:
			b = 0
		case a < 1000:
			b = r.Int32N(1000)
		}
		if a == b {
			continue
		}
		if b < bodies {
			g.Islands.Union(a, b)
		}
		g.Edges = append(g.Edges, graph.Edge{A: b, B: a, Class: graph.Class(r.IntN(int(graph.Classes)))})
	}
	return g
}

func TestEveryEdgeGetsOneColourThatSharesNoBody(t *testing.T) {
	kernels, err := simd.Load(simd.Auto)
	if err != nil {
		t.Fatal(err)
	}
	pool := tasks.NewPool(3)
	defer pool.Close()
	for seed := range uint64(5) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 1)))
		s := NewSolver(g, kernels, pool)
		s.Plan()
		if g.Shape.Colours <= 64 || g.Shape.LargestIsland < largeIsland {
			t.Fatalf("the graph is too easy: %+v", g.Shape)
		}
		visits, groupOf := make([]int, len(g.Edges)), map[int32]int{}
		for n, group := range s.plan.groups {
			taken := map[int32]bool{}
			for _, span := range group.spans {
				for _, e := range group.coloured[span.first:][:span.count] {
					want := g.Edges[e.index]
					visits[e.index]++
					if span.class != want.Class {
						t.Fatalf("edge %d of class %d is in a span of class %d", e.index, want.Class, span.class)
					}
					for side, slot := range []int32{want.A, want.B} {
						at := g.Bodies.Slots[slot]
						if at.Kind != body.Awake {
							continue
						}
						if earlier, ok := groupOf[slot]; taken[slot] || ok && earlier != n {
							t.Fatalf("body %d is used twice at once", slot)
						}
						if row := group.rows[[]int32{e.a, e.b}[side]]; row != at.Row {
							t.Fatalf("edge %d leads to row %d, want %d", e.index, row, at.Row)
						}
						taken[slot], groupOf[slot] = true, n
					}
				}
				if span.endsColour {
					clear(taken)
				}
			}
		}
		for i, n := range visits {
			if n != 1 {
				t.Fatalf("edge %d is solved %d times", i, n)
			}
		}
	}
}
