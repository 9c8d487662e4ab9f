package epa

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/simplex"
)

// Result describes an overlap: moving B by Depth along Normal leaves the shapes just touching.
type Result struct {
	Depth          float32   // negative if the shapes are apart
	Normal         geom.Vec3 // unit, from A to B
	PointA, PointB geom.Vec3 // on each surface; they meet after that move
}

// Workspace is the memory of a search. Its zero value is ready, it serves one goroutine at a
// time, and no result depends on its earlier use.
type Workspace struct {
	simplex  simplex.Simplex
	polytope polytope
}

// Penetration returns the overlap of a and b, or their nearest points if they are at most margin
// apart. If they are farther apart it returns false, with a Normal along which a gap of −Depth
// separates them. The search starts from axis, a guess at the normal, which may be zero.
func (w *Workspace) Penetration(a, b gjk.Convex, axis geom.Vec3, margin float32) (Result, bool) {
	s := &w.simplex
	distance, normal, outcome := s.Descend(a, b, vec64.From(axis), float64(margin))
	pointA, pointB := s.Points()
	if outcome == simplex.Touching {
		if normal = w.inflate(a, b, normal); s.Count == 4 && w.polytope.start(s) {
			return w.expand(a, b), true
		}
	}
	return Result{float32(-distance), normal.Round(), pointA.Round(), pointB.Round()}, distance <= float64(margin)
}

// inflate grows a simplex that touches the origin into a tetrahedron. If B − A has no volume it
// stops short, and returns a direction in which B − A has no thickness.
func (w *Workspace) inflate(a, b gjk.Convex, axis vec64.Vec) vec64.Vec {
	s := &w.simplex
	for s.Count < 4 {
		base := s.Vertices[0].W
		switch s.Count {
		case 2:
			edge := s.Vertices[1].W.Sub(base).Unit()
			axis = vec64.From(edge.Round().Perpendicular())
			axis = axis.AddScaled(edge, -axis.Dot(edge)).Unit()
		case 3:
			axis = s.Vertices[1].W.Sub(base).Cross(s.Vertices[2].W.Sub(base)).Unit()
		}
		var front, back simplex.Vertex
		front.Set(a, b, axis)
		back.Set(a, b, axis.Scale(-1))
		height := base.Sub(front.W).Dot(axis)
		if other := back.W.Sub(base).Dot(axis); other > height {
			front, height = back, other
		}
		if !(height > front.Noise()) || !s.Push(&front) {
			break
		}
	}
	return axis
}

// expand pushes out the polytope's nearest face until it can go no farther.
func (w *Workspace) expand(a, b gjk.Convex) Result {
	p := &w.polytope
	var (
		v         simplex.Vertex
		best      face
		bestDepth = math.MaxFloat64
	)
	for {
		nearest := p.nearest()
		f := &p.faces[nearest]
		v.Set(a, b, f.normal.Scale(-1))
		depth := v.W.Dot(f.normal)
		if !(depth >= bestDepth) {
			best, bestDepth = *f, depth
		}
		tolerance := float64(simplex.Precision*math.Abs(depth)) + v.Noise()
		if depth-f.distance <= tolerance {
			return p.result(p.underOrigin(f, tolerance), f.normal, depth)
		}
		if !p.add(&v, nearest) {
			return p.result(&best, best.normal, bestDepth)
		}
	}
}

// underOrigin returns the face that holds the origin's foot on the plane of f. A flat side of
// B − A is made of several triangles, and f may be any of them.
func (p *polytope) underOrigin(f *face, tolerance float64) *face {
	foot := f.normal.Scale(f.distance)
	best, bestWeight := f, -math.MaxFloat64
	for i := range p.faceCount {
		g := &p.faces[i]
		if g.removed || g.distance > f.distance+tolerance || g.normal.Dot(f.normal) < 0.999 {
			continue
		}
		if w := p.weights(g, foot); min(w[0], w[1], w[2]) > bestWeight {
			best, bestWeight = g, min(w[0], w[1], w[2])
		}
	}
	return best
}

// weights returns the barycentric coordinates in f of a point's projection on it.
func (p *polytope) weights(f *face, point vec64.Vec) [3]float64 {
	a := p.vertices[f.corners[0]].W
	ab, ac := p.vertices[f.corners[1]].W.Sub(a), p.vertices[f.corners[2]].W.Sub(a)
	area, across := ab.Cross(ac).Dot(f.normal), f.normal.Cross(point.Sub(a))
	wb, wc := ac.Dot(across)/area, -ab.Dot(across)/area
	return [3]float64{1 - wb - wc, wb, wc}
}

func (p *polytope) result(f *face, outward vec64.Vec, depth float64) Result {
	var pointA, pointB vec64.Vec
	for i, weight := range p.weights(f, outward.Scale(depth)) {
		v := &p.vertices[f.corners[i]]
		pointA = pointA.AddScaled(vec64.From(v.A), weight)
		pointB = pointB.AddScaled(vec64.From(v.B), weight)
	}
	return Result{float32(depth), outward.Round().Neg(), pointA.Round(), pointB.Round()}
}
