package archipelago

import (
	"sync"

	"github.com/archipelago-physics/archipelago/engine"
)

// scratch holds the lists that the engine fills, before they are restated in entities.
type scratch struct {
	hits    lists[engine.QueryHit]
	touches lists[engine.Touch]
	bodies  lists[BodyID]
	islands lists[engine.Island]
}

// lists lends a list to each goroutine. A sync.Pool would drop them, and so make a query allocate.
type lists[T any] struct {
	mu    sync.Mutex
	spare [][]T
}

func (l *lists[T]) take() (list []T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.spare) - 1; last >= 0 {
		list, l.spare = l.spare[last], l.spare[:last]
	}
	return list
}

func (l *lists[T]) give(list []T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spare = append(l.spare, list[:0])
}

// convert appends to dst what fill appends to a borrowed list.
func convert[From, To any](l *lists[From], dst []To, fill func([]From) ([]From, error), restate func(From) To) ([]To, error) {
	list, err := fill(l.take())
	for _, item := range list {
		dst = append(dst, restate(item))
	}
	l.give(list)
	return dst, err
}
