package archipelago_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

var matchSeeds = flag.Uint64("matches", 4, "how many seeds the tests of rollback and saves try")

// checkpoint is a moment of a match, and what it looked like.
type checkpoint struct {
	snapshot   ap.Snapshot
	roster     roster
	appearance string
	entities   []ecs.Entity
}

func (m *match) checkpoint(c *checkpoint) {
	m.ok(m.Snapshot(&c.snapshot))
	c.roster, c.appearance, c.entities = m.clone(), m.appearance(), m.entities()
}

// rewind restores a checkpoint, and checks what the game is told.
func (m *match) rewind(c *checkpoint) {
	m.tb.Helper()
	before, later := m.entities(), m.bodies
	restored := sure(m.Restore(&c.snapshot))
	m.roster = c.roster.clone()
	m.same("after Restore", m.appearance(), c.appearance)

	after := m.entities()
	if len(after) != len(c.entities) {
		m.tb.Fatalf("seed %d: %d entities after Restore, want %d", m.seed, len(after), len(c.entities))
	}
	for _, old := range c.entities {
		if e := restored.Entity(old); !slices.Contains(after, e) || slices.Contains(before, old) && e != old {
			m.tb.Fatalf("seed %d: %v came back as %v", m.seed, old, e)
		}
	}
	for _, e := range before {
		if slices.Contains(after, e) == slices.Contains(restored.Removed, e) {
			m.tb.Fatalf("seed %d: %v must be either alive or listed as removed", m.seed, e)
		}
	}
	for _, id := range later {
		if !slices.Contains(m.bodies, id) && !errors.Is(m.Commands(0).Wake(id), ap.ErrNoBody) {
			m.tb.Fatalf("seed %d: the ID %#x of an undone spawn is live", m.seed, id)
		}
	}
}

func TestRestoreRepeatsEveryHashAndEvent(t *testing.T) {
	const steps = 200
	for seed := range *matchSeeds {
		straight := newMatch(t, seed, ap.Config{Workers: 1})
		var want []string
		for range steps {
			want = append(want, straight.advance())
		}

		m, r := newMatch(t, seed, ap.Config{Workers: 1 + int(seed%2), Threaded: seed%3 == 1}), rand.New(rand.NewPCG(seed, 0))
		var ring [5]checkpoint
		for i := range ring {
			m.checkpoint(&ring[i])
		}
		for turn := 0; m.Steps() < steps; turn++ {
			switch c := &ring[r.IntN(len(ring))]; {
			case r.IntN(4) == 0:
				m.checkpoint(c)
			case r.IntN(25) == 0 && turn < 2*steps:
				// A wrong guess at the inputs, which must leave no trace.
				m.seed += 1000
				for range r.IntN(12) {
					m.play()
					m.advance()
				}
				m.seed = seed
				m.rewind(c)
			}
			step := m.Steps()
			m.same("outcome", m.advance(), want[step])
		}
	}
}

func TestRestoreNeverReusesAnID(t *testing.T) {
	m := newMatch(t, 1, ap.Config{})
	var start checkpoint
	m.checkpoint(&start)
	seen := map[ap.BodyID]bool{}
	for range 4 {
		for range 30 {
			m.advance()
		}
		for _, id := range m.bodies[len(start.roster.bodies):] {
			if seen[id] {
				t.Fatalf("%#x was handed out twice", id)
			}
			seen[id] = true
		}
		m.rewind(&start)
	}
	if len(seen) == 0 {
		t.Fatal("nothing was spawned")
	}
}

func TestRestoreUndoesPlainArcheCalls(t *testing.T) {
	m := newMatch(t, 1, ap.Config{})
	w := &m.world
	collider, joint, character := ecs.ComponentID[components.Collider](w), ecs.ComponentID[components.Joint](w), ecs.ComponentID[components.Character](w)
	entity := func(place int) ecs.Entity { e, _ := m.Entity(m.bodies[place]); return e }
	addJoint := func(e ecs.Entity) {
		w.Add(e, joint)
		*matchPart[components.Joint](m, e) = components.Joint{B: e, JointDef: matchJoints[4]}
	}
	addJoint(entity(8))
	m.ok(m.Step())
	var c checkpoint
	m.checkpoint(&c)
	want := m.advance()

	for name, change := range map[string]func(){
		"write a static body":      func() { matchPart[components.Transform](m, entity(0)).Position.Y = 3 },
		"remove a static body":     func() { w.RemoveEntity(entity(1)) },
		"remove a collider":        func() { w.Remove(entity(7), collider) },
		"remove a body and joint":  func() { w.RemoveEntity(entity(8)) },
		"remove a joint's part":    func() { w.Remove(entity(8), joint) },
		"add a joint to a body":    func() { addJoint(entity(7)) },
		"remove a character":       func() { w.RemoveEntity(entity(matchWalker)) },
		"remove a character's own": func() { w.Remove(entity(matchWalker), character) },
		"make a character": func() {
			*matchPart[components.Collider](m, entity(matchLift)) = components.Collider{Shape: matchCapsule}
			w.Add(entity(matchLift), character)
		},
		"remake a body on its entity": func() {
			e := entity(7)
			w.Remove(e, collider)
			m.ok(m.Sync())
			w.Add(e, collider)
			matchPart[components.Collider](m, e).Shape = matchSphere
		},
	} {
		for steps := range 2 {
			m.rewind(&c)
			change()
			for range steps {
				m.ok(m.Step())
			}
			m.rewind(&c)
			m.same(name, m.advance(), want)
		}
	}

	w.Reset()
	m.ok(m.Step())
	restored := sure(m.Restore(&c.snapshot))
	m.roster = c.roster.clone()
	if len(restored.Replaced) != len(c.entities) {
		t.Errorf("%d of %d entities were replaced after a reset", len(restored.Replaced), len(c.entities))
	}
	m.same("after a reset", m.appearance(), c.appearance)
	m.same("after a reset", m.advance(), want)
}

