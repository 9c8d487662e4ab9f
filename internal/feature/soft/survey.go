package soft

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Contacts are found once a step, as planes. A particle has them with all that it could reach.

const (
	// A patch is the particles of one task, and a run those that search a shape together.
	patchSize, runSize = 256, 32
	// headroom is the factor on a speed that allows for its change in the step. mostGuess bounds, in m, how far
	// a particle looks in a direction that it is not moving in.
	headroom, mostGuess = 1.5, 0.3
	// recovery is the speed at which an overlap is undone, in m/s.
	recovery = 1
)

// patch is some particles, the faces that begin with them, and their contacts.
type patch struct {
	body                           *Body
	first, end, firstFace, endFace int
	// planes are the contacts of single particles with what they cannot move. sources runs parallel.
	planes   []kernel.PlaneBatch
	sources  []source
	contacts []contact
	// thrust is the greatest speed at which a dynamic body comes at any of them, in m/s.
	thrust float32
	// meetings runs parallel to the body's obstacles.
	meetings []meeting
}

// source is the first particle of a batch of planes, and the obstacle in each lane.
type source struct {
	first     int
	obstacles kernel.Lanes
}

// surveyor is one worker's memory.
type surveyor struct {
	*Body
	patch  *patch
	search solid.Search
	step   float32
	// probes are those of the run that is searching.
	probes   [1]kernel.Probes
	aim      kernel.ProbeAim
	box      kernel.ProbedBox
	triangle kernel.ProbedTriangle

	// The search under way is of one obstacle, for the particles from first to end.
	obstacle           *obstacle
	number, first, end int
	// margin is the gap at which a particle that is not approaching gets a contact, and reach the greatest gap.
	margin, reach float32

	visitPiece, visitThin solid.Visitor
	convex                convexPair
	support               solid.Face
}

func (b *Body) makePatches() {
	m := b.Model
	b.patches = make([]patch, buffer.Blocks(len(m.Rest), patchSize))
	face := 0
	for i := range b.patches {
		p := &b.patches[i]
		p.body, p.firstFace = b, face
		for p.first, p.end = buffer.Block(len(m.Rest), patchSize, i); face < len(m.Faces) && int(m.Faces[face].Lowest()) < p.end; {
			face++
		}
		batches := mostPlanes * buffer.Blocks(p.end-p.first, kernel.Width)
		p.endFace, p.planes, p.sources = face, make([]kernel.PlaneBatch, 0, batches), make([]source, 0, batches)
	}
}

// survey finds the contacts of the bodies that are due.
func (t *Bodies) survey() {
	for len(t.surveyors) < t.pool.Workers() {
		s := &surveyor{}
		s.visitPiece, s.visitThin = s.collidePiece, s.collideThin
		t.surveyors = append(t.surveyors, s)
	}
	t.patches, t.unfitted = t.patches[:0], buffer.Reserve(t.unfitted[:0], len(t.All))
	for _, b := range t.due {
		b.listObstacles()
		t.askForTree(b)
		for i := range b.obstacles {
			if other := b.obstacles[i].soft; b.meets(other) {
				t.askForTree(other)
			}
		}
		for i := range b.patches {
			t.patches = append(t.patches, &b.patches[i])
		}
	}
	t.pool.ForLabelled(t.graph.Labels, len(t.unfitted), t.fitTask)
	t.pool.ForLabelled(t.graph.Labels, len(t.patches), t.surveyTask)
	for _, p := range t.patches {
		for i, m := range p.meetings {
			p.body.obstacles[i].meeting = max(p.body.obstacles[i].meeting, m)
		}
	}
}

func (t *Bodies) surveyPatch(worker, index int) {
	s, p := t.surveyors[worker], t.patches[index]
	b := p.body
	s.Body, s.patch, s.step = b, p, t.settings.Step()
	p.contacts, p.meetings = p.contacts[:0], buffer.Extend(slices.Grow(p.meetings[:0], cap(b.obstacles)), len(b.obstacles))
	p.planes, p.sources, p.thrust = p.planes[:0], p.sources[:0], 0
	for first := p.first; first < p.end && len(b.obstacles) > 0; first += runSize {
		s.collideRun(first, min(first+runSize, p.end))
	}
	for s.number = range b.obstacles {
		switch s.obstacle = &b.obstacles[s.number]; {
		case b.meets(s.obstacle.soft):
			s.collideSoft(s.obstacle.soft)
		case s.obstacle.soft == nil && !s.obstacle.sensor:
			s.collideFaces()
		}
	}
	if s.obstacle = nil; b.Model.SelfCollision {
		s.collideSoft(b)
	}
}

// spread returns the box around some particles, and how far the fastest goes in the step beyond a move.
func (s *surveyor) spread(particles []Particle, move geom.Vec3) (box geom.AABB, travel float32) {
	box.Min, box.Max = particles[0].Position, particles[0].Position
	for i := range particles {
		pointset.Include(&box, particles[i].Position)
		if sq := particles[i].Velocity.Scale(s.step).Sub(move).LengthSq(); sq > travel {
			travel = sq
		}
	}
	return box, geom.Sqrt(travel)
}

