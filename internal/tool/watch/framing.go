package watch

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/tool/draw"
	"github.com/archipelago-physics/archipelago/shape"
)

const (
	// fallSpeed is the least speed, in m/s, of a body that has fallen off the world.
	fallSpeed = 1
	// In a view specks times as wide as the largest body all would be specks, so the view is then of
	// a neighbourhood of nearby times that body.
	specks, nearby = 150, 40
	// What moves is shown with what it will land on, if that is within farthest times its size.
	farthest = 500
	// A lone body is shown with room times its radius around it.
	room = 4
	// Scenery up to backdrop times as large as what moves is shown whole.
	backdrop = 2.5
	// probes is how many bodies look for what they will land on.
	probes = 64
)

type sphere struct {
	Center triple  `json:"center"`
	Radius float32 `json:"radius"`
}

// item is something that a view should hold: a shape, or with no body a part of a joint.
type item struct {
	box  geom.AABB
	body archipelago.BodyID
}

// survey is an archipelago.Canvas that notes where things are.
type survey struct{ items []item }

var _ draw.Modeller = (*survey)(nil)

func (s *survey) Shape(id archipelago.BodyID, form *shape.Shape, at components.Transform, _ color.NRGBA) {
	s.items = append(s.items, item{form.Bounds(geom.Pose(at)), id})
}

func (s *survey) Line(from, to geom.Vec3, c color.NRGBA) {
	if !draw.IsLimit(c) {
		s.items = append(s.items, item{box: geom.AABB{Min: from.Min(to), Max: from.Max(to)}})
	}
}

func (s *survey) Soft(id body.ID, b *soft.Body, at geom.Pose, _ color.NRGBA) {
	s.items = append(s.items, item{pointset.Bounds(b.Form().Points).Transform(at), archipelago.BodyID(id)})
}

func (s *survey) Wheel(body.ID, geom.Pose, float32, float32)       {}
func (s *survey) Surface(_, _ geom.Vec3, _ float32, _ color.NRGBA) {}
func (s *survey) Point(at geom.Vec3, c color.NRGBA)                { s.Line(at, at, c) }
func (s *survey) Box(geom.AABB, color.NRGBA)                       {}

func (s *stage) survey(o archipelago.DrawOptions) ([]item, error) {
	var found survey
	err := s.physics.Draw(&found, o)
	return found.items, err
}

// frameBodies finds a sphere around what moves, its anchors, what it will land on and the scenery beside it.
func (s *stage) frameBodies(h *header) error {
	gravity, errGravity := s.physics.Gravity()
	moving, errMoving := s.survey(archipelago.DrawOptions{Overlays: archipelago.DrawMoving | archipelago.DrawJoints})
	scenery, errScenery := s.survey(archipelago.DrawOptions{Overlays: archipelago.DrawStatic})
	if err := cmp.Or(errGravity, errMoving, errScenery); err != nil {
		return err
	}
	for _, b := range s.thrower.balls {
		if id, err := s.physics.ID(b.entity); err == nil && s.thrower.lives(b) {
			moving = slices.DeleteFunc(moving, func(it item) bool { return it.body == id })
		}
	}
	down := gravity.Normalize()
	moving = withoutStrays(s.withoutFallen(moving, scenery, down))
	var box geom.AABB
	switch {
	case len(moving) > 0:
		box = withScenery(s.withLandings(moving, down), scenery)
	case len(scenery) > 0:
		box = boundsOf(withoutStrays(withoutPlanes(scenery)))
	default:
		return nil
	}
	h.Extent = &sphere{tripleOf(box.Center()), radiusOf(box)}
	return nil
}

