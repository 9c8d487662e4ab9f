package view_test

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestRestoreRepeatsEveryHashAndEvent(t *testing.T) {
	const steps = 200
	for seed := range *rig.Seeds {
		straight := rig.NewMatch(t, seed, ap.Config{Workers: 1})
		var want []string
		for range steps {
			want = append(want, straight.Advance())
		}

		m, r := rig.NewMatch(t, seed, ap.Config{Workers: 1 + int(seed%2), Threaded: seed%3 == 1}), rand.New(rand.NewPCG(seed, 0))
		var ring [5]rig.Checkpoint
		for i := range ring {
			m.Checkpoint(&ring[i])
		}
		for turn := 0; m.Steps() < steps; turn++ {
			switch c := &ring[r.IntN(len(ring))]; {
			case r.IntN(4) == 0:
				m.Checkpoint(c)
			case r.IntN(25) == 0 && turn < 2*steps:
				// A wrong guess at the inputs, which must leave no trace.
				m.Seed += 1000
				for range r.IntN(12) {
					m.Play()
					m.Advance()
				}
				m.Seed = seed
				m.Rewind(c)
			}
			step := m.Steps()
			m.Same("outcome", m.Advance(), want[step])
		}
	}
}

func TestRestoreNeverReusesAnID(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{})
	var start rig.Checkpoint
	m.Checkpoint(&start)
	seen := map[ap.BodyID]bool{}
	for range 4 {
		for range 30 {
			m.Advance()
		}
		for _, id := range m.Bodies[len(start.Roster.Bodies):] {
			if seen[id] {
				t.Fatalf("%#x was handed out twice", id)
			}
			seen[id] = true
		}
		m.Rewind(&start)
	}
	if len(seen) == 0 {
		t.Fatal("nothing was spawned")
	}
}

func TestRestoreUndoesPlainArcheCalls(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{})
	w := &m.World
	collider, joint, character := ecs.ComponentID[components.Collider](w), ecs.ComponentID[components.Joint](w), ecs.ComponentID[components.Character](w)
	entity := func(place int) ecs.Entity { e, _ := m.Entity(m.Bodies[place]); return e }
	addJoint := func(e ecs.Entity) {
		w.Add(e, joint)
		*rig.MatchPart[components.Joint](m, e) = components.Joint{B: e, JointDef: rig.MatchJoints[4]}
	}
	addJoint(entity(8))
	m.OK(m.Step())
	var c rig.Checkpoint
	m.Checkpoint(&c)
	want := m.Advance()

	for name, change := range map[string]func(){
		"write a static body":      func() { rig.MatchPart[components.Transform](m, entity(0)).Position.Y = 3 },
		"remove a static body":     func() { w.RemoveEntity(entity(1)) },
		"remove a collider":        func() { w.Remove(entity(7), collider) },
		"remove a body and joint":  func() { w.RemoveEntity(entity(8)) },
		"remove a joint's part":    func() { w.Remove(entity(8), joint) },
		"add a joint to a body":    func() { addJoint(entity(7)) },
		"remove a character":       func() { w.RemoveEntity(entity(rig.MatchWalker)) },
		"remove a character's own": func() { w.Remove(entity(rig.MatchWalker), character) },
		"make a character": func() {
			*rig.MatchPart[components.Collider](m, entity(rig.MatchLift)) = components.Collider{Shape: rig.MatchCapsule}
			w.Add(entity(rig.MatchLift), character)
		},
		"remake a body on its entity": func() {
			e := entity(7)
			w.Remove(e, collider)
			m.OK(m.Sync())
			w.Add(e, collider)
			rig.MatchPart[components.Collider](m, e).Shape = rig.MatchSphere
		},
	} {
		for steps := range 2 {
			m.Rewind(&c)
			change()
			for range steps {
				m.OK(m.Step())
			}
			m.Rewind(&c)
			m.Same(name, m.Advance(), want)
		}
	}

	w.Reset()
	m.OK(m.Step())
	restored := rig.Sure(m.Restore(&c.Snapshot))
	m.Roster = c.Roster.Clone()
	if len(restored.Replaced) != len(c.Entities) {
		t.Errorf("%d of %d entities were replaced after a reset", len(restored.Replaced), len(c.Entities))
	}
	m.Same("after a reset", m.Appearance(), c.Appearance)
	m.Same("after a reset", m.Advance(), want)
}

