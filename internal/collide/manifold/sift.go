package manifold

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Triangles meet a convex piece eight at a time. The planes that last separated them reject most,
// without a look at the triangles themselves. The rest go to the kernels of the separating axis
// theorem, which give those that they reject new planes. For a box, a cylinder or a hull
// (sift_hull.go) these find the best axis, so that no search is needed. Any other piece is taken as
// the rounded box about it, which only rejects.

// nearTriangle is a triangle that the kernels could not reject.
type nearTriangle struct {
	triangle *kernel.Triangle
	// gap is a lower bound on the distance, and minus the depth of an overlap if hasAxis is set.
	gap float32
	// normal is then the axis from the triangle to the piece.
	normal  geom.Vec3
	hasAxis bool
	// point is where a cylinder comes nearest, if it has an axis.
	point geom.Vec3
	// height is the gap along the triangle's normal.
	height float32
	// incident is the face of a hull that looks most nearly against that normal, or −1.
	incident int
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
	as := w.setFrame(b, origin, limit)
	if w.tryPlanes(b, as); as == asHull {
		w.hull.setFrame(&w.frame, b)
	}
	for rest := w.suspects; len(rest) > 0; {
		batch := rest[:min(len(rest), kernel.Width)]
		for lane := range w.rows.Triangle {
			w.rows.Triangle[lane] = &c.Nearby[batch[min(lane, len(batch)-1)]]
		}
		switch as {
		case asHull:
			w.siftByHull(batch, b, w.weld)
		case asCylinder:
			w.siftByCylinder(batch, b, w.weld)
		default:
			w.siftByBox(batch, b)
		}
		rest = rest[len(batch):]
	}
	return w.rest
}

// outline is what the kernels take a piece as.
type outline uint8

const (
	asBox outline = iota
	asHull
	asCylinder
)

// setFrame describes b to the kernels.
func (s *sieve) setFrame(b *solid.Piece, origin geom.Vec3, limit float32) (as outline) {
	f := &s.frame
	f.Origin, f.Center, f.Limit = origin, geom.Vec3{}, limit
	if rigid := b.Placement != solid.Skewed; (rigid || b.Scale > 0) && b.Kind == solid.Hull && b.Hull.Lanes.Corners != nil {
		f.Axes[0], f.Axes[1], f.Axes[2], f.Offset = b.Basis.X, b.Basis.Y, b.Basis.Z, b.Position
		as = asHull
	} else if b.SetBox(f); rigid && b.Kind == solid.Cylinder {
		as = asCylinder
	}
	f.FromAnchor = origin.Sub(s.anchor).Add(f.Offset)
	return as
}

// tryPlanes sets s.suspects and s.rest.
func (s *sieve) tryPlanes(b *solid.Piece, as outline) {
	gaps := kernel.PlaneGaps{Least: farLanes()}
	s.suspects, s.lists.suspects = s.suspects[:0], 0
	for i := range s.lists.Planes {
		switch planes := &s.lists.Planes[i]; as {
		case asHull:
			for j := range b.Hull.Lanes.Corners {
				kernel.PlanesToCorners(planes, &s.frame, &b.Hull.Lanes.Corners[j], &gaps)
			}
		case asCylinder:
			kernel.PlanesToCylinder(planes, &s.frame, &gaps)
		default:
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
			s.near = append(s.near, nearTriangle{triangle: s.rows.Triangle[lane], gap: gap, normal: normal, hasAxis: isBox(b), height: gaps.Height[lane], incident: -1})
		}
	}
}

// siftByCylinder is siftByBox for a cylinder. An axis is the best one if its point lies on the cylinder.
func (s *sieve) siftByCylinder(batch []int32, b *solid.Piece, weld float32) {
	var gaps kernel.CylinderGaps
	kernel.TrianglesToCylinder(&s.rows, &s.frame, &gaps)
	for lane, index := range batch {
		gap, normal, p := gaps.Gap[lane], gaps.Axis.At(lane), gaps.Point.At(lane)
		if gap >= s.frame.Limit {
			s.reject(index, normal, gap)
			continue
		}
		onSurface := geom.V(p.X, 0, p.Z).Length() < b.Half.X+weld && geom.Abs(p.Y) < b.Half.Y+weld
		s.near = append(s.near, nearTriangle{
			triangle: s.rows.Triangle[lane], gap: gap, normal: normal, hasAxis: onSurface && gap > -shallowRatio/2*lesser(b.Half.X, b.Half.Y),
			point: basis.Out(&b.Basis, p).Add(b.Position), height: gaps.Height[lane], incident: -1,
		})
	}
}
