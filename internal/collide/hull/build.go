package hull

import (
	"fmt"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Build returns the convex hull of finite points. Its vertices are some of those points, in their
// order. Features smaller than about 1e-5 of the cloud's extent are smoothed away.
func Build(points []geom.Vec3) (*Hull, error) {
	g, all, start, thickness, err := prepare(points)
	if err != nil {
		return nil, err
	}
	g.tolerance = min(g.tolerance, float64(thickness/16))
	return assemble(points, g.merge(g.clean(g.triangulate(all, start)), true)), nil
}

// prepare snaps the points to a grid, lists them all, and finds a first tetrahedron and its height.
func prepare(points []geom.Vec3) (g *grid, all []int32, start [4]int32, thickness float64, err error) {
	if len(points) < 4 {
		return nil, nil, start, 0, fmt.Errorf("hull: points has %d entries: it needs at least 4 that are not in one plane", len(points))
	}
	g, all = newGrid(points), make([]int32, len(points))
	for i := range all {
		all[i] = int32(i)
	}
	start, thickness, err = g.tetrahedron(all)
	return g, all, start, thickness, err
}

// clean rebuilds a hull from its true corners alone, as long as they still enclose a volume.
func (g *grid) clean(triangles []triangle) []triangle {
	const cleaningRounds = 2
	for range cleaningRounds {
		corners := g.merge(triangles, false).trueCorners()
		// By Euler's formula, T triangles have T/2 + 2 vertices.
		if len(corners) == len(triangles)/2+2 {
			break
		}
		start, _, err := g.tetrahedron(corners)
		if err != nil {
			break
		}
		triangles = g.triangulate(corners, start)
	}
	return triangles
}

// assemble lays the polygons out for the narrow phase.
func assemble(points []geom.Vec3, m *merger) *Hull {
	h := &Hull{}
	var number []int32
	h.Vertices, number = cornersOf(points, m.triangles)
	for face, p := range m.polygons {
		h.Faces = append(h.Faces, Face{int32(len(h.Corners)), int32(len(p.rim))})
		normal, offset := p.normal.Round(), math.Inf(-1)
		for i, s := range p.rim {
			a, b, beyond := number[s.corner], number[p.rim[(i+1)%len(p.rim)].corner], m.owner[s.beyond]
			h.Corners, h.Points = append(h.Corners, a), append(h.Points, points[s.corner])
			h.Across = append(h.Across, beyond)
			if a < b {
				h.Edges = append(h.Edges, Edge{a, b, int32(face), beyond})
			}
			offset = max(offset, vec64.From(normal).Dot(vec64.From(points[s.corner])))
		}
		h.Planes = append(h.Planes, Plane{normal, float32(offset)})
	}
	h.Lanes = newLanes(h)
	h.normals = newCloud(len(h.Planes), func(i int) geom.Vec3 { return h.Planes[i].Normal })
	if len(h.Vertices) > blockSize {
		h.climber = newClimber(m, number, len(h.Vertices))
	} else {
		h.vertices = newCloud(len(h.Vertices), func(i int) geom.Vec3 { return h.Vertices[i] })
	}
	return h
}

// cornersOf returns the points that the triangles use, and the place of each among those.
func cornersOf(points []geom.Vec3, triangles []triangle) (vertices []geom.Vec3, number []int32) {
	used, number := make([]bool, len(points)), make([]int32, len(points))
	for i := range triangles {
		for _, corner := range triangles[i].corners {
			used[corner] = true
		}
	}
	for i, p := range points {
		if used[i] {
			number[i], vertices = int32(len(vertices)), append(vertices, p)
		}
	}
	return vertices, number
}

// newClimber links the vertices along the triangles' edges. number takes a point to its vertex.
func newClimber(m *merger, number []int32, vertices int) *climber {
	c := &climber{
		cell: m.cell, nodes: make([]geom.Vec3, vertices),
		first: make([]int32, vertices+1), neighbours: make([]int32, 3*len(m.triangles)),
	}
	for i := range m.triangles {
		for _, corner := range m.triangles[i].corners {
			c.nodes[number[corner]] = m.nodes[corner].vec().Round()
			c.first[number[corner]+1]++
		}
	}
	for v := range vertices {
		c.first[v+1] += c.first[v]
	}
	next := slices.Clone(c.first)
	for i := range m.triangles {
		corners := m.triangles[i].corners
		for edge, corner := range corners {
			c.neighbours[next[number[corner]]] = number[corners[(edge+1)%3]]
			next[number[corner]]++
		}
	}
	for i := range c.starts {
		dir := node{int64(i/9 - 1), int64(i/3%3 - 1), int64(i%3 - 1)}.vec().Mul(c.cell)
		highest := math.Inf(-1)
		for v, p := range c.nodes {
			if height := vec64.From(p).Dot(dir); height > highest {
				c.starts[i], highest = int32(v), height
			}
		}
	}
	return c
}
