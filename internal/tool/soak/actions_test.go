package soak

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// soakDice makes the soak test's random values.
type soakDice struct{ *rand.Rand }

func pick[T any](d soakDice, from []T) (picked T) {
	if len(from) > 0 {
		picked = from[d.IntN(len(from))]
	}
	return picked
}

func (d soakDice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d soakDice) vector(size float32) geom.Vec3 {
	return geom.V(d.Float32()-0.5, d.Float32()-0.5, d.Float32()-0.5).Scale(2 * size)
}

func (d soakDice) point() geom.Vec3 { return d.vector(1).Mul(geom.V(6, 1, 6)).Add(geom.V(0, 1.5, 0)) }

func (d soakDice) transform() components.Transform {
	return components.Transform{Position: d.point(), Rotation: geom.AxisAngle(d.vector(1).Normalize(), 3*d.Float32())}
}

func (d soakDice) velocity() components.Velocity {
	size := pick(d, []float32{0, 0, 0.01, 1, 1, 3, 40})
	return components.Velocity{Linear: d.vector(size), Angular: d.vector(size)}
}

func (d soakDice) rigid() components.RigidBody {
	r := components.RigidBody{CCD: d.oneIn(6), Mass: pick(d, []float32{0, 0, 50, 900}), AngularDamping: pick(d, []float32{0, 2, 2})}
	if r.NoScan = r.Mass == 50; d.oneIn(3) {
		r.Type = pick(d, []components.BodyType{components.Static, components.Kinematic})
	}
	if d.oneIn(8) {
		r.Lock = components.Axes(d.IntN(64))
	}
	return r
}

func (d soakDice) joint() components.JointDef {
	def := components.JointDef{Type: components.JointType(d.IntN(6)), Collide: d.oneIn(2), BreakForce: pick(d, []float32{0, 3e3, 1e5})}
	def.FrameA.Position, def.FrameB.Position = d.vector(1), d.vector(1)
	if def.Type != components.Fixed && def.Type != components.NoCollision && d.oneIn(2) {
		def.Limit, def.Friction = components.Limit{Enabled: true, Max: 2 * d.Float32()}, 50*d.Float32()
	}
	return def
}

func (s *soak) collider(d soakDice) components.Collider {
	c := components.Collider{Shape: pick(d, s.shapes), Material: pick(d, s.materials), Sensor: d.oneIn(12)}
	if d.oneIn(4) {
		c.Layer, c.Ignore = d.Uint32N(8), d.Uint32N(8)&6
	}
	return c
}

func (s *soak) body(d soakDice) ap.Body {
	return ap.Body{Transform: d.transform(), Velocity: d.velocity(), RigidBody: d.rigid(), Collider: s.collider(d)}
}

// with returns the entities that have a component, other than the ground and visitors.
func (s *soak) with(id ecs.ID) (found []ecs.Entity) {
	for query := s.world.Query(ecs.All(id)); query.Next(); {
		if !slices.Contains(s.ground, query.Entity()) && !s.isVisitor(query.Entity()) {
			found = append(found, query.Entity())
		}
	}
	return found
}

// allow accepts the refusals that a random choice of entities brings.
func (s *soak) allow(err error) {
	s.t.Helper()
	if !errors.Is(err, ap.ErrNoBody) && !errors.Is(err, ap.ErrNoJoint) && !s.spoiled {
		s.must(err)
	}
}

func (s *soak) announce(e ecs.Entity) {
	if s.config.NoScan || s.dice.oneIn(4) || s.isUnscanned(e) {
		s.allow(s.p.Changed(e))
	}
}

func (s *soak) act() {
	d := s.dice
	if calm(rig.ViewOf(s.p).Submitted) && !d.oneIn(6) {
		return
	}
	bodies := s.with(s.ids.rigid)
	if len(bodies) < 50 {
		s.spawn()
	}
	if d.oneIn(60) {
		s.spawnSoft()
	}
	if d.oneIn(10) {
		s.stream()
	}
	if len(bodies) < 10 {
		return
	}
	// Several things are done to one body, since faults hide in what meets within a step.
	e := pick(d, bodies)
	for range 1 + d.IntN(4) {
		other := pick(d, bodies)
		if !s.alive(e) || other == e {
			return
		}
		if s.actOnSoft(e, other) {
			continue
		}
		if d.oneIn(20) {
			s.callForVehicle(e)
		}
		if d.oneIn(6) {
			s.callForColliders(e)
		}
		switch d.IntN(12) {
		case 0, 1, 2:
			s.call(e)
		case 3, 4:
			s.write(e)
		case 5, 6:
			a, errA := s.p.ID(e)
			b, errB := s.p.ID(other)
			if errA == nil && errB == nil {
				s.queue(d, s.p.Commands(d.IntN(3)), a, b)
			}
		case 7:
			s.restructure(e, other)
		case 8, 9:
			s.join(e, other)
		case 10:
			s.must(cmp.Or(checkRay(s), checkOverlaps(s)))
		default:
			if s.changeWorld() {
				return
			}
		}
	}
}

