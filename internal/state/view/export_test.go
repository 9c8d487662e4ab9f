package view

import "github.com/archipelago-physics/archipelago/internal/state/sim"

// IDs returns the allocator of a kind of thing.
func (v *View) IDs(space *sim.IDSpace) *pool { return v.poolOf(space) }

// Batch returns a producer's commands.
func (q *Queue) Batch(producer int) *sim.Batch { return q.batchOf(producer) }

// Producers counts those that the queue keeps anything for.
func (q *Queue) Producers() int { return len(q.waiting) + len(q.spare) }
