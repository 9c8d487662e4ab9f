package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// next3 steps cyclically through three axes or corners.
var next3 = [4]uint8{1, 2, 0}

// sign returns 1 or −1 without a branch.
func sign(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x)&(1<<31) | math.Float32bits(1))
}

// boxView is one box as seen from another's own frame.
type boxView struct {
	axes   [3][3]float32 // axes[j][i] is component i of the box's axis j
	center [3]float32
	half   [3]float32
}

func spread(to *[3]float32, v geom.Vec3) { to[0], to[1], to[2] = v.X, v.Y, v.Z }

func gather(from *[3]float32) geom.Vec3 { return geom.V(from[0], from[1], from[2]) }

func column(m *geom.Mat3, i uint8) geom.Vec3 {
	switch i {
	case 0:
		return m.X
	case 1:
		return m.Y
	}
	return m.Z
}

// largest returns the index and the value of v's greatest component.
func largest(v geom.Vec3) (uint8, float32) {
	if v.Y >= v.X && v.Y >= v.Z {
		return 1, v.Y
	}
	if v.X >= v.Z {
		return 0, v.X
	}
	return 2, v.Z
}

// collideBoxes applies the separating axis theorem. A face of A wins unless another axis beats it
// by a bias, so that a resting pair does not flicker between equal choices.
func (w *Workspace) collideBoxes(a, b *solid.Piece, cache *Cache, m *Manifold) float32 {
	r, center := &b.Basis, b.Position.Sub(a.Position)
	if a.Placement != solid.AtOrigin {
		r = &geom.Mat3{X: basis.In(&a.Basis, r.X), Y: basis.In(&a.Basis, r.Y), Z: basis.In(&a.Basis, r.Z)}
		center = basis.In(&a.Basis, center)
	}
	absX, absY, absZ := r.X.Abs(), r.Y.Abs(), r.Z.Abs()
	faceA, gapA := largest(center.Abs().Sub(a.Half).AddScaled(absX, -b.Half.X).AddScaled(absY, -b.Half.Y).AddScaled(absZ, -b.Half.Z))
	if gapA >= w.margin {
		return gapA
	}
	back := geom.V(-r.X.Dot(center), -r.Y.Dot(center), -r.Z.Dot(center))
	faceB, gapB := largest(back.Abs().Sub(b.Half).Sub(geom.V(absX.Dot(a.Half), absY.Dot(a.Half), absZ.Dot(a.Half))))
	if gapB >= w.margin {
		return gapB
	}
	bias, gap := lesser(maxBias, float32(biasRatio*w.size)), greater(gapA, gapB)
	edges := edgeAxis{gap: gap + bias}
	edges.try(0, r.X, center, a.Half, absY.Scale(b.Half.Z).AddScaled(absZ, b.Half.Y))
	edges.try(1, r.Y, center, a.Half, absZ.Scale(b.Half.X).AddScaled(absX, b.Half.Z))
	edges.try(2, r.Z, center, a.Half, absX.Scale(b.Half.Y).AddScaled(absY, b.Half.X))
	if edges.found {
		if gap = edges.gap; gap >= w.margin {
			return gap
		}
		if w.crossBoxEdges(a, b, &edges, m) {
			return gap
		}
	} else {
		var view boxView
		if gapB > gapA+bias {
			view.axes = [3][3]float32{{r.X.X, r.Y.X, r.Z.X}, {r.X.Y, r.Y.Y, r.Z.Y}, {r.X.Z, r.Y.Z, r.Z.Z}}
			spread(&view.center, back)
			spread(&view.half, a.Half)
			w.clipBoxFace(b, faceB, &view, true, m)
		} else {
			spread(&view.axes[0], r.X)
			spread(&view.axes[1], r.Y)
			spread(&view.axes[2], r.Z)
			spread(&view.center, center)
			spread(&view.half, b.Half)
			w.clipBoxFace(a, faceA, &view, false, m)
		}
		if m.Count > 0 && m.least() <= gap+float32(4*bias) {
			return gap
		}
	}
	// The nearest features are not over one another: corner to corner, or corner to edge.
	var x axis
	m.Count = 0
	if w.search(a, b, cache, &x); x.gap < w.margin {
		w.patch(a, b, &x, m)
	}
	return x.gap
}

// edgeAxis is the best so far among the axes across one edge of each box.
type edgeAxis struct {
	gap          float32
	edgeA, edgeB uint8
	found        bool
}

// try tests B's axis j, which is u in A's frame, against the three of A. reachB holds B's extent
// along each of the three cross products.
func (e *edgeAxis) try(j uint8, u, center, half, reachB geom.Vec3) {
	size, square := u.Abs(), u.Mul(u)
	reachA := geom.V(
		float32(half.Y*size.Z)+float32(half.Z*size.Y),
		float32(half.Z*size.X)+float32(half.X*size.Z),
		float32(half.X*size.Y)+float32(half.Y*size.X))
	gaps := u.Cross(center).Abs().Sub(reachA).Sub(reachB)
	e.offer(0, j, gaps.X, square.Y+square.Z)
	e.offer(1, j, gaps.Y, square.Z+square.X)
	e.offer(2, j, gaps.Z, square.X+square.Y)
}