func (s *soak) spawn() {
	b, p := s.body(s.dice), s.p
	switch s.dice.IntN(10) / 3 {
	case 0:
		rig.Sure(p.Spawn(b))
	case 3:
		if at, capsule := (components.Transform{Position: b.Transform.Position}), (components.Collider{Shape: s.shapes[3]}); s.dice.oneIn(2) {
			rig.Sure(p.SpawnCharacter(at, capsule, components.Character{}))
		} else {
			rig.Sure(p.Commands(s.dice.IntN(3)).SpawnCharacter(at, capsule, components.Character{}))
		}
	case 1:
		rig.Sure(p.Commands(s.dice.IntN(3)).Spawn(b))
	default:
		e := s.oldEntity()
		s.world.Add(e, s.ids.rigid, s.ids.collider)
		*mirror.Get[components.Transform](&s.world, e, s.ids.transform) = b.Transform
		*mirror.Get[components.RigidBody](&s.world, e, s.ids.rigid) = b.RigidBody
		*mirror.Get[components.Collider](&s.world, e, s.ids.collider) = b.Collider
		s.announce(e)
	}
}

// oldEntity returns an entity with only a Transform: most often one that was made a while ago.
func (s *soak) oldEntity() ecs.Entity {
	s.props = append(s.props, s.world.NewEntity(s.ids.transform))
	s.props = s.props[max(len(s.props)-40, 0):]
	if e := pick(s.dice, s.props); s.alive(e) && s.world.Mask(e) == ecs.All(s.ids.transform) {
		return e
	}
	return s.world.NewEntity(s.ids.transform)
}

func (s *soak) call(e ecs.Entity) {
	d, p := s.dice, s.p
	if s.world.Has(e, s.ids.character) && !d.oneIn(4) {
		if d.oneIn(8) {
			// It may be idle, or have no room.
			id, _ := p.ID(e)
			_, _ = p.SetCharacterShape(e, s.lowCapsule), p.Commands(0).SetCharacterShape(id, s.shapes[3])
		}
		s.allow(errors.Join(p.Walk(e, d.velocity().Linear), p.Jump(e, 3*d.Float32())))
		return
	}
	if d.oneIn(4) {
		s.callForMass(e)
		return
	}
	switch d.IntN(10) {
	case 0:
		s.allow(p.Teleport(e, d.transform()))
	case 1:
		switch v := d.velocity(); d.IntN(3) {
		case 0:
			s.allow(p.SetLinearVelocity(e, v.Linear))
		case 1:
			s.allow(p.SetAngularVelocity(e, v.Angular))
		default:
			s.allow(p.SetVelocity(e, v))
		}
	case 2:
		s.allow(p.SetRigidBody(e, d.rigid()))
	case 3:
		s.allow(p.SetCollider(e, s.collider(d)))
	case 4:
		s.allow(errors.Join(p.AddForce(e, d.vector(1e3)), p.AddTorque(e, d.vector(1e3)), p.AddForceAt(e, d.vector(1e3), d.point())))
	case 5:
		s.allow(errors.Join(p.AddImpulse(e, d.vector(300)), p.AddImpulseAt(e, d.vector(30), d.point())))
	case 6:
		target := p.Transform(e)
		target.Position = target.Position.Add(d.vector(0.1))
		s.allow(errors.Join(p.SetRigidBody(e, components.RigidBody{Type: components.Kinematic}), p.MoveKinematic(e, target)))
	case 7:
		s.allow(p.Wake(e))
	case 8:
		s.allow(p.Remove(e))
	default:
		_, err := p.AppendTouches(nil, e)
		s.allow(err)
		p.Interpolated(e)
	}
}

func soakWrite[T any](s *soak, e ecs.Entity, value T) {
	if c := mirror.Get[T](&s.world, e, ecs.ComponentID[T](&s.world)); c != nil {
		*c = value
	}
	s.announce(e)
}

func (s *soak) write(e ecs.Entity) {
	switch d := s.dice; d.IntN(9) / 2 {
	case 0:
		soakWrite(s, e, d.transform())
	case 1:
		soakWrite(s, e, d.velocity())
	case 2:
		soakWrite(s, e, d.rigid())
	case 3:
		soakWrite(s, e, s.collider(d))
	default:
		if _, err := s.p.ID(e); err == nil {
			s.spoiled = true
			soakWrite(s, e, components.Transform{Position: geom.V(0, float32(math.NaN()), 0)})
			_ = s.p.Changed(e)
		}
	}
}

