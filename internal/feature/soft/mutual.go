package soft

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// Soft bodies meet each other, and themselves, as particles against faces. Two ropes meet as segments.

const leafFaces = 4

// tree bounds a body's faces throughout a step, in a frame that moves with its centre. Node i has the
// children 2i and 2i + 1. The faces are in a compact order, so it is only ever refitted.
type tree struct {
	fitted bool
	nodes  []geom.AABB
}

func (t *Bodies) askForTree(b *Body) {
	if b.Model.SelfCollision && !b.fitted {
		b.fitted, t.unfitted = true, append(t.unfitted, b)
	}
}

func (t *Bodies) fitTree(_, index int) {
	b, step := t.unfitted[index], t.settings.Step()
	faces := b.Model.Faces
	leaves := 1 << bits.Len(uint(buffer.Blocks(len(faces), leafFaces)-1))
	b.nodes = buffer.Resize(b.nodes, 2*leaves)
	for leaf := range leaves {
		box := &b.nodes[leaves+leaf]
		*box = geom.AABB{Min: geom.V(far, far, far), Max: geom.V(-far, -far, -far)}
		for i := leaf * leafFaces; i < min((leaf+1)*leafFaces, len(faces)); i++ {
			*box = box.Union(b.path(faces[i].Ends[:], geom.Vec3{}, b.Mean, step))
		}
	}
	for i := leaves - 1; i > 0; i-- {
		b.nodes[i] = b.nodes[2*i].Union(b.nodes[2*i+1])
	}
}

// path bounds some particles throughout a step, about a point that moves.
func (b *Body) path(particles []int32, point, velocity geom.Vec3, step float32) geom.AABB {
	first := b.Particles[particles[0]].Position.Sub(point)
	box := geom.AABB{Min: first, Max: first}
	for _, i := range particles {
		from := b.Particles[i].Position.Sub(point)
		pointset.Include(&box, from)
		pointset.Include(&box, from.AddScaled(b.Particles[i].Velocity.Sub(velocity), step))
	}
	return box
}

// eachFaceIn visits the faces of the leaves that a box meets.
func (b *Body) eachFaceIn(box geom.AABB, visit func(face *softshape.Face)) {
	leaves := len(b.nodes) / 2
	for node := 1; ; {
		if b.nodes[node].Overlaps(box) {
			if node < leaves {
				node *= 2
				continue
			}
			for i := (node - leaves) * leafFaces; i < min((node-leaves+1)*leafFaces, len(b.Model.Faces)); i++ {
				if !b.Torn.Has(i) {
					visit(&b.Model.Faces[i])
				}
			}
		}
		// Up past every right child, and across.
		if node = (node + 1) >> bits.TrailingZeros(uint(node+1)); node == 1 {
			return
		}
	}
}

// encounter is what a patch's contacts with one soft body have in common.
type encounter struct {
	other *Body
	// offset leads to the other's centre.
	offset              geom.Vec3
	thickness, friction float32
}

// mutualMargin is the gap at which two that are not approaching get a contact, in m.
const mutualMargin = 0.01

func (s *surveyor) collideSoft(other *Body) {
	t := s.table
	e := encounter{other, t.bodies.Pose(other.Slot()).Position.Sub(s.began), s.Model.Radius + other.Model.Radius, s.frictionOn(t.bodies.Collider(other.Slot()).Material)}
	search := func(ends []int32, visit func(*softshape.Face)) {
		other.eachFaceIn(s.path(ends, e.offset, other.Mean, s.step).Expand(e.thickness+mutualMargin), visit)
	}
	switch ropes := other.Model.Kind == softshape.Rope; {
	case !ropes || s.Model.Kind != softshape.Rope:
		for p := int32(s.patch.first); p < int32(s.patch.end); p++ {
			search([]int32{p}, func(f *softshape.Face) {
				if ropes {
					s.collideSegments(&e, [2]int32{p, p}, f)
				} else {
					s.collideTriangle(&e, p, f)
				}
			})
		}
	case t.bodies.Slots[s.Slot()].Serial <= t.bodies.Slots[other.Slot()].Serial:
		for i := s.patch.firstFace; i < s.patch.endFace; i++ {
			own := &s.Model.Faces[i]
			search(own.Ends[:2], func(f *softshape.Face) {
				if !s.Torn.Has(i) && (other != s.Body || s.areFarAlong(own, f, e.thickness)) {
					s.collideSegments(&e, [2]int32(own.Ends[:2]), f)
				}
			})
		}
	}
}

