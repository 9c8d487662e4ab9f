package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

func (g *gatherer) addMeshTriangle(m *mesh, i int, in *scope, visit Visitor) float32 {
	t := &m.triangles[i]
	if t.sliver {
		return g.root.Limit()
	}
	p := g.addTriangle(&m.vertices[t.corners[0]], &m.vertices[t.corners[1]], &m.vertices[t.corners[2]], in)
	if p == nil {
		return g.root.Limit()
	}
	if p.label(t.part, m.materials, m.twoSided, in); in.placement == Skewed {
		patch := m.patch(i)
		p.setSkewed(&patch, &in.frame)
	} else {
		p.ActiveEdges, p.ActiveBack = t.activeFront, t.activeBack
		p.setNormal(t.normal, &in.frame)
	}
	return g.hand(visit)
}

func (g *gatherer) gatherHeightfield(s *Shape, in *scope, path *bvh.Path, visit Visitor) {
	const fewCells = 64 // under a box this small, the tree saves less than it costs
	f := s.field
	add := func(x, z, half int) float32 {
		c := f.corners(x, z, half)
		p := g.addTriangle(&c[0], &c[1], &c[2], in)
		if p == nil {
			return g.root.Limit()
		}
		part := f.part(x, z, half)
		if p.label(part, f.materials, f.twoSided, in); in.placement == Skewed {
			patch := f.patch(x, z, half)
			p.setSkewed(&patch, &in.frame)
		} else {
			p.ActiveEdges, p.ActiveBack = f.active[part]&allEdges, f.active[part]>>backShift
			p.setNormal(rise(&c, half).Normalize().Round(), &in.frame)
		}
		return g.hand(visit)
	}
	across := path.Across(&s.bounds)
	if c := f.under(&across); (c.x1-c.x0)*(c.z1-c.z0) <= fewCells {
		f.eachTriangle(c, path, add)
		return
	}
	g.walk(s, in, path, func(i int) float32 { return f.eachInBlock(i, path, add) })
}

// addTriangle starts a piece for a triangle whose bounds the path meets in the shape's own frame.
// It returns nil if it does not meet them in the root's.
func (g *gatherer) addTriangle(a, b, c *geom.Vec3, in *scope) *Piece {
	if in.placement != AtOrigin {
		moved := [3]geom.Vec3{in.apply(*a), in.apply(*b), in.apply(*c)}
		if bounds := triangleBounds(&moved); !g.root.Meets(&bounds) {
			return nil
		}
		a, b, c = &moved[0], &moved[1], &moved[2]
	}
	g.pieces = append(g.pieces, Piece{})
	p := &g.pieces[len(g.pieces)-1]
	p.Kind, p.Corners[0], p.Corners[1], p.Corners[2] = Triangle, *a, *b, *c
	p.Basis.X.X, p.Basis.Y.Y, p.Basis.Z.Z = 1, 1, 1
	p.Center = a.Add(b.Add(*c)).Scale(1.0 / 3)
	return p
}

func (p *Piece) label(triangle int32, materials []uint32, twoSided bool, in *scope) {
	p.Part, p.Leaf, p.Material, p.TwoSided = triangle, in.leaf+int64(triangle), materialOf(materials, triangle), twoSided
	if in.part >= 0 {
		p.Part = in.part
	}
}

// setNormal takes a normal that comes from corners that no translation has rounded.
func (p *Piece) setNormal(normal geom.Vec3, f *frame) {
	if p.Normal = normal; f.placement == Rigid {
		p.Normal = basis.Out(&f.basis, p.Normal)
	}
}

// setSkewed works out a triangle's normal and active edges as they are in the root's frame.
func (p *Piece) setSkewed(t *patch, f *frame) {
	p.Normal = vec64.FromMat3(f.basis).Inverse().Transpose().MulVec(area(&t.corners)).Normalize().Round()
	if t.skew(&f.basis) {
		p.Corners[1], p.Corners[2] = p.Corners[2], p.Corners[1]
	}
	p.ActiveEdges, p.ActiveBack = t.activeEdges(p.TwoSided)
}
