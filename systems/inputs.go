package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// inputs applies the step's commands in order.
type inputs struct {
	*sim.State
	batch *sim.Batch
}

func (s *inputs) update() {
	kinematic := s.Bodies.Of[body.Kinematic].Identity
	for _, identity := range kinematic {
		s.dropTarget(identity.Slot)
	}
	for i := range s.batch.Commands {
		c, events := &s.batch.Commands[i], len(s.Out.Events)
		c.Refused = !s.apply(c)
		s.Out.SortEvents(events)
	}
	s.Out.Restate()
	if s.Settings.Sleep {
		s.Islands.ExpectSleep()
	}
}

// apply reports false if what the command names is gone.
func (s *inputs) apply(c *sim.Command) bool {
	switch c.Op {
	case sim.Spawn:
		s.AddBody(c.ID, &c.Body)
	case sim.SetGravity:
		if c.Vector != s.Settings.Gravity {
			s.Settings.Gravity = c.Vector
			s.Retune()
			s.Islands.WakeAll()
		}
	case sim.ShiftOrigin:
		s.ShiftOrigin(c.Vector)
	case sim.AddJoint:
		return s.SetJoint(c.ID, &s.batch.Joints[c.Joint])
	case sim.SetJoint:
		slot, exists := s.Joints.Find(c.ID)
		ok := exists && s.SetJoint(c.ID, &s.batch.Joints[c.Joint])
		if exists && !ok && !c.Queued {
			s.EndJoint(slot, sim.JointLost) // the game's component names the body that is gone
		}
		return ok
	case sim.RemoveJoint:
		slot, ok := s.Joints.Find(c.ID)
		if ok {
			s.RemoveJoint(slot)
		}
		return ok
	default:
		slot, ok := s.Bodies.Find(c.ID)
		if ok {
			s.applyToBody(slot, c)
		}
		return ok
	}
	return true
}

func (s *inputs) applyToBody(slot int32, c *sim.Command) {
	switch c.Op {
	case sim.Remove:
		s.RemoveBody(slot)
	case sim.Teleport:
		s.dropTarget(slot)
		s.applyToCharacter(slot, c)
		s.Teleport(slot, sim.PoseOf(c.Body.Transform))
	case sim.Rotate:
		s.Teleport(slot, geom.Pose{Position: s.Bodies.Transform(slot).Position, Rotation: sim.PoseOf(c.Body.Transform).Rotation})
	case sim.SetVelocity, sim.SetLinear, sim.SetAngular:
		s.Islands.Wake(slot)
		s.dropTarget(slot)
		s.SetVelocity(slot, s.velocityAfter(slot, c))
		s.applyToCharacter(slot, c)
	case sim.SetCharacter:
		s.SetCharacter(slot, c.Character)
	case sim.RemoveCharacter, sim.Walk, sim.Jump:
		s.applyToCharacter(slot, c)
	case sim.Configure:
		s.Configure(slot, c.Body.Rigid, c.Body.Collider)
	case sim.Target:
		s.steer(slot, sim.PoseOf(c.Body.Transform))
	case sim.Wake:
		s.Islands.Disturb(slot)
	default:
		s.push(slot, c)
	}
}

// velocityAfter fills in the part of a velocity that a command leaves as it is.
func (s *inputs) velocityAfter(slot int32, c *sim.Command) components.Velocity {
	v := c.Body.Velocity
	switch columns, row := s.Bodies.At(slot); {
	case columns.Velocity == nil:
	case c.Op == sim.SetLinear:
		v.Angular = columns.Velocity[row].Angular
	case c.Op == sim.SetAngular:
		v.Linear = columns.Velocity[row].Linear
	}
	return v
}

// dropTarget stops a kinematic body whose velocity was meant to take it to a target.
func (s *inputs) dropTarget(slot int32) {
	if at := &s.Bodies.Slots[slot]; at.Arriving {
		at.Arriving = false
		s.SetVelocity(slot, components.Velocity{})
	}
}

// steer gives a kinematic body the velocity that takes it to the target in this step.
func (s *inputs) steer(slot int32, target geom.Pose) {
	at := &s.Bodies.Slots[slot]
	if at.Kind != body.Kinematic {
		return
	}
	pose := s.Bodies.Pose(slot)
	v := components.Velocity{Linear: target.Apply(s.Bodies.Shape(slot).Center()).Sub(pose.Position).Scale(s.Settings.Hz)}
	// Rounding must not keep a body that has arrived moving, and all that rests on it awake.
	if turn := target.Rotation.Mul(pose.Rotation.Inverse()).RotationVector(); turn.Length() > 1e-6 {
		v.Angular = turn.Scale(s.Settings.Hz)
	}
	s.SetVelocity(slot, v)
	at.Arriving = true
}

// push applies a force, a torque or an impulse to a dynamic body.
func (s *inputs) push(slot int32, c *sim.Command) {
	if !s.Bodies.Slots[slot].Kind.Dynamic() || c.Vector == (geom.Vec3{}) {
		return
	}
	s.Islands.Wake(slot)
	columns, row := s.Bodies.At(slot)
	pose := &columns.Pose[row]
	linear, angular := c.Vector, geom.Vec3{}
	switch c.Op {
	case sim.Torque:
		linear, angular = geom.Vec3{}, c.Vector
	case sim.ForceAt, sim.ImpulseAt:
		angular = bounded(c.Point.Sub(pose.Position).Cross(c.Vector))
	}
	if c.Op != sim.Impulse && c.Op != sim.ImpulseAt {
		load := &columns.Load[row]
		load.Force, load.Torque = bounded(load.Force.Add(linear)), bounded(load.Torque.Add(angular))
		return
	}
	mass, v := &columns.Mass[row], &columns.Velocity[row]
	s.SetVelocity(slot, components.Velocity{
		Linear:  v.Linear.Add(linear.Mul(mass.InverseMass)),
		Angular: v.Angular.Add(sim.Turn(mass, pose.Rotation, angular)),
	})
}

// bounded keeps a sum or product of loads within the limit that each was checked against.
func bounded(load geom.Vec3) geom.Vec3 {
	most := geom.V(sim.MaxLoad, sim.MaxLoad, sim.MaxLoad)
	return load.Min(most).Max(most.Neg())
}
