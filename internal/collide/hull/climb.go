package hull

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// climber finds support points by walking uphill along edges. It measures height on the builder's
// grid, where the surface is exactly convex, so that rounding makes no false summit.
type climber struct {
	cell       vec64.Vec   // the grid's spacing
	nodes      []geom.Vec3 // each vertex in whole cells
	first      []int32     // vertex v's neighbours are neighbours[first[v]:first[v+1]]
	neighbours []int32
	starts     [27]int32 // the summit for each direction in {−1, 0, 1}³
}

func (c *climber) support(dir geom.Vec3) int {
	size := dir.Abs()
	threshold := float32((size.X + size.Y + size.Z) * 0.22)
	third := func(x float32) int {
		switch {
		case x > threshold:
			return 2
		case x < -threshold:
			return 0
		}
		return 1
	}
	return int(c.climb(c.starts[9*third(dir.X)+3*third(dir.Y)+third(dir.Z)], vec64.From(dir)))
}

func (c *climber) climb(at int32, dir vec64.Vec) int32 {
	dir = dir.Mul(c.cell)
	height := vec64.From(c.nodes[at]).Dot(dir)
	for from := int32(-1); from != at; {
		from = at
		for _, n := range c.neighbours[c.first[from]:c.first[from+1]] {
			if h := vec64.From(c.nodes[n]).Dot(dir); h > height {
				at, height = n, h
			}
		}
	}
	return at
}
