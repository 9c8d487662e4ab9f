package sim

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

func kindOf(t components.BodyType) body.Kind {
	return [...]body.Kind{components.Dynamic: body.Awake, components.Static: body.Static, components.Kinematic: body.Kinematic}[t]
}

// AddBody makes a body in an empty slot.
func (s *State) AddBody(id body.ID, def *Body) {
	if s.LastSerial == math.MaxUint32 {
		s.renumber()
	}
	s.LastSerial++
	slot, kind := id.Slot(), kindOf(def.Rigid.Type)
	s.Store.Add(id, s.LastSerial, kind)
	s.Pairs.Of.Include(slot)
	if kind == body.Awake {
		s.Islands.Add(slot)
		s.Graph.Dirty = true
	}
	s.Fit(slot, def.Rigid, def.Collider)
	s.place(slot, PoseOf(def.Transform))
	s.SetVelocity(slot, def.Velocity)
}

// renumber closes the gaps between serials, and keeps their order, when they have run out.
func (s *State) renumber() {
	slots := s.Bodies.Slots
	s.members = s.members[:0]
	for slot := range slots {
		if slots[slot].Kind != body.None {
			s.members = append(s.members, int32(slot))
		}
	}
	s.Bodies.SortBySerial(s.members)
	s.Pairs.Merge()
	for i, slot := range s.members {
		slots[slot].Serial = uint32(i + 1)
	}
	s.LastSerial = uint32(len(s.members))
	for i := range s.Pairs.Active {
		e := &s.Pairs.Active[i]
		e.Key = s.Bodies.Key(e.A, e.B)
	}
}

// Fit fills the columns that follow from a body's properties.
func (s *State) Fit(slot int32, r components.RigidBody, collider components.Collider) {
	c, row := s.Bodies.At(slot)
	shape := s.Catalog.Shapes[collider.Shape]
	s.Counts.count(&c.Rigid[row], &c.Collider[row], -1)
	s.Counts.count(&r, &collider, +1)
	c.Rigid[row], c.Collider[row] = r, collider
	c.Pose[row].Reach = shape.Reach()
	if IsBall(shape) {
		c.Pose[row].Reach = 0
	}
	c.Fat[row].Padding = 0
	if r.Type != components.Static {
		c.Mass[row], c.Extent[row] = s.massRow(r, collider), extentRow(shape)
		c.Fat[row].Padding = min(MaxPadding, PaddingShare*shape.Reach())
	}
}

// place sets a body's pose from that of its shape, and tells the broad phase.
func (s *State) place(slot int32, pose geom.Pose) {
	c, row := s.Bodies.At(slot)
	shape := s.Shape(slot)
	c.Pose[row].Position, c.Pose[row].Rotation = pose.Apply(shape.Center()), pose.Rotation
	box := shape.Bounds(pose)
	if s.Bodies.Slots[slot].Kind != body.Static {
		c.Velocity[row].Carry = geom.Vec3{}
		box = box.Expand(Margin + c.Fat[row].Padding)
	}
	s.SetFatBounds(slot, box)
	s.Search(slot)
}

// SetFatBounds stores a body's fat bounds in its column and in the broad phase.
func (s *State) SetFatBounds(slot int32, box geom.AABB) {
	c, row := s.Bodies.At(slot)
	c.Fat[row].Min, c.Fat[row].Max = box.Min, box.Max
	if s.Bodies.Slots[slot].Kind == body.Static {
		s.Statics.set(slot, box)
	} else {
		s.Tree.Set(slot, box)
	}
}

// Search has a body look for new pairs in the next broad phase.
func (s *State) Search(slot int32) {
	if at := &s.Bodies.Slots[slot]; !at.Searching {
		at.Searching = true
		s.MoveBuffer = append(buffer.Reserve(s.MoveBuffer, len(s.Bodies.Of[body.Awake].Identity)), slot)
	}
}

// Teleport moves a body at once, and wakes what rested on it or is joined to it.
func (s *State) Teleport(slot int32, pose geom.Pose) {
	s.Disturb(slot)
	s.place(slot, pose)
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
	velocity.Linear = capped(v.Linear, s.Settings.MaxSpeed)
	velocity.Angular = capped(v.Angular, maxTurn*s.Graph.Tuning.PerSubstep)
	if moving := v != (components.Velocity{}); at.Kind == body.Kinematic {
		if moving != at.Moving {
			at.Moving = moving
			s.listPairs(slot)
			s.MayBeIdle = true
		}
		if !moving {
			s.Report(slot)
		}
	}
}

// capped shortens v to at most limit, even where its squared length would overflow.
func capped(v geom.Vec3, limit float32) geom.Vec3 {
	if v.Length() <= limit {
		return v
	}
	a := v.Abs()
	return v.Scale(1 / max(a.X, a.Y, a.Z)).Normalize().Scale(limit)
}

// Report adds a moving body's state to the result. Write-back does so for those that are still moving.
func (s *State) Report(slot int32) {
	at := &s.Bodies.Slots[slot]
	s.Out.Bodies = append(s.Out.Bodies, BodyState{})
	s.Describe(&s.Out.Bodies[len(s.Out.Bodies)-1], &s.Bodies.Of[at.Kind], int(at.Row))
}

// Restate renews the reports of kinematic bodies that stopped, once all of a step's commands have
// applied: a later one may have moved, changed or removed them.
func (s *State) Restate() {
	reports := s.Out.Bodies
	s.Out.Bodies = reports[:0]
	for i := range reports {
		if slot, ok := s.Bodies.Find(reports[i].ID); ok && s.Bodies.Slots[slot].Kind == body.Kinematic {
			s.Report(slot)
		}
	}
}

// Describe fills in a row of moving bodies as the game sees it.
func (s *State) Describe(to *BodyState, c *body.Columns, row int) {
	at, pose, v := &s.Bodies.Slots[c.Identity[row].Slot], &c.Pose[row], &c.Velocity[row]
	to.ID, to.Asleep = at.ID, at.Kind == body.Asleep
	to.Transform.Position, to.Transform.Rotation = pose.Position, pose.Rotation
	// Field by field, and with the common shape apart, this is twice as fast as by whole structs.
	if shape := s.Catalog.Shapes[c.Collider[row].Shape]; shape.Center() != (geom.Vec3{}) {
		to.Transform = components.Transform(ShapePose(pose, shape))
	}
	to.Velocity.Linear, to.Velocity.Angular = v.Linear, v.Angular
}
