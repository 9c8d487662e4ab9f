package bvh

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

func TestWalksMissNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	// Whole coordinates make boxes that only just touch.
	whole := func(n int) geom.Vec3 { return geom.V(float32(r.IntN(n)), float32(r.IntN(n)), float32(r.IntN(n))) }
	for round := range 200 {
		squash := []geom.Vec3{geom.V(1, 1, 1), geom.V(1, 0, 1), geom.V(1e4, 1, 0.01)}[round%3]
		items := make([]Item, 1+r.IntN(1+round*3))
		for i := range items {
			low := whole(20).Mul(squash)
			items[i].Bounds = geom.AABB{Min: low, Max: low.Add(whole(3).Mul(squash))}
		}
		tree := Build(items, 1+round%4)
		for query := range 40 {
			low := whole(24).Sub(geom.V(2, 2, 2)).Mul(squash)
			box := geom.AABB{Min: low, Max: low.Add(whole(6))}
			path := Still(box)
			if query%2 == 1 {
				path = Swept(box, vec64.From(whole(9).Sub(geom.V(4, 4, 4))))
			}
			var walk Walk
			visits := make([]int, len(items))
			for from, to := walk.Next(&tree, &path); from < to; from, to = walk.Next(&tree, &path) {
				for i := from; i < to; i++ {
					visits[i]++
				}
			}
			for i, n := range visits {
				near := items[i].Bounds.Overlaps(path.box.Expand(0.01 * squash.X * squash.X))
				if n > 1 || n == 0 && path.Meets(&items[i].Bounds) || n == 1 && walk.wide && !near {
					t.Fatalf("round %d: %v was visited %d times by %+v", round, items[i].Bounds, n, path)
				}
			}
		}
	}
}
