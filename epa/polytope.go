package epa

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/simplex"
)

const (
	maxVertices = 96
	maxFaces    = 2*maxVertices - 4 // Euler's formula for a closed surface of triangles
)

// polytope is a closed convex surface of triangles inside B − A.
type polytope struct {
	vertices               [maxVertices]simplex.Vertex
	faces                  [maxFaces]face
	vertexCount, faceCount int

	// What a new vertex can see: the faces that it replaces, and their outline in order.
	seen                    [maxFaces]uint8
	horizon                 [maxVertices]side
	seenCount, horizonCount int
}

// face is a triangle, anticlockwise from outside. Side i runs from corner i to the next.
type face struct {
	normal     vec64.Vec // unit, outward
	distance   float64   // of its plane from the origin
	corners    [3]uint8
	neighbours [3]side
	removed    bool
}

// side names one side of a face.
type side struct{ face, index uint8 }

// start makes the polytope a tetrahedron, and reports whether all its faces have an area.
func (p *polytope) start(s *simplex.Simplex) bool {
	v := p.vertices[:4]
	copy(v, s.Vertices[:])
	if v[1].W.Sub(v[0].W).Cross(v[2].W.Sub(v[0].W)).Dot(v[3].W.Sub(v[0].W)) > 0 {
		v[1], v[2] = v[2], v[1]
	}
	p.vertexCount, p.faceCount = 4, 4
	p.faces[0].neighbours = [3]side{{1, 0}, {2, 0}, {3, 0}}
	p.faces[1].neighbours = [3]side{{0, 0}, {3, 2}, {2, 1}}
	p.faces[2].neighbours = [3]side{{0, 1}, {1, 2}, {3, 1}}
	p.faces[3].neighbours = [3]side{{0, 2}, {2, 2}, {1, 1}}
	return p.setFace(0, 0, 1, 2) && p.setFace(1, 1, 0, 3) && p.setFace(2, 2, 1, 3) && p.setFace(3, 0, 2, 3)
}

func (p *polytope) setFace(index, i, j, k uint8) bool {
	a := p.vertices[i].W
	normal := p.vertices[j].W.Sub(a).Cross(p.vertices[k].W.Sub(a))
	area := normal.Length()
	f := &p.faces[index]
	f.normal = normal.Scale(1 / area)
	f.distance, f.corners, f.removed = f.normal.Dot(a), [3]uint8{i, j, k}, false
	return area > 0 && area <= math.MaxFloat64
}

// nearest returns the face whose plane is nearest the origin.
func (p *polytope) nearest() uint8 {
	best, distance := 0, p.faces[0].distance
	for i := 1; i < p.faceCount; i++ {
		if d := p.faces[i].distance; d < distance {
			best, distance = i, d
		}
	}
	return uint8(best)
}

// add replaces the faces that v can see, starting from first, by a fan around v. If it returns
// false, for lack of room or of precision, only the vertices are still sound.
func (p *polytope) add(v *simplex.Vertex, first uint8) bool {
	if p.vertexCount == maxVertices {
		return false
	}
	p.faces[first].removed = true
	p.seen[0], p.seenCount, p.horizonCount = first, 1, 0
	for _, next := range p.faces[first].neighbours {
		p.flood(v.W, next)
	}
	count := p.horizonCount
	if count < 3 || count > len(p.horizon) || count > p.seenCount+2 {
		return false
	}
	for ; p.seenCount < count; p.seenCount++ {
		p.seen[p.seenCount] = uint8(p.faceCount)
		p.faceCount++
	}
	for _, spare := range p.seen[count:p.seenCount] {
		p.faces[spare].distance = math.MaxFloat64
	}
	apex := uint8(p.vertexCount)
	p.vertices[apex] = *v
	p.vertexCount++
	last := p.horizon[count-1]
	joint := p.faces[last.face].corners[last.index]
	for i, outer := range p.horizon[:count] {
		g, index := &p.faces[outer.face], p.seen[i]
		from, to := g.corners[(outer.index+1)%3], g.corners[outer.index]
		if from != joint || !p.setFace(index, from, to, apex) {
			return false
		}
		joint = to
		g.neighbours[outer.index] = side{index, 0}
		p.faces[index].neighbours = [3]side{outer, {p.seen[(i+1)%count], 2}, {p.seen[(i+count-1)%count], 1}}
	}
	return true
}

// flood enters a face through one side, and either removes it or notes that side as horizon.
func (p *polytope) flood(eye vec64.Vec, entry side) {
	f := &p.faces[entry.face]
	if f.removed {
		return
	}
	// A face in the eye's own plane goes too, or an eye in line with its side would leave a sliver.
	const coplanar = 1e-13
	if f.normal.Dot(eye)-f.distance < -coplanar*(math.Abs(eye.X)+math.Abs(eye.Y)+math.Abs(eye.Z)) {
		if p.horizonCount < len(p.horizon) {
			p.horizon[p.horizonCount] = entry
		}
		p.horizonCount++
		return
	}
	f.removed = true
	p.seen[p.seenCount] = entry.face
	p.seenCount++
	p.flood(eye, f.neighbours[(entry.index+1)%3])
	p.flood(eye, f.neighbours[(entry.index+2)%3])
}
