package archive

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// builder makes a simulation, and refuses whatever breaks a rule that its steps rely on.
type builder struct {
	*sim.State
	world                 *World
	bodySlots, jointSlots int
}

// Build makes the simulation of a world that was read. Its IDs must have slots below the given
// counts, which the caller has seen that much data for.
func (w *World) Build(catalog sim.Catalog, kernels *kernel.Table, pool *tasks.Pool, bodySlots, jointSlots int) (*sim.State, error) {
	s := builder{sim.New(w.settings, kernels, pool), w, bodySlots, jointSlots}
	s.Catalog, s.Steps, s.Bodies.LastSerial, s.Joints.LastSerial = catalog, w.steps, w.lastSerial, w.lastJointSerial
	for _, part := range []struct {
		name  string
		count int
		add   func(int) error
	}{
		{"body", len(w.bodies), s.addBody}, {"joint", len(w.joints), s.addJoint},
		{"pair", len(w.pairs), s.addPair}, {"character", len(w.characters), s.addCharacter},
	} {
		for i := range part.count {
			if err := part.add(i); err != nil {
				return nil, Invalid(WorldFrame, fmt.Errorf("%s %d: %w", part.name, i, err))
			}
		}
	}
	s.Pairs.Unlist(s.Bodies.IsIdle)
	s.Pairs.MayBeIdle = false
	return s.State, nil
}

func (b *bodyData) kind() (body.Kind, error) {
	switch dynamic := b.rigid.Type == components.Dynamic; {
	case dynamic && b.asleep && !b.moving && !b.arriving:
		return body.Asleep, nil
	case dynamic && !b.asleep && b.moving && !b.arriving:
		return body.Awake, nil
	case b.rigid.Type == components.Kinematic && !b.asleep && !b.needsSplit:
		return body.Kinematic, nil
	case b.rigid.Type == components.Static && !b.asleep && !b.needsSplit && !b.moving && !b.arriving:
		return body.Static, nil
	}
	return 0, fmt.Errorf("its flags are not those of a %v body", b.rigid.Type)
}

func (s builder) addBody(i int) error {
	b := &s.world.bodies[i]
	slot := b.id.Slot()
	kind, err := b.kind()
	switch {
	case err != nil:
		return err
	case b.id == 0 || int(slot) >= s.bodySlots || int(slot) < len(s.Bodies.Slots) && s.Bodies.Slots[slot].ID != 0:
		return fmt.Errorf("ID %#x has no slot of its own", uint64(b.id))
	case b.serial == 0 || b.serial > s.Bodies.LastSerial || i > 0 && b.serial <= s.world.bodies[i-1].serial:
		return fmt.Errorf("serial %d is out of order", b.serial)
	case b.fat.Min.Min(b.fat.Max) != b.fat.Min:
		return fmt.Errorf("the bounds %v are inside out", b.fat)
	}
	s.Bodies.Store.Add(b.id, b.serial, kind)
	s.Fit(slot, b.rigid, b.collider)
	c, row := s.Bodies.At(slot)
	c.Pose[row].Position, c.Pose[row].Rotation = b.pose.Position, b.pose.Rotation
	s.Space.SetFatBounds(slot, b.fat)
	s.Bodies.Slots[slot].Moving, s.Bodies.Slots[slot].Arriving = b.moving, b.arriving
	if b.searching {
		s.Space.Search(slot)
	}
	if kind != body.Static {
		c.Velocity[row], c.Load[row] = b.velocity, b.load
	}
	if !kind.Dynamic() {
		return nil
	}

	if int64(b.island) > int64(i) || s.Bodies.Slots[s.world.bodies[b.island].id.Slot()].Kind != kind {
		return fmt.Errorf("its island is that of body %d, which is younger or in another state", b.island)
	}
	s.Islands.Add(slot)
	s.Islands.Union(s.world.bodies[b.island].id.Slot(), slot)
	if b.needsSplit {
		s.Islands.MarkForSplit(slot)
	}
	return nil
}

var errApart = errors.New("it connects two islands")

func (s builder) apart(a, b int32) bool {
	return a != body.World && s.Bodies.Slots[a].Kind.Dynamic() && s.Bodies.Slots[b].Kind.Dynamic() && s.Islands.Of(a) != s.Islands.Of(b)
}

func (s builder) addJoint(i int) error {
	data := &s.world.joints[i]
	j, slot := joint.Joint{ID: data.id, Serial: data.serial, A: body.World, Def: data.spec.Def}, data.id.Slot()
	var found bool
	if j.B, found = s.Bodies.Find(data.spec.B); found && data.spec.A != 0 {
		j.A, found = s.Bodies.Find(data.spec.A)
	}
	switch _, holds := j.Class(); {
	case j.ID == 0 || int(slot) >= s.jointSlots || int(slot) < len(s.Joints.All) && s.Joints.All[slot].ID != 0:
		return fmt.Errorf("ID %#x has no slot of its own", uint64(j.ID))
	case j.Serial > s.Joints.LastSerial || i > 0 && j.Serial <= s.world.joints[i-1].serial:
		return fmt.Errorf("serial %d is out of order", j.Serial)
	case !found || j.A == j.B:
		return fmt.Errorf("%#x and %#x are not two bodies", uint64(data.spec.A), uint64(data.spec.B))
	case holds && s.apart(j.A, j.B):
		return errApart
	}
	s.Joints.Add(j)
	s.Joints.Rows[slot] = data.row
	s.FitJoint(slot)
	return nil
}

func (s builder) addPair(i int) error {
	data := &s.world.pairs[i]
	a, foundA := s.Bodies.Find(data.a)
	b, foundB := s.Bodies.Find(data.b)
	if _, repeated := s.Pairs.Find(a, b); !foundA || !foundB || a == b || repeated || !s.Pairs.MayPair(a, b) {
		return fmt.Errorf("%#x and %#x are not two bodies that can make a new pair", uint64(data.a), uint64(data.b))
	}
	p := s.Pairs.AddPair(a, b)
	p.Touching = data.touching
	switch count := len(data.manifolds); {
	case p.A != a:
		// A simulation that chose the other body's frame wrote it. The pair starts cold.
		return nil
	case count > int(p.Room) || count > 0 && p.Sensor:
		return fmt.Errorf("it has %d manifolds, which is too many for its bodies", count)
	case count > 0 && s.apart(a, b):
		return errApart
	}
	id, _ := s.Pairs.Find(a, b)
	s.Pairs.CachedPose[id], p.Cache, p.Count = data.cached, data.cache, uint8(len(data.manifolds))
	for m := range data.manifolds {
		s.Pairs.ManifoldsOf(p)[m] = data.manifolds[m].Manifold
		p.Classes |= pair.Classes(data.manifolds[m].class) << (2 * m)
	}
	return nil
}