// withoutFallen leaves out what falls beneath everything that stays, with a gap between. So a
// pendulum is kept, whose joints reach up to its anchor.
func (s *stage) withoutFallen(moving, scenery []item, down geom.Vec3) []item {
	depths := func(box geom.AABB) (top, bottom float32) {
		middle, half := box.Center().Dot(down), box.HalfExtents().Dot(down.Abs())
		return middle - half, middle + half
	}
	lowest := float32(math.Inf(-1))
	stays := func(box geom.AABB) {
		_, bottom := depths(box)
		lowest = max(lowest, bottom)
	}
	for _, it := range scenery {
		stays(it.box)
	}
	for _, it := range moving {
		if e, ok := s.physics.Entity(it.body); ok && s.physics.Velocity(e).Linear.Dot(down) < fallSpeed {
			stays(it.box)
		}
	}
	joint := ecs.ComponentID[components.Joint](s.world)
	for query := s.world.Query(ecs.All(joint)); query.Next(); {
		if j := (*components.Joint)(query.Get(joint)); j.A.IsZero() && !j.Broken && j.FrameA.Position.IsFinite() {
			stays(geom.AABB{Min: j.FrameA.Position, Max: j.FrameA.Position})
		}
	}
	if math.IsInf(float64(lowest), -1) {
		return moving
	}
	top := func(it item) float32 {
		depth, _ := depths(it.box)
		return depth
	}
	slices.SortFunc(moving, func(a, b item) int { return cmp.Compare(top(a), top(b)) })
	for i, it := range moving {
		if top(it) > lowest+0.1 {
			return moving[:i]
		}
		stays(it.box)
	}
	return moving
}

// withoutStrays leaves out the few that are far from the rest, or all but a neighbourhood if they
// are so scattered that nothing would be seen.
func withoutStrays(items []item) []item {
	if len(items) == 0 {
		return nil
	}
	quantile := func(share float32, of func(item) float32) float32 {
		values := make([]float32, len(items))
		for i, it := range items {
			values[i] = of(it)
		}
		slices.Sort(values)
		return values[int(share*float32(len(values)-1))]
	}
	median := func(axis int) float32 {
		return quantile(0.5, func(it item) float32 { return it.box.Center().At(axis) })
	}
	middle := geom.V(median(0), median(1), median(2))
	distance := func(it item) float32 { return it.box.Center().Sub(middle).Length() }
	middle = slices.MinFunc(items, func(a, b item) int { return cmp.Compare(distance(a), distance(b)) }).box.Center()

	size := quantile(1, func(it item) float32 { return radiusOf(it.box) })
	reach := nearby * size
	if most := quantile(0.9, distance); most < specks*size {
		reach = max(reach, 4*most)
	}
	return slices.DeleteFunc(items, func(it item) bool { return distance(it) > reach })
}

// withLandings returns the bounds of some items, and of the scenery that they will fall on or fly into.
func (s *stage) withLandings(moving []item, down geom.Vec3) geom.AABB {
	box := boundsOf(moving)
	size := radiusOf(box)
	reach := func(from, way geom.Vec3, length float32) {
		ray := archipelago.Ray{Origin: from, Direction: way, Length: min(length, farthest*size)}
		// A ray with no direction is refused, and finds nothing.
		if hit, _ := s.physics.Raycast(ray, archipelago.Filter{SkipDynamic: true, SkipKinematic: true}); hit.Found {
			box = box.Union(geom.AABB{Min: hit.Point, Max: hit.Point})
		}
	}
	for i := 0; i < len(moving); i += 1 + len(moving)/probes {
		if e, ok := s.physics.Entity(moving[i].body); ok {
			from, velocity := moving[i].box.Center(), s.physics.Velocity(e).Linear
			reach(from, down, math.MaxFloat32)
			reach(from, velocity, 2*velocity.Length())
		}
	}
	if len(moving) == 1 {
		box = box.Union(moving[0].box.Expand(float32(math.Sqrt(1.0/3)) * (room - 1) * size))
	}
	return box
}

// withScenery grows a box to hold the scenery beside it, except for what would dwarf it.
func withScenery(box geom.AABB, scenery []item) geom.AABB {
	size := radiusOf(box)
	beside := box.Expand(size / 2)
	for _, it := range scenery {
		if beside.Overlaps(it.box) && radiusOf(it.box) <= backdrop*size {
			box = box.Union(it.box)
		}
	}
	return box
}

// withoutPlanes puts a patch around the middle of its top in the place of all that is as wide as a plane.
func withoutPlanes(items []item) []item {
	const wide, patch = 1e5, 5 // m
	for i, it := range items {
		if radiusOf(it.box) > wide {
			top := geom.V(it.box.Center().X, it.box.Max.Y, it.box.Center().Z)
			items[i].box = geom.AABB{Min: top, Max: top}.Expand(patch)
		}
	}
	return items
}

func boundsOf(items []item) geom.AABB {
	box := items[0].box
	for _, it := range items {
		box = box.Union(it.box)
	}
	return box
}

func radiusOf(box geom.AABB) float32 { return box.HalfExtents().Length() }
