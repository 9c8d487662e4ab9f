package sim

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

func kindOf(t components.BodyType) body.Kind {
	return [...]body.Kind{components.Dynamic: body.Awake, components.Static: body.Static, components.Kinematic: body.Kinematic}[t]
}

// AddBody makes a body in an empty slot.
func (s *State) AddBody(id body.ID, def *Body) {
	if s.Bodies.LastSerial == math.MaxUint32 {
		s.renumber()
	}
	s.Bodies.LastSerial++
	slot, kind := id.Slot(), kindOf(def.RigidBody.Type)
	s.Bodies.Store.Add(id, s.Bodies.LastSerial, kind)
	s.Pairs.Of.Include(slot)
	if kind == body.Awake {
		s.Islands.Add(slot)
	}
	s.Fit(slot, def.RigidBody, def.Collider)
	s.place(slot, PoseOf(def.Transform))
	s.SetVelocity(slot, def.Velocity)
}

// renumber closes the gaps between serials, and keeps their order, when they have run out.
func (s *State) renumber() {
	slots := s.Bodies.Slots
	var members []int32
	for slot := range slots {
		if slots[slot].Kind != body.None {
			members = append(members, int32(slot))
		}
	}
	s.Bodies.SortBySerial(members)
	s.Pairs.Merge()
	for i, slot := range members {
		slots[slot].Serial = uint32(i + 1)
	}
	s.Bodies.LastSerial = uint32(len(members))
	for i := range s.Pairs.Active {
		e := &s.Pairs.Active[i]
		e.Key = s.Bodies.Key(e.A, e.B)
	}
}

// Fit fills the columns that follow from a body's properties.
func (s *State) Fit(slot int32, r components.RigidBody, collider components.Collider) {
	c, row := s.Bodies.At(slot)
	s.Bodies.Counts.count(&c.Rigid[row], &c.Collider[row], -1)
	s.Bodies.Counts.count(&r, &collider, +1)
	c.Rigid[row], c.Collider[row] = r, collider
	s.Bodies.Recentre(slot)
	shape := s.Bodies.Shape(slot)
	c.Pose[row].Reach = shape.Reach()
	if IsBall(shape) {
		c.Pose[row].Reach = 0
	}
	c.Fat[row].Padding = 0
	if r.Type != components.Static {
		c.Mass[row], c.Extent[row] = s.massRow(slot, r, collider), extentRow(shape)
		c.Fat[row].Padding = min(MaxPadding, PaddingShare*shape.Reach())
	}
}

// place sets a body's pose from that of its shape, and tells the broad phase.
func (s *State) place(slot int32, pose geom.Pose) {
	c, row := s.Bodies.At(slot)
	shape := s.Bodies.Shape(slot)
	c.Pose[row].Position, c.Pose[row].Rotation = pose.Apply(shape.Center()), pose.Rotation
	s.bound(slot, pose)
}

// bound gives a body fresh fat bounds around the pose of its shape, and has it look for pairs.
func (s *State) bound(slot int32, pose geom.Pose) {
	c, row := s.Bodies.At(slot)
	box := s.Bodies.Shape(slot).Bounds(pose)
	if s.Bodies.Slots[slot].Kind != body.Static {
		c.Velocity[row].Carry = geom.Vec3{}
		box = box.Expand(Margin + c.Fat[row].Padding)
	}
	s.Space.SetFatBounds(slot, box)
	s.Space.Search(slot)
}

// Teleport moves a body at once, and wakes what rested on it or is joined to it.
func (s *State) Teleport(slot int32, pose geom.Pose) {
	s.Islands.Disturb(slot)
	s.place(slot, pose)
	for _, f := range s.Features {
		f.TeleportedBody(slot)
	}
}

// SetVelocity sets a moving body's velocity, less what its locks forbid. It does not wake it.
func (s *State) SetVelocity(slot int32, v components.Velocity) {
	at := &s.Bodies.Slots[slot]
	if at.Kind == body.Static {
		return
	}
	c, row := s.Bodies.At(slot)
	if lock := c.Rigid[row].Lock; at.Kind.Dynamic() {
		v.Linear, v.Angular = v.Linear.Mul(Free(lock)), v.Angular.Mul(Free(lock/components.TurnX))
	}
	velocity := &c.Velocity[row]
	velocity.Linear = Capped(v.Linear, s.Settings.MaxSpeed)
	velocity.Angular = Capped(v.Angular, maxTurn*s.Graph.Tuning.PerSubstep)
	if moving := v != (components.Velocity{}); at.Kind == body.Kinematic {
		if moving != at.Moving {
			at.Moving = moving
			s.Pairs.ListPairs(slot)
			s.Pairs.MayBeIdle = true
		}
		if !moving {
			s.Out.Report(slot)
		}
	}
}

// Capped shortens v to at most limit, even where its squared length would overflow.
func Capped(v geom.Vec3, limit float32) geom.Vec3 {
	if v.Length() <= limit {
		return v
	}
	a := v.Abs()
	return v.Scale(1 / max(a.X, a.Y, a.Z)).Normalize().Scale(limit)
}
