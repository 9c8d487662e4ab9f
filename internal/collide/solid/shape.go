package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// Kind says what a Shape or a Piece is.
type Kind uint8

// The kinds. A Piece is a Sphere, Box, Capsule, Cylinder, Cone, TaperedCapsule, Hull or Triangle; a
// Shape is never a Triangle.
const (
	Sphere Kind = iota
	Box
	Capsule
	Cylinder
	Hull
	Mesh
	Heightfield
	Compound
	Scaled
	Transformed
	Triangle
	Cone
	TaperedCapsule
	Plane
	Soft
)

// Shape is any collision shape.
type Shape struct {
	// What the narrow phase reads of every pair comes first, in one cache line.
	extent      kernel.Extent
	center      geom.Vec3
	kind, plain Kind
	convex      bool
	massive     bool // holds no mesh, heightfield or plane
	reach       float32
	innerRadius float32
	piece       Piece // if convex
	bounds      geom.AABB
	mass        Mass
	moments     moments
	envelopes   []Envelope

	depth  int   // levels of compounds and decorators
	leaves int   // primitives, hulls, meshes and heightfields, a shared one once for each use
	pieces int64 // the same, with each triangle counted

	// The least and the greatest factor by which the decorators above any leaf change its lengths.
	leastStretch, greatestStretch float64

	points   []geom.Vec3 // Hull: the cloud as it was given
	curve    *curve      // Compound: set if it is a tube about one
	mesh     *mesh
	field    *heightfield
	children []child  // Compound: in the tree's order; Scaled, Transformed: the one shape inside
	given    []int32  // where each child of the definition is in children
	tree     bvh.Tree // Mesh, Heightfield, Compound

	soft   *softshape.Model // Soft
	atRest *Shape           // Soft: its stand-in
	form   *softshape.Form  // a stand-in's
}

func newLeaf(kind Kind) *Shape {
	return &Shape{kind: kind, leaves: 1, pieces: 1, leastStretch: 1, greatestStretch: 1}
}

// Kind returns what the shape is at its top level.
func (s *Shape) Kind() Kind { return s.kind }

// IsValid reports whether s came from a constructor, rather than being nil or a zero value.
func (s *Shape) IsValid() bool { return s != nil && s.leaves > 0 }

// IsConvex reports whether the shape is a single convex piece, decorated or not.
func (s *Shape) IsConvex() bool { return s.convex }

// Piece returns the one piece of a convex shape. The caller must not write to it.
func (s *Shape) Piece() *Piece { return &s.piece }

// Mass returns the mass properties, or false if the shape is a plane, or is or holds a mesh or a heightfield.
func (s *Shape) Mass() (Mass, bool) { return s.mass, s.massive }

// Reach returns the greatest distance of any point from the centre of mass, or from the origin if
// there is no mass. For nested and unevenly scaled shapes it may be an overestimate.
func (s *Shape) Reach() float32 { return s.reach }

// InnerRadius returns the distance from a convex shape's centre of mass to its nearest surface,
// the least such distance among a compound's children, and 0 for a mesh or a heightfield. Under
// uneven scale it may be an underestimate.
func (s *Shape) InnerRadius() float32 { return s.innerRadius }

// LocalBounds returns the bounds in the shape's own frame.
func (s *Shape) LocalBounds() geom.AABB { return s.bounds }

// Bounds returns the bounds of the shape placed at pose. They are tight for a convex shape.
func (s *Shape) Bounds(pose geom.Pose) geom.AABB {
	if s.kind == Sphere {
		return around(pose.Position, s.piece.Half)
	}
	rotation := pose.Rotation.Mat3()
	if !s.convex {
		center := rotation.MulVec(s.bounds.Center()).Add(pose.Position)
		return around(center, boxExtent(&rotation, s.bounds.HalfExtents()))
	}
	p := &s.piece
	if p.Placement == AtOrigin {
		return p.boundsUnder(&rotation, pose.Position)
	}
	basis := rotation.Mul(p.Basis)
	return p.boundsUnder(&basis, rotation.MulVec(p.Position).Add(pose.Position))
}

// Support returns a point of the shape that lies farthest along dir. For a shape that is not
// convex it visits every leaf and vertex.
func (s *Shape) Support(dir geom.Vec3) geom.Vec3 {
	if s.convex {
		return s.piece.Support(dir)
	}
	var best geom.Vec3
	found := false
	visit := func(v geom.Vec3) {
		if !found || v.Dot(dir) > best.Dot(dir) {
			best, found = v, true
		}
	}
	s.eachVertex(visit)
	for i := range s.children {
		c := &s.children[i]
		visit(c.frame.apply(c.Shape.Support(c.frame.basis.Transpose().MulVec(dir))))
	}
	return best
}

// eachVertex visits the vertices of a mesh, a heightfield or a soft shape.
func (s *Shape) eachVertex(visit func(geom.Vec3)) {
	switch s.kind {
	case Mesh:
		for _, v := range s.mesh.vertices {
			visit(v)
		}
	case Soft:
		for _, v := range s.AtRest().form.Points {
			visit(v)
		}
	case Heightfield:
		for z := range s.field.rows + 1 {
			for x := range s.field.columns + 1 {
				visit(s.field.vertex(x, z))
			}
		}
	}
}

// setSurface finishes a mesh or a heightfield whose tree is built.
func (s *Shape) setSurface() {
	s.bounds = s.tree.Bounds()
	var reachSq float32
	s.eachVertex(func(v geom.Vec3) { reachSq = max(reachSq, v.LengthSq()) })
	s.reach = geom.Sqrt(reachSq)
	s.setExtent()
}

// around returns the box with the given centre and half extents.
func around(center, half geom.Vec3) geom.AABB {
	return geom.AABB{Min: center.Sub(half), Max: center.Add(half)}
}

// boxExtent returns the half extents of the bounds of a box under the map m.
func boxExtent(m *geom.Mat3, half geom.Vec3) geom.Vec3 {
	return m.X.Abs().Scale(half.X).AddScaled(m.Y.Abs(), half.Y).AddScaled(m.Z.Abs(), half.Z)
}
