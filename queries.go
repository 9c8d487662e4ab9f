package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/shape"
)

// Queries asks where bodies are. Those of a [Physics] see what the components showed after the
// latest update, plus what its methods have spawned, moved, changed or removed since. Any number
// of goroutines may use them at once, also while the physics thread runs. They do not allocate.
type Queries struct {
	queries *engine.Queries
	scratch *scratch
}

// Ray starts at Origin and goes along Direction, of any length, for Length metres, which may be
// infinite. A ray that starts inside a solid does not hit that solid.
type Ray = engine.Ray

// Filter narrows a query. The zero Filter accepts every body that is not a sensor.
type Filter struct {
	// Ignore skips the bodies whose layers are all among its bits.
	Ignore uint32
	// Exclude skips one body, such as the one that a ray is shot from. [Physics.ID] gives an entity's,
	// which is good for as long as the body lives.
	Exclude BodyID
	// Sensors includes sensors.
	Sensors bool
	// SkipStatic, SkipKinematic and SkipDynamic skip the bodies of a type.
	SkipStatic, SkipKinematic, SkipDynamic bool
	// Select, if set, chooses among the bodies that pass the rest.
	Select *Selector
}

// Selector chooses the bodies of a query one by one, by a list to exclude or by a predicate. In a query of
// the game's goroutine, the predicate may use [Physics.Entity] and read components.
type Selector = engine.Selector

// QueryHit is where a query met a body.
type QueryHit struct {
	// Found is false if the query met nothing.
	Found bool
	// Entity is zero in a [Tick], which knows no entities.
	Entity ecs.Entity
	Body   BodyID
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
	Collider   ecs.Entity
	ColliderID ColliderID
}

func hitOf(h engine.QueryHit) QueryHit {
	return QueryHit{h.Found, mirror.Entity(h.Tag), h.Body, h.Distance, h.Point, h.Normal, h.Part, h.Material, h.Leaf, h.Depth, mirror.Entity(h.ColliderTag), h.Collider}
}

// Raycast returns the nearest hit of a ray.
func (q *Queries) Raycast(r Ray, f Filter) (QueryHit, error) {
	hit, err := q.queries.Raycast(r, engine.Filter(f))
	return hitOf(hit), err
}

// RaycastAny reports whether a ray hits anything. It stops at the first body that it finds.
func (q *Queries) RaycastAny(r Ray, f Filter) (bool, error) {
	return q.queries.RaycastAny(r, engine.Filter(f))
}

// RaycastAll appends the nearest hit on each collider along a ray, from near to far.
func (q *Queries) RaycastAll(dst []QueryHit, r Ray, f Filter) ([]QueryHit, error) {
	return convert(&q.scratch.hits, dst, func(list []engine.QueryHit) ([]engine.QueryHit, error) {
		return q.queries.RaycastAll(list, r, engine.Filter(f))
	}, hitOf)
}

// RaycastBatch appends the nearest hit of each ray, found or not, in the order of the rays. The
// workers share them unless they are busy, so [Selector.Accept] may be called from several at once.
func (q *Queries) RaycastBatch(dst []QueryHit, rays []Ray, f Filter) ([]QueryHit, error) {
	return convert(&q.scratch.hits, dst, func(list []engine.QueryHit) ([]engine.QueryHit, error) {
		return q.queries.RaycastBatch(list, rays, engine.Filter(f))
	}, hitOf)
}

// ShapeCast moves a shape from a place along a direction, for at most length metres, and returns
// the first thing that it hits. One that starts in touch and moves away or along hits nothing.
func (q *Queries) ShapeCast(s *shape.Shape, from components.Transform, direction geom.Vec3, length float32, f Filter) (QueryHit, error) {
	hit, err := q.queries.ShapeCast(s, from, direction, length, engine.Filter(f))
	return hitOf(hit), err
}

// Overlap appends a hit for each collider that a shape overlaps. Of each, only Found, Entity, Body,
// Part and Leaf are set.
func (q *Queries) Overlap(dst []QueryHit, s *shape.Shape, at components.Transform, f Filter) ([]QueryHit, error) {
	return convert(&q.scratch.hits, dst, func(list []engine.QueryHit) ([]engine.QueryHit, error) {
		return q.queries.Overlap(list, s, at, engine.Filter(f))
	}, hitOf)
}

// OverlapParts appends a hit for each triangle and each convex piece that a shape overlaps, body by
// body. Moving the shape by Depth along Normal frees it from that part, and Point is on the part.
// Where a surface goes on beyond a triangle's edge, the normal is the triangle's.
func (q *Queries) OverlapParts(dst []QueryHit, s *shape.Shape, at components.Transform, f Filter) ([]QueryHit, error) {
	return convert(&q.scratch.hits, dst, func(list []engine.QueryHit) ([]engine.QueryHit, error) {
		return q.queries.OverlapParts(list, s, at, engine.Filter(f))
	}, hitOf)
}

// ClosestPoint returns the nearest point of any body within reach of the given one. Inside a
// solid, the distance is zero.
func (q *Queries) ClosestPoint(point geom.Vec3, reach float32, f Filter) (QueryHit, error) {
	hit, err := q.queries.ClosestPoint(point, reach, engine.Filter(f))
	return hitOf(hit), err
}
