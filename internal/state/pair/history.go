package pair

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// history tells which pairs have changed since an image was taken. Most pairs are apart or at rest,
// and then only their manifolds change, so an image that is filled again or restored skips the rest.
type history struct {
	// era is nil until the first image, and is replaced when the clock runs out.
	era *era
	// clock counts the images, and stamps holds its reading at each pair's last change.
	clock  uint32
	stamps []uint32
}

type era struct{ _ byte }

// moment is when an image was taken.
type moment struct {
	era   *era
	clock uint32
}

// Note records a change to a pair or to its cached pose. Workers may note different pairs at once.
func (s *Store) Note(id int32) {
	if h := &s.history; h.era != nil {
		h.stamps[id] = h.clock
	}
}

// MarkTouching sets Touching, and raises no event. p may be a copy of a pair that is gone.
func (s *Store) MarkTouching(p *Pair, touching bool) {
	if p.Touching != touching && s.history.era != nil {
		if id, ok := s.Find(p.ColliderA, p.ColliderB); ok {
			s.Note(id)
		}
	}
	p.Touching = touching
}

func (h *history) reserve(pairs int) {
	if h.era != nil {
		h.stamps = buffer.Extend(h.stamps, pairs)
	}
}

// open starts the record, if need be, and returns the least stamp of the pairs that may have changed since a moment.
func (h *history) open(since moment, pairs int) uint32 {
	if h.era == nil || h.clock == math.MaxUint32 {
		*h = history{era: new(era), stamps: make([]uint32, pairs)}
	}
	if since.era != h.era {
		return 0
	}
	return since.clock
}

func (h *history) tick() moment {
	h.clock++
	return moment{h.era, h.clock}
}
