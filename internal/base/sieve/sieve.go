// Package sieve has all workers look for the few items of a list that one must then deal with in order.
package sieve

import (
	"context"
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/tasks"
)

// A task tests taskWords words of items, whose bits fill two cache lines.
const word, taskWords = 64, 16

// Sieve remembers which items passed its test.
type Sieve struct {
	pool   *tasks.Pool
	labels *context.Context
	items  int
	words  []uint64
	task   func(worker, index int)
}

// New returns a sieve. test is given up to 64 items, and returns a bit for each, the lowest for first.
// labels points at the profiler labels of the moment.
func New(pool *tasks.Pool, labels *context.Context, test func(first, end int) uint64) *Sieve {
	s := &Sieve{pool: pool, labels: labels}
	s.task = func(_, index int) {
		first, end := buffer.Block(len(s.words), taskWords, index)
		for i := first; i < end; i++ {
			s.words[i] = test(buffer.Block(s.items, word, i))
		}
	}
	return s
}

// Reserve makes room for so many items.
func (s *Sieve) Reserve(items int) { s.words = buffer.Reserve(s.words, buffer.Blocks(items, word)) }

// Run tests the items from 0 to n−1, and reports whether any passed.
func (s *Sieve) Run(n int) (some bool) {
	s.items, s.words = n, buffer.Resize(s.words, buffer.Blocks(n, word))
	s.pool.ForLabelled(*s.labels, buffer.Blocks(len(s.words), taskWords), s.task)
	for _, w := range s.words {
		if w != 0 {
			return true
		}
	}
	return false
}

// Passed yields the items that passed, in order.
func (s *Sieve) Passed(yield func(int) bool) {
	for i, w := range s.words {
		for ; w != 0; w &= w - 1 {
			if !yield(i*word + bits.TrailingZeros64(w)) {
				return
			}
		}
	}
}
