package manifold

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Triangles meet a convex piece eight at a time. The planes that last separated them reject most,
// without a look at the triangles themselves. The rest go to the kernels of the separating axis
// theorem, which give those that they reject new planes. For a box or a hull (sift_hull.go) these
// find the best axis, so that no search is needed. Any other piece is taken as the rounded box about
// it, which only rejects.

// nearTriangle is a triangle that the kernels could not reject.
type nearTriangle struct {
	triangle *kernel.Triangle
	// gap is a lower bound on the distance, and minus the depth of an overlap if hasAxis is set.
	gap float32
	// normal is then the axis from the triangle to the piece.
	normal  geom.Vec3
	hasAxis bool
	// height is the gap along the triangle's normal.
	height float32
}

// sieve is the memory of siftTriangles.
type sieve struct {
	frame  kernel.PieceFrame
	lists  *Lists
	anchor geom.Vec3
	// suspects numbers the triangles that their planes did not reject.
	suspects []int32
	rows     kernel.TriangleRows
	near     []nearTriangle
	// rest is a bound on the distance of those rejected.
	rest float32
	hull hullSieve
}

func farLanes() kernel.Lanes {
	return kernel.Lanes{Unbounded, Unbounded, Unbounded, Unbounded, Unbounded, Unbounded, Unbounded, Unbounded}
}

// siftTriangles sets w.near to the child's triangles that may be within limit of w.b, which is about
// origin. It returns a bound on the distance of the others.
func (w *Workspace) siftTriangles(c *Child, origin geom.Vec3, limit float32) float32 {
	if w.near = w.near[:0]; len(c.Nearby) == 0 {
		return Unbounded
	}
	b := &w.b
	w.lists, w.anchor = &c.Lists, c.Fat.Center()
	isHull := w.setFrame(b, origin, limit)
	w.tryPlanes(isHull)
	for rest := w.suspects; len(rest) > 0; {
		batch := rest[:min(len(rest), kernel.Width)]
		for lane := range w.rows.Triangle {
			w.rows.Triangle[lane] = &c.Nearby[batch[min(lane, len(batch)-1)]]
		}
		if isHull {
			w.siftByHull(batch, b, w.weld)
		} else {
			w.siftByBox(batch, b)
		}
		rest = rest[len(batch):]
	}
	return w.rest
}

// setFrame describes b to the kernels, and reports whether they take it as a hull.
func (s *sieve) setFrame(b *solid.Piece, origin geom.Vec3, limit float32) (isHull bool) {
	f := &s.frame
	f.Origin, f.Offset, f.Rounding, f.Center, f.Limit = origin, b.Position, b.Radius, geom.Vec3{}, limit
	f.Axes[0], f.Axes[1], f.Axes[2] = b.Basis.X, b.Basis.Y, b.Basis.Z
	switch {
	case b.Placement == solid.Skewed || b.Kind == solid.TaperedCapsule || b.Kind == solid.Hull && len(b.Hull.Edges) > laneEdges:
		bounds := b.Bounds()
		f.Offset, f.Half, f.Axes = bounds.Center(), bounds.HalfExtents(), [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	case b.Kind == solid.Hull:
		f.Center, isHull = toInner(&b.Basis, b.Center.Sub(b.Position)), true
		s.hull.load(b.Hull)
	case b.Kind == solid.Sphere:
		f.Half = geom.Vec3{}
	case b.Kind == solid.Capsule:
		f.Half = geom.V(0, b.Half.Y, 0)
	default:
		f.Half = b.Half
	}
	f.FromAnchor = origin.Sub(s.anchor).Add(f.Offset)
	return isHull
}

// tryPlanes sets s.suspects and s.rest.
func (s *sieve) tryPlanes(isHull bool) {
	gaps := kernel.PlaneGaps{Least: farLanes()}
	s.suspects, s.lists.suspects = s.suspects[:0], 0
	for i := range s.lists.Planes {
		if planes := &s.lists.Planes[i]; isHull {
			for j := range s.hull.corners {
				kernel.PlanesToCorners(planes, &s.frame, &s.hull.corners[j], &gaps)
			}
		} else {
			kernel.PlanesToBox(planes, &s.frame, &gaps)
		}
		near := gaps.Near & usedLanes(len(s.lists.Nearby)-i*kernel.Width)
		for s.lists.suspects |= uint64(near) << (i * kernel.Width); near != 0; near &= near - 1 {
			s.suspects = append(s.suspects, int32(i*kernel.Width+bits.TrailingZeros8(near)))
		}
	}
	l := &gaps.Least
	s.rest = lesser(lesser(lesser(l[0], l[1]), lesser(l[2], l[3])), lesser(lesser(l[4], l[5]), lesser(l[6], l[7])))
}

func usedLanes(count int) uint8 { return uint8(1<<min(uint(count), kernel.Width) - 1) }

// reject gives a triangle the plane that lies gap from the piece along a unit normal.
func (s *sieve) reject(index int32, normal geom.Vec3, gap float32) {
	c := &s.lists.Nearby[index].Corners
	planes, lane := &s.lists.Planes[uint32(index)/kernel.Width], int(uint32(index)%kernel.Width)
	planes.Normal.Set(lane, normal)
	planes.Offset[lane] = max(c[0].Sub(s.anchor).Dot(normal), c[1].Sub(s.anchor).Dot(normal), c[2].Sub(s.anchor).Dot(normal))
	s.rest = lesser(s.rest, gap)
}

func (s *sieve) siftByBox(batch []int32, b *solid.Piece) {
	var gaps kernel.BoxGaps
	kernel.TrianglesToBox(&s.rows, &s.frame, &gaps)
	for lane, index := range batch {
		if gap, normal := gaps.Gap[lane], gaps.Axis.At(lane); gap >= s.frame.Limit {
			s.reject(index, normal, gap)
		} else {
			s.near = append(s.near, nearTriangle{s.rows.Triangle[lane], gap, normal, isBox(b), gaps.Height[lane]})
		}
	}
}