// offer takes an axis of the given squared length if its gap is the widest. Nearly parallel edges
// define no axis; a face's stands in for it.
func (e *edgeAxis) offer(i, j uint8, scaledGap, lengthSq float32) {
	if gap := scaledGap / geom.Sqrt(lengthSq); gap > e.gap && lengthSq > 1e-5 {
		e.gap, e.edgeA, e.edgeB, e.found = gap, i, j, true
	}
}

// crossBoxEdges makes the contact of two crossing edges, and reports whether they do cross.
func (w *Workspace) crossBoxEdges(a, b *solid.Piece, e *edgeAxis, m *Manifold) bool {
	alongA, alongB := column(&a.Basis, e.edgeA), column(&b.Basis, e.edgeB)
	normal := alongA.Cross(alongB).Normalize()
	normal = normal.Scale(sign(normal.Dot(b.Position.Sub(a.Position))))
	edgeA, edgeB := boxEdge(a, e.edgeA, normal), boxEdge(b, e.edgeB, normal.Neg())
	onA, onB := nearestPair(&edgeA, &edgeB)
	if onB.Sub(onA).Cross(normal).LengthSq() > w.weld*w.weld {
		return false
	}
	x := axis{normal: normal, gap: e.gap, point: onB}
	_, alignA := largest(basis.In(&a.Basis, normal).Abs())
	_, alignB := largest(basis.In(&b.Basis, normal).Abs())
	if alignA < clearCos && alignB < clearCos && geom.Abs(alongA.Dot(alongB)) < clearCos {
		w.setPoint(m, b, &x, false)
	} else {
		w.patch(a, b, &x, m)
	}
	return true
}

// boxEdge returns the edge parallel to axis i that lies farthest along dir.
func boxEdge(box *solid.Piece, i uint8, dir geom.Vec3) segment {
	local := basis.In(&box.Basis, dir)
	corner := [3]float32{sign(local.X), sign(local.Y), sign(local.Z)}
	corner[i] = -1
	return segment{
		basis.Out(&box.Basis, gather(&corner).Mul(box.Half)).Add(box.Position),
		column(&box.Basis, i).Scale(2 * box.Half.At(int(i))),
	}
}

// clipBoxFace clips the other box's nearest face to a face of box. It works in that face's frame:
// X and Y across it, and Z the height above it. isB says that box is B.
func (w *Workspace) clipBoxFace(box *solid.Piece, z uint8, other *boxView, isB bool, m *Manifold) {
	x := next3[z&3]
	y := next3[x&3]
	up := sign(other.center[z])
	var half [3]float32
	spread(&half, box.Half)

	k, _ := largest(geom.V(other.axes[0][z], other.axes[1][z], other.axes[2][z]).Abs())
	i := next3[k&3]
	j := next3[i&3]
	spoke := func(k uint8) geom.Vec3 {
		return geom.V(other.axes[k][x], other.axes[k][y], other.axes[k][z]*up).Scale(other.half[k])
	}
	u, v, down := spoke(i), spoke(j), spoke(k)
	middle := geom.V(other.center[x], other.center[y], float32(other.center[z]*up)-half[z]).AddScaled(down, -sign(down.Z))
	from, to := &w.polygons[0], &w.polygons[1]
	from[0], from[1], from[2], from[3] = middle.Add(u).Add(v), middle.Sub(u).Add(v), middle.Sub(u).Sub(v), middle.Add(u).Sub(v)

	count, extent := 4, u.Abs().Add(v.Abs())
	if middle.X+extent.X > half[x]+w.weld {
		count, from, to = clipPolygon(to, from[:count], geom.V(1, 0, 0), half[x], w.weld), to, from
	}
	if extent.X-middle.X > half[x]+w.weld {
		count, from, to = clipPolygon(to, from[:count], geom.V(-1, 0, 0), half[x], w.weld), to, from
	}
	if middle.Y+extent.Y > half[y]+w.weld {
		count, from, to = clipPolygon(to, from[:count], geom.V(0, 1, 0), half[y], w.weld), to, from
	}
	if extent.Y-middle.Y > half[y]+w.weld {
		count, from = clipPolygon(to, from[:count], geom.V(0, -1, 0), half[y], w.weld), to
	}

	axisX, axisY, normal := column(&box.Basis, x), column(&box.Basis, y), column(&box.Basis, z).Scale(up)
	origin, lift := box.Position.AddScaled(normal, half[z]), normal
	if isB {
		normal, lift = normal.Neg(), geom.Vec3{}
	}
	points := w.clipped[:0]
	for _, p := range from[:count] {
		if p.Z < w.margin {
			points = append(points, Point{origin.AddScaled(axisX, p.X).AddScaled(axisY, p.Y).AddScaled(lift, p.Z), p.Z})
		}
	}
	m.Normal, m.RadiusB, m.Flat = normal, 0, true
	m.keep(points, w.weld)
}
