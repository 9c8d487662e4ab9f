package benchmarks

import (
	"fmt"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// verdict makes the results of a Check from what must hold and what was measured.
func (b *builder) verdict(holds bool, want, format string, figures ...any) (string, error) {
	measured := fmt.Sprintf(format, figures...)
	if b.err != nil {
		return measured, b.err
	}
	if !holds {
		return measured, fmt.Errorf("want %s", want)
	}
	return measured, nil
}

func (b *builder) position(e ecs.Entity) geom.Vec3 { return b.Transform(e).Position }

// count returns how many of the bodies stand at a point that passes the test.
func (b *builder) count(bodies []ecs.Entity, test func(geom.Vec3) bool) (n int) {
	for _, e := range bodies {
		if test(b.position(e)) {
			n++
		}
	}
	return n
}

// stayWithin returns a check that no body ends as far as limit from where it stands now.
func (b *builder) stayWithin(bodies []ecs.Entity, limit float32) func() (string, error) {
	starts := make([]geom.Vec3, len(bodies))
	for i, e := range bodies {
		starts[i] = b.position(e)
	}
	return func() (string, error) {
		var farthest float32
		for i, e := range bodies {
			farthest = max(farthest, b.position(e).Sub(starts[i]).Length())
		}
		return b.verdict(farthest < limit, fmt.Sprintf("no body to move %g m", limit),
			"the farthest body moved %.3f m", farthest)
	}
}

// stayInRoom returns a check that the bodies end inside a cube about the origin.
func (b *builder) stayInRoom(bodies []ecs.Entity, halfWidth float32) func() (string, error) {
	return func() (string, error) {
		out := b.count(bodies, func(at geom.Vec3) bool {
			at = at.Abs()
			return max(at.X, at.Y, at.Z) > halfWidth
		})
		return b.verdict(out == 0, "none out of the room", "%d of %d bodies out of the room", out, len(bodies))
	}
}

// contacts returns the number of the bodies' contacts, and the depth that 99% of them stay within.
func (b *builder) contacts(bodies []ecs.Entity) (n int, depth float32) {
	var depths []float32
	var touches []archipelago.Touch
	counted := make(map[ecs.Entity]bool, len(bodies))
	for _, e := range bodies {
		var err error
		touches, err = b.AppendTouches(touches[:0], e)
		b.note(err)
		for _, touch := range touches {
			if !counted[touch.Other] {
				depths = append(depths, max(0, -touch.Separation))
			}
		}
		counted[e] = true
	}
	if len(depths) == 0 {
		return 0, 0
	}
	slices.Sort(depths)
	return len(depths), depths[len(depths)*99/100]
}

// fallenThrough counts the bodies that have a one-sided static mesh above them.
func (b *builder) fallenThrough(bodies []ecs.Entity) int {
	// A body's origin may lie on its surface, and so a little below the ground that it rests on.
	const sky, sunk = 1000, 0.03
	return b.count(bodies, func(at geom.Vec3) bool {
		down := archipelago.Ray{Origin: geom.V(at.X, sky, at.Z), Direction: geom.V(0, -1, 0), Length: 2 * sky}
		ground, err := b.Raycast(down, archipelago.Filter{SkipDynamic: true})
		b.note(err)
		return ground.Found && ground.Point.Y > at.Y+sunk
	})
}

// above returns a test of whether a point has the front of a static mesh below it.
func (b *builder) above(ground ecs.Entity, mesh components.ShapeID) func(geom.Vec3) bool {
	return func(at geom.Vec3) bool {
		_, found := b.Shape(mesh).Raycast(at.Sub(b.position(ground)), geom.V(0, -1, 0), 1000)
		return found
	}
}
