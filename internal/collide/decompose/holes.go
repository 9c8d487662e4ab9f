package decompose

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// largestHole is the share of a surface's area up to which an opening is a flaw, not a mouth.
const largestHole = 0.04

// rims returns the edges that an odd number of triangles have, whichever way those face.
func (p *part) rims() (edges [][2]int32) {
	keys := make([]uint64, 0, 3*len(p.triangles))
	for _, t := range p.triangles {
		for i, a := range t.corners {
			b := t.corners[(i+1)%3]
			keys = append(keys, uint64(min(a, b))<<32|uint64(max(a, b)))
		}
	}
	slices.Sort(keys)
	for i := 0; i < len(keys); i++ {
		if i+1 < len(keys) && keys[i+1] == keys[i] {
			i++
		} else {
			edges = append(edges, [2]int32{int32(keys[i] >> 32), int32(uint32(keys[i]))})
		}
	}
	return edges
}

// patchHoles closes each small hole with a fan, if allowed, and reports whether any opening is left.
func (p *part) patchHoles(allowed bool) (open bool) {
	edges := p.rims()
	if len(edges) == 0 || !allowed {
		return len(edges) > 0
	}
	var surfaces unionfind.Sets
	surfaces.Reset(len(p.vertices))
	for _, t := range p.triangles {
		surfaces.Union(t.corners[0], t.corners[1])
		surfaces.Union(t.corners[0], t.corners[2])
	}
	areas := make([]float64, len(p.vertices))
	for _, t := range p.triangles {
		corners := p.at(t.corners)
		areas[surfaces.Find(t.corners[0])] += corners.Normal().Length()
	}
	eachLoop(edges, len(p.vertices), func(loop []int32) {
		var center vec64.Vec
		for _, v := range loop {
			center = center.AddScaled(vec64.From(p.vertices[v]), 1/float64(len(loop)))
		}
		var area float64
		for i, v := range loop {
			t := vec64.Triangle{center, vec64.From(p.vertices[v]), vec64.From(p.vertices[loop[(i+1)%len(loop)]])}
			area += t.Normal().Length()
		}
		// One lost triangle is a flaw at any size, unless the rim is that of a lone triangle.
		if surface := areas[surfaces.Find(loop[0])]; area > largestHole*surface && (len(loop) > 3 || 2*area > surface) {
			open = true
			return
		}
		for i, v := range loop {
			p.triangles = append(p.triangles, triangle{corners: [3]int32{int32(len(p.vertices)), v, loop[(i+1)%len(loop)]}})
		}
		p.vertices = append(p.vertices, center.Round())
	})
	return open
}

// eachLoop splits edges, of which every vertex has an even number, into loops that pass no vertex twice.
func eachLoop(edges [][2]int32, vertices int, visit func(loop []int32)) {
	// Each vertex has a list of the ends of edges that lie at it: 2·edge + end, from 1.
	head, next, used := make([]int32, vertices), make([]int32, 2*len(edges)), make([]bool, len(edges))
	for i, e := range edges {
		for end, v := range e {
			next[2*i+end], head[v] = head[v], int32(2*i+end+1)
		}
	}
	place := make([]int32, vertices) // on the path, from 1
	var path []int32
	for _, e := range edges {
		path, place[e[0]] = append(path[:0], e[0]), 1
		for at := e[0]; head[at] != 0; {
			end := head[at] - 1
			if head[at] = next[end]; used[end/2] {
				continue
			}
			used[end/2], at = true, edges[end/2][1-end%2]
			if place[at] == 0 {
				path = append(path, at)
				place[at] = int32(len(path))
				continue
			}
			visit(path[place[at]-1:])
			for _, v := range path[place[at]:] {
				place[v] = 0
			}
			path = path[:place[at]]
		}
		place[e[0]] = 0
	}
}
