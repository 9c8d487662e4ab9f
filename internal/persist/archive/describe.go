package archive

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// WriteWorld writes a frame of a simulation that is between two steps.
func WriteWorld(w *wire.Writer, s *sim.State) {
	world := World{settings: s.Settings, steps: s.Steps, lastSerial: s.Bodies.LastSerial, lastJointSerial: s.Joints.LastSerial}
	world.characters = s.Characters
	world.describeBodies(s)
	world.describeJoints(s)
	world.describePairs(s)
	world.Code(w.Begin(WorldFrame), &s.Catalog)
	w.End()
}

func (w *World) describeBodies(s *sim.State) {
	slots := slices.DeleteFunc(slices.Clone(s.Bodies.Slots), func(at body.Slot) bool { return at.Kind == body.None })
	slices.SortFunc(slots, func(a, b body.Slot) int { return cmp.Compare(a.Serial, b.Serial) })
	// oldest holds, for each island, the index of its first body from 1.
	oldest := make([]uint32, len(s.Islands.All))
	w.bodies = make([]bodyData, len(slots))
	for i, at := range slots {
		slot, b := at.ID.Slot(), &w.bodies[i]
		c, row := s.Bodies.At(slot)
		*b = bodyData{
			id: at.ID, serial: at.Serial, rigid: c.Rigid[row], collider: c.Collider[row],
			pose: geom.Pose{Position: c.Pose[row].Position, Rotation: c.Pose[row].Rotation}, fat: s.Bodies.FatBounds(slot),
			searching: at.Searching, asleep: at.Kind == body.Asleep, moving: at.Moving, arriving: at.Arriving,
		}
		if at.Kind != body.Static {
			b.velocity, b.load = c.Velocity[row], c.Load[row]
		}
		if at.Kind.Dynamic() {
			island := s.Islands.Of(slot)
			oldest[island] = cmp.Or(oldest[island], uint32(i+1))
			b.island, b.needsSplit = oldest[island]-1, s.Islands.All[island].NeedsSplit
		}
	}
}

func (w *World) describeJoints(s *sim.State) {
	for slot := range s.Joints.All {
		j := &s.Joints.All[slot]
		if j.ID == 0 {
			continue
		}
		spec := joint.Spec{B: s.Bodies.Slots[j.B].ID, Def: j.Def}
		if j.A != body.World {
			spec.A = s.Bodies.Slots[j.A].ID
		}
		w.joints = append(w.joints, jointData{j.ID, j.Serial, spec, s.Joints.Rows[slot]})
	}
	slices.SortFunc(w.joints, func(a, b jointData) int { return cmp.Compare(a.serial, b.serial) })
}

func (w *World) describePairs(s *sim.State) {
	var entries []pair.Entry
	for id := range s.Pairs.All {
		if p := &s.Pairs.All[id]; p.Live() {
			entries = append(entries, pair.Entry{Key: s.Bodies.Key(p.A, p.B), Pair: int32(id)})
		}
	}
	slices.SortFunc(entries, func(a, b pair.Entry) int { return cmp.Compare(a.Key, b.Key) })
	w.pairs = make([]pairData, len(entries))
	for i, e := range entries {
		p, to := &s.Pairs.All[e.Pair], &w.pairs[i]
		*to = pairData{a: s.Bodies.Slots[p.A].ID, b: s.Bodies.Slots[p.B].ID, touching: p.Touching, cached: s.Pairs.CachedPose[e.Pair], cache: p.Cache}
		for m, manifold := range s.Pairs.ManifoldsOf(p) {
			to.manifolds = append(to.manifolds, manifoldData{p.Classes.At(m), manifold})
		}
	}
}