// areFarAlong reports whether a rope's second segment comes later, by enough for the rope to turn back.
func (s *surveyor) areFarAlong(a, b *softshape.Face, thickness float32) bool {
	between := b.Part - a.Part - 1
	if len(s.Model.Faces) == len(s.Particles) { // a loop
		between = min(between, int32(len(s.Particles))-between-2)
	}
	return between > 0 && float32(between)*s.Model.Cell > 1.6*thickness
}

// blend returns the point of a face that has the weights.
func (b *Body) blend(ends []int32, weights []float32) (p Particle) {
	for i, w := range weights {
		p.Position, p.Velocity = p.Position.AddScaled(b.Particles[ends[i]].Position, w), p.Velocity.AddScaled(b.Particles[ends[i]].Velocity, w)
	}
	return p
}

func (s *surveyor) collideSegments(e *encounter, own [2]int32, f *softshape.Face) {
	from, to := s.Particles[own[0]].Position.Sub(e.offset), e.other.Particles[f.Ends[0]].Position
	a, b, d := s.Particles[own[1]].Position.Sub(e.offset).Sub(from), e.other.Particles[f.Ends[1]].Position.Sub(to), to.Sub(from)
	var u float32
	if across := a.Cross(b); across.LengthSq() > 1e-6*a.LengthSq()*b.LengthSq() {
		u = max(0, min(d.Cross(b).Dot(across)/across.LengthSq(), 1))
	}
	v := alongSegment(a.Scale(u).Sub(d), b)
	u = alongSegment(d.AddScaled(b, v), a)
	mine, its := s.blend(own[:], []float32{1 - u, u}), e.other.blend(f.Ends[:], []float32{1 - v, v})
	plane, velocity := away(a.Scale(u).Sub(d).AddScaled(b, -v), e.thickness), mine.Velocity.Sub(its.Velocity)
	// Past a segment's end, the next one has the contact. This plane would stop the rope from sliding.
	const aslant = 0.3
	if plane.height > 0 && geom.Abs(plane.normal.Dot(b)) > aslant*b.Length() || plane.height > mutualMargin-float32(headroom*s.step*min(plane.normal.Dot(velocity), 0)) {
		return
	}
	c := contact{normal: plane.normal, gap: plane.height, friction: e.friction}
	c.add(&s.rows[own[0]], 1-u)
	c.add(&s.rows[own[1]], u)
	c.add(&e.other.rows[f.Ends[0]], v-1)
	c.add(&e.other.rows[f.Ends[1]], -v)
	s.addContact(&c, mine.Position, velocity)
}

func (s *surveyor) collideTriangle(e *encounter, particle int32, f *softshape.Face) {
	other, ends := e.other, &f.Ends
	if other == s.Body && (particle == ends[0] || particle == ends[1] || particle == ends[2]) {
		return
	}
	face := corners{other.Particles[ends[0]].Position, other.Particles[ends[1]].Position, other.Particles[ends[2]].Position}
	p, normal := s.Particles[particle].Position.Sub(e.offset), face[1].Sub(face[0]).Cross(face[2].Sub(face[0])).Normalize()
	height := normal.Dot(p.Sub(face[0]))
	if other.Model.Kind == softshape.Solid && height < -e.thickness {
		return
	} else if other.Model.Kind != softshape.Solid && height < 0 {
		normal, height = normal.Neg(), -height
	}
	weights := weightsOf(p, &face)
	under := other.blend(ends[:], weights[:])
	velocity, gap := s.Particles[particle].Velocity.Sub(under.Velocity), height-e.thickness
	closing := float32(-normal.Dot(velocity) * s.step)
	if gap > mutualMargin+float32(headroom*max(closing, 0)) {
		return
	}
	if gap > 0 && closing > 0 { // what counts is where it lands
		p = p.AddScaled(velocity, s.step*min(gap/closing, 1))
		weights = weightsOf(p, &face)
		under = other.blend(ends[:], weights[:])
	}
	if d := p.Sub(under.Position); normal == (geom.Vec3{}) || d.Cross(normal).Length() > e.thickness/2 || other == s.Body && s.isCloseAtRest(particle, f, &weights, e.thickness) {
		return
	}
	c := contact{normal: normal, gap: gap, friction: e.friction}
	c.add(&s.rows[particle], 1)
	for i, end := range ends {
		c.add(&other.rows[end], -weights[i])
	}
	s.addContact(&c, s.Particles[particle].Position, velocity)
}

// isCloseAtRest reports whether a particle and a point of a face are neighbours in the shape itself.
func (b *Body) isCloseAtRest(particle int32, f *softshape.Face, weights *[3]float32, thickness float32) bool {
	d := b.Model.Rest[particle]
	for i, end := range f.Ends {
		d = d.AddScaled(b.Model.Rest[end], -weights[i])
	}
	return d.Length() < 1.6*thickness
}
