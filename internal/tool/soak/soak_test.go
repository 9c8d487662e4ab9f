package soak

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

var (
	soakSteps = flag.Uint64("soak.steps", 0, "steps in each mode of TestSoak; if set, the heap is printed as it runs")
	soakSeed  = flag.Uint64("soak.seed", 1, "seed of TestSoak")
)

// TestSoak drives the whole public API at random, and checks the invariants after every step.
// For a long run:
//
//	go test -run 'TestSoak/threaded$' -v -timeout 0 ./internal/tool/soak -soak.steps 1000000
func TestSoak(t *testing.T) {
	modes := []struct {
		name   string
		config ap.Config
	}{
		{"inline", ap.Config{Workers: 1}},
		{"threaded", ap.Config{Workers: 2, Threaded: true}},
		{"unscanned", ap.Config{Workers: 1, Threaded: true, NoScan: true}},
	}
	for i, mode := range modes {
		t.Run(mode.name, func(t *testing.T) {
			s := &soak{t: t, world: ecs.NewWorld(16, 4), seen: map[ap.EventKind]int{}}
			s.dice, s.hookDice = soakDice{rand.New(rand.NewPCG(*soakSeed, uint64(i)))}, soakDice{rand.New(rand.NewPCG(uint64(i), *soakSeed))}
			s.attach(mode.config)
			defer func() { _ = s.p.Close() }()
			s.buildGround()
			s.run(cmp.Or(*soakSteps, 3000))
		})
	}
}

// soak is a game that does anything that it may, and some things that it may not.
type soak struct {
	t              *testing.T
	world          ecs.World
	p              *ap.Physics
	dice, hookDice soakDice
	steps          uint64
	config         ap.Config
	ids            struct{ transform, velocity, rigid, collider, joint, character ecs.ID }
	// props are entities of the game's own, which become bodies long after they were made.
	props []ecs.Entity

	shapes, softShapes []components.ShapeID
	floor, terrain     components.ShapeID
	lowCapsule, curve  components.ShapeID
	materials          []components.MaterialID
	ground             []ecs.Entity
	// spoiled is set once a bad value is in a component, so that an error is due.
	spoiled bool

	// touching and asleep are what the events have said so far.
	touching map[soakTouch]bool
	asleep   map[ap.BodyID]bool
	seen     map[ap.EventKind]int
	// moment is the latest snapshot, or nil.
	moment *soakMoment
	// fault is the first broken invariant that the hook found.
	fault error
}

func (s *soak) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("seed %d, step %d: %v", *soakSeed, s.steps, err)
	}
}

func (s *soak) alive(e ecs.Entity) bool { return (&mirror.Mirror{World: &s.world}).Alive(e) }

func (s *soak) isBody(e ecs.Entity) bool {
	return s.alive(e) && s.world.Has(e, s.ids.transform) && s.world.Has(e, s.ids.rigid) && s.world.Has(e, s.ids.collider)
}

func (s *soak) entityOf(id body.ID) ecs.Entity { return mirror.Entity(rig.ViewOf(s.p).Bodies.Tag(id)) }

