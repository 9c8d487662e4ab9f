package character

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// scratch is the memory that the characters' stage reuses.
type scratch struct {
	// walkers are those that are not idle in this step.
	walkers []walker
	// skinned holds, by shape handle, the capsules with their skins.
	skinned []*solid.Shape

	mover mover.Mover
	probe probe.Workspace
	// nearby holds the slots of the obstacles.
	nearby    []int32
	obstacles []mover.Obstacle
}

// walker is a character during one step.
type walker struct {
	*Character
	slot int32
	up   geom.Vec3
	// carrier is the body that it stood on, or body.World, and carry how far that takes it.
	carrier int32
	carry   geom.Vec3
	// velocity is what the game is told.
	velocity geom.Vec3
}

// The values that a Character's zeros stand for.
const (
	defaultMaxSlope   = 50 * math.Pi / 180
	defaultStepHeight = 0.3
	defaultStrength   = 500
	defaultMass       = 80
)

// result holds what each character stood on after a step.
type result struct{ standing []standing }

type standing struct {
	id     body.ID
	ground Ground
}

// Run does the characters' share of a step.
func (s *Characters) Run(phase sim.Phase) {
	switch phase {
	case sim.AfterInputs:
		s.update()
	case sim.AfterSweep:
		s.finish()
	}
}

// update moves the characters, oldest first, once the step's commands have applied.
//
// To the solver a kinematic body has infinite mass, so one that walked into a crate would crush
// it. A character is therefore put at the end of its own move before the contacts are found, and
// the solver sees only the velocity at which its ground carries it. It pushes by forces instead.
func (s *Characters) update() {
	s.walkers = s.walkers[:0]
	for i := range s.All {
		s.enlist(&s.All[i])
	}
	// All are carried first, so that neighbours on a platform are not in each other's way.
	for i := range s.walkers {
		s.ride(&s.walkers[i])
	}
	for i := range s.walkers {
		s.move(&s.walkers[i])
	}
	r := sim.PartOf[result](&s.out.Parts)
	r.standing = r.standing[:0]
	for i := range s.All {
		c := &s.All[i]
		c.Jump = 0
		r.standing = append(r.standing, standing{c.ID, c.Ground})
	}
}

// enlist makes a walker of a character, unless it is idle.
func (s *Characters) enlist(c *Character) {
	slot := c.ID.Slot()
	columns, row := s.bodies.At(slot)
	if !walks(s.catalog, columns.Rigid[row], columns.Collider[row]) {
		if c.Drift, c.Ground = (geom.Vec3{}), (Ground{}); s.bodies.Slots[slot].Moving {
			c.Drift = columns.Velocity[row].Linear
		}
		return
	}
	w := walker{Character: c, slot: slot, up: columns.Pose[row].Rotation.Rotate(geom.V(0, 1, 0)), carrier: body.World}
	if ground, ok := s.bodies.Find(c.Ground.Body); ok {
		w.carrier = ground
	}
	s.walkers = append(s.walkers, w)
}

// finish gives the characters their whole velocities, once the solver is done with them.
func (s *Characters) finish() {
	for i := range s.walkers {
		columns, row := s.bodies.At(s.walkers[i].slot)
		columns.Velocity[row].Linear = s.walkers[i].velocity
	}
}

