package decompose

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

var axes = [3]vec64.Vec{{X: 1}, {Y: 1}, {Z: 1}}

// plane holds the points x with normal·x = offset. Clipping keeps what is below it.
type plane struct {
	normal vec64.Vec
	offset float64
}

func (p plane) height(x vec64.Vec) float64 { return p.normal.Dot(x) - p.offset }

func (p plane) flip() plane { return plane{p.normal.Scale(-1), -p.offset} }

// crossing returns where the height is 0 between two points at heights of opposite signs.
func crossing(a, b vec64.Vec, heightA, heightB float64) vec64.Vec {
	return a.AddScaled(b.Sub(a), heightA/(heightA-heightB))
}

// clip appends what is left of a convex polygon.
func (p plane) clip(dst, polygon []vec64.Vec) []vec64.Vec {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		heightA, heightB := p.height(a), p.height(b)
		if heightA <= 0 {
			dst = append(dst, a)
		}
		if (heightA <= 0) != (heightB <= 0) {
			dst = append(dst, crossing(a, b, heightA, heightB))
		}
	}
	return dst
}

// cell is a convex polyhedron, as its faces.
type cell [][]vec64.Vec

func boxCell(box geom.AABB) (c cell) {
	center, half := vec64.From(box.Center()), vec64.From(box.HalfExtents())
	for i := range axes {
		u, v := axes[(i+1)%3].Mul(half), axes[(i+2)%3].Mul(half)
		for _, side := range [...]float64{-1, 1} {
			at := center.AddScaled(axes[i].Mul(half), side)
			c = append(c, []vec64.Vec{at.Add(u).Add(v), at.Sub(u).Add(v), at.Sub(u).Sub(v), at.Add(u).Sub(v)})
		}
	}
	return c
}

// clip returns what is below a plane, closed by a new face. Points within epsilon of it are that face's corners.
func (c cell) clip(p plane, epsilon float64) (kept cell) {
	var lid []vec64.Vec
	for _, face := range c {
		if face = p.clip(nil, face); len(face) >= 3 {
			kept = append(kept, face)
		}
		for _, x := range face {
			if p.height(x) > -epsilon && !slices.ContainsFunc(lid, func(y vec64.Vec) bool { return x.Sub(y).Largest() < epsilon }) {
				lid = append(lid, x)
			}
		}
	}
	if len(lid) < 3 {
		return kept
	}
	var center vec64.Vec
	for _, x := range lid {
		center = center.AddScaled(x, 1/float64(len(lid)))
	}
	u := lid[0].Sub(center).Unit()
	v := p.normal.Cross(u)
	angle := func(x vec64.Vec) float32 {
		return geom.Atan2(float32(x.Sub(center).Dot(v)), float32(x.Sub(center).Dot(u)))
	}
	slices.SortStableFunc(lid, func(a, b vec64.Vec) int { return cmp.Compare(angle(a), angle(b)) })
	return append(kept, lid)
}

// findFaces gives triangles that lie in one plane the same face, and returns the planes.
func (p *part) findFaces(size float64) (faces []plane) {
	const steps = 512
	known, largest := map[[4]int16]int32{}, []float64(nil)
	for i := range p.triangles {
		t := p.at(p.triangles[i].corners)
		normal, area := t.Normal().Unit(), t.Normal().Length()
		if normal.Dot(vec64.Vec{X: 0.31, Y: 0.83, Z: 0.47}) < 0 { // one name for both sides
			normal = normal.Scale(-1)
		}
		var key [4]int16
		for k, x := range [...]float64{normal.X, normal.Y, normal.Z, normal.Dot(t[0].Sub(vec64.From(p.vertices[0]))) / size} {
			key[k] = int16(math.Round(x * steps))
		}
		face, ok := known[key]
		if !ok {
			face = int32(len(faces))
			known[key], faces, largest = face, append(faces, plane{}), append(largest, -1)
		}
		if p.triangles[i].face = face; area > largest[face] {
			faces[face], largest[face] = plane{normal, normal.Dot(t[0])}, area
		}
	}
	return faces
}