// attach gives the world a new Physics, whose handles are those of the last.
func (s *soak) attach(config ap.Config) {
	config.SleepTime = 0.2
	s.p = rig.Sure(ap.New(&s.world, config))
	rig.Sure(s.p.AddHook(s.hook))
	s.config, s.ids.transform, s.ids.velocity = config, ecs.ComponentID[components.Transform](&s.world), ecs.ComponentID[components.Velocity](&s.world)
	s.ids.rigid, s.ids.collider = ecs.ComponentID[components.RigidBody](&s.world), ecs.ComponentID[components.Collider](&s.world)
	s.ids.joint, s.ids.character = ecs.ComponentID[components.Joint](&s.world), ecs.ComponentID[components.Character](&s.world)
	s.moment, s.touching, s.asleep = nil, map[soakTouch]bool{}, map[ap.BodyID]bool{}
	box, ball := rig.Sure(shape.Box(geom.V(0.5, 0.3, 0.4))), rig.Sure(shape.Sphere(0.4))
	s.shapes, s.materials = nil, []components.MaterialID{0}
	for _, made := range []*shape.Shape{
		box, ball, rig.Sure(shape.Box(geom.V(1.5, 0.1, 1))), rig.Sure(shape.Capsule(0.25, 0.4)),
		rig.Sure(shape.Hull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}, {X: 0.7, Y: 0.7, Z: 0.7}})),
		rig.Sure(shape.Compound([]shape.Child{{Shape: box}, {Shape: ball, Position: geom.V(0.6, 0.2, 0)}})),
		rig.Sure(shape.Cone(0.4, 0.4)), rig.Sure(shape.TaperedCapsule(0.35, 0.2, 0.3)),
	} {
		s.shapes = append(s.shapes, rig.Sure(s.p.AddShape(made)))
	}
	s.softShapes = nil
	for _, made := range rig.SoftShapes() {
		s.softShapes = append(s.softShapes, rig.Sure(s.p.AddShape(made)))
	}
	s.lowCapsule = rig.Sure(s.p.AddShape(rig.Sure(shape.Capsule(0.25, 0.1))))
	s.curve = rig.Sure(s.p.AddShape(rig.Sure(shape.Curve([]geom.Vec3{{X: 2}, {Y: 1, Z: 2}, {X: -2}, {Z: -2}}, true, 0.1))))
	s.floor = rig.Sure(s.p.AddShape(rig.Sure(shape.Box(geom.V(100, 1, 100)))))
	s.terrain = rig.Sure(s.p.AddShape(rig.Sure(shape.Mesh(shape.MeshDef{
		Vertices:  []geom.Vec3{{X: -3, Y: 1, Z: -3}, {X: -3, Y: 1, Z: 3}, {X: 3, Y: 1, Z: 3}, {X: 3, Y: 1, Z: -3}, {Y: 0.1}},
		Triangles: [][3]int32{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}},
	}))))
	for _, m := range []components.Material{
		{Friction: 0.9, RollingResistance: 0.2}, {Friction: 0.4, Restitution: 0.6, Density: 300}, {Friction: 1, SurfaceVelocity: geom.V(0.5, 0, 0)},
		{Friction: 0.5, OneWay: geom.V(0, 1, 0)}, {Friction: 0.5, Editable: true},
	} {
		s.materials = append(s.materials, rig.Sure(s.p.AddMaterial(m)))
	}
	s.must(s.p.SetContactEditor(editContact))
	s.must(s.p.Sync())
}

func editContact(c *ap.ContactEdit) {
	if c.Point.X > 0 {
		c.Disable()
	} else if c.Point.Z > 0 {
		_ = errors.Join(c.SetRestitution(0.5), c.SetSurfaceVelocity(geom.V(0, 0, -1))) // both are in range
	}
}

func (s *soak) buildGround() {
	b := ap.Body{RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: s.terrain}}
	s.ground = []ecs.Entity{rig.Sure(s.p.Spawn(b))}
	b.Collider.Shape, b.Transform.Position.Y = s.floor, -1
	s.ground = append(s.ground, rig.Sure(s.p.Spawn(b)))
}

// reattach turns the thread on or off, which takes a new Physics.
func (s *soak) reattach() {
	config := s.config
	config.Threaded = !config.Threaded
	s.must(s.p.Wait())
	for _, e := range s.visitors() {
		s.world.RemoveEntity(e)
		s.announce(e)
	}
	s.update(s.p.Step) // their joints are lost
	s.must(s.p.Close())
	// A body that has ceased to be a capsule stays an idle character, but cannot become one.
	s.world.Batch().Remove(ecs.All(s.ids.character), s.ids.character)
	for query := s.world.Query(ecs.All(s.ids.joint)); query.Next(); {
		j := (*components.Joint)(query.Get(s.ids.joint))
		j.Broken = j.Broken || j.Type == components.Gear || !s.isBody(j.B) || !j.A.IsZero() && !s.isBody(j.A) // it may have held a visitor
		j.Broken = j.Broken || s.isSoft(j.A) || s.isSoft(j.B)                                                 // a queued joint may rest on a soft body, but a new one is refused
	}
	s.attach(config)
}

func (s *soak) run(steps uint64) {
	// The thread is switched early and back, so that one Physics lives through a long run.
	switches := []uint64{600, 1200}
	for report := steps / 20; s.steps < steps; {
		for range s.dice.IntN(3) {
			s.act()
			s.frame()
		}
		s.act()
		s.rollBack()
		if s.dice.oneIn(200) {
			s.pause()
		}
		s.update(s.p.Step)
		s.must(checkGame(s))
		if len(switches) > 0 && s.steps >= switches[0] {
			s.reattach()
			switches = switches[1:]
		}
		if *soakSteps != 0 && s.steps >= report {
			report += steps / 20
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			fmt.Printf("%s: step %d, %d bodies, heap %d kB\n", s.t.Name(), s.steps, rig.ViewOf(s.p).Bodies.Len(), m.HeapAlloc>>10)
		}
	}
	s.t.Log(s.seen)
	for kind := ap.Begin; kind <= ap.JointLost; kind++ {
		if s.seen[kind] == 0 && steps >= 3000 {
			s.t.Errorf("no %v event came: the test has lost its reach", kind)
		}
	}
	s.world.Reset()
	s.update(s.p.Step)
	if len(s.touching) > 0 {
		s.t.Errorf("%d touches were never closed", len(s.touching))
	}
}

