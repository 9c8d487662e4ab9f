package decompose

import (
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// part is what a convex cell holds of the mesh.
type part struct {
	vertices  []geom.Vec3
	triangles []triangle
	cell      cell
}

type triangle struct {
	corners [3]int32
	face    int32 // in model.faces
}

func (p *part) at(c [3]int32) vec64.Triangle {
	return vec64.Triangle{vec64.From(p.vertices[c[0]]), vec64.From(p.vertices[c[1]]), vec64.From(p.vertices[c[2]])}
}

// compact replaces the vertices by a copy of those in use.
func (p *part) compact() {
	number, kept := make([]int32, len(p.vertices)), make([]geom.Vec3, 0, min(len(p.vertices), 3*len(p.triangles)))
	for i := range p.triangles {
		corners := &p.triangles[i].corners
		for k, v := range corners {
			if number[v] == 0 {
				kept = append(kept, p.vertices[v])
				number[v] = int32(len(kept))
			}
			corners[k] = number[v] - 1
		}
	}
	p.vertices = kept
}

// clip returns what is below a plane.
func (m *model) clip(p *part, by plane) *part {
	heights := make([]float64, len(p.vertices))
	for i, v := range p.vertices {
		if h := by.height(vec64.From(v)); math.Abs(h) > m.epsilon {
			heights[i] = h
		}
	}
	out := &part{vertices: slices.Clip(p.vertices), triangles: make([]triangle, 0, len(p.triangles)), cell: p.cell.clip(by, m.epsilon)}
	crossings := map[[2]int32]int32{}
	for _, t := range p.triangles {
		h0, h1, h2 := heights[t.corners[0]], heights[t.corners[1]], heights[t.corners[2]]
		if h0 >= 0 && h1 >= 0 && h2 >= 0 {
			if h0 == 0 && h1 == 0 && h2 == 0 && m.belongsBelow(p.at(t.corners), by.normal) {
				out.triangles = append(out.triangles, t)
			}
			continue
		}
		polygon := make([]int32, 0, 4)
		for i, a := range t.corners {
			if heights[a] <= 0 {
				polygon = append(polygon, a)
			}
			if b := t.corners[(i+1)%3]; heights[a]*heights[b] < 0 {
				a, b = min(a, b), max(a, b)
				v, ok := crossings[[2]int32{a, b}]
				if !ok {
					v = int32(len(out.vertices))
					crossings[[2]int32{a, b}] = v
					out.vertices = append(out.vertices, crossing(vec64.From(p.vertices[a]), vec64.From(p.vertices[b]), heights[a], heights[b]).Round())
				}
				polygon = append(polygon, v)
			}
		}
		for i := 2; i < len(polygon); i++ {
			out.triangles = append(out.triangles, triangle{[3]int32{polygon[0], polygon[i-1], polygon[i]}, t.face})
		}
	}
	out.compact()
	return out
}

// belongsBelow gives a triangle that lies in a cutting plane to the side that it bounds. Exactly one side gets it.
func (m *model) belongsBelow(t vec64.Triangle, up vec64.Vec) bool {
	center, step := t.Center(), up.Scale(2*m.voxels.size)
	above, below := m.voxels.at(center.Add(step)), m.voxels.at(center.Sub(step))
	if above != below && (above == inside || below == inside) {
		return below == inside
	}
	if facing := t.Normal().Dot(up); facing != 0 {
		return facing > 0
	}
	return above > below || above == below && up.Dot(vec64.Vec{X: 0.31, Y: 0.83, Z: 0.47}) > 0
}

// coarse returns a part with few vertices, by keeping the outermost one in each box of a grid.
// A triangle that collapses to an edge stays, since it may be all that is left of something thin.
func (p *part) coarse() *part {
	const side, few, most = 9, 256, 2048
	if len(p.vertices) <= few && len(p.triangles) <= 4*few {
		return p
	}
	bounds := pointset.Bounds(p.vertices)
	center, extent := bounds.Center(), bounds.Max.Sub(bounds.Min)
	var outermost [side * side * side]int32 // from 1
	boxes := make([]int16, len(p.vertices))
	for i, v := range p.vertices {
		for axis := range 3 {
			boxes[i] *= side
			if width := extent.At(axis); width > 0 {
				boxes[i] += min(int16((v.At(axis)-bounds.Min.At(axis))/width*side), side-1)
			}
		}
		if best := &outermost[boxes[i]]; *best == 0 || v.Sub(center).LengthSq() > p.vertices[*best-1].Sub(center).LengthSq() {
			*best = int32(i + 1)
		}
	}
	out, seen := &part{vertices: p.vertices, cell: p.cell}, map[[3]int32]bool{}
	for _, t := range p.triangles {
		for k, v := range t.corners {
			t.corners[k] = outermost[boxes[v]] - 1
		}
		key := t.corners
		if slices.Sort(key[:]); !seen[key] {
			seen[key], out.triangles = true, append(out.triangles, t)
		}
	}
	// A surface has about two triangles to a vertex. Far more are a tangle, and a sample will do.
	if n := len(out.triangles); n > most {
		for i := range most {
			out.triangles[i] = out.triangles[int64(i)*int64(n)/most]
		}
		out.triangles = out.triangles[:most]
	}
	out.compact()
	return out
}
