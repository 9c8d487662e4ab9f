package watch

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// maxWaiting bounds the requests that wait, and with them the work of one Update.
const maxWaiting = 16

var (
	errCrowded = errors.New("too many requests are waiting: close some of the viewer's pages")
	errIdle    = errors.New("the game is busy, or does not call Viewer.Update")
)

// mailbox carries work from the handlers to the game's goroutine.
type mailbox struct {
	mu      sync.Mutex
	waiting []*letter
}

type letter struct {
	work func() error
	done chan error
}

// send has the game's goroutine do some work, and waits for it. If ctx ends before the work has
// begun, it is never done.
func (m *mailbox) send(ctx context.Context, work func() error) error {
	l := &letter{work, make(chan error, 1)}
	if !m.post(l) {
		return errCrowded
	}
	select {
	case err := <-l.done:
		return err
	case <-ctx.Done():
		if m.withdraw(l) {
			return errIdle
		}
		return <-l.done
	}
}

func (m *mailbox) post(l *letter) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.waiting) == maxWaiting {
		return false
	}
	m.waiting = append(m.waiting, l)
	return true
}

func (m *mailbox) withdraw(l *letter) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.Index(m.waiting, l)
	if i >= 0 {
		m.waiting = slices.Delete(m.waiting, i, i+1)
	}
	return i >= 0
}

// deliver does the work that is waiting now, in the order in which it came.
func (m *mailbox) deliver() {
	m.mu.Lock()
	letters := m.waiting
	m.waiting = nil
	m.mu.Unlock()
	for _, l := range letters {
		l.done <- l.work()
	}
}
