package hull

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// A support map pays above supportMapAbove points. Beyond supportMapLimit most of its cells would be crowded.
const supportMapAbove, supportMapLimit = 8, 128

// supportMap divides the directions into cells, and lists for each the few points that can lie
// farthest along one of them. A search then takes four products, or seldom eight, and gives the same
// answer as a scan.
//
// Directions are projected onto the octahedron |x| + |y| + |z| = 1, and each of its eight faces is
// cut by a square grid in |x| and |y|.
type supportMap struct {
	cells []shortlist // by row, column and octant
	side  int
	scale float32 // a little under side, so that no direction falls outside the face
}

// shortlist holds indices in rising order, with the last repeated to fill it.
type shortlist [2]quartet

type quartet [4]uint8

// crowded starts the shortlist of a cell with more than eight candidates.
const crowded = math.MaxUint8

// cell returns the shortlist for a direction, or nil if the caller must scan.
func (c *supportMap) cell(dir geom.Vec3) *shortlist {
	size := dir.Abs()
	sum := size.X + size.Y + size.Z
	if c.side == 0 || !(sum > 1e-15 && sum < 1e15) {
		return nil
	}
	scale := c.scale / sum
	octant := math.Float32bits(dir.X)>>31 | math.Float32bits(dir.Y)>>31<<1 | math.Float32bits(dir.Z)>>31<<2
	cell := &c.cells[(int(size.X*scale)*c.side+int(size.Y*scale))*8+int(octant)]
	if cell[0][0] == crowded {
		return nil
	}
	return cell
}

// isLong reports whether the second quartet holds anything new.
func (s *shortlist) isLong() bool { return s[1][0] != s[0][3] }

// key orders candidates by height, and then puts the first index ahead. indexOf undoes it.
func key(height float32, index uint8) int64 { return rank(height)<<8 | int64(^index) }

func indexOf(key int64) int { return int(^uint8(key)) }

func (q *quartet) bestVertex(v []geom.Vec3, dir geom.Vec3) int64 {
	return max(key(v[q[0]].Dot(dir), q[0]), key(v[q[1]].Dot(dir), q[1]), key(v[q[2]].Dot(dir), q[2]), key(v[q[3]].Dot(dir), q[3]))
}

func (q *quartet) bestFace(p []Plane, dir geom.Vec3) int64 {
	return max(key(p[q[0]].Normal.Dot(dir), q[0]), key(p[q[1]].Normal.Dot(dir), q[1]),
		key(p[q[2]].Normal.Dot(dir), q[2]), key(p[q[3]].Normal.Dot(dir), q[3]))
}

func (h *Hull) setSupportMaps() {
	if h.climber == nil {
		h.toVertex = newSupportMap(len(h.Vertices), func(i int) geom.Vec3 { return h.Vertices[i] })
	}
	h.toFace = newSupportMap(len(h.Planes), func(i int) geom.Vec3 { return h.Planes[i].Normal })
}

func newSupportMap(count int, point func(int) geom.Vec3) supportMap {
	if count <= supportMapAbove || count > supportMapLimit {
		return supportMap{}
	}
	points, largest := make([]vec64.Vec, count), 0.0
	for i := range points {
		points[i] = vec64.From(point(i))
		largest = max(largest, points[i].Largest())
	}
	side := int(math.Sqrt(float64(count))) + 2
	c := supportMap{cells: make([]shortlist, 8*side*side), side: side, scale: float32(side) * 0.99999}
	// A point is ruled out only by a lead that neither rounding nor the short scale can undo.
	lead := float64(largest * 1e-4)
	heights := make([][4]float64, count)
	for at := range c.cells {
		octant, row, column := at%8, at/8/side, at/8%side
		if row+column >= side {
			c.cells[at][0][0] = crowded
			continue
		}
		signs := vec64.Vec{X: float64(1 - octant&1*2), Y: float64(1 - octant&2), Z: float64(1 - octant&4/2)}
		for corner := range 4 {
			x, y := row+corner&1, column+corner>>1
			if x+y > side {
				x, y = row, column // the cell is a triangle on the face's edge
			}
			dir := vec64.Vec{X: float64(x), Y: float64(y), Z: float64(side - x - y)}.Mul(signs).Scale(1 / float64(side))
			for i, p := range points {
				heights[i][corner] = p.Dot(dir)
			}
		}
		c.cells[at] = shortlistOf(heights, lead)
	}
	return c
}

// shortlistOf takes each point's heights along a cell's four corners. Height is linear in the
// direction, so a point that another beats at all four is beaten throughout.
func shortlistOf(heights [][4]float64, lead float64) shortlist {
	var winners [4]int
	for corner := range winners {
		for i := range heights {
			if heights[i][corner] > heights[winners[corner]][corner] {
				winners[corner] = i
			}
		}
	}
	var list shortlist
	count := 0
	for i := range heights {
		h, beaten := &heights[i], false
		for k := 0; k < len(winners) && !beaten; k++ {
			w := &heights[winners[k]]
			beaten = w[0] > h[0]+lead && w[1] > h[1]+lead && w[2] > h[2]+lead && w[3] > h[3]+lead
		}
		if beaten {
			continue
		}
		if count == 8 {
			return shortlist{{crowded}}
		}
		for k := count; k < 8; k++ {
			list[k/4][k%4] = uint8(i)
		}
		count++
	}
	return list
}
