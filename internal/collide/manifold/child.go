package manifold

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// A pair with a compound, a mesh or a heightfield is collided one child of B at a time. The child
// lists what lies under its fat bounds in A (listing.go), and searches A again only when it leaves
// them. It meets all that it lists in one call, since a seam can only be told from a ledge by what
// lies on both sides of it. The work is done about B's position, because a level's pieces may lie
// far from its origin.

// Child is what a pair keeps of one convex leaf of B.
type Child struct {
	ChildState
	Lists
}

// ChildState is the plain data of a Child.
type ChildState struct {
	// The caller sets its Budget.
	kernel.ChildPose
	// Fat is in A's frame. The child lists all of A that meets it: Triangles triangles, and its Pairs.
	Fat       geom.AABB
	Triangles int32
}

// ChildPair is what a child keeps of a convex leaf of A that it lists.
type ChildPair struct {
	Leaf int64
	// Gap is a lower bound on their distance, as of the last call.
	Gap   float32
	Cache Cache
}

// contact is the manifold of one pair of pieces.
type contact struct {
	Manifold
	piece *solid.Piece // of A
	depth float32      // the least separation
	// The piece's faces that B grazes are Workspace.grazed[from:to].
	from, to int32
	tilted   bool // B grazes a face of the piece, but is not over it
}

// NewChild returns a child that has not been collided, and has no budget.
func NewChild(leaf uint32) Child {
	return Child{ChildState: ChildState{ChildPose: kernel.ChildPose{Leaf: leaf, Budget: -1}}}
}

// CollideChild finds the contact between A and one child of B, and updates the child, whose lists
// are lent by pools.
func (w *Workspace) CollideChild(in *Input, c *Child, pools *Pools, out *Result) {
	leaf, size, reach := in.B.Piece(), in.B.InnerRadius(), in.B.Reach()
	if !in.B.IsConvex() {
		leaf = &w.child
		size, reach = in.B.LeafAt(int64(c.Leaf), leaf)
	}
	w.measure(in, size)
	place(&w.b, leaf, in.Pose.Rotation, geom.Vec3{})
	out.Child, out.InnerRadius = leaf, size

	var moved float32
	at, fresh := w.b.Center.Add(in.Pose.Position), c.Rotation == geom.Quat{}
	if fresh {
		bounds := leaf.Bounds().Expand(-leaf.Radius)
		c.Center, c.Reach, c.At, c.Rotation = leaf.Center, greater(0, reach-leaf.Radius), at, in.Pose.Rotation
		c.Half = bounds.Max.Sub(leaf.Center).Max(leaf.Center.Sub(bounds.Min)).Abs()
	} else if len(c.Pairs) > 0 {
		moved = c.drift(&in.Pose)
	}
	gap := w.updateLists(in, c, pools, at, fresh)
	c.At, c.Rotation = at, in.Pose.Rotation

	gap = lesser(gap, w.siftTriangles(c, in.Pose.Position, in.Margin+w.grazeDepth()))
	// Contacts point at these pieces, so the list must not move.
	w.pieces, w.contacts = slices.Grow(w.pieces[:0], len(c.Pairs)+len(w.near)), w.contacts[:0]
	gap = lesser(gap, w.collideLeaves(in, c.Pairs, moved))
	gap = lesser(gap, w.collideTriangles(in))
	if len(w.contacts) > 0 && (in.Seams || !in.A.IsConvex()) {
		w.smoothPieces(w.contacts, &w.b, in.Previous)
	}
	w.merge(in, out)
	out.Gap = greater(0, gap)
}

// nextPiece returns room for a piece of A, which holds stale data.
func (w *Workspace) nextPiece() *solid.Piece {
	w.pieces = w.pieces[:len(w.pieces)+1]
	return &w.pieces[len(w.pieces)-1]
}

// nextManifold returns room for the manifold of the next contact, which holds stale data.
func (w *Workspace) nextManifold() *Manifold {
	w.contacts = slices.Grow(w.contacts, 1)
	return &w.contacts[:len(w.contacts)+1][len(w.contacts)].Manifold
}

// collideLeaves adds the contacts with the convex leaves that the child may have reached, now that
// it has moved so far. It returns a bound on the distance of them all.
func (w *Workspace) collideLeaves(in *Input, pairs []ChildPair, moved float32) float32 {
	gap := float32(Unbounded)
	for i := range pairs {
		p := &pairs[i]
		if p.Gap -= moved; !(p.Gap >= w.margin) {
			a, m := w.nextPiece(), w.nextManifold()
			in.A.LeafAt(p.Leaf, a)
			shift(a, in.Pose.Position.Neg())
			p.Gap = w.collidePair(a, &w.b, &p.Cache, m)
			w.addContact(in, a, m)
		}
		gap = lesser(gap, p.Gap)
	}
	return gap
}

// collideTriangles adds the contacts with w.near, and returns a bound on their distance.
func (w *Workspace) collideTriangles(in *Input) float32 {
	gap := float32(Unbounded)
	w.incident.Index = -1
	for i := range w.near {
		near, a := &w.near[i], w.nextPiece()
		if unpackTriangle(a, near.triangle, in.Pose.Position); near.gap >= w.margin {
			// It is not touched, but may still bury another.
			faceCenter(a, &w.b)
			gap = lesser(gap, near.gap)
			continue
		}
		m := w.nextManifold()
		gap = lesser(gap, greater(near.gap, w.collideTriangle(a, &w.b, near, m)))
		w.addContact(in, a, m)
	}
	return gap
}

// addContact keeps the manifold that nextManifold gave, unless it is empty.
func (w *Workspace) addContact(in *Input, a *solid.Piece, m *Manifold) {
	if m.Count > 0 {
		m.label(in, a, &w.b)
		w.contacts = w.contacts[:len(w.contacts)+1]
		c := &w.contacts[len(w.contacts)-1]
		c.piece, c.depth, c.from, c.to, c.tilted = a, m.least(), 0, 0, false
	}
}
