package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// creaseSlope is tan 3°: a surface that bends less than this at an edge is flat there.
const creaseSlope = 0.0524

// patch is a triangle with its ghost vertices: for the edge from each corner to the next, the far corner of
// the neighbour that the front or the back runs on into. At a boundary the ghost vertex is the triangle's
// own third corner, as if the surface folded right back. Unlike angles, ghost vertices survive any scale.
type patch struct{ corners, front, back [3]geom.Vec3 }

// area returns a triangle's normal, at a length of twice its area.
func area(c *[3]geom.Vec3) vec64.Vec {
	a := vec64.From(c[0])
	return vec64.From(c[1]).Sub(a).Cross(vec64.From(c[2]).Sub(a))
}

// hinge measures points in the plane across one edge of a triangle.
type hinge struct{ origin, out, up vec64.Vec }

func newHinge(a, b geom.Vec3, normal vec64.Vec) hinge {
	origin := vec64.From(a)
	edge := vec64.From(b).Sub(origin)
	return hinge{origin, edge.Cross(normal), normal.Scale(edge.Length())}
}

// locate returns, in one arbitrary unit, how far a ghost vertex lies beyond the edge and in front of the triangle.
func (h *hinge) locate(ghost geom.Vec3) (out, up float64) {
	d := vec64.From(ghost).Sub(h.origin)
	return d.Dot(h.out), d.Dot(h.up)
}

// openness grows from 0 to 4 with the angle of free space between the triangle's front (side 1) or
// back (side −1) and a ghost vertex. A ghost vertex that lies flat against the triangle counts as fully open.
func (h *hinge) openness(ghost geom.Vec3, side float64) float64 {
	out, up := h.locate(ghost)
	if math.Abs(up) <= -creaseSlope*out || out == 0 && up == 0 {
		return 4
	}
	cos := out / vec64.Vec{X: out, Y: up}.Length()
	if up*side > 0 {
		return 1 + cos
	}
	return 3 - cos
}

// activeEdges returns a bit for each edge at which the front, and the back, falls away.
func (t *patch) activeEdges(twoSided bool) (front, back uint8) {
	normal := area(&t.corners)
	for i, a := range t.corners {
		h := newHinge(a, t.corners[(i+1)%3], normal)
		if out, up := h.locate(t.front[i]); up <= -creaseSlope*out {
			front |= 1 << i
		}
		if !twoSided {
			continue
		}
		if out, up := h.locate(t.back[i]); up >= creaseSlope*out {
			back |= 1 << i
		}
	}
	return front, back
}

// skew takes the patch through a linear map, relative to its first corner so as to stay precise.
// It reports whether the map mirrors, in which case the winding is turned to keep the front outside.
func (t *patch) skew(basis *geom.Mat3) (mirrored bool) {
	origin := t.corners[0]
	for i := range 3 {
		t.corners[i] = basis.MulVec(t.corners[i].Sub(origin))
		t.front[i], t.back[i] = basis.MulVec(t.front[i].Sub(origin)), basis.MulVec(t.back[i].Sub(origin))
	}
	if basis.Determinant() > 0 {
		return false
	}
	t.corners[1], t.corners[2] = t.corners[2], t.corners[1]
	t.front[0], t.front[2] = t.front[2], t.front[0]
	t.back[0], t.back[2] = t.back[2], t.back[0]
	return true
}
