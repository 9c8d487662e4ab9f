package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// roundingPad is the share of a coordinate by which a few float32 operations may move it.
const roundingPad = 5e-7

// AppendPieces appends the leaves whose bounds meet box, in a fixed order.
func (s *Shape) AppendPieces(dst []Piece, box geom.AABB) []Piece {
	return s.AppendSweptPieces(dst, box, geom.Vec3{})
}

// AppendSweptPieces appends the leaves whose bounds box meets as it moves by move, which must be
// finite, in a fixed order. Under a rotated child or decorator it may leave out a leaf whose
// bounds the box meets, but never one that the box itself touches.
func (s *Shape) AppendSweptPieces(dst []Piece, box geom.AABB, move geom.Vec3) []Piece {
	return s.search(dst, box, move, 1, nil)
}

// Stop is what a visitor returns to end a search.
const Stop = -math.MaxFloat32

// Visitor is handed a piece, which is its own until it returns. It returns the limit that still
// matters, or Stop.
type Visitor func(*Piece) float32

// Search is the memory of a search for pieces. Its zero value is ready.
type Search struct{ piece [1]Piece }

// Each visits the pieces that AppendSweptPieces would list for a move of limit·dir, roughly from
// near to far, and skips those beyond the limit that the visitor last returned.
func (q *Search) Each(s *Shape, box geom.AABB, dir geom.Vec3, limit float32, visit Visitor) {
	if move := dir.Scale(limit); move.IsFinite() {
		s.search(q.piece[:0], box, move, limit, visit)
	}
}

func (s *Shape) search(dst []Piece, box geom.AABB, move geom.Vec3, length float32, visit Visitor) []Piece {
	// Only this much of the box can ever meet the shape, and this much is finite.
	useful := s.bounds
	if move != (geom.Vec3{}) {
		useful = useful.Union(useful.Translate(move.Neg()))
	}
	if !useful.Overlaps(box) {
		return dst
	}
	if size := box.Max.Sub(box.Min); !(size.X+size.Y+size.Z < MaxCoordinate) {
		box = geom.AABB{Min: box.Min.Max(useful.Min), Max: box.Max.Min(useful.Max)}
	}
	var g gatherer
	g.pieces, g.part, g.length = dst, -1, length
	g.root.set(box, vec64.From(move))
	g.gather(s, &frame{basis: identity()}, &g.root, visit)
	return g.pieces
}

// MayMeet reports whether the bounds of any leaf may meet box. It errs only towards true.
func (s *Shape) MayMeet(box geom.AABB) bool {
	if meets := s.bounds.Overlaps(box); !meets || s.convex {
		return meets
	}
	var walk bvh.Walk
	path := bvh.Still(box)
	from, to := walk.Next(&s.tree, &path)
	return from < to
}

// query is a moving box in the frame of the shape being searched.
type query struct {
	box  geom.AABB
	move vec64.Vec
	path bvh.Path
}

func (q *query) isStill() bool { return q.move == vec64.Vec{} }

func (q *query) set(box geom.AABB, move vec64.Vec) {
	if q.box, q.move = box, move; q.isStill() {
		q.path = bvh.Still(box)
	} else {
		q.path = bvh.Swept(box, move)
	}
}

// within returns a query in a child's frame that covers q.
func (q *query) within(c *child) query {
	if c.frame.placement == AtOrigin {
		return *q
	}
	center, half := q.box.Center(), q.box.HalfExtents()
	half = half.AddScaled(center.Abs().Add(half).Add(c.frame.position.Abs()), roundingPad)
	inverse := c.inverse.Round()
	var local query
	local.set(around(inverse.MulVec(center.Sub(c.frame.position)), boxExtent(&inverse, half)), c.inverse.MulVec(q.move))
	return local
}

// gatherer collects the pieces on one path through the root's frame.
type gatherer struct {
	pieces  []Piece
	root    query
	part    int32   // the top-level child being searched, or −1 outside any compound
	leaf    int64   // the first of the shape being searched
	length  float32 // of the path, as a visitor counts it
	stopped bool
}

// hand gives the piece just added to the visitor, if there is one.
func (g *gatherer) hand(visit Visitor, q *query) {
	if visit == nil {
		return
	}
	limit := visit(&g.pieces[0])
	if g.pieces, g.stopped = g.pieces[:0], limit == Stop; limit < g.length && g.length > 0 {
		g.root.path.Limit = min(g.root.path.Limit, float64(max(limit, 0)/g.length))
		q.path.Limit = g.root.path.Limit
	}
}

// gather searches s, whose frame f takes to the root's.
func (g *gatherer) gather(s *Shape, f *frame, q *query, visit Visitor) {
	switch {
	case s.convex:
		g.addConvex(s, f, visit)
	case s.kind == Mesh:
		g.gatherMesh(s, f, q, visit)
	case s.kind == Heightfield:
		g.gatherHeightfield(s, f, q, visit)
	default:
		var walk bvh.Walk
		path, part, leaf := &q.path, g.part, g.leaf
		for i, end := walk.Next(&s.tree, path); i < end && !g.stopped; i, end = walk.Next(&s.tree, path) {
			c := &s.children[i]
			if part < 0 && s.kind == Compound {
				g.part = c.index
			}
			g.leaf = leaf + c.firstLeaf
			g.gatherChild(c, f, q, visit)
		}
	}
}

