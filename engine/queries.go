package engine

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/shape"
)

// Queries asks where bodies are. Those of a [World] see what the latest update left, plus what its
// methods have spawned, moved, changed or removed since. Any number of goroutines may use them at
// once, also while the physics thread runs. They do not allocate.
type Queries struct {
	view *view.View
	// scene is the view's, or for a hook the simulation's own.
	scene *query.Scene
	rays  *rayBatches
}

// Ray starts at Origin and goes along Direction, of any length, for Length metres, which may be
// infinite. A ray that starts inside a solid does not hit that solid.
type Ray struct {
	Origin, Direction geom.Vec3
	Length            float32
}

// Filter narrows a query. The zero Filter accepts every body that is not a sensor.
type Filter struct {
	// Ignore skips the bodies whose layers are all among its bits.
	Ignore uint32
	// Exclude skips one body, such as the one that a ray is shot from.
	Exclude BodyID
	// Sensors includes sensors.
	Sensors bool
	// SkipStatic, SkipKinematic and SkipDynamic skip the bodies of a type.
	SkipStatic, SkipKinematic, SkipDynamic bool
	// Select, if set, chooses among the bodies that pass the rest.
	Select *Selector
}

// Selector chooses the bodies of a query one by one.
type Selector struct {
	// Exclude lists bodies to skip. It is searched for each body that the query comes near.
	Exclude []BodyID
	// Accept, if set, reports whether a body counts. It is asked about those that the query comes near,
	// in no stated order and perhaps twice. It must not change the world, or query it.
	Accept func(BodyID) bool
}

func (f Filter) internal() query.Filter {
	return query.Filter{
		Ignore: f.Ignore, Exclude: body.ID(f.Exclude), Sensors: f.Sensors,
		SkipStatic: f.SkipStatic, SkipKinematic: f.SkipKinematic, SkipDynamic: f.SkipDynamic,
		// The two differ only in their names for an ID. An interface would move the game's to the heap.
		Select: (*query.Selector)(unsafe.Pointer(f.Select)),
	}
}

// QueryHit is where a query met a body.
type QueryHit struct {
	// Found is false if the query met nothing.
	Found bool
	Body  BodyID
	// Tag is zero in a [Tick], which knows no tags.
	Tag uint64
	// Distance is how far the ray or shape went, or how far away the closest point is.
	Distance float32
	// Point is on the body, and Normal points out of it and has unit length.
	Point, Normal geom.Vec3
	// Part is the triangle of a mesh or heightfield, or the child of a compound; else −1.
	Part     int32
	Material components.MaterialID
	// Leaf names the triangle or convex child at any depth: see [shape.Shape.AppendPath].
	Leaf int64
	// Depth is how far a shape overlaps the part, in m. Only [Queries.OverlapParts] sets it.
	Depth float32
	// Collider is the attached collider that was met, or zero for the body's own. Part and Leaf are of its shape.
	Collider    ColliderID
	ColliderTag uint64
}

func publicHit(h query.Hit, found bool) QueryHit {
	return QueryHit{found, BodyID(h.ID), h.Tag, h.Distance, h.Point, h.Normal, h.Part, h.Material, h.Leaf, 0, h.ColliderID, h.ColliderTag}
}

// open refuses a query, or readies the scene until close.
func (q *Queries) open(err error) error {
	if q.view.Gate.Closed.Load() {
		return ErrClosed
	}
	if err == nil && q.scene == &q.view.Bodies.Query {
		q.view.Bodies.Open()
	}
	return refusal(err)
}

func (q *Queries) close() {
	if q.scene == &q.view.Bodies.Query {
		q.view.Bodies.Close()
	}
}

// longest is further than any two bodies are apart, in m.
const longest = 8 * sim.MaxCoordinate

func checkReach(field string, reach *float32) error {
	if !(*reach >= 0) {
		return fmt.Errorf("%s is %v: want zero or more", field, *reach)
	}
	*reach = min(*reach, longest)
	return nil
}

func checkDirection(field string, dir *geom.Vec3) error {
	if err := sim.CheckVector(field, *dir, sim.MaxLoad); err != nil {
		return err
	}
	unit := dir.Normalize()
	if a := dir.Abs(); max(a.X, a.Y, a.Z) < 1e-12 { // its square would underflow
		unit = dir.Scale(1 << 80).Normalize()
	}
	if unit == (geom.Vec3{}) {
		return fmt.Errorf("%s is %v: want a direction", field, *dir)
	}
	*dir = unit
	return nil
}

