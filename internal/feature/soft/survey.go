package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Contacts are found once a step, as planes. A particle has them with all that it could reach.

const (
	// A patch is the particles of one task, and a run those that search a shape together.
	patchSize, runSize = 256, 32
	// mostPlanes is how many a particle keeps of the bodies that it cannot move.
	mostPlanes = 3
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
	// planes are the contacts of single particles with what they cannot move. sources runs parallel to their lanes.
	planes  []kernel.PlaneBatch
	sources []source
	// spare is the row of the idle lanes.
	spare    *kernel.Particle
	contacts []contact
	// meetings runs parallel to the body's obstacles.
	meetings []meeting
}

type source struct{ particle, obstacle int32 }

// surveyor is one worker's memory.
type surveyor struct {
	*Body
	patch  *patch
	search solid.Search
	step   float32
	found  [patchSize]planeSet

	// The search under way is of one obstacle, in its axes, for the particles from first on.
	obstacle      *obstacle
	number, first int
	places, moves []geom.Vec3
	room          [2][runSize]geom.Vec3
	box           geom.AABB
	// margin is the gap at which a particle that is not approaching gets a contact, and reach the greatest gap.
	margin, reach float32

	visitPiece, visitThin solid.Visitor
	convex                convexPair
}

// plane is a contact's, in the world's axes.
type plane struct {
	normal, travel geom.Vec3
	gap, friction  float32
	// rank is how far the particle must go to meet the piece.
	rank     float32
	obstacle int32
}

type planeSet struct {
	count  int
	planes [mostPlanes]plane
}

// add keeps the nearest planes, and of two that are alike the nearer.
func (s *planeSet) add(p *plane) {
	const alike = 0.98
	worst := 0
	for i := range s.count {
		if old := &s.planes[i]; old.normal.Dot(p.normal) > alike {
			if p.rank < old.rank {
				*old = *p
			}
			return
		} else if old.rank > s.planes[worst].rank {
			worst = i
		}
	}
	if s.count < mostPlanes {
		s.planes[s.count] = *p
		s.count++
	} else if p.rank < s.planes[worst].rank {
		s.planes[worst] = *p
	}
}

func (b *Body) makePatches() {
	m := b.Model
	b.patches = make([]patch, buffer.Blocks(len(m.Rest), patchSize))
	face := 0
	for i := range b.patches {
		p := &b.patches[i]
		p.body, p.firstFace, p.spare = b, face, new(kernel.Particle)
		for p.first, p.end = buffer.Block(len(m.Rest), patchSize, i); face < len(m.Faces) && int(m.Faces[face].Lowest()) < p.end; {
			face++
		}
		batches := mostPlanes * buffer.Blocks(p.end-p.first, kernel.Width)
		p.endFace, p.planes, p.sources = face, make([]kernel.PlaneBatch, 0, batches), make([]source, 0, batches*kernel.Width)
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
	for i := range p.end - p.first {
		s.found[i].count = 0
	}
	for first := p.first; first < p.end && len(b.obstacles) > 0; first += runSize {
		s.collideRun(first, min(first+runSize, p.end))
	}
	s.packPlanes()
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
		softshape.Include(&box, particles[i].Position)
		if sq := particles[i].Velocity.Scale(s.step).Sub(move).LengthSq(); sq > travel {
			travel = sq
		}
	}
	return box, geom.Sqrt(travel)
}

// aim sets the margins for particles that travel so far over the obstacle.
func (s *surveyor) aim(travel float32) {
	s.margin = sim.Margin + min(float32((headroom-1)*travel), mostGuess)
	if !s.obstacle.yields {
		s.margin += s.shove
	}
	s.reach = s.margin + travel
}

func (s *surveyor) collideRun(first, end int) {
	run, radius := s.Particles[first:end], s.Model.Radius
	box, own := s.spread(run, geom.Vec3{})
	around := box.Expand(radius + sim.Margin + float32(headroom*own) + s.shove)
	for s.number = range s.obstacles {
		o, travel := &s.obstacles[s.number], own
		if o.soft != nil || !o.bounds.Overlaps(around) {
			continue
		}
		if o.move != (geom.Vec3{}) {
			_, travel = s.spread(run, o.move)
		}
		s.obstacle, s.first, s.places, s.moves = o, first, s.room[0][:len(run)], s.room[1][:len(run)]
		s.aim(travel + o.swing)
		for i := range run {
			s.places[i], s.moves[i] = s.toObstacle(&run[i])
		}
		s.box = softshape.Bounds(s.places).Expand(radius + s.reach)
		s.search.EachNear(o.shape, s.box, s.visitPiece)
	}
}

