package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

func kindOf(t components.BodyType) body.Kind {
	return [...]body.Kind{components.Dynamic: body.Awake, components.Static: body.Static, components.Kinematic: body.Kinematic}[t]
}

// AddBody makes a body in an empty slot.
func (s *State) AddBody(id body.ID, def *Body) {
	slot, kind := id.Slot(), kindOf(def.RigidBody.Type)
	s.Bodies.Store.Add(id, s.nextSerial(), kind)
	s.Pairs.Of.Include(slot)
	if kind == body.Awake {
		s.Islands.Add(slot)
	}
	s.Fit(slot, def.RigidBody, def.Collider)
	s.place(slot, PoseOf(def.Transform))
	if s.SetVelocity(slot, def.Velocity); kind == body.Awake && s.Bodies.IsSoft(slot) {
		for _, f := range s.Features {
			f.RefitBody(slot)
		}
	}
}

func (s *State) nextSerial() uint32 {
	if s.Bodies.LastSerial == math.MaxUint32 {
		s.renumber()
	}
	s.Bodies.LastSerial++
	return s.Bodies.LastSerial
}

// renumber closes the gaps between serials, and keeps their order, when they have run out.
func (s *State) renumber() {
	var colliders []int32
	for slot := range int32(len(s.Bodies.Slots)) {
		if s.Bodies.Holds(slot) {
			colliders = slices.AppendSeq(colliders, s.Bodies.Colliders(slot))
		}
	}
	slices.SortFunc(colliders, func(a, b int32) int { return cmp.Compare(*s.Bodies.serialOf(a), *s.Bodies.serialOf(b)) })
	s.Pairs.Merge()
	for i, collider := range colliders {
		*s.Bodies.serialOf(collider) = uint32(i + 1)
	}
	s.Bodies.LastSerial = uint32(len(colliders))
	for i := range s.Pairs.Active {
		e := &s.Pairs.Active[i]
		e.Key = s.Bodies.KeyOf(s.Pairs.All[e.Pair].ColliderA, s.Pairs.All[e.Pair].ColliderB)
	}
}

// Fit fills the columns that follow from a body's properties.
func (s *State) Fit(slot int32, r components.RigidBody, collider components.Collider) {
	c, row := s.Bodies.At(slot)
	s.Bodies.Counts.count(&c.Rigid[row], &c.Collider[row], -1)
	s.Bodies.Counts.count(&r, &collider, +1)
	c.Rigid[row], c.Collider[row] = r, collider
	s.Bodies.Recentre(slot)
	shape, rig := s.Bodies.Shape(slot), s.Bodies.fitRig(slot)
	reach := s.Bodies.Reach(slot)
	if c.Pose[row].Reach, c.Fat[row].Padding = reach, 0; rig == nil && IsBall(shape) {
		c.Pose[row].Reach = 0
	}
	if r.Type == components.Static {
		return
	}
	extent, inner := extentRow(shape), shape.InnerRadius()
	if rig != nil {
		extent, inner = kernel.Extent{Center: rig.bounds.Center().Sub(shape.Center()), Half: rig.bounds.HalfExtents(), Radius: reach}, rig.inner
	}
	c.Mass[row], c.Extent[row], c.Fat[row].Padding = s.massRow(slot, r, inner), extent, min(MaxPadding, PaddingShare*reach)
	if shape.Soft() != nil { // Its particles fall, and give it its bounds.
		m := &c.Mass[row]
		m.GravityScale, m.PerSafeMove, c.Extent[row] = 0, 0, kernel.Extent{}
		// It turns and folds within its axes, so only its greatest moment is safe about all of them.
		least := min(m.InverseInertia.X, m.InverseInertia.Y, m.InverseInertia.Z)
		m.InverseInertia, m.Euler = geom.V(least, least, least), geom.Vec3{}
	}
}

// Refit is Fit for a body that has been read, and whose centre of mass may be another. Its shape stays where it is.
func (s *State) Refit(slot int32) {
	c, row := s.Bodies.At(slot)
	pose := s.Bodies.Transform(slot)
	s.Fit(slot, c.Rigid[row], c.Collider[row])
	c.Pose[row].Position = pose.Apply(s.Bodies.Shape(slot).Center())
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
	if c, row := s.Bodies.At(slot); s.Bodies.Slots[slot].Kind != body.Static {
		c.Velocity[row].Carry = geom.Vec3{}
	}
	s.Space.SetFatBounds(slot, s.Bodies.BoundRig(slot, pose))
	s.Space.Search(slot)
}

// Teleport moves a body at once, and wakes what rested on it or is joined to it.
func (s *State) Teleport(slot int32, pose geom.Pose) {
	s.Islands.Disturb(slot)
	from := s.Bodies.Transform(slot)
	s.place(slot, pose)
	for _, f := range s.Features {
		f.TeleportedBody(slot, from)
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
			if at.Moving = moving; moving { // or else they are listed already
				s.Pairs.ListPairs(slot)
			}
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
