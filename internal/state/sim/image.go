package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/island"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// Image is a copy of a State between two steps, except for its static bodies and its catalog.
type Image struct {
	settings   Settings
	steps      uint64
	lastSerial uint32
	counts     Counts
	mayBeIdle  bool
	// slots runs parallel to the rows of columns.
	slots       [body.Kinds][]body.Slot
	columns     [body.Kinds]body.Columns
	moveBuffer  []int32
	woken       []body.ID
	inputsBegun bool
	parts       Parts

	islands island.Image
	pairs   pair.Image
	links   link.Image
}

// StaticImage is a copy of one static body. The zero value stands for none.
type StaticImage struct {
	id       body.ID
	serial   uint32
	rigid    components.RigidBody
	collider components.Collider
	pose     kernel.Pose
	fat      kernel.FatBounds
}

// InImage reports whether a slot holds a body of a kind that an Image covers.
func (s *State) InImage(slot int32) bool {
	return int(slot) < len(s.Bodies.Slots) && s.Bodies.Slots[slot].Kind > body.Static
}

// EachInImage visits the slots of those bodies.
func (s *State) EachInImage(visit func(slot int32)) {
	for kind := body.Kinematic; kind < body.Kinds; kind++ {
		for _, identity := range s.Bodies.Of[kind].Identity {
			visit(identity.Slot)
		}
	}
}

// CaptureStatic copies the static body in a slot, if there is one.
func (s *State) CaptureStatic(slot int32) StaticImage {
	if int(slot) >= len(s.Bodies.Slots) || s.Bodies.Slots[slot].Kind != body.Static {
		return StaticImage{}
	}
	at := &s.Bodies.Slots[slot]
	c, row := s.Bodies.At(slot)
	return StaticImage{at.ID, at.Serial, c.Rigid[row], c.Collider[row], c.Pose[row], c.Fat[row]}
}

// Capture copies the state.
func (s *State) Capture(to *Image) {
	to.settings, to.steps, to.lastSerial, to.counts, to.mayBeIdle = s.Settings, s.Steps, s.Bodies.LastSerial, s.Bodies.Counts, s.Pairs.MayBeIdle
	for kind := body.Kinematic; kind < body.Kinds; kind++ {
		c := &s.Bodies.Of[kind]
		copyColumns(&to.columns[kind], c)
		to.slots[kind] = buffer.Resize(to.slots[kind], len(c.Identity))
		for row, identity := range c.Identity {
			to.slots[kind][row] = s.Bodies.Slots[identity.Slot]
		}
	}
	to.moveBuffer = to.moveBuffer[:0]
	for _, slot := range s.Space.MoveBuffer {
		if s.Bodies.Slots[slot].Searching {
			to.moveBuffer = append(to.moveBuffer, slot)
		}
	}
	buffer.Copy(&to.woken, s.Islands.Woken)
	s.Islands.Capture(&to.islands)
	s.Pairs.Capture(&to.pairs, s.Pool)
	s.Links.Capture(&to.links)
	to.inputsBegun = s.InputsBegun
	for _, f := range s.Features {
		f.Capture(&to.parts)
	}
}