func (s *Characters) move(w *walker) {
	dt, pull := s.settings.Step(), s.gravityOn(w.slot)
	r := mover.Request{
		Capsule: s.skinnedCapsule(w.slot), Rotation: s.bodies.Pose(w.slot).Rotation,
		MaxSlope: cmp.Or(w.Def.MaxSlope, defaultMaxSlope), StepHeight: cmp.Or(w.Def.StepHeight, defaultStepHeight),
		Height: w.Ground.Height, Grounded: w.Ground.Body != 0 && w.Jump == 0 && pull.Dot(w.up) <= 0,
	}
	velocity := s.limited(w.level(w.Def.Walk))
	if r.Grounded {
		r.Carry, w.Drift = w.carry, w.Ground.Velocity
		velocity = velocity.Add(s.beltOf(w.carrier, w.Ground.Material, w.Ground.Normal))
	} else {
		if w.Ground.Body != 0 {
			w.Drift = w.Ground.Velocity.AddScaled(w.up, w.Jump)
		}
		// The mean velocity over the step makes a jump as high at any rate of steps.
		before := s.limited(w.Drift)
		w.Drift = s.limited(before.AddScaled(pull, dt))
		velocity = velocity.Add(before.Lerp(w.Drift, 0.5))
	}
	r.Walk, r.Rise = w.level(velocity).Scale(dt), velocity.Dot(w.up)*dt

	r.Carrier = s.gather(w, r.Reach())
	out := s.mover.Move(&r, s.obstacles)
	s.pushWalls(w, out.Walls, r.Walk.Add(r.Carry).Scale(s.settings.Hz))
	for _, wall := range out.Walls {
		w.Drift = mover.Clip(w.Drift, wall.Normal)
	}
	if out.Ceiling {
		w.Drift = mover.Clip(w.Drift, w.up.Neg())
	}
	s.land(w, &out, r.Grounded)
	s.place(w, r.Carry, out.Move)
}

// place makes a character's own move at once, and leaves the carry to the solver.
func (s *Characters) place(w *walker, carry, move geom.Vec3) {
	columns, row := s.bodies.At(w.slot)
	v := &columns.Velocity[row]
	s.setVelocity(w.slot, components.Velocity{Linear: carry.Add(move).Scale(s.settings.Hz), Angular: v.Angular})
	if w.velocity = v.Linear; s.bodies.Slots[w.slot].Moving {
		v.Linear = carry.Scale(s.settings.Hz)
		s.drawPursuers(w, move)
		s.shift(w.slot, move)
	}
}

// shift moves a body at once. The characters that move after it, and this step's pairs, find it there.
func (s *Characters) shift(slot int32, move geom.Vec3) {
	columns, row := s.bodies.At(slot)
	columns.Pose[row].Position = columns.Pose[row].Position.Add(move)
	if box := s.bodies.Shape(slot).Bounds(s.bodies.Transform(slot)).Expand(sim.Margin); !s.bodies.FatBounds(slot).Contains(box) {
		s.space.SetFatBounds(slot, box.Expand(columns.Fat[row].Padding))
		s.space.Search(slot)
	}
}

func (s *Characters) gravityOn(slot int32) geom.Vec3 {
	columns, row := s.bodies.At(slot)
	if r := &columns.Rigid[row]; !r.NoGravity {
		return s.settings.Gravity.Scale(cmp.Or(r.GravityScale, 1))
	}
	return geom.Vec3{}
}

// limited applies the world's speed cap.
func (s *Characters) limited(v geom.Vec3) geom.Vec3 {
	if speed := v.Length(); speed > s.settings.MaxSpeed {
		return v.Scale(s.settings.MaxSpeed / speed)
	}
	return v
}

// level returns the part of v at right angles to up.
func (w *walker) level(v geom.Vec3) geom.Vec3 { return v.AddScaled(w.up, -v.Dot(w.up)) }

// skinnedCapsule returns a character's capsule, about its centre and fatter by the skin.
func (s *Characters) skinnedCapsule(slot int32) *solid.Shape {
	id := s.bodies.Collider(slot).Shape
	if s.skinned = buffer.Extend(s.skinned, int(id)+1); s.skinned[id] == nil {
		piece := s.bodies.Shape(slot).Piece()
		bottom, top := piece.Segment()
		// Both sizes are within the limits, so there is no error.
		s.skinned[id], _ = solid.NewCapsule(
			min(piece.Radius+mover.Skin, solid.MaxCoordinate), min(top.Sub(bottom).Length()/2, solid.MaxCoordinate))
	}
	return s.skinned[id]
}