func TestRestoreKeepsTheMomentToDraw(t *testing.T) {
	m := newMatch(t, 1, ap.Config{})
	e := m.spawn(ap.Body{Transform: matchAt(0, 20, 0), Collider: components.Collider{Shape: matchSphere}})
	m.ok(m.Update(m.StepTime() * 5 / 2))
	var s ap.Snapshot
	m.ok(m.Snapshot(&s))
	want := m.Interpolated(e)
	m.ok(m.Update(m.StepTime() * 3))
	sure(m.Restore(&s))
	if got := m.Interpolated(e); got != want || got == m.Transform(e) {
		t.Errorf("drawn at %v, want %v, between two poses", got, want)
	}
}

func TestRestoreRefuses(t *testing.T) {
	m, other := newMatch(t, 1, ap.Config{}), newMatch(t, 1, ap.Config{})
	var own, foreign ap.Snapshot
	other.ok(other.Snapshot(&foreign))
	m.advance()
	want := m.appearance()
	refused := func(s *ap.Snapshot, why string) {
		t.Helper()
		if _, err := m.Restore(s); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want an error about %q", err, why)
		}
	}
	refused(nil, "empty")
	refused(&own, "empty")
	refused(&foreign, "another world")
	m.ok(m.Snapshot(&own))
	refused(&foreign, "another world")
	query := m.world.Query(ecs.All())
	refused(&own, "locked")
	query.Close()
	m.same("after refusals", m.appearance(), want)

	// A buffer may pass from one world to another.
	m.ok(m.Snapshot(&foreign))
	sure(m.Restore(&foreign))
	m.same("from a reused buffer", m.appearance(), want)
	m.ok(m.Close())
	refused(&own, "closed")
}

func TestRestoreBesideProducersAndQueries(t *testing.T) {
	m := newMatch(t, 1, ap.Config{Threaded: true})
	var others sync.WaitGroup
	others.Go(func() {
		for i := range 300 {
			if id, err := m.Commands(7).Spawn(ap.Body{Transform: matchAt(float32(i), 50, 0), Collider: components.Collider{Shape: matchSphere}}); err == nil {
				_ = m.Commands(7).Remove(id)
			}
			sure(m.Raycast(ap.Ray{Origin: geom.V(0, 5, 0), Direction: geom.V(0, -1, 0)}, ap.Filter{}))
		}
	})
	var s ap.Snapshot
	for range 30 {
		m.ok(m.Snapshot(&s))
		m.ok(m.Update(2 * m.StepTime()))
		sure(m.Restore(&s))
		m.ok(m.Update(m.StepTime()))
	}
	others.Wait()
	// A load checks that every ID is accounted for.
	sure(emptyMatch(t, 1, ap.Config{}).Load(strings.NewReader(string(m.save()))))
}

func TestRollbackDoesNotAllocate(t *testing.T) {
	m := newMatch(t, 1, ap.Config{Workers: 1})
	wall := m.spawn(ap.Body{Transform: matchAt(20, 0, 0), RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: matchBox}})
	var ring [4]ap.Snapshot
	turn := 0
	frame := func() {
		turn++
		s := &ring[turn%len(ring)]
		m.ok(m.Teleport(wall, matchAt(20, float32(turn%7), 0)))
		m.ok(m.Snapshot(s))
		m.ok(m.Teleport(wall, matchAt(21, 0, 0)))
		m.ok(m.Step())
		sure(m.Restore(s))
	}
	for range 30 {
		m.ok(m.Step())
	}
	for range 12 {
		frame()
	}
	if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
		t.Errorf("%v allocations in a snapshot, a step and a restore", allocations)
	}
}
