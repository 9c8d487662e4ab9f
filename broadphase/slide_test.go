package broadphase_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestSlidesAreFoundLikeOtherMoves(t *testing.T) {
	const count = 500
	boxOf := func(id int32, shift float32) geom.AABB {
		at := geom.V(float32(id%25*2)+shift, float32(id/25*2), 0)
		return geom.AABB{Min: at, Max: at.Add(geom.V(1, 1, 1))}
	}
	var tree broadphase.Tree
	for id := range int32(count) {
		tree.Set(id, boxOf(id, 0))
	}
	tree.Optimize()
	if tree.Slide(0, boxOf(0, 1)) || !tree.BeginSlides() || tree.Slide(0, boxOf(0, 100)) || tree.Slide(count, boxOf(0, 0)) {
		t.Fatal("want a round to begin, and no slide outside it, for a long move or for an absent id")
	}
	var group sync.WaitGroup
	for id := range int32(count) {
		group.Go(func() {
			if !tree.Slide(id, boxOf(id, 4)) {
				t.Errorf("box %d did not slide", id)
			}
		})
	}
	group.Wait()
	tree.EndSlides()
	tree.Optimize()
	for id := range int32(count) {
		if found := tree.AppendOverlaps(nil, boxOf(id, 4)); !slices.Equal(found, []int32{id}) {
			t.Fatalf("found %v in the place of box %d", found, id)
		}
	}
}