// Restore makes the state what it was. slots holds those of all bodies that are not static now,
// and those whose static bodies may differ; staticAt returns what was in one of them.
func (s *State) Restore(from *Image, slots []int32, staticAt func(slot int32) *StaticImage) {
	for _, slot := range s.Space.MoveBuffer {
		s.Bodies.Slots[slot].Searching = false
	}
	s.Space.MoveBuffer = s.Space.MoveBuffer[:0]
	// Until restoreBody clears it again, Searching marks the bodies that stay.
	for _, saved := range from.slots {
		for i := range saved {
			if slot, ok := s.Bodies.Find(saved[i].ID); ok && s.InImage(slot) {
				s.Bodies.Slots[slot].Searching = true
			}
		}
	}
	for _, slot := range slots {
		if !s.InImage(slot) || !s.Bodies.Slots[slot].Searching {
			s.restoreStatic(slot, staticAt(slot))
		}
	}
	for kind, saved := range from.slots {
		for row := range saved {
			s.restoreBody(&saved[row], &from.columns[kind], row)
		}
	}
	for _, slot := range from.moveBuffer {
		s.Space.Search(slot)
	}

	s.Settings, s.Steps, s.Bodies.LastSerial, s.Bodies.Counts, s.Pairs.MayBeIdle = from.settings, from.steps, from.lastSerial, from.counts, from.mayBeIdle
	s.Retune()
	buffer.Copy(&s.Islands.Woken, from.woken)
	s.Islands.Restore(&from.islands)
	s.Pairs.Restore(&from.pairs, s.Pool)
	s.Links.Restore(&from.links)
	s.InputsBegun = from.inputsBegun
	for _, f := range s.Features {
		f.Restore(&from.parts)
	}
}

// evict empties a slot, and leaves the islands, pairs and links to be restored whole.
func (s *State) evict(slot int32) {
	switch {
	case s.InImage(slot):
		s.Space.Tree.Remove(slot)
	case int(slot) < len(s.Bodies.Slots) && s.Bodies.Slots[slot].Kind == body.Static:
		s.Space.Statics.remove(slot)
	default:
		return
	}
	s.Bodies.Store.Remove(slot)
}

func (s *State) restoreStatic(slot int32, from *StaticImage) {
	if *from == s.CaptureStatic(slot) && !s.InImage(slot) {
		return
	}
	s.evict(slot)
	if from.id == 0 {
		return
	}
	s.Bodies.Store.Add(from.id, from.serial, body.Static)
	c, row := s.Bodies.At(slot)
	c.Rigid[row], c.Collider[row], c.Pose[row], c.Fat[row] = from.rigid, from.collider, from.pose, from.fat
	s.Space.SetFatBounds(slot, s.Bodies.FatBounds(slot))
}

func (s *State) restoreBody(saved *body.Slot, from *body.Columns, fromRow int) {
	slot := saved.ID.Slot()
	stays := s.InImage(slot)
	if stays {
		s.Bodies.Store.Move(slot, saved.Kind)
	} else {
		s.Bodies.Store.Add(saved.ID, saved.Serial, saved.Kind)
	}
	c, row := s.Bodies.At(slot)
	at := &s.Bodies.Slots[slot]
	stays = stays && at.Character == saved.Character // or else its group changes
	*at = *saved
	at.Row, at.Searching = row, false
	placed := stays && c.Fat[row] == from.Fat[fromRow] && c.Rigid[row] == from.Rigid[fromRow] && c.Collider[row] == from.Collider[fromRow]
	copyRow(c, int(row), from, fromRow)
	if !placed {
		s.Space.SetFatBounds(slot, s.Bodies.FatBounds(slot))
	}
}

// copyColumns and copyRow leave out Identity, which belongs to the place and not to the body,
// and Travel, which each step writes before it reads it.
func copyColumns(to, from *body.Columns) {
	buffer.Copy(&to.Rigid, from.Rigid)
	buffer.Copy(&to.Collider, from.Collider)
	buffer.Copy(&to.Pose, from.Pose)
	buffer.Copy(&to.Fat, from.Fat)
	buffer.Copy(&to.Velocity, from.Velocity)
	buffer.Copy(&to.Load, from.Load)
	buffer.Copy(&to.Mass, from.Mass)
	buffer.Copy(&to.Extent, from.Extent)
}

func copyRow(to *body.Columns, i int, from *body.Columns, j int) {
	to.Rigid[i], to.Collider[i] = from.Rigid[j], from.Collider[j]
	to.Pose[i] = from.Pose[j]
	to.Fat[i] = from.Fat[j]
	to.Velocity[i] = from.Velocity[j]
	to.Load[i] = from.Load[j]
	to.Mass[i] = from.Mass[j]
	to.Extent[i] = from.Extent[j]
}
