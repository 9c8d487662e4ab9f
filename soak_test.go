package archipelago

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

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
//	go test -run 'TestSoak/threaded$' -v -timeout 0 . -soak.steps 1000000
func TestSoak(t *testing.T) {
	modes := []struct {
		name   string
		config Config
	}{
		{"inline", Config{Workers: 1}},
		{"threaded", Config{Workers: 2, Threaded: true}},
		{"unscanned", Config{Workers: 1, Threaded: true, NoScan: true}},
	}
	for i, mode := range modes {
		t.Run(mode.name, func(t *testing.T) {
			s := &soak{t: t, world: ecs.NewWorld(16, 4), seen: map[EventKind]int{}}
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
	p              *Physics
	dice, hookDice soakDice
	steps          uint64

	shapes         []components.ShapeID
	floor, terrain components.ShapeID
	materials      []components.MaterialID
	ground         []ecs.Entity
	// spoiled is set once a bad value is in a component, so that an error is due.
	spoiled bool

	// touching and asleep are what the events have said so far.
	touching map[soakTouch]bool
	asleep   map[BodyID]bool
	seen     map[EventKind]int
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

func soakGet[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attach gives the world a new Physics, whose handles are those of the last.
func (s *soak) attach(config Config) {
	config.Hook, config.SleepTime = s.hook, 0.2
	s.p = soakGet(New(&s.world, config))
	s.moment, s.touching, s.asleep = nil, map[soakTouch]bool{}, map[BodyID]bool{}
	box, ball := soakGet(shape.Box(geom.V(0.5, 0.3, 0.4))), soakGet(shape.Sphere(0.4))
	s.shapes, s.materials = nil, []components.MaterialID{0}
	for _, made := range []*shape.Shape{
		box, ball, soakGet(shape.Box(geom.V(1.5, 0.1, 1))), soakGet(shape.Capsule(0.25, 0.4)),
		soakGet(shape.Hull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}, {X: 0.7, Y: 0.7, Z: 0.7}})),
		soakGet(shape.Compound([]shape.Child{{Shape: box}, {Shape: ball, Position: geom.V(0.6, 0.2, 0)}})),
	} {
		s.shapes = append(s.shapes, soakGet(s.p.AddShape(made)))
	}
	s.floor = soakGet(s.p.AddShape(soakGet(shape.Box(geom.V(100, 1, 100)))))
	s.terrain = soakGet(s.p.AddShape(soakGet(shape.Mesh(shape.MeshDef{
		Vertices:  []geom.Vec3{{X: -3, Y: 1, Z: -3}, {X: -3, Y: 1, Z: 3}, {X: 3, Y: 1, Z: 3}, {X: 3, Y: 1, Z: -3}, {Y: 0.1}},
		Triangles: [][3]int32{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}},
	}))))
	for _, m := range []components.Material{
		{Friction: 0.9, RollingResistance: 0.2}, {Friction: 0.4, Restitution: 0.6, Density: 300}, {Friction: 1, SurfaceVelocity: geom.V(0.5, 0, 0)},
	} {
		s.materials = append(s.materials, soakGet(s.p.AddMaterial(m)))
	}
	s.must(s.p.Sync())
}

func (s *soak) buildGround() {
	b := Body{RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: s.terrain}}
	s.ground = []ecs.Entity{soakGet(s.p.Spawn(b))}
	b.Collider.Shape, b.Transform.Position.Y = s.floor, -1
	s.ground = append(s.ground, soakGet(s.p.Spawn(b)))
}

// reattach turns the thread on or off, which takes a new Physics.
func (s *soak) reattach() {
	config := s.p.config
	config.Threaded = !config.Threaded
	s.must(s.p.Close())
	// A body that has ceased to be a capsule stays an idle character, but cannot become one.
	s.world.Batch().Remove(ecs.All(s.p.characters.component), s.p.characters.component)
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
		s.update(s.p.Step)
		s.must(soakCheckGame(s))
		if len(switches) > 0 && s.steps >= switches[0] {
			s.reattach()
			switches = switches[1:]
		}
		if *soakSteps != 0 && s.steps >= report {
			report += steps / 20
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			fmt.Printf("%s: step %d, %d bodies, heap %d kB\n", s.t.Name(), s.steps, s.p.bodies.live, m.HeapAlloc>>10)
		}
	}
	s.t.Log(s.seen)
	for kind := Begin; kind <= JointLost; kind++ {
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
	Snapshot
	hash     uint64
	ground   []ecs.Entity
	touching map[soakTouch]bool
	asleep   map[BodyID]bool
}

// rollBack now and then takes a snapshot, or goes back to the latest.
func (s *soak) rollBack() {
	switch m := s.moment; {
	case s.dice.oneIn(40):
		m = cmp.Or(m, &soakMoment{})
		s.must(s.p.Snapshot(&m.Snapshot))
		m.hash, m.ground, m.touching, m.asleep = soakGet(s.p.Hash()), slices.Clone(s.ground), maps.Clone(s.touching), maps.Clone(s.asleep)
		s.moment = m
	case m != nil && s.dice.oneIn(60):
		restored := soakGet(s.p.Restore(&m.Snapshot))
		s.touching, s.asleep = maps.Clone(m.touching), maps.Clone(m.asleep)
		s.ground = []ecs.Entity{restored.Entity(m.ground[0]), restored.Entity(m.ground[1])}
		if hash := soakGet(s.p.Hash()); hash != m.hash {
			s.must(fmt.Errorf("the hash after a restore is %x, want %x", hash, m.hash))
		}
		s.must(soakCheckRay(s))
	}
}

// frame runs from no step to three. It lets the thread finish them but does not take them in, so
// the game's next writes race with older results in a way that a seed reproduces.
func (s *soak) frame() {
	s.update(func() error { return s.p.Update(1 + time.Duration(s.dice.Int64N(int64(3*s.p.StepTime())))) })
	for r := &s.p.runner; len(r.finished) < r.underWay(); {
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

// soakCalm reports whether it is one of the spells in which little is done, so that islands sleep.
func soakCalm(step uint64) bool { return step/100%2 == 1 }

func (s *soak) hook(t *Tick) {
	if s.fault == nil {
		s.fault = soakCheckState(t.state)
	}
	d := s.hookDice
	if soakCalm(t.Steps()) || d.IntN(4) != 0 {
		return
	}
	ball := s.p.Shape(s.shapes[1])
	hits := soakGet(t.Overlap(nil, ball, components.Transform{Position: d.point()}, Filter{SkipStatic: true}))
	hits = append(hits, soakGet(t.ClosestPoint(d.point(), 20, Filter{SkipStatic: true})))
	hits = slices.DeleteFunc(hits, func(h QueryHit) bool { return !h.Found })
	if len(hits) > 0 {
		s.queue(d, t.Commands, hits[0].Body, hits[len(hits)-1].Body)
	}
}
