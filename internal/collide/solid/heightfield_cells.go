package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// A byte of heightfield.active holds Piece.ActiveEdges, and above them Piece.ActiveBack.
const allEdges, backShift = 7, 3

// triangleVisitor is a bvh.Visitor for the first (0) or second (1) half of a cell.
type triangleVisitor func(x, z, half int) float32

// eachInBlock is eachTriangle for an item of the tree.
func (f *heightfield) eachInBlock(item int, path *bvh.Path, visit triangleVisitor) float32 {
	c := f.block(f.blocks[item])
	box := geom.AABB{Min: f.vertex(c.x0, c.z0), Max: f.vertex(c.x1, c.z1)}
	box.Min.Y, box.Max.Y = -MaxCoordinate, MaxCoordinate
	across := path.Across(&box)
	near := f.under(&across)
	return f.eachTriangle(cells{max(c.x0, near.x0), min(c.x1, near.x1), max(c.z0, near.z0), min(c.z1, near.z1)}, path, visit)
}

// eachTriangle visits those triangles of some cells whose bounds the path meets, and returns its limit.
func (f *heightfield) eachTriangle(c cells, path *bvh.Path, visit triangleVisitor) float32 {
	for z := c.z0; z < c.z1; z++ {
		near, far := f.heights[z*(f.columns+1):], f.heights[(z+1)*(f.columns+1):]
		z0, z1 := float32(float32(z)*f.cellZ), float32(float32(z+1)*f.cellZ)
		for x := c.x0; x < c.x1; x++ {
			box := geom.AABB{Min: geom.V(float32(x)*f.cellX, 0, z0), Max: geom.V(float32(x+1)*f.cellX, 0, z1)}
			low, high := ordered(near[x+1], far[x])
			for half, third := range [2]float32{near[x], far[x+1]} {
				box.Min.Y, _ = ordered(low, third)
				_, box.Max.Y = ordered(high, third)
				if !path.Meets(&box) {
					continue
				}
				if path.Shorten(visit(x, z, half)); path.Limit() == Stop {
					return Stop
				}
			}
		}
	}
	return path.Limit()
}

// ordered is far cheaper than min and max, which mind NaN.
func ordered(a, b float32) (low, high float32) {
	if b < a {
		return b, a
	}
	return a, b
}

// rise returns the normal (−∂y/∂x, 1, −∂y/∂z) of half a cell, times the cell's area.
func rise(c *[3]geom.Vec3, half int) vec64.Vec {
	// The edges along x and along z meet at the first corner of the first half, and the last of the second.
	corner, alongX, alongZ := &c[0], &c[2], &c[1]
	if half == 1 {
		corner, alongX, alongZ = &c[2], &c[1], &c[0]
	}
	dx, dz := float64(alongX.X-corner.X), float64(alongZ.Z-corner.Z)
	return vec64.Vec{X: float64(float64(corner.Y-alongX.Y) * dz), Y: float64(dx * dz), Z: float64(float64(corner.Y-alongZ.Y) * dx)}
}

// findCreases sets every triangle's active edges, as patch.activeEdges would, but from the normals
// of its neighbours, and once for both sides of an edge.
func (f *heightfield) findCreases() {
	boundary := uint8(1)
	if f.twoSided {
		boundary |= 1 << backShift
	}
	f.active = make([]uint8, 2*f.columns*f.rows)
	// seconds holds the normal of the latest second half in each column.
	seconds := make([]vec64.Vec, f.columns)
	for z := range f.rows {
		for x := range f.columns {
			lower, upper := f.corners(x, z, 0), f.corners(x, z, 1)
			first, second, at := rise(&lower, 0), rise(&upper, 1), 2*(z*f.columns+x)
			west, south := boundary, boundary
			if x > 0 {
				west &= crease(seconds[x-1], first, vec64.Vec{X: 1})
				f.active[at-1] &^= (boundary &^ west) << 2
			}
			if z > 0 {
				south &= crease(seconds[x], first, vec64.Vec{Z: 1})
				f.active[at+1-2*f.columns] &^= (boundary &^ south) << 1
			}
			diagonal := boundary & crease(first, second, vec64.Vec{X: 1})
			f.active[at], f.active[at+1] = west|diagonal<<1|south<<2, diagonal|boundary<<1|boundary<<2
			seconds[x] = second
		}
	}
}

// crease says whether the front (bit 0) and the back fall away at the edge between two triangles of
// a heightfield. onward is a level direction that leads from the first to the second.
func crease(from, to, onward vec64.Vec) (sides uint8) {
	// The surface turns up by an angle whose cosine and sine are as out to up.
	out, up := from.Dot(to), from.Cross(to).Length()
	up = math.Copysign(up, float64(from.Dot(onward)*to.Y)-float64(to.Dot(onward)*from.Y))
	if up <= -creaseSlope*out {
		sides = 1
	}
	if up >= creaseSlope*out {
		sides |= 1 << backShift
	}
	return sides
}
