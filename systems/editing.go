package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// editing applies one-way materials and the game's edits to the manifolds, and takes them back at the
// end of the step, so that the narrow phase can go on recycling those. A disabled manifold keeps its
// row, with its points out of reach: nothing is listed or coloured again for it.
type editing struct {
	*sim.Editing
	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	pairs    *sim.Pairs
	graph    *graph.Graph

	offered sim.Editable
	before  []unedited
}

type unedited struct {
	row      int32
	offsets  [4]float32
	material kernel.PairMaterial
	belt     geom.Vec3
}

func newEditing(s *sim.State) *editing {
	return &editing{Editing: &s.Editing, settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, pairs: &s.Pairs, graph: &s.Graph}
}

func (s *editing) materialOf(collider int32) *components.Material {
	return s.catalog.Material(s.bodies.ColliderOf(collider).Material)
}

// apply comes once every pair that wakes in this step is listed.
func (s *editing) apply() {
	if s.Edits = s.Edits[:0]; !s.InUse() {
		return
	}
	for i := range s.pairs.Active {
		e := &s.pairs.Active[i]
		if e.Count == 0 || !s.bodies.IsAwake(e.B) || !e.Attached && s.bodies.Collider(e.A).Material|s.bodies.Collider(e.B).Material == 0 {
			continue
		}
		p := &s.pairs.All[e.Pair]
		if a, b := s.materialOf(p.ColliderA), s.materialOf(p.ColliderB); sim.HasRules(a) || sim.HasRules(b) {
			for m := range e.Count {
				s.edit(e, m, a, b)
			}
		}
	}
}

func (s *editing) edit(e *pair.Entry, index int32, a, b *components.Material) {
	p, row, c := &s.pairs.All[e.Pair], e.First+index, &s.offered
	m, frame := &s.pairs.Manifolds[row], s.bodies.Pose(p.A).Rotation
	s.describe(c, p, m)
	given := sim.Terms{
		Disabled: !s.holds(p, a, p.A, c.Normal) || !s.holds(p, b, p.B, c.Normal.Neg()),
		Friction: m.Material.Friction, Restitution: m.Material.Restitution, SurfaceVelocity: frame.Rotate(m.Belt).Scale(s.graph.Tuning.PerSubstep),
	}
	if c.Edit = (sim.Edit{Pair: e.Key, Manifold: uint32(index), Terms: given}); (a.Editable || b.Editable) && !given.Disabled && s.Editor != nil {
		if s.Editor(c); c.Terms != given {
			s.Edits = append(s.Edits, c.Edit)
		}
	}

	before := unedited{row: row, material: m.Material, belt: m.Belt}
	for i := range m.Points {
		if before.offsets[i] = m.Points[i].Offset; c.Disabled {
			m.Points[i].Offset = absent
		}
	}
	s.before = append(s.before, before)
	if m.Material.Friction, m.Material.Restitution = c.Friction, c.Restitution; c.SurfaceVelocity != given.SurfaceVelocity {
		m.Belt = frame.Unrotate(c.SurfaceVelocity).Scale(s.graph.Tuning.Substep)
	}
	if c.Disabled {
		m.Unload()
	}
	if class := pair.ClassOf(m); class != s.pairs.Classes[row] {
		s.pairs.Classes[row], s.graph.Dirty = class, true
	}
}

// describe tells of a manifold as it is before the solve.
func (s *editing) describe(c *sim.Editable, p *pair.Pair, m *kernel.Manifold) {
	a, b := s.bodies.Pose(p.A), s.bodies.Pose(p.B)
	c.A, c.B, c.Contact = s.bodies.Slots[p.A].ID, s.bodies.Slots[p.B].ID, s.pairs.ContactOf(p, m)
	c.Impulse, c.Separation = 0, m.Separation(a.Rotation.Unrotate(b.Position.Sub(a.Position)), a.Rotation.Inverse().Mul(b.Rotation))
	c.Speed = s.velocityAt(p.A, c.Point).Sub(s.velocityAt(p.B, c.Point)).Dot(c.Normal)
}

func (s *editing) velocityAt(slot int32, point geom.Vec3) geom.Vec3 {
	c, row := s.bodies.At(slot)
	if c.Velocity == nil {
		return geom.Vec3{}
	}
	return c.Velocity[row].Linear.Add(c.Velocity[row].Angular.Cross(point.Sub(c.Pose[row].Position)))
}

// holds reports whether a body's material lets the offered contact stand. A one-way material holds
// what it touches already, and what has come no deeper than the last step could take it from outside.
func (s *editing) holds(p *pair.Pair, material *components.Material, slot int32, outwards geom.Vec3) bool {
	if material.OneWay == (geom.Vec3{}) {
		return true
	}
	deepest := sim.Slop + float32(max(s.offered.Speed, 0)*1.1*s.settings.Step())
	return sim.Faces(material.OneWay, s.bodies.Pose(slot).Rotation.Unrotate(outwards)) &&
		(p.Touching || s.offered.Separation >= -deepest)
}

func (s *editing) undo() {
	for i := range s.before {
		before := &s.before[i]
		m := &s.pairs.Manifolds[before.row]
		m.Material, m.Belt = before.material, before.belt
		for j := range m.Points {
			m.Points[j].Offset = before.offsets[j]
		}
	}
	s.before = s.before[:0]
}

// letsPass reports whether two colliders on their paths are to go through each other: all their contacts
// are disabled, or they meet where a one-way one does not hold.
func (s *editing) letsPass(w *probe.Workspace, a, b int32, pathA, pathB *probe.Path) bool {
	if !s.InUse() || !sim.HasRules(s.materialOf(a)) && !sim.HasRules(s.materialOf(b)) {
		return false
	}
	if id, paired := s.pairs.Find(a, b); paired && allDisabled(s.pairs.ManifoldsOf(&s.pairs.All[id])) {
		return true
	}
	wayA, wayB := s.materialOf(a).OneWay, s.materialOf(b).OneWay
	if wayA == (geom.Vec3{}) && wayB == (geom.Vec3{}) {
		return false
	}
	// Which of the two found the other must not matter.
	if s.bodies.Slots[pathA.ID].Serial < s.bodies.Slots[pathB.ID].Serial && s.bodies.IsAwake(pathB.ID) {
		wayA, wayB, pathA, pathB = wayB, wayA, pathB, pathA
	}
	sweepA, sweepB := pathA.Sweep(), pathB.Sweep()
	_, hit, met := w.TimeOfImpact(&sweepB, &sweepA, 1)
	turnsAway := func(way geom.Vec3, path *probe.Path, outwards geom.Vec3) bool {
		return way != geom.Vec3{} && !sim.Faces(way, path.Rotation.Unrotate(outwards))
	}
	return !met || turnsAway(wayA, pathA, hit.Normal.Neg()) || turnsAway(wayB, pathB, hit.Normal)
}

func allDisabled(manifolds []kernel.Manifold) bool {
	for i := range manifolds {
		if manifolds[i].Points[0].Offset != absent {
			return false
		}
	}
	return len(manifolds) > 0
}
