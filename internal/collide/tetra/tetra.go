// Package tetra fills a closed mesh with tetrahedra: six in each cell of a grid that lies inside it.
package tetra

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// maxCells bounds the grid around the mesh.
const maxCells = 1 << 22

// grid is a box in cells.
type grid struct {
	origin, cell vec64.Vec
	size         [3]int
}

// Fill returns vertices, and tetrahedra of positive volume.
func Fill(vertices []geom.Vec3, triangles [][3]int32, cell float32) ([]geom.Vec3, [][4]int32, error) {
	points, tetrahedra, err := fill(vertices, triangles, cell)
	if err != nil {
		return nil, nil, fmt.Errorf("fill: %w", err)
	}
	return points, tetrahedra, nil
}

func fill(vertices []geom.Vec3, triangles [][3]int32, cell float32) ([]geom.Vec3, [][4]int32, error) {
	if !(cell >= 10*softshape.MinSize && cell <= softshape.MaxCoordinate) {
		return nil, nil, fmt.Errorf("cell is %v: it must be between %v and %v", cell, 10*softshape.MinSize, softshape.MaxCoordinate)
	}
	surface, err := solid.NewMesh(solid.MeshDef{Vertices: vertices, Triangles: triangles, TwoSided: true})
	if err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(softshape.CheckVertices(vertices), softshape.CheckClosed(vertices, triangles)); err != nil {
		return nil, nil, err
	}
	g, err := newGrid(surface.LocalBounds(), float64(cell))
	if err != nil {
		return nil, nil, err
	}
	points, tetrahedra, err := g.split(g.windings(vertices, triangles))
	if err == nil {
		snap(points, tetrahedra, surface, float32(g.cell.Length()))
	}
	return points, tetrahedra, err
}

func newGrid(box geom.AABB, cell float64) (grid, error) {
	extent := vec64.From(box.Max).Sub(vec64.From(box.Min))
	x, y, z := max(math.Round(extent.X/cell), 1), max(math.Round(extent.Y/cell), 1), max(math.Round(extent.Z/cell), 1)
	if x*y*z > maxCells {
		return grid{}, fmt.Errorf("a cell of %.3g makes a grid of %.0f: the limit is %d", cell, x*y*z, maxCells)
	}
	if min(extent.X, extent.Y, extent.Z) < 10*softshape.MinSize {
		return grid{}, errors.New("the mesh is flat")
	}
	return grid{vec64.From(box.Min), vec64.Vec{X: extent.X / x, Y: extent.Y / y, Z: extent.Z / z}, [3]int{int(x), int(y), int(z)}}, nil
}

func (g *grid) index(x, y, z int) int { return (x*g.size[1]+y)*g.size[2] + z }

// windings returns how often the surface wraps the middle of each cell, by rays along z.
func (g *grid) windings(vertices []geom.Vec3, triangles [][3]int32) []int32 {
	windings := make([]int32, g.size[0]*g.size[1]*g.size[2])
	// In these units the rays have whole x and y. They are off the middle by odd amounts, to miss every edge.
	local := func(vertex int32) vec64.Vec {
		p := vec64.From(vertices[vertex]).Sub(g.origin)
		return vec64.Vec{X: p.X/g.cell.X - 0.500137035999, Y: p.Y/g.cell.Y - 0.500271828182, Z: p.Z/g.cell.Z - 0.5}
	}
	for _, t := range triangles {
		a, b, c := local(t[0]), local(t[1]), local(t[2])
		// A degenerate triangle may reach beyond the grid.
		for x := max(math.Ceil(min(a.X, b.X, c.X)), 0); x <= min(max(a.X, b.X, c.X), float64(g.size[0]-1)); x++ {
			low, high := spanAt(x, [3]vec64.Vec{a, b, c})
			for y := max(math.Floor(low), 0); y <= min(math.Ceil(high), float64(g.size[1]-1)); y++ {
				ray := vec64.Vec{X: x, Y: y}
				u, v, w := b.Sub(ray).Cross(c.Sub(ray)).Z, c.Sub(ray).Cross(a.Sub(ray)).Z, a.Sub(ray).Cross(b.Sub(ray)).Z
				if min(u, v, w) <= 0 && max(u, v, w) >= 0 {
					continue
				}
				height := vec64.Vec{X: u, Y: v, Z: w}.Dot(vec64.Vec{X: a.Z, Y: b.Z, Z: c.Z}) / (u + v + w)
				if z := int(math.Ceil(height)); z < g.size[2] {
					windings[g.index(int(x), int(y), max(z, 0))] += int32(math.Copysign(1, u))
				}
			}
		}
	}
	for i := range windings {
		if i%g.size[2] > 0 {
			windings[i] += windings[i-1]
		}
	}
	return windings
}

