package rig

import (
	"errors"
	"flag"
	"slices"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
)

// Seeds is how many matches the tests of rollback and saves try.
var Seeds = flag.Uint64("matches", 4, "how many seeds the tests of rollback and saves try")

// Checkpoint is a moment of a match, and what it looked like.
type Checkpoint struct {
	Snapshot   ap.Snapshot
	Roster     Roster
	Appearance string
	Entities   []ecs.Entity
}

// Checkpoint takes a snapshot.
func (m *Match) Checkpoint(c *Checkpoint) {
	m.OK(m.Snapshot(&c.Snapshot))
	c.Roster, c.Appearance, c.Entities = m.Clone(), m.Appearance(), m.Entities()
}

// Rewind restores a checkpoint, and checks what the game is told.
func (m *Match) Rewind(c *Checkpoint) {
	m.TB.Helper()
	before, later := m.Entities(), m.Bodies
	restored := Sure(m.Restore(&c.Snapshot))
	m.Roster = c.Roster.Clone()
	m.Same("after Restore", m.Appearance(), c.Appearance)

	after := m.Entities()
	if len(after) != len(c.Entities) {
		m.TB.Fatalf("seed %d: %d entities after Restore, want %d", m.Seed, len(after), len(c.Entities))
	}
	for _, old := range c.Entities {
		if e := restored.Entity(old); !slices.Contains(after, e) || slices.Contains(before, old) && e != old {
			m.TB.Fatalf("seed %d: %v came back as %v", m.Seed, old, e)
		}
	}
	for _, e := range before {
		if slices.Contains(after, e) == slices.Contains(restored.Removed, e) {
			m.TB.Fatalf("seed %d: %v must be either alive or listed as removed", m.Seed, e)
		}
	}
	for _, id := range later {
		if !slices.Contains(m.Bodies, id) && !errors.Is(m.Commands(0).Wake(id), ap.ErrNoBody) {
			m.TB.Fatalf("seed %d: the ID %#x of an undone spawn is live", m.Seed, id)
		}
	}
}