func (r *Ray) check() error {
	return cmp.Or(
		sim.CheckVector("Ray.Origin", r.Origin, sim.MaxCoordinate),
		checkDirection("Ray.Direction", &r.Direction), checkReach("Ray.Length", &r.Length),
	)
}

func checkProbe(s *shape.Shape, at components.Transform) error {
	if !(*solid.Shape)(s).IsValid() {
		return errNoShape
	}
	if _, isSolid := s.Mass(); !isSolid {
		return errors.New("the shape holds a mesh or a heightfield, or is a plane, which a query cannot move: use a hull or a compound")
	}
	if s.IsSoft() {
		return errors.New("the shape is soft, which a query cannot move: use a rigid one")
	}
	return sim.CheckTransform(at)
}

// Raycast returns the nearest hit of a ray.
func (q *Queries) Raycast(r Ray, f Filter) (QueryHit, error) {
	if err := q.open(r.check()); err != nil {
		return QueryHit{}, err
	}
	defer q.close()
	return publicHit(q.scene.Nearest(query.Ray(r), f.internal())), nil
}

// RaycastAny reports whether a ray hits anything. It stops at the first body that it finds.
func (q *Queries) RaycastAny(r Ray, f Filter) (bool, error) {
	if err := q.open(r.check()); err != nil {
		return false, err
	}
	defer q.close()
	return q.scene.Any(query.Ray(r), f.internal()), nil
}

// RaycastAll appends the nearest hit on each collider along a ray, from near to far.
func (q *Queries) RaycastAll(dst []QueryHit, r Ray, f Filter) ([]QueryHit, error) {
	if err := q.open(r.check()); err != nil {
		return dst, err
	}
	defer q.close()
	q.scene.All(query.Ray(r), f.internal(), func(h query.Hit) { dst = append(dst, publicHit(h, true)) })
	return dst, nil
}

// ShapeCast moves a shape from a place along a direction, for at most length metres, and returns
// the first thing that it hits. One that starts in touch and moves away or along hits nothing.
func (q *Queries) ShapeCast(s *shape.Shape, from components.Transform, direction geom.Vec3, length float32, f Filter) (QueryHit, error) {
	if err := q.open(cmp.Or(checkProbe(s, from), checkDirection("direction", &direction), checkReach("length", &length))); err != nil {
		return QueryHit{}, err
	}
	defer q.close()
	return publicHit(q.scene.Cast((*solid.Shape)(s), sim.PoseOf(from), direction, length, f.internal())), nil
}

// Overlap appends a hit for each collider that a shape overlaps. Of each, only Found, Body, Tag,
// Part and Leaf are set.
func (q *Queries) Overlap(dst []QueryHit, s *shape.Shape, at components.Transform, f Filter) ([]QueryHit, error) {
	if err := q.open(checkProbe(s, at)); err != nil {
		return dst, err
	}
	defer q.close()
	q.scene.Overlap((*solid.Shape)(s), sim.PoseOf(at), f.internal(), func(h query.Hit) { dst = append(dst, publicHit(h, true)) })
	return dst, nil
}

// OverlapParts appends a hit for each triangle and each convex piece that a shape overlaps, body by
// body. Moving the shape by Depth along Normal frees it from that part, and Point is on the part.
// Where a surface goes on beyond a triangle's edge, the normal is the triangle's.
func (q *Queries) OverlapParts(dst []QueryHit, s *shape.Shape, at components.Transform, f Filter) ([]QueryHit, error) {
	if err := q.open(checkProbe(s, at)); err != nil {
		return dst, err
	}
	defer q.close()
	q.scene.OverlapParts((*solid.Shape)(s), sim.PoseOf(at), f.internal(), func(h query.Hit) {
		hit := publicHit(h, true)
		hit.Distance, hit.Depth = 0, geom.Abs(h.Distance)
		dst = append(dst, hit)
	})
	return dst, nil
}

// ClosestPoint returns the nearest point of any body within reach of the given one. Inside a
// solid, the distance is zero.
func (q *Queries) ClosestPoint(point geom.Vec3, reach float32, f Filter) (QueryHit, error) {
	if err := q.open(cmp.Or(sim.CheckVector("point", point, sim.MaxCoordinate), checkReach("reach", &reach))); err != nil {
		return QueryHit{}, err
	}
	defer q.close()
	return publicHit(q.scene.Closest(point, reach, f.internal())), nil
}