// toObstacle returns where a particle is in the obstacle's frame, and how far it moves there in the step.
func (s *surveyor) toObstacle(p *Particle) (place, move geom.Vec3) {
	o := s.obstacle
	place, move = p.Position.Sub(o.pose.Position), p.Velocity.Scale(s.step).Sub(o.move)
	if o.swing > 0 {
		move = move.Sub(o.turn.Cross(p.Position.Sub(o.center)))
	}
	if o.pose.Rotation.W == 1 && o.axes.X.X == 1 {
		return place, move
	}
	return o.back.MulVec(place), o.back.MulVec(move)
}

func (s *surveyor) collidePiece(piece *solid.Piece) float32 {
	o, radius := s.obstacle, s.Model.Radius
	bounds, friction := piece.Bounds().Expand(radius+s.reach), o.friction
	if piece.Material != 0 {
		friction = s.frictionOn(components.MaterialID(piece.Material))
	}
	measure := s.convex.measureOf(piece)
	for i, place := range s.places {
		if !contains(&bounds, place) {
			continue
		}
		at := measure(&s.convex, place, radius+s.reach)
		if o.sensor {
			if at.distance <= radius {
				s.patch.meetings[s.number] = touched
			}
			continue
		}
		move := s.moves[i]
		if at.isCrossedBy(move, radius) {
			at = approach(at, move, radius, func(shift geom.Vec3) nearest { return measure(&s.convex, place.Add(shift), far) })
		}
		if particle := int32(s.first + i); s.accepts(&at, move) && !s.isPinned(particle) && !s.isTiedInto(particle, &at) {
			s.addPlane(particle, &at, friction)
		}
	}
	return 0
}

func contains(box *geom.AABB, p geom.Vec3) bool {
	return p.X >= box.Min.X && p.X <= box.Max.X && p.Z >= box.Min.Z && p.Z <= box.Max.Z && p.Y >= box.Min.Y && p.Y <= box.Max.Y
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
	o, position := s.obstacle, s.Particles[particle].Position
	if o.yields {
		c := contact{count: 1, normal: at.normal, gap: at.height - s.Model.Radius, friction: friction}
		c.ends[0], c.weights[0] = &s.rows[particle], 1
		s.addContact(&c, position.AddScaled(at.normal, -at.height), s.Particles[particle].Velocity)
		return
	}
	p := plane{at.normal, o.travelAt(position), at.height - s.Model.Radius, friction, at.distance, int32(s.number)}
	if o.belt != (geom.Vec3{}) {
		p.travel = p.travel.Add(o.belt.AddScaled(p.normal, -p.normal.Dot(o.belt)))
	}
	s.found[int(particle)-s.patch.first].add(&p)
}

// meet notes a contact with an obstacle.
func (s *surveyor) meet(obstacle int, gap float32) {
	if m := &s.patch.meetings[obstacle]; gap < sim.Slop {
		*m = touched
	} else if *m == apart {
		*m = near
	}
}

// forgive has an overlap beyond the allowed one undone at a walk, and not in the first substep.
func (s *surveyor) forgive(gap *float32, travel *geom.Vec3, normal geom.Vec3, allowed float32) {
	if excess := -*gap - allowed; excess > 0 {
		*gap, *travel = -allowed, travel.AddScaled(normal, min(excess, recovery*s.step))
	}
}

// packPlanes fills the batches with the particles' first planes, then their second, so none is in one twice.
func (s *surveyor) packPlanes() {
	p := s.patch
	p.planes, p.sources = p.planes[:0], p.sources[:0]
	for rank := range mostPlanes {
		for i := range p.end - p.first {
			if s.found[i].count <= rank {
				continue
			}
			it, lane := &s.found[i].planes[rank], len(p.sources)%kernel.Width
			if lane == 0 {
				p.planes = p.planes[:len(p.planes)+1]
				batch := &p.planes[len(p.planes)-1]
				batch.Grip, batch.Pushed = kernel.Vec3Lanes{}, kernel.Lanes{}
			}
			s.meet(int(it.obstacle), it.gap)
			s.forgive(&it.gap, &it.travel, it.normal, 0)
			batch := &p.planes[len(p.planes)-1]
			batch.Row[lane], batch.Gap[lane], batch.Friction[lane] = &s.rows[p.first+i], it.gap, it.friction
			batch.Normal.Set(lane, it.normal)
			batch.Travel.Set(lane, it.travel)
			p.sources = append(p.sources, source{int32(p.first + i), it.obstacle})
		}
		for lane := len(p.sources) % kernel.Width; lane != 0; lane = (lane + 1) % kernel.Width {
			batch := &p.planes[len(p.planes)-1]
			batch.Row[lane], batch.Gap[lane], p.sources = p.spare, far, append(p.sources, source{})
		}
	}
}