// soakMoment is a snapshot, with what the events had said by then.
type soakMoment struct {
	ap.Snapshot
	hash   uint64
	ground []ecs.Entity
	// props are those that were no bodies.
	props    []ecs.Entity
	touching map[soakTouch]bool
	asleep   map[ap.BodyID]bool
}

// rollBack now and then takes a snapshot, or goes back to the latest.
func (s *soak) rollBack() {
	switch m := s.moment; {
	case s.dice.oneIn(40):
		m = cmp.Or(m, &soakMoment{})
		s.must(s.p.Snapshot(&m.Snapshot))
		m.hash, m.ground, m.touching, m.asleep = rig.Sure(s.p.Hash()), slices.Clone(s.ground), maps.Clone(s.touching), maps.Clone(s.asleep)
		m.props = slices.DeleteFunc(slices.Clone(s.props), func(e ecs.Entity) bool { return !s.alive(e) || s.isBody(e) })
		s.moment = m
	case m != nil && s.dice.oneIn(60):
		s.must(s.p.Wait())
		m.props = slices.DeleteFunc(m.props, func(e ecs.Entity) bool { return !s.alive(e) })
		restored := rig.Sure(s.p.Restore(&m.Snapshot))
		for _, e := range m.props {
			if !s.alive(e) || s.isBody(e) {
				s.must(fmt.Errorf("%v is older than the snapshot, and the restore has killed it or left it a body", e))
			}
		}
		s.touching, s.asleep = maps.Clone(m.touching), maps.Clone(m.asleep)
		s.ground = []ecs.Entity{restored.Entity(m.ground[0]), restored.Entity(m.ground[1])}
		if hash := rig.Sure(s.p.Hash()); hash != m.hash {
			s.must(fmt.Errorf("the hash after a restore is %x, want %x", hash, m.hash))
		}
		s.must(checkRay(s))
	}
}

// pause edits a stopped world until its commands have been applied ahead of their step.
func (s *soak) pause() {
	s.p.SetPaused(true)
	for range 6 {
		bodies := s.with(s.ids.rigid)
		for range 1000 {
			s.allow(s.p.Wake(pick(s.dice, bodies)))
		}
		s.act()
		s.p.SetPaused(true)
		s.frame()
	}
	if waiting := len(rig.ViewOf(s.p).Pending.Commands); waiting > 5000 {
		s.must(fmt.Errorf("%d commands wait in a paused world", waiting))
	}
	s.p.SetPaused(false)
}

// reset empties the world, and now and then gives it new physics before the old is closed.
func (s *soak) reset() {
	old := s.p
	s.must(old.Wait())
	s.world.Reset()
	if s.props = nil; s.moment != nil {
		s.moment.props = nil
	}
	if s.dice.oneIn(2) {
		s.attach(s.config)
		s.must(old.Close())
	}
	s.buildGround()
}

// frame runs from no step to three. It lets the thread finish them but does not take them in, so
// the game's next writes race with older results in a way that a seed reproduces.
func (s *soak) frame() {
	s.update(func() error { return s.p.Update(1 + time.Duration(s.dice.Int64N(int64(3*s.p.StepTime())))) })
	v, finished := rig.ViewOf(s.p), reflect.ValueOf(s.p).Elem().FieldByName("engine").Elem().FieldByName("runner").FieldByName("finished")
	for uint64(finished.Len()) < v.Submitted-v.Taken {
		runtime.Gosched()
	}
}

func (s *soak) update(call func() error) {
	s.t.Helper()
	before := s.p.Steps()
	if err := call(); !s.spoiled {
		s.must(err)
	}
	s.spoiled = false
	s.steps += s.p.Steps() - before
	s.must(s.followEvents())
}

// calm reports whether it is one of the spells in which little is done, so that islands sleep.
func calm(step uint64) bool { return step/100%2 == 1 }

func (s *soak) hook(t *ap.Tick) {
	// Commands that were applied ahead leave work for the step.
	if state := *rig.Private[*sim.State](t, "tick", "state"); s.fault == nil && !state.InputsBegun {
		s.fault = checkState(state)
	}
	d := s.hookDice
	if calm(t.Steps()) || d.IntN(4) != 0 {
		return
	}
	ball := s.p.Shape(s.shapes[1])
	hits := rig.Sure(t.Overlap(nil, ball, components.Transform{Position: d.point()}, ap.Filter{SkipStatic: true}))
	hits = append(hits, rig.Sure(t.ClosestPoint(d.point(), 20, ap.Filter{SkipStatic: true})))
	hits = slices.DeleteFunc(hits, func(h ap.QueryHit) bool { return !h.Found })
	if len(hits) > 0 {
		s.queue(d, t.Commands, hits[0].Body, hits[len(hits)-1].Body)
	}
}
