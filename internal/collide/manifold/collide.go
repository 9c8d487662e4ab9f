package manifold

import (
	"slices"

	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Workspace is the scratch memory of one worker. Its zero value is ready, and no result depends on
// its earlier use. Its slices grow to fit the busiest pair, after which it allocates nothing.
type Workspace struct {
	margin float32
	size   float32 // the smaller shape's inner radius, which scales the tolerances
	sizeB  float32 // that of the piece of B
	weld   float32

	a, b, child  solid.Piece // copies, moved into the frame of the computation
	coreA, coreB core
	faceA, faceB solid.Face
	incident     solid.Face // the face of b that its last triangle met
	polygons     [2][maxClipped]geom.Vec3
	clipped      [maxClipped + 1]Point
	epa          epa.Workspace

	finder solid.Search
	leaves []int64
	met    []kernel.Triangle

	pairs []ChildPair
	sieve

	// cold is the child of a call that keeps none.
	cold  Child
	pools Pools

	pieces         []solid.Piece
	contacts       []contact
	grazed         []plane
	planes, floors planeSet
	ranks          []ranked
	points         []Point
	// comparisons counts those of a contact with a plane, a normal or another contact.
	comparisons int
}

// Reserve makes the room that all but the busiest pairs need, so that a rare one does not allocate.
func (w *Workspace) Reserve(out *Result) {
	const pieces, listed = 64, 512
	w.leaves, w.met, w.near = slices.Grow(w.leaves, pieces), slices.Grow(w.met, listed), slices.Grow(w.near, listed)
	w.pieces, w.contacts, w.grazed = slices.Grow(w.pieces, pieces), slices.Grow(w.contacts, pieces), slices.Grow(w.grazed, pieces)
	w.ranks, w.points = slices.Grow(w.ranks, pieces), slices.Grow(w.points, 4*pieces)
	w.pairs, w.suspects = slices.Grow(w.pairs, pieces), slices.Grow(w.suspects, listed)
	out.Manifolds = slices.Grow(out.Manifolds, pieces)
}

// Collide finds the contact between any shape A and a convex one B. Unless A is convex too, it
// starts cold: CollideChild keeps more from call to call.
func (w *Workspace) Collide(in *Input, cache *Cache, out *Result) {
	if !in.A.IsConvex() {
		w.cold.ChildState, w.cold.Pairs = ChildState{}, w.cold.Pairs[:0]
		w.CollideChild(in, &w.cold, &w.pools, out)
		return
	}
	w.measure(in, in.B.InnerRadius())
	out.Manifolds = slices.Grow(out.Manifolds[:0], 1)[:1]
	a, b, m := in.A.Piece(), &w.b, &out.Manifolds[0]

	// Far out on a large A, the origin moves to B, whose details rounding would otherwise erase.
	const farSq = 32 * 32
	position, reach := in.Pose.Position, in.B.Reach()
	far := position.LengthSq() > farSq*reach*reach
	if far {
		w.a, a = *a, &w.a
		shift(a, position.Neg())
		position = geom.Vec3{}
	}
	place(b, in.B.Piece(), in.Pose.Rotation, position)

	gap := w.collidePair(a, b, cache, m)
	if m.Count > 0 && in.Seams {
		w.smoothConvex(a, b, in.Previous, m)
		gap = 0
	}
	if m.Count == 0 {
		out.Manifolds, out.Gap = out.Manifolds[:0], greater(0, gap)
		return
	}
	if far {
		m.translate(in.Pose.Position)
	}
	m.label(in, a, b)
	out.Gap = 0
}

// measure scales the tolerances to the pair, given the inner radius of the piece of B.
func (w *Workspace) measure(in *Input, size float32) {
	w.margin, w.size, w.sizeB = in.Margin, size, size
	if inner := in.A.InnerRadius(); inner > 0 && inner < w.size {
		w.size = inner
	}
	w.weld = lesser(maxWeld, float32(weldRatio*w.size))
}

// place sets to to the piece from, turned and then moved. from is not a triangle.
func place(to, from *solid.Piece, rotation geom.Quat, position geom.Vec3) {
	to.Kind, to.Radius, to.Half, to.Hull = from.Kind, from.Radius, from.Half, from.Hull
	to.Leaf, to.Scale = from.Leaf, from.Scale
	to.Placement, to.Position, to.Center = solid.Rigid, position, position
	basis.SetRotation(&to.Basis, rotation)
	if from.Kind == solid.Hull || from.IsTapered() || from.Placement != solid.AtOrigin {
		to.Center = basis.Out(&to.Basis, from.Center).Add(position)
	}
	if from.Placement != solid.AtOrigin {
		to.Placement, to.Position = from.Placement, basis.Out(&to.Basis, from.Position).Add(position)
		basis.SetProduct(&to.Basis, &to.Basis, &from.Basis)
	}
}

// shift translates a piece other than a triangle.
func shift(p *solid.Piece, offset geom.Vec3) {
	p.Center = p.Center.Add(offset)
	p.Placement, p.Position = max(p.Placement, solid.Rigid), p.Position.Add(offset)
}
