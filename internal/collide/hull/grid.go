package hull

import (
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

const (
	gridCells = 1 << 20 // along each axis: a product of three differences still fits in an int64

	relativeTolerance = 1e-5   // of the cloud's extent: covers the grid and six printed decimals
	roundingTolerance = 2.4e-7 // of the largest coordinate: a few float32 roundings
)

// node is a position or a direction in whole cells.
type node struct{ x, y, z int64 }

func (a node) sub(b node) node  { return node{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a node) dot(b node) int64 { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a node) vec() vec64.Vec   { return vec64.Vec{X: float64(a.x), Y: float64(a.y), Z: float64(a.z)} }
func (a node) cross(b node) node {
	return node{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// grid is a cloud snapped to a lattice that spans its bounds.
type grid struct {
	nodes     []node
	cell      vec64.Vec // m
	tolerance float64   // m: a point this near a plane lies in it
}

func newGrid(points []geom.Vec3) *grid {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = low.Min(p), high.Max(p)
	}
	origin := vec64.From(low)
	extent := vec64.From(high).Sub(origin)
	g := &grid{nodes: make([]node, len(points)), cell: extent.Scale(1.0 / gridCells)}
	g.tolerance = float64(relativeTolerance*extent.Largest()) +
		float64(roundingTolerance*max(origin.Largest(), vec64.From(high).Largest()))
	snap := func(x, cell float64) int64 {
		if cell == 0 {
			return 0
		}
		return int64(math.Floor(x/cell + 0.5))
	}
	for i, p := range points {
		d := vec64.From(p).Sub(origin)
		g.nodes[i] = node{snap(d.X, g.cell.X), snap(d.Y, g.cell.Y), snap(d.Z, g.cell.Z)}
	}
	return g
}

// at returns a snapped point in metres from the grid's origin.
func (g *grid) at(point int32) vec64.Vec { return g.nodes[point].vec().Mul(g.cell) }

// tetrahedron picks four of the points that span a large volume, the last one behind the first
// three, and returns its height, which is about the cloud's thickness.
func (g *grid) tetrahedron(points []int32) (corners [4]int32, height float64, err error) {
	farthest := func(distance func(vec64.Vec) float64) (best int32, greatest float64) {
		for _, p := range points {
			if d := distance(g.at(p)); d > greatest {
				best, greatest = p, d
			}
		}
		return best, greatest
	}
	a, _ := farthest(func(p vec64.Vec) float64 { return p.Sub(g.at(points[0])).Length() })
	origin := g.at(a)
	b, length := farthest(func(p vec64.Vec) float64 { return p.Sub(origin).Length() })
	if length <= g.tolerance {
		return corners, 0, errors.New("hull: the points all coincide, so they enclose no volume")
	}
	along := g.at(b).Sub(origin).Normalize()
	c, width := farthest(func(p vec64.Vec) float64 { return p.Sub(origin).Cross(along).Length() })
	if width <= g.tolerance {
		return corners, 0, errors.New("hull: the points lie on one line, so they enclose no volume")
	}
	normal := along.Cross(g.at(c).Sub(origin)).Normalize()
	d, height := farthest(func(p vec64.Vec) float64 { return math.Abs(p.Sub(origin).Dot(normal)) })
	if height <= g.tolerance {
		return corners, 0, fmt.Errorf("hull: the points are flat (%.3g thick, %.3g long), so they enclose no volume",
			height, length)
	}
	if g.at(d).Sub(origin).Dot(normal) > 0 {
		b, c = c, b
	}
	return [4]int32{a, b, c, d}, height, nil
}
