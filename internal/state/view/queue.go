package view

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Queue holds commands from any goroutine. Only producers with commands waiting cost anything.
type Queue struct {
	view *View
	// mu also keeps IDs from being reserved.
	mu sync.Mutex
	// waiting is in order of numbers.
	waiting, spare []*producer
}

type producer struct {
	number int
	batch  sim.Batch
}

// NewQueue returns a second queue for a view, which its snapshots know nothing of.
func NewQueue(v *View) *Queue { return &Queue{view: v} }

// View returns the view whose IDs the queue reserves.
func (q *Queue) View() *View { return q.view }

// Give checks a command and queues it. If it makes something, Give returns the new ID.
func Give[T any](q *Queue, producer int, op *sim.Op[T], id body.ID, value T) (body.ID, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ids, err := q.view.poolOf(op.IDs), op.Verify(*q.view.Catalog.Current(), value)
	if op.Role != sim.Makes && ids != nil {
		if !ids.Live(id) {
			err = op.IDs.Missing
		}
		if err != nil {
			err = fmt.Errorf("%s %#x: %w", op.IDs.Name, uint64(id), err)
		}
	}
	if err != nil {
		return 0, err
	}
	batch := q.batchOf(producer)
	if err = batch.CheckRoom(); err == nil && op.Role == sim.Makes {
		id, err = ids.reserve()
	}
	if err != nil {
		return 0, err
	}
	op.Add(batch, id, value).Queued = true
	return id, nil
}

func (q *Queue) batchOf(number int) *sim.Batch {
	i, found := slices.BinarySearchFunc(q.waiting, number, func(p *producer, n int) int { return cmp.Compare(p.number, n) })
	if !found {
		if len(q.spare) == 0 {
			q.spare = append(q.spare, new(producer))
		}
		last := len(q.spare) - 1
		q.waiting, q.spare = slices.Insert(q.waiting, i, q.spare[last]), q.spare[:last]
		q.waiting[i].number = number
	}
	return &q.waiting[i].batch
}

// Drain moves every command to the end of a batch, in the order of the producers' numbers.
func (q *Queue) Drain(to *sim.Batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.waiting {
		to.Take(&p.batch)
	}
	q.clear()
}

// clear leaves the spares so that producers who come in the same order get the same buffers.
func (q *Queue) clear() {
	for _, p := range slices.Backward(q.waiting) {
		p.batch.Reset()
		q.spare = append(q.spare, p)
	}
	q.waiting = q.waiting[:0]
}

// Shift restates the commands for a new origin.
func (q *Queue) Shift(to geom.Vec3) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.waiting {
		p.batch.Shift(to)
	}
}

func (q *Queue) isEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting) == 0
}

// Edits counts the commands that make nothing.
func (q *Queue) Edits() (count int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.waiting {
		count += p.batch.Edits()
	}
	return count
}

// setReserved makes the IDs that the producers have reserved live, or dead. It needs the lock.
func (q *Queue) setReserved(live bool) {
	for _, p := range q.waiting {
		for _, c := range p.batch.Commands {
			if about := c.Op.Describe(); about.Role == sim.Makes {
				item := c.ID
				if !live {
					item = 0
				}
				q.view.poolOf(about.IDs).SetLive(c.ID.Slot(), item)
			}
		}
	}
}
