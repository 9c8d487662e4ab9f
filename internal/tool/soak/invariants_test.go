package soak

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// checkState returns the first invariant of the simulation that does not hold.
func checkState(s *sim.State) error {
	return cmp.Or(checkColumns(s), checkIslands(s), checkBroadPhase(s), checkAttached(s), checkActive(s), checkSoft(s))
}

// checkColumns compares the columns with arche's storage, and wants their numbers finite.
func checkColumns(s *sim.State) error {
	world := (*ecs.World)(reflect.ValueOf(s.Bodies.Store).Elem().FieldByName("world").Addr().UnsafePointer())
	rows := 0
	for kind := range s.Bodies.Of {
		c := &s.Bodies.Of[kind]
		rows += len(c.Identity)
		for name, column := range reflect.ValueOf(c).Elem().Fields() {
			id := ecs.TypeID(world, column.Type().Elem())
			for row := range column.Len() {
				if world.Get(c.Identity[row].Entity, id) != column.Index(row).Addr().UnsafePointer() {
					return fmt.Errorf("row %d of %s in archetype %d is not arche's", row, name.Name, kind)
				}
			}
		}
		for row, identity := range c.Identity {
			if at := s.Bodies.Slots[identity.Slot]; int(at.Kind) != kind || int(at.Row) != row {
				return fmt.Errorf("row %d of archetype %d is in slot %+v", row, kind, at)
			}
			pose := &c.Pose[row]
			finite := pose.Position.IsFinite() && geom.Abs(pose.Rotation.Dot(pose.Rotation)-1) < 1e-3
			if !finite || c.Velocity != nil && (!c.Velocity[row].Linear.IsFinite() || !c.Velocity[row].Angular.IsFinite()) {
				return fmt.Errorf("slot %d is not finite: %+v", identity.Slot, *pose)
			}
		}
	}
	query := world.Query(ecs.All())
	defer query.Close()
	if query.Count() != rows {
		return fmt.Errorf("arche has %d bodies, and the columns %d", query.Count(), rows)
	}
	return nil
}

// checkIslands searches the whole graph of contacts and joints.
func checkIslands(s *sim.State) error {
	slots := s.Bodies.Slots
	neighbours := make([][]int32, len(slots))
	connect := func(a, b int32) { neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a) }
	for i := range s.Pairs.All {
		if p := &s.Pairs.All[i]; p.Live() && p.Count > 0 {
			connect(p.A, p.B)
		}
	}
	for i := range s.Links.All {
		if j := &s.Links.All[i]; j.ID != 0 && j.A != body.World && j.Holds {
			connect(j.A, j.B)
		}
	}
	for _, v := range vehicle.Of(s).All {
		for _, w := range v.Wheels {
			if w.Ground != 0 && slots[w.Ground.Slot()].Kind.Dynamic() {
				connect(v.Body(), w.Ground.Slot())
			}
		}
	}
	for _, b := range soft.Of(s).All {
		for _, id := range b.Partners {
			connect(b.Slot(), id.Slot())
		}
	}
	reached, counted := make([]bool, len(slots)), map[int32]int32{}
	for start, at := range slots {
		if !at.Kind.Dynamic() || reached[start] {
			continue
		}
		reached[start] = true
		found, number := []int32{int32(start)}, s.Islands.Of(int32(start))
		for i := 0; i < len(found); i++ {
			for _, next := range neighbours[found[i]] {
				switch {
				case at.Kind == body.Asleep && slots[next].Moving:
					return fmt.Errorf("sleeper %d touches the moving body %d", found[i], next)
				case !slots[next].Kind.Dynamic():
				case s.Islands.Of(next) != number || slots[next].Kind != at.Kind:
					return fmt.Errorf("%d and %d are connected, but not in one island and state", found[i], next)
				case !reached[next]:
					reached[next], found = true, append(found, next)
				}
			}
		}
		counted[number] += int32(len(found))
		if island := s.Islands.All[number]; !island.NeedsSplit && int(island.Size) != len(found) {
			return fmt.Errorf("the whole island of %d has %d bodies, and a search finds %d", start, island.Size, len(found))
		}
	}
	for number, island := range s.Islands.All {
		if island.Size != counted[int32(number)] {
			return fmt.Errorf("island %d has %d bodies, and %d name it", number, island.Size, counted[int32(number)])
		}
	}
	return nil
}

