package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// roundingPad is the share of a coordinate by which a few float32 operations may move it.
const roundingPad = 5e-7

// gatherer makes the pieces on one path through the root's frame. Its methods hand each to a
// visitor, or keep it if that is nil. As a field, the visitor would escape to the heap.
type gatherer struct {
	pieces []Piece
	guide  Guide
	root   bvh.Path
}

// scope is the shape being searched, as the root sees it.
type scope struct {
	frame         // takes it to the root's
	part  int32   // the top-level child, or −1 outside any compound
	leaf  int64   // its first
	small float32 // the size below which its subtrees are ranked by the guide
}

func (g *gatherer) search(s *Shape, box *geom.AABB, dir geom.Vec3, limit float32, visit Visitor) {
	if g.root.Start(box, dir, limit); !g.root.Meets(&s.bounds) {
		return
	}
	if s.convex {
		g.pieces = append(g.pieces, s.piece)
		g.hand(visit)
		return
	}
	size := box.Max.Sub(box.Min)
	if !(size.X+size.Y+size.Z < MaxCoordinate) && dir == (geom.Vec3{}) {
		// Only this much of the box can meet the shape, and this much can be taken to other frames.
		g.root.Start(&geom.AABB{Min: box.Min.Max(s.bounds.Min), Max: box.Max.Min(s.bounds.Max)}, dir, limit)
	}
	var in scope
	in.basis.X.X, in.basis.Y.Y, in.basis.Z.Z, in.part = 1, 1, 1, -1
	if g.guide != nil {
		in.small = guideShare * max(size.X, size.Y, size.Z)
	}
	g.gather(s, &in, &g.root, visit)
}

// gather searches a shape that is not convex, along a path in its own frame.
func (g *gatherer) gather(s *Shape, in *scope, path *bvh.Path, visit Visitor) {
	switch s.kind {
	case Mesh:
		g.walk(s, in, path, func(i int) float32 { return g.addMeshTriangle(s.mesh, i, in, visit) })
	case Soft:
		g.gatherForm(s, path, visit)
	case Heightfield:
		g.gatherHeightfield(s, in, path, visit)
	default:
		g.walk(s, in, path, func(i int) float32 { return g.gatherChild(s, &s.children[i], in, path, visit) })
	}
}

// walk visits the items of a shape's tree, with the guide if there is one.
func (g *gatherer) walk(s *Shape, in *scope, path *bvh.Path, visit bvh.Visitor) {
	if g.guide == nil {
		s.tree.Walk(path, visit)
		return
	}
	rank := func(box geom.AABB) float32 {
		p := &g.pieces[:1][0]
		p.setBox(&box, &in.frame)
		return g.guide.Rank(p)
	}
	s.tree.WalkGuided(path, &bvh.Guide{Rank: rank, Small: in.small, Items: s.kind == Heightfield}, visit)
}

// hand gives the piece just added to the visitor, and returns the limit.
func (g *gatherer) hand(visit Visitor) float32 {
	if visit != nil {
		g.root.Shorten(visit(&g.pieces[0]))
		g.pieces = g.pieces[:0]
	}
	return g.root.Limit()
}

func (g *gatherer) gatherChild(s *Shape, c *child, outer *scope, path *bvh.Path, visit Visitor) float32 {
	in := scope{c.frame.then(&outer.frame), outer.part, outer.leaf + c.firstLeaf, outer.small}
	if in.part < 0 && s.kind == Compound {
		in.part = c.index
	}
	if c.Shape.convex {
		return g.addConvex(c.Shape, &in, outer.placement == AtOrigin, visit)
	}
	if c.frame.placement == AtOrigin {
		g.gather(c.Shape, &in, path, visit)
		return g.root.Limit()
	}
	box, inverse := path.Box(), c.inverse.Round()
	center, half := box.Center(), box.HalfExtents()
	half = half.AddScaled(center.Abs().Add(half).Add(c.frame.position.Abs()), roundingPad)
	box = around(inverse.MulVec(center.Sub(c.frame.position)), boxExtent(&inverse, half))
	if s.kind == Scaled {
		in.small *= max(geom.Abs(inverse.X.X), geom.Abs(inverse.Y.Y), geom.Abs(inverse.Z.Z))
	}
	var local bvh.Path
	local.Start(&box, c.inverse.MulVec(vec64.From(path.Dir())).Round(), g.root.Limit())
	g.gather(c.Shape, &in, &local, visit)
	return g.root.Limit()
}

// addConvex adds a child if it is on the path, as it is known to be if the tree held its bounds in
// the root's frame.
func (g *gatherer) addConvex(s *Shape, in *scope, known bool, visit Visitor) float32 {
	g.pieces = append(g.pieces, s.piece)
	p := &g.pieces[len(g.pieces)-1]
	p.Part, p.Leaf = in.part, in.leaf
	if p.moveTo(&in.frame); !known {
		if bounds := p.Bounds(); !g.root.Meets(&bounds) {
			g.pieces = g.pieces[:len(g.pieces)-1]
			return g.root.Limit()
		}
	}
	return g.hand(visit)
}

// setBox gives p the geometry of a box that holds whatever the given one does, in an outer frame.
func (p *Piece) setBox(box *geom.AABB, f *frame) {
	center := box.Center()
	half := box.Max.Sub(center).Max(center.Sub(box.Min))
	if f.placement != AtOrigin {
		// Axis by axis, so that a level floor stays thin however wide it is.
		back := f.basis.Transpose()
		if f.placement == Skewed {
			back = f.basis.Inverse()
		}
		far := boxExtent(&f.basis, center.Abs().Add(half)).Add(f.position.Abs())
		half = half.AddScaled(boxExtent(&back, far), roundingPad)
	}
	center = f.apply(center)
	p.Kind, p.Placement, p.Radius, p.Scale, p.Half = Box, max(f.placement, Rigid), 0, 0, half
	p.Basis, p.Position, p.Center = f.basis, center, center
}