// setMargins sets them for particles that travel so far over the obstacle.
func (s *surveyor) setMargins(travel float32) {
	s.margin = sim.Margin + min(float32((headroom-1)*travel), mostGuess)
	if !s.obstacle.yields {
		s.margin += s.shove
	}
	s.reach = s.margin + travel
}

func (s *surveyor) collideRun(first, end int) {
	run, radius, begun := &s.runs[first/runSize], s.Model.Radius, false
	own := float32(run.speed * s.step)
	around := run.box.Expand(radius + sim.Margin + float32(headroom*own) + s.shove)
	for s.number = range s.obstacles {
		o, travel := &s.obstacles[s.number], own
		if o.soft != nil || !o.bounds.Overlaps(around) {
			continue
		}
		if o.move != (geom.Vec3{}) {
			_, travel = s.spread(s.Particles[first:end], o.move)
		}
		if s.obstacle, s.first, s.end = o, first, end; !begun {
			s.beginProbes()
			begun = true
		}
		s.setMargins(travel + o.swing)
		s.search.EachNear(o.shape, o.toLocal(run.box.Expand(radius+s.reach)), s.visitPiece)
	}
	if begun {
		s.packPlanes()
	}
}

// toObstacle returns where a particle is in the obstacle's frame, and how far it moves there in the step.
func (s *surveyor) toObstacle(p *Particle) (place, move geom.Vec3) {
	o := s.obstacle
	place, move = p.Position.Sub(o.pose.Position), p.Velocity.Scale(s.step).Sub(o.move)
	if o.swing > 0 {
		move = move.Sub(o.turn.Cross(p.Position.Sub(o.center)))
	}
	return o.back.MulVec(place), o.back.MulVec(move)
}

// collidePiece leaves to the lanes what they can do, and takes the other particles one by one.
func (s *surveyor) collidePiece(piece *solid.Piece) float32 {
	o, radius, friction := s.obstacle, s.Model.Radius, s.obstacle.friction
	if piece.Material != 0 {
		friction = s.frictionOn(components.MaterialID(piece.Material))
	}
	left := s.probe(piece, friction) & (1<<(s.end-s.first) - 1)
	if left == 0 {
		return 0
	}
	bounds, measure := piece.Bounds().Expand(radius+s.reach), s.convex.measureOf(piece)
	for ; left != 0; left &= left - 1 {
		particle := int32(s.first + bits.TrailingZeros64(left))
		place, move := s.toObstacle(&s.Particles[particle])
		if !bounds.Overlaps(geom.AABB{Min: place, Max: place}) {
			continue
		}
		at := measure(&s.convex, place, radius+s.reach)
		if o.sensor {
			if at.distance <= radius {
				s.patch.meetings[s.number] = touched
			}
			continue
		}
		if at.isCrossedBy(move, radius) {
			at = approach(at, move, radius, func(shift geom.Vec3) nearest { return measure(&s.convex, place.Add(shift), far) })
		}
		if s.accepts(&at, move) && !s.isTiedInto(particle, &at) {
			s.addPlane(particle, &at, friction)
		}
	}
	return 0
}

// accepts reports whether a plane could be met in this step, and turns it to the world's axes.
func (s *surveyor) accepts(at *nearest, move geom.Vec3) bool {
	o, radius := s.obstacle, s.Model.Radius
	if at.distance > radius+s.reach || at.height-radius > s.margin && at.height-radius > s.margin-at.normal.Dot(move) {
		return false
	}
	at.normal = o.axes.MulVec(at.normal)
	return o.oneWay == geom.Vec3{} || at.normal.Dot(o.oneWay) > 0.5 && at.height > 0
}

// isTiedInto reports whether a particle belongs where it is: held by the obstacle, or inside one that holds others.
func (s *surveyor) isTiedInto(particle int32, at *nearest) bool {
	if !s.obstacle.holds {
		return false
	}
	place := s.holdOf[particle]
	return at.height < 0 || place > 0 && s.Holds[place-1].Slack == 0 && s.Holds[place-1].Body.Slot() == s.obstacle.slot
}

func (s *surveyor) addPlane(particle int32, at *nearest, friction float32) {
	if !s.obstacle.yields {
		s.offer(int(particle), at, friction)
	} else if p := &s.Particles[particle]; !s.isPinned(particle) {
		c := contact{normal: at.normal, gap: at.height - s.Model.Radius, friction: friction}
		c.add(&s.rows[particle], 1)
		s.addContact(&c, p.Position.AddScaled(at.normal, -at.height), p.Velocity)
	}
}

// meet notes a contact with an obstacle.
func (s *surveyor) meet(obstacle int, gap float32) {
	if m := &s.patch.meetings[obstacle]; gap < sim.Slop {
		*m = touched
	} else if *m == apart {
		*m = near
	}
}