func checkBroadPhase(s *sim.State) error {
	slots := s.Bodies.Slots
	for a := range int32(len(slots)) {
		if slots[a].Kind == body.None {
			continue
		}
		fat := s.Bodies.FatBounds(a)
		rounding := 1e-3 + 1e-6*fat.Center().Length()
		inTree, treeHas := s.Space.Tree.Box(a)
		inGrid, gridHas := s.Space.Statics.Grid.Box(a)
		if gridHas != (slots[a].Kind == body.Static) || treeHas == gridHas || treeHas && inTree != fat || gridHas && inGrid != fat {
			return fmt.Errorf("slot %d has bounds %v, but %v in the tree and %v in the grid", a, fat, inTree, inGrid)
		}
		shown, _ := s.Body(a, false)
		pose := shown.Pose
		for _, dir := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			far := pose.Apply((*shape.Shape)(shown.Shape).Support(pose.Rotation.Unrotate(dir)))
			if !fat.Expand(rounding).Contains(geom.AABB{Min: far, Max: far}) {
				return fmt.Errorf("slot %d reaches %v, outside its fat bounds %v", a, far, fat)
			}
		}
		for b := range a {
			// A body that has left its bounds in this step looks for pairs in the next.
			if slots[b].Kind == body.None || slots[a].Searching || slots[b].Searching || !fat.Expand(-rounding).Overlaps(s.Bodies.FatBounds(b)) {
				continue
			}
			if _, paired := s.Pairs.Find(a, b); paired != s.Pairs.MayPair(a, b) {
				return fmt.Errorf("slots %d and %d overlap: paired is %v, and should not be", a, b, paired)
			}
		}
	}
	return nil
}

func checkActive(s *sim.State) error {
	active := map[int32]bool{}
	for i, e := range s.Pairs.Active {
		p := &s.Pairs.All[e.Pair]
		if i > 0 && e.Key <= s.Pairs.Active[i-1].Key {
			return fmt.Errorf("active pair %d is out of order", i)
		}
		if !p.Live() && e.Count == 0 || p.Live() && !p.Listed {
			continue // it has parted or is idle, and leaves with the next merge
		}
		if !p.Live() || e.A != p.A || e.B != p.B || e.Count != p.Count || e.First != p.First || e.Key != s.Bodies.KeyOf(p.ColliderA, p.ColliderB) {
			return fmt.Errorf("active pair %+v is not %+v", e, *p)
		}
		active[e.Pair] = true
	}
	for i := range s.Pairs.All {
		if p := &s.Pairs.All[i]; p.Live() && (active[int32(i)] == s.Bodies.IsIdle(p.A, p.B) || p.Listed != active[int32(i)]) {
			return fmt.Errorf("pair %d-%d: active %v, listed %v, idle %v", p.A, p.B, active[int32(i)], p.Listed, s.Bodies.IsIdle(p.A, p.B))
		}
	}
	return nil
}

// soakTouch names a touch or a sensor's overlap.
type soakTouch struct {
	a, b      ap.BodyID
	sensor    bool
	colliders [2]ap.ColliderID
}

func touchOf(a, b ap.BodyID, sensor bool, colliderA, colliderB ap.ColliderID) soakTouch {
	if sensor || a < b {
		return soakTouch{a, b, sensor, [2]ap.ColliderID{colliderA, colliderB}}
	}
	return soakTouch{b, a, false, [2]ap.ColliderID{colliderB, colliderA}}
}

