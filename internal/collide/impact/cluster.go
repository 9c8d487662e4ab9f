package impact

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Motion is a velocity and a spin, or a move and a turn.
type Motion struct{ Linear, Angular vec64.Vec }

func (m Motion) addScaled(n Motion, s float64) Motion {
	return Motion{m.Linear.AddScaled(n.Linear, s), m.Angular.AddScaled(n.Angular, s)}
}

func (m *Motion) at(arm vec64.Vec) vec64.Vec { return m.Linear.Add(m.Angular.Cross(arm)) }

// Body is a rigid body, in world axes.
type Body struct {
	// Fixed is set if nothing can move it. Its inverses are then zero.
	Fixed          bool
	InverseMass    vec64.Vec
	InverseInertia vec64.Mat
	// Gravity is its acceleration in free fall.
	Gravity vec64.Vec
	// Velocity and Shift are the results. A body that has that velocity from the start of the step, and is
	// moved by Shift as well, ends the step where the impacts would have left it.
	Velocity, Shift Motion

	// held is set if it rests on something, and so does not fall.
	held   bool
	before Motion
}

func (b *Body) acceleration() vec64.Vec {
	if b.held {
		return vec64.Vec{}
	}
	return b.Gravity
}

// Point is a point of contact between two of a cluster's bodies. Only A may be Fixed.
type Point struct {
	A, B int32
	// Normal points from A to B. The arms lead from the centres of mass to the point.
	Normal, ArmA, ArmB vec64.Vec
	// Belt is the velocity at which B's surface is to move over A's.
	Belt                       vec64.Vec
	Gap, Friction, Restitution float64
	// Loaded is set if it bears weight, and so passes a blow on at once.
	Loaded bool
	// Impulse is the sum of those that it took along the normal, and Approach its fastest at any of them.
	Impulse, Approach float64
	// Burden is the most mass that it stopped in one of them, over its own effective mass.
	Burden float64

	// closing is the acceleration of the gap, and strikes counts the impacts that it has begun.
	closing float64
	strikes int
}

// Lock is what a joint forbids: motion at a point or, if Turning is set, a turn. It is forbidden along
// Normal, across it, or both. Only the bodies, the normal and the arms of its Point count.
type Lock struct {
	Point
	Along, Across, Turning bool
	// Total is the sum of the impulses that B took.
	Total vec64.Vec
}

// Cluster is bodies, and the points and locks between them. Its memory is reused, and carries nothing over.
type Cluster struct {
	Bodies []Body
	Points []Point
	Locks  []Lock

	rows []row
	// visits is how many more times a point may be solved, and sweeps the most for one phase.
	visits, sweeps int
}

// Reset empties the cluster, and makes room for one of the given size.
func (c *Cluster) Reset(bodies, points, locks int) {
	c.Bodies, c.Points = buffer.Reserve(c.Bodies[:0], bodies), buffer.Reserve(c.Points[:0], points)
	c.Locks, c.rows = buffer.Reserve(c.Locks[:0], locks), buffer.Reserve(c.rows[:0], points+locks)
}

// velocity returns that of B's surface over A's.
func (c *Cluster) velocity(p *Point) vec64.Vec {
	return c.Bodies[p.B].Velocity.at(p.ArmB).Sub(c.Bodies[p.A].Velocity.at(p.ArmA))
}

// Opening returns how much the bodies' shifts widen a point's gap.
func (c *Cluster) Opening(p *Point) float64 {
	return c.Bodies[p.B].Shift.at(p.ArmB).Sub(c.Bodies[p.A].Shift.at(p.ArmA)).Dot(p.Normal)
}

func (b *Body) push(force, torque vec64.Vec) {
	v := &b.Velocity
	v.Linear, v.Angular = v.Linear.Add(b.InverseMass.Mul(force)), v.Angular.Add(b.InverseInertia.Times(torque))
}
