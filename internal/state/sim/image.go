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

	// state and kind are those being copied. unsettled has a bit for each row that is not restored
	// in place. The tasks are bound once, since a method value allocates.
	state                    *State
	kind                     body.Kind
	unsettled                [body.Kinds][]uint64
	captureTask, restoreTask func(worker, block int)
}

const imageBlock = 512

// each runs a task for each block of an archetype's rows.
func (m *Image) each(s *State, kind body.Kind, task func(worker, block int)) {
	m.state, m.kind = s, kind
	s.Pool.For(buffer.Blocks(len(m.slots[kind]), imageBlock), task)
	m.state = nil
}

func (m *Image) captureBlock(_, block int) {
	bodies := &m.state.Bodies
	c, slots := &bodies.Of[m.kind], m.slots[m.kind]
	first, end := buffer.Block(len(slots), imageBlock, block)
	copyRows(&m.columns[m.kind], first, c, first, end-first)
	for row := first; row < end; row++ {
		slots[row] = bodies.Slots[c.Identity[row].Slot]
	}
}

// restoreBlock restores the bodies that are still in their archetypes, with the same properties.
// It marks all that are still there as Searching.
func (m *Image) restoreBlock(_, block int) {
	s, from, slots := m.state, &m.columns[m.kind], m.slots[m.kind]
	c, unsettled := &s.Bodies.Of[m.kind], m.unsettled[m.kind]
	first, end := buffer.Block(len(slots), imageBlock, block)
	// Rows that have not moved are copied in runs.
	run := first
	for i := first; i < end; i++ {
		saved, inPlace := &slots[i], false
		if slot, ok := s.Bodies.Find(saved.ID); ok && s.InImage(slot) {
			at := &s.Bodies.Slots[slot]
			row := at.Row
			if at.Kind == saved.Kind && at.Character == saved.Character && isPlacedAlike(c, int(row), from, i) {
				*at = *saved
				at.Row, inPlace = row, true
			}
			if at.Searching = true; inPlace && int(row) == i {
				continue
			}
			if inPlace {
				copyRows(c, int(row), from, i, 1)
			}
		}
		if !inPlace {
			unsettled[i/64] |= 1 << (i % 64)
		}
		copyRows(c, run, from, run, i-run)
		run = i + 1
	}
	copyRows(c, run, from, run, end-run)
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

// CountInImage counts them.
func (s *State) CountInImage() int {
	of := &s.Bodies.Of
	return len(of[body.Kinematic].Identity) + len(of[body.Awake].Identity) + len(of[body.Asleep].Identity)
}

// SlotInImage returns the slot of one of them, in the same order.
func (s *State) SlotInImage(i int) int32 {
	kind := body.Kinematic
	for ; i >= len(s.Bodies.Of[kind].Identity); kind++ {
		i -= len(s.Bodies.Of[kind].Identity)
	}
	return s.Bodies.Of[kind].Identity[i].Slot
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
	if to.captureTask == nil {
		to.captureTask, to.restoreTask = to.captureBlock, to.restoreBlock
	}
	for kind := body.Kinematic; kind < body.Kinds; kind++ {
		rows := len(s.Bodies.Of[kind].Identity)
		resizeColumns(&to.columns[kind], rows)
		to.slots[kind], to.unsettled[kind] = buffer.Resize(to.slots[kind], rows), buffer.Resize(to.unsettled[kind], buffer.Blocks(rows, 64))
		to.each(s, kind, to.captureTask)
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
	// Until it is cleared below, Searching marks the bodies that stay.
	for kind := body.Kinematic; kind < body.Kinds; kind++ {
		clear(from.unsettled[kind])
		from.each(s, kind, from.restoreTask)
	}
	for _, slot := range slots {
		if !s.InImage(slot) || !s.Bodies.Slots[slot].Searching {
			s.restoreStatic(slot, staticAt(slot))
		}
	}
	for kind, saved := range from.slots {
		for row := range saved {
			if from.unsettled[kind][row/64]>>(row%64)&1 != 0 {
				s.restoreBody(&saved[row], &from.columns[kind], row)
			} else {
				s.Bodies.Slots[saved[row].ID.Slot()].Searching = false
			}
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
	placed := stays && isPlacedAlike(c, int(row), from, fromRow)
	copyRows(c, int(row), from, fromRow, 1)
	if !placed {
		s.Space.SetFatBounds(slot, s.Bodies.FatBounds(slot))
	}
}

// isPlacedAlike reports whether the broad phase would hold two rows alike.
func isPlacedAlike(a *body.Columns, i int, b *body.Columns, j int) bool {
	return a.Fat[i] == b.Fat[j] && a.Rigid[i] == b.Rigid[j] && a.Collider[i] == b.Collider[j]
}

// resizeColumns and copyRows leave out Identity, which belongs to the place and not to the body,
// and Travel, which each step writes before it reads it.
func resizeColumns(c *body.Columns, rows int) {
	c.Rigid = buffer.Resize(c.Rigid, rows)
	c.Collider = buffer.Resize(c.Collider, rows)
	c.Pose = buffer.Resize(c.Pose, rows)
	c.Fat = buffer.Resize(c.Fat, rows)
	c.Velocity = buffer.Resize(c.Velocity, rows)
	c.Load = buffer.Resize(c.Load, rows)
	c.Mass = buffer.Resize(c.Mass, rows)
	c.Extent = buffer.Resize(c.Extent, rows)
}

func copyRows(to *body.Columns, i int, from *body.Columns, j, rows int) {
	if rows == 0 {
		return
	}
	copy(to.Rigid[i:], from.Rigid[j:j+rows])
	copy(to.Collider[i:], from.Collider[j:j+rows])
	copy(to.Pose[i:], from.Pose[j:j+rows])
	copy(to.Fat[i:], from.Fat[j:j+rows])
	copy(to.Velocity[i:], from.Velocity[j:j+rows])
	copy(to.Load[i:], from.Load[j:j+rows])
	copy(to.Mass[i:], from.Mass[j:j+rows])
	copy(to.Extent[i:], from.Extent[j:j+rows])
}
