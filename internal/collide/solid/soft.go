package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// A soft shape has mass and bounds but no pieces, so no stage for rigid bodies meets it. Queries are
// handed a stand-in, whose pieces are the faces of one body as it is bent now.

// NewSoft returns a rope, a cloth or a soft solid.
func NewSoft(def softshape.Def) (*Shape, error) {
	m, err := softshape.New(def)
	if err != nil {
		return nil, err
	}
	s, radius := newLeaf(Soft), float64(m.Radius)
	s.soft, s.pieces, s.bounds, s.innerRadius = m, int64(len(m.Faces)), pointset.Bounds(m.Rest).Expand(m.Radius), m.Radius
	spread := vec64.Diagonal(vec64.Vec{X: 1, Y: 1, Z: 1}.Scale(radius * radius / 5))
	for i, p := range m.Rest {
		spread = spread.AddScaled(vec64.Outer(vec64.From(p.Sub(m.Center))), float64(m.Shares[i]))
		s.reach = max(s.reach, p.Sub(m.Center).Length()+m.Radius)
	}
	s.setMass(moments{float64(m.Volume), vec64.From(m.Center), spread})
	s.setExtent()
	s.atRest = new(Shape)
	s.atRest.SetForm(&softshape.Form{Model: m, Points: m.Rest}, s.bounds)
	return s, nil
}

// Soft returns the model of a soft shape, and nil for any other.
func (s *Shape) Soft() *softshape.Model { return s.soft }

// AtRest returns the stand-in for a soft shape that is not bent, and any other shape itself.
func (s *Shape) AtRest() *Shape {
	if s.atRest != nil {
		return s.atRest
	}
	return s
}

// SetForm makes s the stand-in for a form, which lies within the bounds. It belongs to one body.
func (s *Shape) SetForm(form *softshape.Form, bounds geom.AABB) {
	*s = Shape{
		kind: Soft, plain: Compound, leaves: 1, pieces: int64(len(form.Faces)), leastStretch: 1, greatestStretch: 1,
		soft: form.Model, form: form, bounds: bounds, reach: bounds.Min.Abs().Max(bounds.Max.Abs()).Length(),
	}
}

// Form returns that of a stand-in.
func (s *Shape) Form() *softshape.Form { return s.form }

// setFace makes p a face of a form, or reports false if that has no extent.
func (p *Piece) setFace(form *softshape.Form, face int, corners *[3]geom.Vec3) bool {
	part, facing := form.Faces[face].Part, form.Facing(corners[0], corners[1], corners[2])
	axis := direction(facing)
	if form.Kind == softshape.Rope {
		side, middle, r := axis.Perpendicular(), corners[0].Lerp(corners[1], 0.5), form.Radius
		*p = Piece{
			Kind: Capsule, Placement: Rigid, Radius: r, Half: geom.V(r, facing.Length()/2, r),
			Basis: geom.Mat3{X: side, Y: axis, Z: side.Cross(axis)}, Position: middle, Center: middle,
		}
	} else {
		const allEdges = 7
		*p = Piece{
			Kind: Triangle, Basis: identity(), Center: corners[0].Add(corners[1]).Add(corners[2]).Scale(1.0 / 3),
			Corners: *corners, Normal: axis, ActiveEdges: allEdges, ActiveBack: allEdges, TwoSided: true,
		}
	}
	p.Part, p.Leaf = part, int64(part)
	return axis != geom.Vec3{}
}

// eachFace visits the faces on a path. A tree would have to be refitted in every step, for the rare query.
func (s *Shape) eachFace(path *bvh.Path, visit func(face int, corners [3]geom.Vec3)) {
	for i := 0; s.form != nil && i < len(s.form.Faces) && path.Limit() >= 0; i++ {
		corners := s.form.Corners(i)
		box := pointset.Bounds(corners[:]).Expand(s.form.Radius)
		if path.Meets(&box) && !s.form.Torn.Has(i) {
			visit(i, corners)
		}
	}
}

func (g *gatherer) gatherForm(s *Shape, path *bvh.Path, visit Visitor) {
	s.eachFace(path, func(face int, corners [3]geom.Vec3) {
		var p Piece
		if p.setFace(s.form, face, &corners) {
			g.pieces = append(g.pieces, p)
			g.hand(visit)
		}
	})
}

func (s *Shape) castForm(r ray, path *bvh.Path, hit *nearest) (found bool) {
	view := newRayView(r)
	s.eachFace(path, func(face int, corners [3]geom.Vec3) {
		var p Piece
		if !p.setFace(s.form, face, &corners) {
			return
		}
		t, normal, ok := view.cast(&corners, true)
		if p.Kind == Capsule {
			basis := vec64.FromMat3(p.Basis)
			t, normal, ok = p.cast(ray{basis.Transpose().MulVec(r.origin.Sub(vec64.From(p.Position))), basis.Transpose().MulVec(r.dir)})
			normal = basis.MulVec(normal)
		}
		if ok && t >= 0 && t <= hit.t {
			*hit, found = nearest{t, normal, p.Part, 0, p.Leaf}, true
		}
	})
	return found
}

func (s *Shape) appendForm(dst [][3]geom.Vec3) [][3]geom.Vec3 {
	form := s.AtRest().form
	for i := range form.Faces {
		if form.Kind != softshape.Rope && !form.Torn.Has(i) {
			dst = append(dst, form.Corners(i))
		}
	}
	return dst
}