func TestRestoreKeepsTheMomentToDraw(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{})
	e := m.Add(ap.Body{Transform: rig.MatchAt(0, 20, 0), Collider: components.Collider{Shape: rig.MatchSphere}})
	m.OK(m.Update(m.StepTime() * 5 / 2))
	var s ap.Snapshot
	m.OK(m.Snapshot(&s))
	want := m.Interpolated(e)
	m.OK(m.Update(m.StepTime() * 3))
	rig.Sure(m.Restore(&s))
	if got := m.Interpolated(e); got != want || got == m.Transform(e) {
		t.Errorf("drawn at %v, want %v, between two poses", got, want)
	}
}

func TestRestoreRefuses(t *testing.T) {
	m, other := rig.NewMatch(t, 1, ap.Config{}), rig.NewMatch(t, 1, ap.Config{})
	var own, foreign ap.Snapshot
	other.OK(other.Snapshot(&foreign))
	m.Advance()
	want := m.Appearance()
	refused := func(s *ap.Snapshot, why string) {
		t.Helper()
		if _, err := m.Restore(s); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want an error about %q", err, why)
		}
	}
	refused(nil, "empty")
	refused(&own, "empty")
	refused(&foreign, "another world")
	m.OK(m.Snapshot(&own))
	refused(&foreign, "another world")
	query := m.World.Query(ecs.All())
	refused(&own, "locked")
	query.Close()
	m.Same("after refusals", m.Appearance(), want)

	// A buffer may pass from one world to another.
	m.OK(m.Snapshot(&foreign))
	rig.Sure(m.Restore(&foreign))
	m.Same("from a reused buffer", m.Appearance(), want)
	m.OK(m.Close())
	refused(&own, "closed")
}

func TestRestoreBesideProducersAndQueries(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{Threaded: true})
	var others sync.WaitGroup
	others.Go(func() {
		for i := range 300 {
			if id, err := m.Commands(7).Spawn(ap.Body{Transform: rig.MatchAt(float32(i), 50, 0), Collider: components.Collider{Shape: rig.MatchSphere}}); err == nil {
				_ = m.Commands(7).Remove(id)
			}
			rig.Sure(m.Raycast(ap.Ray{Origin: geom.V(0, 5, 0), Direction: geom.V(0, -1, 0)}, ap.Filter{}))
		}
	})
	var s ap.Snapshot
	for range 30 {
		m.OK(m.Snapshot(&s))
		m.OK(m.Update(2 * m.StepTime()))
		rig.Sure(m.Restore(&s))
		m.OK(m.Update(m.StepTime()))
	}
	others.Wait()
	// A load checks that every ID is accounted for.
	rig.Sure(rig.EmptyMatch(t, 1, ap.Config{}).Load(strings.NewReader(string(m.Saved()))))
}

func TestRollbackDoesNotAllocate(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{Workers: 1})
	wall := m.Add(ap.Body{Transform: rig.MatchAt(20, 0, 0), RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: rig.MatchBox}})
	var ring [4]ap.Snapshot
	turn := 0
	frame := func() {
		turn++
		s := &ring[turn%len(ring)]
		m.OK(m.Teleport(wall, rig.MatchAt(20, float32(turn%7), 0)))
		m.OK(m.Snapshot(s))
		m.OK(m.Teleport(wall, rig.MatchAt(21, 0, 0)))
		m.OK(m.Step())
		rig.Sure(m.Restore(s))
	}
	for range 30 {
		m.OK(m.Step())
	}
	for range 12 {
		frame()
	}
	if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
		t.Errorf("%v allocations in a snapshot, a step and a restore", allocations)
	}
}
