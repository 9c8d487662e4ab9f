package sim

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Body is everything that makes a body.
type Body struct {
	Transform components.Transform
	Velocity  components.Velocity
	RigidBody components.RigidBody
	Collider  components.Collider
}

// Properties are what a body is, apart from where it is and how it moves.
type Properties struct {
	RigidBody components.RigidBody
	Collider  components.Collider
}

// Goal is where a kinematic body is to be after a number of steps, from 1 to MaxCatchUp.
type Goal struct {
	Transform components.Transform
	Steps     uint32
}

// ToBody describes an operation that changes a body.
var ToBody = About{IDs: BodyIDs}

// The commands that make, remove, place and change bodies.
var (
	Spawn = &Op[Body]{
		About: About{IDs: BodyIDs, Role: Makes},
		Check: func(c Catalog, b Body) error {
			return cmp.Or(CheckTransform(b.Transform), CheckVelocity(b.Velocity), c.CheckChange(b.RigidBody, b.Collider, components.Collider{}))
		},
		Code:  (*Codec).Body,
		Apply: func(s *State, c *Command, b *Body) bool { s.AddBody(c.ID, b); return true },
		Shift: func(b *Body, to geom.Vec3) { ShiftTransform(&b.Transform, to) },
	}
	Remove = &Op[None]{
		About: About{IDs: BodyIDs, Role: Removes},
		Apply: OnBody(func(s *State, slot int32, _ *None) { s.RemoveBody(slot) }),
	}
	Teleport = &Op[components.Transform]{
		About: ToBody,
		Check: func(_ Catalog, t components.Transform) error { return CheckTransform(t) },
		Code:  (*Codec).Transform,
		Apply: OnBody(func(s *State, slot int32, t *components.Transform) {
			s.dropTarget(slot)
			for _, f := range s.Features {
				f.TeleportingBody(slot, t.Position)
			}
			s.Teleport(slot, PoseOf(*t))
		}),
		Shift: ShiftTransform,
	}
	Rotate = &Op[geom.Quat]{
		About: ToBody,
		Check: func(_ Catalog, q geom.Quat) error { return CheckRotation("Transform.Rotation", q) },
		Code:  (*Codec).rotation,
		Apply: OnBody(func(s *State, slot int32, q *geom.Quat) {
			s.Teleport(slot, geom.Pose{Position: s.Bodies.Transform(slot).Position, Rotation: UnitRotation(*q)})
		}),
	}
	Configure = &Op[Properties]{
		About: ToBody,
		Check: func(c Catalog, p Properties) error {
			return c.CheckChange(p.RigidBody, p.Collider, components.Collider{})
		},
		Code:  func(c *Codec, p *Properties) { c.properties(&p.RigidBody, &p.Collider) },
		Apply: OnBody(func(s *State, slot int32, p *Properties) { s.Configure(slot, p.RigidBody, p.Collider) }),
	}
	SetVelocity = velocityOp(true, true)
	SetLinear   = velocityOp(true, false)
	SetAngular  = velocityOp(false, true)
	Target      = &Op[Goal]{
		About: ToBody,
		Check: func(_ Catalog, g Goal) error { return CheckTransform(g.Transform) },
		Code: func(c *Codec, g *Goal) {
			c.Transform(&g.Transform)
			if wire.U32(c.Coder, &g.Steps); g.Steps < 1 || g.Steps > MaxCatchUp {
				c.Fail(fmt.Errorf("the target is %d steps away: want 1 to %d", g.Steps, MaxCatchUp))
			}
		},
		Apply: OnBody((*State).steer),
		Shift: func(g *Goal, to geom.Vec3) { ShiftTransform(&g.Transform, to) },
	}
	Wake = &Op[None]{
		About: ToBody,
		Apply: OnBody(func(s *State, slot int32, _ *None) { s.Islands.Disturb(slot) }),
	}
)

// ShiftTransform restates a transform for a new origin.
func ShiftTransform(t *components.Transform, to geom.Vec3) { t.Position = t.Position.Sub(to) }

// velocityOp returns the operation that sets the given parts of a velocity, and leaves the rest.
func velocityOp(linear, angular bool) *Op[components.Velocity] {
	return &Op[components.Velocity]{
		About: ToBody,
		Check: func(_ Catalog, v components.Velocity) error { return CheckVelocity(v) },
		Code:  (*Codec).velocity,
		Apply: OnBody(func(s *State, slot int32, given *components.Velocity) {
			s.Islands.Wake(slot)
			s.dropTarget(slot)
			var was components.Velocity
			if columns, row := s.Bodies.At(slot); columns.Velocity != nil {
				was = components.Velocity{Linear: columns.Velocity[row].Linear, Angular: columns.Velocity[row].Angular}
			}
			v := *given
			switch {
			case !angular:
				v.Angular = was.Angular
			case !linear:
				v.Linear = was.Linear
			}
			s.SetVelocity(slot, v)
			if linear {
				for _, f := range s.Features {
					f.SetLinearVelocity(slot, was.Linear, v.Linear)
				}
			}
		}),
	}
}

// steer gives a kinematic body the velocity that takes it to its goal.
func (s *State) steer(slot int32, goal *Goal) {
	at := &s.Bodies.Slots[slot]
	if at.Kind != body.Kinematic {
		return
	}
	pose, target, rate := s.Bodies.Pose(slot), PoseOf(goal.Transform), s.Settings.Hz/float32(goal.Steps)
	v := components.Velocity{Linear: target.Apply(s.Bodies.Shape(slot).Center()).Sub(pose.Position).Scale(rate)}
	// Rounding must not keep a body that has arrived moving, and all that rests on it awake.
	if turn := target.Rotation.Mul(pose.Rotation.Inverse()).RotationVector(); turn.Length() > 1e-6 {
		v.Angular = turn.Scale(rate)
	}
	s.SetVelocity(slot, v)
	at.Arriving = uint16(goal.Steps)
}

// approachTargets counts off the last step, and stops the kinematic bodies that have arrived.
func (s *State) approachTargets() {
	for _, identity := range s.Bodies.Of[body.Kinematic].Identity {
		if at := &s.Bodies.Slots[identity.Slot]; at.Arriving > 1 {
			at.Arriving--
		} else {
			s.dropTarget(identity.Slot)
		}
	}
}

// dropTarget stops a kinematic body whose velocity was meant to take it to a target.
func (s *State) dropTarget(slot int32) {
	if at := &s.Bodies.Slots[slot]; at.Arriving > 0 {
		at.Arriving = 0
		s.SetVelocity(slot, components.Velocity{})
	}
}
