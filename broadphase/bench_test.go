package broadphase

import (
	"fmt"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func reportEach(b *testing.B, count int, unit string) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(count), unit)
}

// BenchmarkTreeMove includes Optimize, and the arithmetic that moves the boxes.
func BenchmarkTreeMove(b *testing.B) {
	for _, c := range [][2]int{{20, 8000}, {47, 2}, {47, 2000}, {47, 100_000}} {
		b.Run(fmt.Sprintf("boxes=%d/moves=%d", c[0]*c[0]*c[0], c[1]/2), func(b *testing.B) {
			s := newSwarm(c[0], c[1])
			for round := 0; b.Loop(); round++ {
				s.step(round)
			}
			reportEach(b, c[1]/2, "ns/move")
		})
	}
}

func mixedSwarm() *swarm {
	s := newSwarm(20, 8000)
	for round := range 102 { // half-way between two rebuilds
		s.step(round)
	}
	return s
}

func BenchmarkTreeOverlaps(b *testing.B) {
	s, results := mixedSwarm(), 0
	var dst []int32
	for i := 0; b.Loop(); i++ {
		dst = s.tree.AppendOverlaps(dst[:0], s.box(i%8000))
		results += len(dst)
	}
	b.ReportMetric(float64(results)/float64(b.N), "results")
}

func BenchmarkTreeRay(b *testing.B) {
	s := mixedSwarm()
	for i := 0; b.Loop(); i++ {
		s.tree.Cast(cube(s.centers[i%8000], 0), s.paces[i%8000].Normalize(), 1, func(int32) float32 { return 1 })
	}
}

func BenchmarkTreeFillLattice(b *testing.B) {
	for b.Loop() {
		newSwarm(47, 0)
	}
	reportEach(b, 47*47*47, "ns/box")
}

func BenchmarkFillSameBox(b *testing.B) {
	for _, x := range []index{new(Tree), new(Grid)} {
		b.Run(fmt.Sprintf("%T", x), func(b *testing.B) {
			for b.Loop() {
				x.Clear()
				for id := range int32(10_000) {
					x.Set(id, cube(geom.Vec3{}, 1))
				}
				optimize(x)
			}
			reportEach(b, 10_000, "ns/box")
		})
	}
}

func BenchmarkGridFillMillion(b *testing.B) {
	before := liveBytes()
	var grid *Grid
	for b.Loop() {
		grid = tiles(1000)
	}
	b.ReportMetric(float64(liveBytes()-before)/float64(grid.Len()), "B/tile")
}

func BenchmarkGridQuery(b *testing.B) {
	for _, side := range []int{100, 1000} {
		grid, r := tiles(side), seeded(1)
		var places [256]geom.Vec3
		for i := range places {
			places[i] = within(r, float32(5*side)).Mul(geom.V(1, 0, 1))
		}
		b.Run(fmt.Sprintf("overlaps/tiles=%d", side*side), func(b *testing.B) {
			var dst []int32
			for i := 0; b.Loop(); i++ {
				dst = grid.AppendOverlaps(dst[:0], cube(places[i%len(places)], 0.5))
			}
		})
		b.Run(fmt.Sprintf("ray/tiles=%d", side*side), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				grid.Cast(cube(places[i%len(places)], 0), geom.V(0.6, -0.8, 0), 5, func(int32) float32 { return 5 })
			}
		})
	}
}

func BenchmarkPairSet(b *testing.B) {
	const size = 30_000
	var set PairSet
	for id := int32(0); b.Loop(); id++ {
		set.Put(id, id+7, id)
		set.Get(id-size/2, id-size/2+7)
		set.Delete(id-size, id-size+7)
	}
}
