package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// LoadAt is a force or an impulse at a point in the world.
type LoadAt struct{ Load, Point geom.Vec3 }

// The commands that push a dynamic body.
var (
	Force     = loadOp("force", func(s *State, slot int32, f geom.Vec3) { s.addLoad(slot, f, geom.Vec3{}) })
	Torque    = loadOp("torque", func(s *State, slot int32, t geom.Vec3) { s.addLoad(slot, geom.Vec3{}, t) })
	Impulse   = loadOp("impulse", func(s *State, slot int32, j geom.Vec3) { s.addImpulse(slot, j, geom.Vec3{}) })
	ForceAt   = loadAtOp("force", (*State).addLoad)
	ImpulseAt = loadAtOp("impulse", (*State).addImpulse)

	AngularImpulse = loadOp("angular impulse", func(s *State, slot int32, j geom.Vec3) { s.addImpulse(slot, geom.Vec3{}, j) })
)

func loadOp(name string, push func(s *State, slot int32, load geom.Vec3)) *Op[geom.Vec3] {
	return VectorOp(ToBody, name, MaxLoad, OnBody(func(s *State, slot int32, load *geom.Vec3) {
		if s.wakeForLoad(slot, *load) {
			push(s, slot, *load)
		}
	}))
}

func loadAtOp(name string, push func(s *State, slot int32, linear, angular geom.Vec3)) *Op[LoadAt] {
	return &Op[LoadAt]{
		About: ToBody,
		Check: func(_ Catalog, l LoadAt) error {
			return cmp.Or(CheckVector(name, l.Load, MaxLoad), CheckVector("point", l.Point, MaxCoordinate))
		},
		Code: func(c *Codec, l *LoadAt) {
			c.VecWithin(name, MaxLoad, &l.Load)
			c.VecWithin("point", MaxSavedPlace, &l.Point)
		},
		Apply: OnBody(func(s *State, slot int32, l *LoadAt) {
			if s.wakeForLoad(slot, l.Load) {
				push(s, slot, l.Load, bounded(l.Point.Sub(s.Bodies.Pose(slot).Position).Cross(l.Load)))
			}
		}),
		Shift: func(l *LoadAt, to geom.Vec3) { l.Point = l.Point.Sub(to) },
	}
}

// VectorOp returns an operation whose value is a vector with components within ±most.
func VectorOp(about About, name string, most float32, apply func(*State, *Command, *geom.Vec3) bool) *Op[geom.Vec3] {
	return &Op[geom.Vec3]{
		About: about,
		Check: func(_ Catalog, v geom.Vec3) error { return CheckVector(name, v, most) },
		Code:  func(c *Codec, v *geom.Vec3) { c.VecWithin(name, most, v) },
		Apply: apply,
	}
}

// wakeForLoad reports whether a load can move a body, which is then awake.
func (s *State) wakeForLoad(slot int32, load geom.Vec3) bool {
	at := &s.Bodies.Slots[slot]
	moves := (at.Kind.Dynamic() || at.Character && at.Kind == body.Kinematic) && load != (geom.Vec3{})
	if moves {
		s.Islands.Wake(slot)
	}
	return moves
}

func (s *State) addLoad(slot int32, force, torque geom.Vec3) {
	columns, row := s.Bodies.At(slot)
	AddLoad(&columns.Load[row], force, torque)
}

// AddLoad adds to what pushes a body throughout the next step.
func AddLoad(load *kernel.Load, force, torque geom.Vec3) {
	load.Force, load.Torque = bounded(load.Force.Add(force)), bounded(load.Torque.Add(torque))
}

// strike does what the command ImpulseAt does.
func (s *State) strike(slot int32, impulse, point geom.Vec3) {
	if s.wakeForLoad(slot, impulse) {
		s.addImpulse(slot, impulse, bounded(point.Sub(s.Bodies.Pose(slot).Position).Cross(impulse)))
	}
}

func (s *State) addImpulse(slot int32, linear, angular geom.Vec3) {
	if s.Bodies.Slots[slot].Kind == body.Kinematic {
		for _, f := range s.Features {
			f.StruckCharacter(slot, linear)
		}
		return
	}
	columns, row := s.Bodies.At(slot)
	mass, v := &columns.Mass[row], &columns.Velocity[row]
	s.SetVelocity(slot, components.Velocity{
		Linear:  v.Linear.Add(linear.Mul(mass.InverseMass)),
		Angular: v.Angular.Add(Turn(mass, columns.Pose[row].Rotation, angular)),
	})
}

// bounded keeps a sum or product of loads within the limit that each was checked against.
func bounded(load geom.Vec3) geom.Vec3 {
	most := geom.V(MaxLoad, MaxLoad, MaxLoad)
	return load.Min(most).Max(most.Neg())
}