// gatherChild is kept out of gather's loop, where its locals would escape to the heap.
func (g *gatherer) gatherChild(c *child, f *frame, q *query, visit Visitor) {
	inner := c.frame.then(f)
	if c.Shape.convex {
		g.addConvex(c.Shape, &inner, visit)
		return
	}
	local := q.within(c)
	g.gather(c.Shape, &inner, &local, visit)
}

func (g *gatherer) addConvex(s *Shape, f *frame, visit Visitor) {
	p, bounds := s.piece, s.bounds
	if p.Part, p.Leaf = g.part, g.leaf; f.placement != AtOrigin {
		p.moveTo(f)
		bounds = p.Bounds()
	}
	if g.root.path.Meets(&bounds) {
		g.pieces = append(g.pieces, p)
		g.hand(visit, &g.root)
	}
}

func (g *gatherer) gatherMesh(s *Shape, f *frame, q *query, visit Visitor) {
	var walk bvh.Walk
	m, path := s.mesh, &q.path
	for from, to := walk.Next(&s.tree, path); from < to && !g.stopped; from, to = walk.Next(&s.tree, path) {
		for i := from; i < to && !g.stopped; i++ {
			t := &m.triangles[i]
			if t.sliver || !g.addTriangle(m.vertices[t.corners[0]], m.vertices[t.corners[1]], m.vertices[t.corners[2]], f) {
				continue
			}
			p := g.label(t.part, m.materials, m.twoSided)
			if f.placement == Skewed {
				patch := m.patch(i)
				p.setSurroundings(&patch, f)
			} else {
				p.ActiveEdges, p.ActiveBack = t.activeFront, t.activeBack
				p.setNormal(t.normal, f)
			}
			g.hand(visit, q)
		}
	}
}

func (g *gatherer) gatherHeightfield(s *Shape, f *frame, q *query, visit Visitor) {
	const fewCells = 256 // under a box this small, the tree saves less than it costs
	h, path := s.field, &q.path
	add := func(x, z, half int) {
		if c := h.corners(x, z, half); !g.stopped && g.addTriangle(c[0], c[1], c[2], f) {
			patch := h.patch(x, z, half)
			g.label(h.part(x, z, half), h.materials, h.twoSided).setSurroundings(&patch, f)
			g.hand(visit, q)
		}
	}
	if c := h.under(&q.box); q.isStill() && (c.x1-c.x0)*(c.z1-c.z0) <= fewCells {
		h.eachTriangle(c, path, add)
		return
	}
	var walk bvh.Walk
	for i, end := walk.Next(&s.tree, path); i < end && !g.stopped; i, end = walk.Next(&s.tree, path) {
		h.eachTriangle(h.block(h.blocks[i]), path, add)
	}
}

// addTriangle starts a piece for a triangle, if it is on the path.
func (g *gatherer) addTriangle(a, b, c geom.Vec3, f *frame) bool {
	if f.placement != AtOrigin {
		a, b, c = f.apply(a), f.apply(b), f.apply(c)
	}
	var bounds geom.AABB
	if bounds.Min, bounds.Max = a.Min(b).Min(c), a.Max(b).Max(c); !g.root.path.Meets(&bounds) {
		return false
	}
	g.pieces = append(g.pieces, Piece{})
	p := &g.pieces[len(g.pieces)-1]
	p.Kind, p.Corners[0], p.Corners[1], p.Corners[2] = Triangle, a, b, c
	p.Basis.X.X, p.Basis.Y.Y, p.Basis.Z.Z = 1, 1, 1
	p.Center = a.Add(b.Add(c)).Scale(1.0 / 3)
	return true
}

// label names the triangle just added, and returns it.
func (g *gatherer) label(triangle int32, materials []uint32, twoSided bool) *Piece {
	p := &g.pieces[len(g.pieces)-1]
	p.Part, p.Material, p.TwoSided = triangle, materialOf(materials, triangle), twoSided
	if p.Leaf = g.leaf + int64(triangle); g.part >= 0 {
		p.Part = g.part
	}
	return p
}

// setNormal takes a normal that comes from corners that no translation has rounded.
func (p *Piece) setNormal(normal geom.Vec3, f *frame) {
	if p.Normal = normal; f.placement == Rigid {
		p.Normal = f.basis.MulVec(p.Normal)
	}
}

// setSurroundings works out a triangle's normal and active edges as they are in the root's frame.
func (p *Piece) setSurroundings(t *patch, f *frame) {
	if f.placement != Skewed {
		p.setNormal(area(&t.corners).Normalize().Round(), f)
	} else {
		p.Normal = vec64.FromMat3(f.basis).Inverse().Transpose().MulVec(area(&t.corners)).Normalize().Round()
		if t.skew(&f.basis) {
			p.Corners[1], p.Corners[2] = p.Corners[2], p.Corners[1]
		}
	}
	p.ActiveEdges, p.ActiveBack = t.activeEdges(p.TwoSided)
}
