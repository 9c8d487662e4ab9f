package ecs

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Each body carries its serial in a column, so a row that goes astray shows.
func checkRows(t *testing.T, s *Store, kinds []body.Kind) {
	t.Helper()
	for slot, kind := range kinds {
		at := s.table.Slots[slot]
		c, row := s.table.At(int32(slot))
		identity := (*body.Identity)(s.world.Get(c.Identity[row].Entity, s.ids[kind][0]))
		if at.Kind != kind || at.Moving != (kind == body.Awake) || identity != &c.Identity[row] ||
			identity.Slot != int32(slot) || c.Travel[row].Move.X != float32(at.Serial) {
			t.Fatalf("slot %d should be of kind %d: it is %+v, with the row %+v", slot, kind, at, c.Identity[row])
		}
	}
}

func TestColumnsFollowArcheThroughBulkChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, awake := range []int{0, 3, 2000} {
		s := NewStore(&body.Table{})
		kinds := make([]body.Kind, 3000+awake)
		for slot := range kinds {
			kinds[slot] = body.Awake
			s.Add(body.MakeID(int32(slot), 1), uint32(slot+1), body.Awake)
			s.table.Of[body.Awake].Travel[slot].Move.X = float32(slot + 1)
		}
		for i, slot := range r.Perm(len(kinds))[awake:] {
			if i == 10 {
				if s.WakeAll() {
					t.Fatal("ten bodies were moved in bulk")
				}
				s.Reserve(body.Asleep, 2*len(kinds))
				s.Reserve(body.Awake, 2*len(kinds))
				checkRows(t, s, kinds)
			}
			kinds[slot] = body.Asleep
			s.Move(int32(slot), body.Asleep)
		}
		checkRows(t, s, kinds)
		if !s.WakeAll() {
			t.Fatal("3,000 bodies were not moved in bulk")
		}
		for slot := range kinds {
			kinds[slot] = body.Awake
		}
		checkRows(t, s, kinds)
	}
}

func TestReservedRowsNeedNoGrowth(t *testing.T) {
	const bodies = 1000
	s := NewStore(&body.Table{})
	for slot := range int32(bodies) {
		s.Add(body.MakeID(slot, 1), uint32(slot+1), body.Awake)
	}
	s.Reserve(body.Asleep, bodies)
	s.Move(0, body.Asleep)
	first := &s.table.Of[body.Asleep].Pose[0]
	for slot := range int32(bodies) {
		s.Move(slot, body.Asleep)
	}
	if first != &s.table.Of[body.Asleep].Pose[0] {
		t.Error("the archetype grew")
	}
}