// followEvents wants every event to change what the earlier ones have said.
func (s *soak) followEvents() error {
	for _, e := range s.p.Events() {
		s.seen[e.Kind]++
		touch := touchOf(e.BodyA, e.BodyB, e.Kind == ap.Enter || e.Kind == ap.Exit, e.ColliderIDA, e.ColliderIDB)
		ok := true
		switch e.Kind {
		case ap.Begin, ap.Enter:
			ok, s.touching[touch] = !s.touching[touch], true
		case ap.End, ap.Exit:
			ok = s.touching[touch]
			delete(s.touching, touch)
		case ap.Sleep:
			ok, s.asleep[e.BodyA] = !s.asleep[e.BodyA], true
		case ap.Wake:
			ok = s.asleep[e.BodyA]
			delete(s.asleep, e.BodyA)
		case ap.Hit:
			ok = e.Contact.Point.IsFinite() && geom.Abs(e.Contact.Normal.Length()-1) < 1e-3 && e.Contact.Impulse >= 0
		}
		if !ok {
			return fmt.Errorf("%+v does not follow from the events before it", e)
		}
	}
	return nil
}

// checkGame compares the game's world and events with the simulation, when no step is under way.
func checkGame(s *soak) error {
	p, state := s.p, rig.StateOf(s.p)
	if err := cmp.Or(s.fault, checkSensed(s), checkJoints(s), checkColliders(s)); err != nil {
		return err
	}
	touches, bodies := map[soakTouch]bool{}, 0
	for i := range state.Pairs.All {
		if pair := &state.Pairs.All[i]; pair.Live() && pair.Touching {
			a, b := pair.SensorFirst()
			bodyOf := func(collider int32) ap.BodyID { return ap.BodyID(state.Bodies.Slots[state.Bodies.BodyOf(collider)].ID) }
			touches[touchOf(bodyOf(a), bodyOf(b), pair.Sensor, state.Bodies.IDOf(a), state.Bodies.IDOf(b))] = true
		}
	}
	for _, c := range character.Of(state).All {
		for _, t := range c.Touches.All() {
			touches[touchOf(ap.BodyID(c.ID), ap.BodyID(t.Other), false, 0, 0)] = true
		}
	}
	if !maps.Equal(touches, s.touching) {
		return fmt.Errorf("the events have opened %v, and the simulation has %v", s.touching, touches)
	}
	for id := range s.asleep {
		if _, ok := p.Entity(id); !ok {
			delete(s.asleep, id)
		}
	}
	for query := s.world.Query(ecs.All(s.ids.transform, s.ids.rigid, s.ids.collider)); query.Next(); bodies++ {
		if err := checkBody(s, query.Entity()); err != nil {
			query.Close()
			return err
		}
	}
	if st := p.Stats(); st.Static+st.Kinematic+st.Awake+st.Asleep != bodies {
		return fmt.Errorf("the game has %d bodies, and the simulation %+v", bodies, st)
	}
	return nil
}

func checkBody(s *soak, e ecs.Entity) error {
	p := s.p
	id := (*rig.Private[*mirror.Tracker](p, "bodies")).Find(e)
	if id == 0 {
		return fmt.Errorf("%v is not tracked", e)
	}
	want, ok := rig.Private[engine.Tick](p, "engine", "runner", "tick").Body(ap.BodyID(id))
	got := ap.Body{
		Transform: p.Transform(e), Velocity: want.Velocity,
		RigidBody: *mirror.Get[components.RigidBody](&s.world, e, s.ids.rigid), Collider: *mirror.Get[components.Collider](&s.world, e, s.ids.collider),
	}
	// A static body keeps a velocity that it was given, for when it is static no more.
	if s.world.Has(e, s.ids.velocity) && got.RigidBody.Type != components.Static {
		got.Velocity = p.Velocity(e)
	}
	// The simulation stores the centre of mass, so a pose that it was given comes back rounded.
	if at := want.Transform.Position; got.Transform.Position.Sub(at).Length() < 1e-4+1e-5*at.Length() {
		got.Transform.Position = at
	}
	asleep := ok && rig.StateOf(p).Bodies.Slots[id.Slot()].Kind == body.Asleep
	if !ok || got != want || p.Asleep(e) != asleep || s.asleep[ap.BodyID(id)] != asleep {
		return fmt.Errorf("%v is\n%+v, asleep %v, by events %v; the simulation has\n%+v, asleep %v", e, got, p.Asleep(e), s.asleep[ap.BodyID(id)], want, asleep)
	}
	return nil
}

