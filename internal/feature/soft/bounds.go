package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// motion is how a rigid body is expected to move in this step, about some origin.
type motion struct {
	// pose is that of its shape as the step begins.
	pose               geom.Pose
	center, move, turn geom.Vec3
}

// travelAt returns how far its matter at a point moves.
func (m *motion) travelAt(p geom.Vec3) geom.Vec3 { return m.move.Add(m.turn.Cross(p.Sub(m.center))) }

func (t *Bodies) isMoving(slot int32) bool {
	m := t.motionOf(slot, geom.Vec3{})
	return t.bodies.IsAwake(slot) && !t.bodies.IsWalking(slot) || m.move != geom.Vec3{} || m.turn != geom.Vec3{}
}

func (t *Bodies) motionOf(slot int32, origin geom.Vec3) (m motion) {
	c, row := t.bodies.At(slot)
	pose := c.Pose[row]
	if pose.Position = pose.Position.Sub(origin); t.bodies.Slots[slot].Kind != body.Static {
		m.move, m.turn = c.Velocity[row].Linear.Scale(t.settings.Step()), c.Velocity[row].Angular.Scale(t.settings.Step())
	}
	if t.bodies.IsWalking(slot) {
		walked := t.bodies.CharacterWalk(slot)
		pose.Position, m.move = pose.Position.Sub(walked), m.move.Add(walked)
	}
	m.pose, m.center = sim.ShapePose(&pose, t.bodies.Shape(slot)), pose.Position
	return m
}

// bound makes sure of a pair for each body that a soft one can meet in this step.
func (t *Bodies) bound() {
	all := t.bodies.FatBounds(t.All[0].Slot())
	for _, b := range t.All {
		b.rebound()
		all = all.Union(t.bodies.FatBounds(b.Slot()))
	}
	t.nearby = t.nearby[:0]
	for _, kind := range [...]body.Kind{body.Kinematic, body.Awake} {
		c := &t.bodies.Of[kind]
		for row := range c.Identity {
			// A slower body's fat bounds and the soft one's margin hold its whole path.
			if move := c.Velocity[row].Linear.Scale(t.settings.Step()); move.LengthSq() > 4*sim.Margin*sim.Margin {
				if slot := c.Identity[row].Slot; t.At(slot) == nil && sweptBy(t.bodies.FatBounds(slot), move).Overlaps(all) {
					t.nearby = append(t.nearby, slot)
				}
			}
		}
	}
	for _, slot := range t.bodies.SortBySerial(t.nearby) {
		t.boundPath(slot)
	}
}

// rebound renews a body's fat bounds if they are too small, or far too large.
func (b *Body) rebound() {
	const padding = 0.1 // m
	b.shove = 0
	if box, fat := b.reach(), b.table.bodies.FatBounds(b.Slot()); !fat.Contains(box) || !box.Expand(4*padding).Contains(fat) {
		b.table.setBounds(b.Slot(), box.Expand(padding))
	}
}

// reach returns the box that the particles stay in during this step.
func (b *Body) reach() geom.AABB {
	t := b.table
	return b.extent.Translate(t.bodies.Pose(b.Slot()).Position).Expand(b.Model.Radius + float32(2*sim.Margin) + float32(headroom*b.speed*t.settings.Step()) + b.shove)
}

func sweptBy(box geom.AABB, move geom.Vec3) geom.AABB { return box.Union(box.Translate(move)) }

// boundPath pairs a fast body with the soft ones in its way, and those with what it may push them into.
func (t *Bodies) boundPath(slot int32) {
	move, fat := t.motionOf(slot, geom.Vec3{}).move, t.bodies.FatBounds(slot)
	path := sweptBy(fat, move)
	first := len(t.nearby)
	t.nearby = t.space.Tree.AppendOverlaps(t.nearby, path)
	inWay := slices.DeleteFunc(t.nearby[first:], func(other int32) bool {
		return t.At(other) == nil || !t.pairs.Blocks(slot, other) && !t.bodies.HasAttached(slot)
	})
	for _, other := range inWay {
		b := t.At(other)
		b.shove = max(b.shove, min(move.Length(), mostGuess))
		if box := t.bodies.FatBounds(other); !box.Contains(b.reach()) {
			t.setBounds(other, box.Union(b.reach()))
		}
		if !fat.Overlaps(t.bodies.FatBounds(other)) {
			t.setBounds(slot, path)
		}
	}
	t.nearby = t.nearby[:first]
}

func (t *Bodies) setBounds(slot int32, box geom.AABB) {
	t.space.SetFatBounds(slot, box)
	t.space.Search(slot)
}
