package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// What is thinner than a cell would pass between the particles, so it meets the faces too.

func (s *surveyor) collideFaces() {
	o, p, m := s.obstacle, s.patch, s.Model
	if _, isSolid := o.shape.Mass(); !isSolid || o.shape.InnerRadius() > m.Longest {
		return
	}
	box, travel := s.spread(s.Particles[p.first:p.end], o.move)
	s.setMargins(travel + o.swing)
	// A face may reach into the next patch, and be stretched.
	box = box.Expand(float32(2*m.Longest) + m.Radius + s.reach)
	if box.Overlaps(o.bounds) {
		s.search.EachNear(o.shape, o.toLocal(box), s.visitThin)
	}
}

func (s *surveyor) collideThin(piece *solid.Piece) float32 {
	o, m := s.obstacle, s.Model
	if piece.Placement != solid.Skewed && piece.Kind <= solid.Cylinder && min(piece.Half.X, piece.Half.Y+piece.Radius, piece.Half.Z) > m.Longest {
		return 0
	}
	measure, bounds := s.convex.measureOf(piece), piece.Bounds().Transform(o.pose).Expand(m.Radius+s.margin+o.swing)
	for i := s.patch.firstFace; i < s.patch.endFace; i++ {
		ends := &m.Faces[i].Ends
		a, b, c := &s.Particles[ends[0]], &s.Particles[ends[1]], &s.Particles[ends[2]]
		box := geom.AABB{Min: a.Position, Max: a.Position}
		for _, p := range [...]*Particle{a, b, c} {
			pointset.Include(&box, p.Position)
			pointset.Include(&box, p.Position.AddScaled(p.Velocity, s.step).Sub(o.move))
		}
		if box.Overlaps(bounds) && !s.Torn.Has(i) {
			s.collideFace(ends, measure)
		}
	}
	return 0
}

func (s *surveyor) collideFace(ends *[3]int32, measure measure) {
	var places corners
	var move, normals geom.Vec3
	for i, end := range ends {
		place, its := s.toObstacle(&s.Particles[end])
		places[i], move, normals = place, move.AddScaled(its, 1.0/3), normals.Add(measure(&s.convex, place, far).normal)
	}
	const flat = 3 * 3 * 0.9999
	if normals.LengthSq() > flat && move.LengthSq() < s.Model.Cell*s.Model.Cell {
		return // its corners meet one plane, and do for it
	}
	radius, pair := s.Model.Radius, &s.convex
	var onFace geom.Vec3
	toFace := func(shift geom.Vec3) nearest {
		pair.corners = corners{places[0].Add(shift), places[1].Add(shift), places[2].Add(shift)}
		r := gjk.Distance(&pair.core, &pair.corners, pair.corners[0].Sub(pair.core.Center))
		if onFace = r.PointB.Sub(shift); r.Distance == 0 {
			return s.overlapOf(&pair.corners, r.PointB)
		}
		return at(r.Normal, r.Distance-pair.core.Radius)
	}
	plane := toFace(geom.Vec3{})
	if plane.height-radius < s.margin && s.Model.Kind != softshape.Rope {
		s.collideCorners(ends, &places, plane.normal, move)
	}
	if plane.isCrossedBy(move, radius) {
		plane = approach(plane, move, radius, toFace)
	}
	s.addFaceContact(ends, weightsOf(onFace, &places), plane, move)
}

// collideCorners gives contacts to the piece's corners that lie over a face. On its nearest point alone, it would rock.
func (s *surveyor) collideCorners(ends *[3]int32, face *corners, towards, move geom.Vec3) {
	piece, front := s.convex.core.Piece, face[1].Sub(face[0]).Cross(face[2].Sub(face[0])).Normalize()
	normal := front
	if normal.Dot(towards) < 0 {
		normal = normal.Neg()
	}
	const facing = 0.7 // a cosine; at less, the piece is beside the face
	if normal.Dot(towards) < facing {
		return
	}
	if piece.Face(normal, &s.support); s.support.Count == 1 {
		return
	}
	for _, p := range s.support.Points[:s.support.Count] {
		over := func(from, to geom.Vec3) bool { return to.Sub(from).Cross(p.Sub(from)).Dot(front) >= 0 }
		height := normal.Dot(face[0].Sub(p)) - piece.Radius
		if height-s.Model.Radius < s.margin && over(face[0], face[1]) && over(face[1], face[2]) && over(face[2], face[0]) {
			s.addFaceContact(ends, weightsOf(p, face), at(normal, height), move)
		}
	}
}

func (s *surveyor) addFaceContact(ends *[3]int32, weights [3]float32, plane nearest, move geom.Vec3) {
	const atCorner = 0.98
	if max(weights[0], weights[1], weights[2]) > atCorner || !s.accepts(&plane, move) {
		return
	}
	c := contact{normal: plane.normal, gap: plane.height - s.Model.Radius, friction: s.obstacle.friction}
	var point, velocity geom.Vec3
	for i, end := range ends {
		if weights[i] > 0 && s.obstacle.holds && (plane.height < 0 || s.isTiedInto(end, &plane)) {
			return
		}
		c.add(&s.rows[end], weights[i])
		point, velocity = point.AddScaled(s.Particles[end].Position, weights[i]), velocity.AddScaled(s.Particles[end].Velocity, weights[i])
	}
	s.addContact(&c, point.AddScaled(plane.normal, -plane.height), velocity)
}

// overlapOf returns the plane that takes a face which cuts the piece, at a point, off the piece's nearer end.
func (s *surveyor) overlapOf(face *corners, point geom.Vec3) nearest {
	piece, normal := s.convex.core.Piece, face[1].Sub(face[0]).Cross(face[2].Sub(face[0]))
	if out := point.Sub(piece.Center); s.Model.Kind == softshape.Rope {
		run := face[1].Sub(face[0])
		normal = run.Cross(out).Cross(run)
	} else if normal.Dot(out) < 0 {
		normal = normal.Neg()
	}
	normal = normal.Normalize()
	// Along a rail, that end would be far off.
	if height := normal.Dot(point.Sub(piece.Support(normal))); normal != (geom.Vec3{}) && height > -s.Model.Longest {
		return at(normal, height)
	}
	return nothing
}

// weightsOf returns the barycentric coordinates of a point over a face. Outside it, they are those of a
// point on its edge.
func weightsOf(p geom.Vec3, face *corners) [3]float32 {
	ab, ac, ap := face[1].Sub(face[0]), face[2].Sub(face[0]), p.Sub(face[0])
	normal := ab.Cross(ac)
	areaSq := normal.LengthSq()
	if areaSq < 1e-24 {
		along := alongSegment(ap, ab)
		return [3]float32{1 - along, along}
	}
	v, w := ap.Cross(ac).Dot(normal)/areaSq, ab.Cross(ap).Dot(normal)/areaSq
	u := max(1-v-w, 0)
	v, w = max(v, 0), max(w, 0)
	return [3]float32{u / (u + v + w), v / (u + v + w), w / (u + v + w)}
}

// alongSegment returns the share of a run at which it comes nearest to a point, counted from its start.
func alongSegment(p, run geom.Vec3) float32 {
	return max(0, min(p.Dot(run)/max(run.LengthSq(), 1e-24), 1))
}