// spanAt returns the range of y in which a triangle's shadow covers an x. A sliver's box is far larger.
func spanAt(x float64, corners [3]vec64.Vec) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i, from := range corners {
		if to := corners[(i+1)%3]; (from.X < x) != (to.X < x) {
			y := from.Y + float64((to.Y-from.Y)*(x-from.X))/(to.X-from.X)
			low, high = min(low, y), max(high, y)
		}
	}
	return low, high
}

// split cuts the cells that are inside along a diagonal. Neighbours are mirrored, so no direction is stiffer.
func (g *grid) split(windings []int32) (points []geom.Vec3, tetrahedra [][4]int32, err error) {
	numbers := map[[3]int]int32{}
	number := func(node [3]int) int32 {
		if _, known := numbers[node]; !known {
			numbers[node] = int32(len(points))
			points = append(points, g.origin.Add(g.cell.Mul(vec64.Vec{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])})).Round())
		}
		return numbers[node]
	}
	for i, winding := range windings {
		if winding == 0 {
			continue
		}
		cell := [3]int{i / g.size[2] / g.size[1], i / g.size[2] % g.size[1], i % g.size[2]}
		for _, axes := range [...][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			node := [3]int{cell[0] + cell[0]%2, cell[1] + cell[1]%2, cell[2] + cell[2]%2}
			t := [4]int32{number(node)}
			for k, axis := range axes {
				node[axis] += 1 - 2*(cell[axis]%2)
				t[k+1] = number(node)
			}
			if softshape.SignedVolume(points, t) < 0 {
				t[0], t[1] = t[1], t[0]
			}
			tetrahedra = append(tetrahedra, t)
		}
		if len(points) > softshape.MaxVertices || len(tetrahedra) > softshape.MaxElements {
			return nil, nil, fmt.Errorf("it takes more than %d vertices or %d tetrahedra: use a larger cell", softshape.MaxVertices, softshape.MaxElements)
		}
	}
	if len(points) == 0 {
		return nil, nil, errors.New("the mesh is nowhere as thick as a cell: use a smaller one")
	}
	return points, tetrahedra, nil
}

// snap moves the outer points towards the surface, as far as leaves their tetrahedra a sound shape.
func snap(points []geom.Vec3, tetrahedra [][4]int32, surface *solid.Shape, reach float32) {
	around, outer := make([][]int32, len(points)), make([]bool, len(points))
	for _, f := range softshape.Surface(tetrahedra) {
		outer[f[0]], outer[f[1]], outer[f[2]] = true, true, true
	}
	for i, t := range tetrahedra {
		for _, p := range t {
			if outer[p] {
				around[p] = append(around[p], int32(i))
			}
		}
	}
	least := softshape.SignedVolume(points, tetrahedra[0]) / 4
	var workspace probe.Workspace
	// Small moves in turn share out the room that there is.
	for _, share := range [...]float32{0.25, 0.33, 0.5, 0.5, 1} {
		for p, from := range points {
			if !outer[p] {
				continue
			}
			if nearest, ok := workspace.Closest(surface, from, reach); ok {
				points[p] = from.Lerp(nearest.Point, share)
			}
			for _, t := range around[p] {
				if softshape.SignedVolume(points, tetrahedra[t]) < least {
					points[p] = from
				}
			}
		}
	}
}
