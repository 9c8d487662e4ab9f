package island

import "github.com/archipelago-physics/archipelago/internal/base/buffer"

// Image is a copy of a Set. Its size follows the number of bodies in islands, not their slots.
type Image struct {
	all     []Island
	unused  []int32
	members []placed
}

type placed struct {
	body int32
	member
}

// Capture copies the set.
func (s *Set) Capture(to *Image) {
	buffer.Copy(&to.all, s.All)
	buffer.Copy(&to.unused, s.unused)
	to.members = to.members[:0]
	for id := range s.All {
		for body := range s.Bodies(int32(id)) {
			to.members = append(to.members, placed{body, *s.members.At(body)})
		}
	}
}

// Restore makes the set what it was.
func (s *Set) Restore(from *Image) {
	s.Changed = true
	buffer.Copy(&s.All, from.all)
	buffer.Copy(&s.unused, from.unused)
	s.unused = buffer.Reserve(s.unused, len(s.All))
	for _, m := range from.members {
		*s.members.At(m.body) = m.member
	}
}