func checkJoints(s *soak) error {
	p, state, working := s.p, rig.StateOf(s.p), 0
	for _, e := range s.with(s.ids.joint) {
		c := mirror.Get[components.Joint](&s.world, e, s.ids.joint)
		if c.Broken {
			continue
		}
		working++
		id, err := p.JointID(e)
		slot, ok := state.Links.Find(body.ID(id))
		if !ok {
			return fmt.Errorf("the simulation lacks joint %v: %w", e, err)
		}
		spec := joint.Of(state).SpecOf(slot)
		got := components.Joint{A: s.entityOf(spec.A), B: s.entityOf(spec.B), JointDef: spec.Def}
		if spec.Def.Type == components.Gear {
			got.A, _ = p.JointEntity(ap.JointID(spec.Joints[0]))
			got.B, _ = p.JointEntity(ap.JointID(spec.Joints[1]))
		}
		if axes := mirror.Get[components.JointAxes](&s.world, e, ecs.ComponentID[components.JointAxes](&s.world)); axes != nil && *axes != joint.Of(state).Axes.Get(slot) {
			return fmt.Errorf("joint %v has the axes\n%+v; the simulation has\n%+v", e, *axes, joint.Of(state).Axes.Get(slot))
		}
		if got != *c {
			return fmt.Errorf("joint %v is\n%+v; the simulation has\n%+v", e, *c, got)
		}
		if load := rig.Sure(p.JointState(e)); !load.Force.IsFinite() || !load.Torque.IsFinite() || !geom.IsFinite(load.Coordinate) {
			return fmt.Errorf("joint %v is not finite: %+v", e, load)
		}
	}
	for i := range state.Links.All {
		if state.Links.All[i].ID != 0 {
			working--
		}
	}
	if working != 0 {
		return fmt.Errorf("the simulation has %d joints that the game has not", -working)
	}
	return nil
}

// checkRay compares a ray with one against every entity's shape.
func checkRay(s *soak) error {
	p := s.p
	s.allow(p.Sync())
	ray, want := ap.Ray{Origin: s.dice.point(), Direction: s.dice.vector(1).Normalize(), Length: 30}, map[ecs.Entity]float32{}
	for query := s.world.Query(ecs.All(s.ids.transform, s.ids.rigid, s.ids.collider)); query.Next(); {
		pose, made := sim.PoseOf(p.Transform(query.Entity())), p.Shape((*components.Collider)(query.Get(s.ids.collider)).Shape)
		if made.IsSoft() {
			made = (*shape.Shape)(rig.ViewOf(p).Bodies.SoftForm((*rig.Private[*mirror.Tracker](p, "bodies")).Find(query.Entity()), (*solid.Shape)(made)))
		}
		if hit, ok := made.Raycast(pose.Unapply(ray.Origin), pose.Rotation.Unrotate(ray.Direction), ray.Length); ok {
			want[query.Entity()] = hit.Distance
		}
	}
	s.castAtColliders(ray, want)
	hits := rig.Sure(p.RaycastAll(nil, ray, ap.Filter{Sensors: true}))
	for _, hit := range hits {
		if hit.ColliderID != 0 {
			hit.Entity = hit.Collider
		}
		if geom.Abs(hit.Distance-want[hit.Entity]) < 1e-2 {
			delete(want, hit.Entity)
		} else {
			return fmt.Errorf("%+v hits %+v: want %v", ray, hit, want)
		}
	}
	if len(want) > 0 {
		return fmt.Errorf("%+v misses %v", ray, want)
	}
	return nil
}
