package character

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands. Walk and Jump do nothing to a body that is no character.
var (
	Set = &sim.Op[components.Character]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, def components.Character) error { return checkDef(def) },
		Code:  codeDef,
		Apply: sim.OnBody(func(s *sim.State, slot int32, def *components.Character) {
			was := s.Bodies.Slots[slot].Character
			if Of(s).set(slot, *def); !was {
				recentre(s, slot)
			}
		}),
	}
	Remove = &sim.Op[sim.None]{
		About: sim.ToBody,
		Apply: sim.OnBody(func(s *sim.State, slot int32, _ *sim.None) {
			if Of(s).remove(slot) && s.Bodies.Slots[slot].Kind == body.Kinematic {
				s.SetVelocity(slot, components.Velocity{})
				recentre(s, slot)
			}
		}),
	}
	Walk = sim.VectorOp(sim.ToBody, "Character.Walk", sim.MaxRate, onCharacter(func(c *Character, walk geom.Vec3) { c.Def.Walk = walk }))
	Jump = &sim.Op[float32]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, speed float32) error { return checkJump(speed) },
		Code:  codeJump,
		Apply: onCharacter(func(c *Character, speed float32) { c.Jump = speed }),
	}
	// Seen comes before a velocity that the owner has written, and gives the one that it was shown.
	// With a physics thread that is not the latest.
	Seen = &sim.Op[geom.Vec3]{
		About: sim.ToBody,
		Code:  func(c *sim.Codec, v *geom.Vec3) { c.VecWithin("the velocity", sim.MaxSavedRate, v) },
		Apply: sim.OnBody(func(s *sim.State, slot int32, v *geom.Vec3) {
			if columns, row := s.Bodies.At(slot); s.Bodies.Slots[slot].Kind == body.Kinematic {
				s.SetVelocity(slot, components.Velocity{Linear: *v, Angular: columns.Velocity[row].Angular})
			}
		}),
	}
)

// recentre follows a body's becoming a character, or ceasing to be one: a given centre of mass does not count for one.
func recentre(s *sim.State, slot int32) {
	if d := s.Bodies.Distributions.Find(slot); d != nil {
		s.Distribute(slot, *d)
	}
}

func onCharacter[T any](apply func(*Character, T)) func(*sim.State, *sim.Command, *T) bool {
	return sim.OnBody(func(s *sim.State, slot int32, value *T) {
		if c := Of(s).At(slot); c != nil {
			apply(c, *value)
		}
	})
}

// RemovingBody removes the body's character, and ends the touches that others have of it.
func (s *Characters) RemovingBody(slot int32) {
	s.forget(slot)
	s.remove(slot)
}

// TeleportingBody takes a character off its ground, unless it is only turned or nudged.
func (s *Characters) TeleportingBody(slot int32, to geom.Vec3) {
	if c := s.At(slot); c != nil && to.Sub(s.bodies.Transform(slot).Position).Length() > s.bodies.Shape(slot).InnerRadius() {
		s.wakeGround(c)
		c.Ground, c.Crush, c.Placed, c.Passing = Ground{}, Crush{}, true, false
	}
}

// SetLinearVelocity throws a character. The level part and the part along up each count only if they
// differ from what was read, and as much of the level part as can be is put down to its walk.
func (s *Characters) SetLinearVelocity(slot int32, was, linear geom.Vec3) {
	c := s.At(slot)
	if c == nil {
		return
	}
	up := s.upOf(slot)
	change, rounding := linear.Sub(was), float32(1e-6*(linear.Length()+was.Length()))
	var kick geom.Vec3
	if level(change, up).Length() > rounding {
		kick = cancel(level(linear.Sub(c.Drift), up), c.Pace.Neg())
	}
	if geom.Abs(change.Dot(up)) > rounding {
		kick = kick.AddScaled(up, linear.Sub(c.Drift).Dot(up))
	}
	s.kick(c, kick, 0)
}

// StruckCharacter gives a character an impulse.
func (s *Characters) StruckCharacter(slot int32, impulse geom.Vec3) {
	// A hop that ends within the step would only cost it its footing.
	if c := s.At(slot); c != nil {
		s.kick(c, impulse.Scale(1/c.mass()), float32(s.gravityOn(slot).Length()*s.settings.Step())/2)
	}
}

// kick changes a character's drift. It leaves the ground if it then rises from it faster than least.
func (s *Characters) kick(c *Character, change geom.Vec3, least float32) {
	if change == (geom.Vec3{}) {
		return
	}
	up := s.upOf(c.ID.Slot())
	s.wakeGround(c)
	c.Drift, c.Knocked = s.limited(c.Drift.Add(change)), c.Knocked || level(change, up).Length() > stillSlide
	if change.Dot(up) > 0 && c.Drift.Sub(c.Ground.Velocity).Dot(up) > least {
		c.Ground = Ground{}
	}
}

// cancel adds to v the share of w, from none to all, that leaves it shortest.
func cancel(v, w geom.Vec3) geom.Vec3 {
	if against := -v.Dot(w); against > 0 {
		return v.AddScaled(w, min(against/w.LengthSq(), 1))
	}
	return v
}