// queue is also called by the hook, on the thread.
func (s *soak) queue(d soakDice, c *ap.Commands, id, other ap.BodyID) {
	var err error
	switch d.IntN(9) {
	case 0:
		err = c.Remove(id)
	case 1:
		err = c.Teleport(id, d.transform())
	case 2:
		err = c.SetVelocity(id, d.velocity())
	case 3:
		err = c.SetProperties(id, d.rigid(), s.collider(d))
	case 4:
		err = c.MoveKinematic(id, d.transform())
	case 5:
		err = errors.Join(c.AddImpulseAt(id, d.vector(30), d.point()), c.AddForce(id, d.vector(1e3)), c.Wake(other), queueForMass(d, c, id))
	case 6:
		if id, err = c.Spawn(s.body(d)); err == nil && !d.oneIn(4) {
			err = c.Remove(id)
		}
	default:
		if id == other {
			other = 0
		}
		var j ap.JointID
		if j, err = c.AddJoint(other, id, d.joint()); err == nil && d.oneIn(3) {
			err = c.SetJoint(j, 0, id, d.joint())
		} else if err == nil && d.oneIn(2) {
			err = c.RemoveJoint(j)
		}
	}
	if err != nil && !errors.Is(err, ap.ErrNoBody) {
		panic(fmt.Sprint("a sound command was refused: ", err))
	}
}

type (
	tag    struct{ _ int16 }
	parent struct{ ecs.Relation }
)

// restructure moves an entity between arche's tables, or out of the world.
func (s *soak) restructure(e, other ecs.Entity) {
	w, ids := &s.world, s.ids
	id := pick(s.dice, []ecs.ID{ids.velocity, ids.transform, s.ids.character, ecs.ComponentID[tag](w), ecs.ComponentID[parent](w)})
	switch {
	case id == s.ids.character && !w.Has(e, id):
		return
	case s.dice.oneIn(4):
		w.RemoveEntity(e)
	case id == ids.transform && w.Has(e, s.ids.character):
		w.Remove(e, id, s.ids.character) // a Character that is no body would be reported
	case w.Has(e, id):
		w.Remove(e, id)
	default:
		w.Add(e, id)
		if id == ecs.ComponentID[parent](w) && s.alive(other) {
			w.Relations().Set(e, id, other)
		}
	}
	s.announce(e)
}

func (s *soak) join(a, b ecs.Entity) {
	d, p, joints := s.dice, s.p, s.with(s.ids.joint)
	j := pick(d, joints)
	switch choice := d.IntN(5); {
	case len(joints) < 15 && choice < 3 || j.IsZero():
		if d.oneIn(5) {
			a = ecs.Entity{}
		}
		if d.oneIn(2) {
			s.addLinkage(a, b)
			return
		}
		_, err := p.Join(a, b, p.Transform(b).Position, d.vector(1), d.joint())
		s.allow(err)
	case choice == 3 && s.isBody(a) && s.isBody(b):
		if s.world.Has(j, ecs.ComponentID[components.JointAxes](&s.world)) {
			soakWrite(s, j, components.JointAxes{})
		}
		soakWrite(s, j, components.Joint{A: a, B: b, JointDef: d.joint()})
		s.allow(p.Changed(j))
	case choice == 2:
		if id, err := p.JointID(j); err == nil {
			s.must(p.Commands(0).RemoveJoint(id))
		}
	default:
		s.world.RemoveEntity(j)
		s.announce(j)
	}
}

// changeWorld reports whether it has reset the world.
func (s *soak) changeWorld() bool {
	switch d, p := s.dice, s.p; {
	case d.oneIn(150):
		s.reset()
		return true
	case d.oneIn(10):
		s.must(p.SetGravity(geom.V(0, -5-5*d.Float32(), 0)))
	case d.oneIn(5):
		// The ground stays near the origin.
		s.allow(p.ShiftOrigin(p.Transform(s.ground[0]).Position.Add(d.vector(0.3))))
	default:
		p.SetPaused(d.oneIn(8))
		s.must(p.SetTimeScale(2 * d.Float64()))
	}
	return false
}

// isUnscanned reports whether the engine holds an entity's body with NoScan, whatever its component says by now.
func (s *soak) isUnscanned(e ecs.Entity) (found bool) {
	rig.ViewOf(s.p).Bodies.Records(func(r *view.Record) { found = found || r.Tag == mirror.Tag(e) && r.RigidBody.NoScan })
	return found
}
