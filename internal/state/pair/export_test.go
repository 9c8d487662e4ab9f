package pair

import "math"

// Differs returns the number of a pair that an image does not hold as the store does, or −1.
func (m *Image) Differs(s *Store) int {
	for id := range s.All {
		if m.all[id] != s.All[id] || m.cached[id] != s.CachedPose[id] {
			return id
		}
	}
	return -1
}

// AgeClock leaves room for so many more images in the store's era.
func (s *Store) AgeClock(left uint32) { s.history.clock = math.MaxUint32 - left }
