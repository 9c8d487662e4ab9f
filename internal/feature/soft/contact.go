package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// contact is one that has no lane: it moves a dynamic body, or several particles.
//
//	C = gap + n·(Σ weight·Δ − travel·t − the partner's Δ at the arm) ≥ 0
type contact struct {
	ends    [4]*kernel.Particle
	weights [4]float32
	count   int
	// obstacle is nil within one body.
	obstacle       *obstacle
	partner        *partner
	normal, travel geom.Vec3
	arm, grip      geom.Vec3
	gap, friction  float32
	// inverse is the particles' inverse mass, and normalMass the whole mass along the normal.
	inverse, normalMass float32
	// pushed sums the multipliers, and speed is the approach as the step begins.
	pushed, speed float32
}

func (c *contact) add(row *kernel.Particle, weight float32) {
	if weight != 0 {
		c.ends[c.count], c.weights[c.count] = row, weight
		c.count++
	}
}

// addContact takes one with the obstacle in hand, at a point where the particles have a velocity.
func (s *surveyor) addContact(c *contact, point, velocity geom.Vec3) {
	o := s.obstacle
	c.obstacle, c.speed = o, -c.normal.Dot(velocity)
	if o != nil {
		s.meet(s.number, c.gap)
		c.arm = point.Sub(o.center)
	}
	if o != nil && o.soft == nil {
		travel := o.travelAt(point)
		c.speed, c.travel = c.speed+c.normal.Dot(travel)/s.step, o.belt.AddScaled(c.normal, -c.normal.Dot(o.belt))
		if o.yields {
			s.patch.thrust = max(s.patch.thrust, c.normal.Dot(travel)/s.step)
		} else {
			c.travel = c.travel.Add(travel)
		}
	}
	// An overlap is undone at a walk, except that which a load has left: it bears that load.
	if excess := -c.gap - s.Squeeze; excess > 0 {
		c.gap, c.travel = -s.Squeeze, c.travel.AddScaled(c.normal, min(excess, recovery*s.step))
	}
	p := s.patch
	if cap(p.contacts) == 0 { // Most patches never have one, and the others soon have many.
		p.contacts = make([]contact, 0, p.end-p.first)
	}
	p.contacts = append(p.contacts, *c)
}

func (c *contact) prepare() {
	for i, row := range c.ends[:c.count] {
		c.inverse += float32(c.weights[i] * c.weights[i] * row.InverseMass)
	}
	if c.obstacle != nil {
		c.partner = c.obstacle.partner
	}
	c.normalMass = c.massAlong(c.normal)
}

func (c *contact) massAlong(direction geom.Vec3) float32 {
	return inverseOf(c.inverse + c.partner.inverseAlong(c.arm, direction))
}

func inverseOf(x float32) float32 {
	if x > 1e-20 {
		return 1 / x
	}
	return 0
}

// moved returns how far the particles have come over the surface, at a share of the step.
func (c *contact) moved(time float32) geom.Vec3 {
	moved := c.travel.Scale(-time)
	for i, row := range c.ends[:c.count] {
		moved = moved.AddScaled(row.Move, c.weights[i])
	}
	if c.partner != nil {
		moved = moved.Sub(c.partner.moved.at(c.arm))
	}
	return moved
}

func (c *contact) project(time float32) {
	moved := c.moved(time)
	depth := -c.gap - c.normal.Dot(moved)
	if depth <= 0 {
		c.grip = moved
		return
	}
	push := float32(depth * c.normalMass)
	impulse, slip := c.normal.Scale(push), moved.Sub(c.grip)
	slip = slip.AddScaled(c.normal, -c.normal.Dot(slip))
	if length := slip.Length(); length > 1e-12 {
		slip = slip.Scale(1 / length)
		impulse = impulse.AddScaled(slip, -min(length*c.massAlong(slip), c.friction*push))
	}
	for i, row := range c.ends[:c.count] {
		row.Move = row.Move.AddScaled(impulse, c.weights[i]*row.InverseMass)
	}
	if c.partner != nil {
		c.partner.push(c.arm, impulse.Neg())
	}
	c.grip, c.pushed = c.moved(time), c.pushed+push
}

// tally tells the obstacles what has come of their contacts.
func (b *Body) tally() {
	var squeeze float32
	for i := range b.patches {
		p := &b.patches[i]
		for j := range p.contacts {
			if c := &p.contacts[j]; c.pushed > 0 {
				if depth := -c.gap - c.normal.Dot(c.moved(1)); depth > squeeze {
					squeeze = min(depth, b.Model.Span)
				}
				if c.obstacle != nil {
					c.obstacle.press(c.pushed, hit{c.obstacle.center.Add(c.arm), c.normal, c.speed})
				}
			}
		}
		b.tallyPlanes(p)
	}
	b.Squeeze = squeeze
}

func (o *obstacle) press(pushed float32, h hit) {
	if o.meeting, o.pushed = touched, o.pushed+pushed; h.speed > o.hit.speed {
		o.hit = h
	}
}
