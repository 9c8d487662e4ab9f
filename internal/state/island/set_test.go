package island

import (
	"math/rand/v2"
	"testing"
)

func TestIslandsMatchPlainLabels(t *testing.T) {
	const n = 60
	r := rand.New(rand.NewPCG(1, 2))
	var s Set
	labels := map[int32]int{}
	for step := range 1500 {
		a, b := r.Int32N(n), r.Int32N(n)
		from, haveA := labels[a]
		to, haveB := labels[b]
		switch {
		case !haveA:
			s.Add(a)
			labels[a] = step
		case r.IntN(3) == 0:
			s.Remove(a)
			delete(labels, a)
		case haveB:
			if merged := s.Union(a, b); merged != (from != to) {
				t.Fatalf("step %d: Union reports %v", step, merged)
			}
			for body, label := range labels {
				if label == from {
					labels[body] = to
				}
			}
		}
		sizes := map[int]int{}
		for _, label := range labels {
			sizes[label]++
		}
		if s.Count() != len(sizes) {
			t.Fatalf("step %d: %d islands, want %d", step, s.Count(), len(sizes))
		}
		for body, label := range labels {
			members := map[int32]bool{}
			for member := range s.Bodies(s.Of(body)) {
				members[member] = true
				if labels[member] != label || s.Of(member) != s.Of(body) {
					t.Fatalf("step %d: %d is listed with %d", step, member, body)
				}
			}
			if len(members) != sizes[label] {
				t.Fatalf("step %d: the island of %d has %d bodies, want %d", step, body, len(members), sizes[label])
			}
		}
	}
}
