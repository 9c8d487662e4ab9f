package character

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A kinematic body has infinite mass. So in a step in which a character deals with a dynamic body, a
// joint or a force, it visits the solver as an awake body that has its mass and cannot turn. Between
// steps it is always kinematic.

// enterSolver makes awake bodies of the walkers that need the solver, and of the peers that they touch.
func (s *Characters) enterSolver() {
	s.visitors = buffer.Reserve(s.visitors[:0], len(s.walkers))
	s.graph.Extras = buffer.Reserve(s.graph.Extras[:0], 2*len(s.walkers))
	// A visitor wakes what it touches, which may touch another character.
	for next, woken := 0, -1; woken < len(s.islands.Woken); {
		woken = len(s.islands.Woken)
		for i := range s.walkers {
			if w := &s.walkers[i]; !w.visiting && s.needsSolver(w) {
				s.invite(w)
			}
		}
		for ; next < len(s.visitors); next++ {
			s.eachPartner(s.visitors[next], func(slot int32) {
				if peer := s.walkerOf(slot); peer != nil {
					s.invite(peer)
				} else if s.bodies.Slots[slot].Kind == body.Asleep {
					s.islands.Wake(slot)
				}
			})
		}
	}
	// The first visit may come late, when the step is warm, so its room is made now.
	for _, kind := range [...]body.Kind{body.Awake, body.Asleep} {
		s.bodies.Store.Reserve(kind, len(s.bodies.Of[body.Awake].Identity)+len(s.bodies.Of[body.Asleep].Identity)+len(s.walkers))
	}
	for _, w := range s.visitors {
		s.bodies.Store.Move(w.slot, body.Awake)
		s.islands.Add(w.slot)
		s.links.Relist(w.slot)
	}
	for _, w := range s.visitors {
		s.embody(w)
	}
}

func (s *Characters) invite(w *walker) {
	if !w.visiting {
		w.visiting, w.drifts, w.pinned = true, true, body.World
		s.visitors = append(s.visitors, w)
	}
}

func (s *Characters) needsSolver(w *walker) (needs bool) {
	columns, row := s.bodies.At(w.slot)
	if columns.Load[row].Force != (geom.Vec3{}) || w.tethered && (w.moving || s.isAnchored(w)) || w.Knocked && w.carrier != body.World {
		return true
	}
	columns.Load[row] = kernel.Load{}
	s.eachPartner(w, func(slot int32) {
		peer := s.walkerOf(slot)
		needs = needs || s.bodies.Slots[slot].Kind == body.Awake || peer != nil && (w.Knocked || w.isUnder(peer))
	})
	return needs
}

// isUnder reports whether a walker is in the air, and rising against a peer above it.
func (w *walker) isUnder(peer *walker) bool {
	return w.carrier == body.World && slices.ContainsFunc(w.touches.All(), func(t Touch) bool {
		return t.Other == peer.ID && w.isWalkable(t.Normal.Neg()) && w.Drift.Sub(peer.Drift).Dot(w.up) > 0
	})
}

// isAnchored reports whether a joint ties a walker to something that would not wake to pull it.
func (s *Characters) isAnchored(w *walker) bool {
	for id := range s.links.Of.At(w.slot).Edges {
		if l := &s.links.All[id]; l.Holds && (l.Other(w.slot) == body.World || !s.isLoose(l.Other(w.slot))) {
			return true
		}
	}
	return false
}

// eachPartner visits the bodies that a walker would have a constraint with, some more than once.
func (s *Characters) eachPartner(w *walker, visit func(slot int32)) {
	if w.carrier != body.World {
		visit(w.carrier)
	}
	for id := range s.pairs.Of.At(w.slot).Edges {
		if p := &s.pairs.All[id]; p.Count > 0 {
			visit(p.Other(w.slot))
		}
	}
	for id := range s.links.Of.At(w.slot).Edges {
		if l := &s.links.All[id]; l.Holds && l.Other(w.slot) != body.World {
			visit(l.Other(w.slot))
		}
	}
	for _, t := range w.touches.All() {
		if slot := t.Other.Slot(); s.bodies.Slots[slot].Character {
			visit(slot)
		}
	}
}

// embody gives a visitor its island, its mass, its velocity and its own contacts.
func (s *Characters) embody(w *walker) {
	columns, row := s.bodies.At(w.slot)
	w.firm = !w.Knocked && !w.tethered && columns.Load[row].Force == geom.Vec3{}
	s.eachPartner(w, func(slot int32) {
		s.islands.Link(w.slot, slot)
		w.firm = w.firm && slot == w.carrier
	})
	mass, v := &columns.Mass[row], &columns.Velocity[row]
	mass.InverseMass, mass.GravityScale = geom.V(1, 1, 1).Scale(1/s.burden(w)), sim.GravityScale(&columns.Rigid[row])
	s.tread(w)
	if v.Linear = w.Drift; w.tethered {
		v.Linear = v.Linear.Add(w.Pace)
	}
	if w.stride.move != (geom.Vec3{}) || w.carrier == body.World {
		v.RestTime = 0
	}
	s.brace(w)
}

// maxBurden is the most that a character weighs on a loose body, in multiples of that body's mass.
// Its whole weight would press a pebble into the floor, or shoot it out.
const maxBurden = 10

// burden returns the mass that a visitor has in this step.
func (s *Characters) burden(w *walker) float32 {
	if w.carrier == body.World || !s.isLoose(w.carrier) || s.isTethered(w.carrier) {
		return w.mass()
	}
	// What lies on the body counts with it, as on a seesaw.
	rests, load := s.restOf(w)
	if !rests {
		return w.mass()
	}
	return min(w.mass(), maxBurden*(s.massOf(w.carrier)+load))
}

// restOf reports whether a walker's carrier lies on something, and returns the mass of the heaviest body on it.
func (s *Characters) restOf(w *walker) (rests bool, load float32) {
	const uprightCos = 0.3
	for id := range s.pairs.Of.At(w.carrier).Edges {
		p := &s.pairs.All[id]
		other, manifolds := p.Other(w.carrier), s.pairs.ManifoldsOf(p)
		if s.walkerOf(other) != nil {
			continue
		}
		for i := range manifolds {
			rise := s.bodies.Pose(p.A).Rotation.Rotate(manifolds[i].Normal).Dot(w.up)
			if p.A == w.carrier {
				rise = -rise
			}
			if rests = rests || rise > uprightCos; rise < -uprightCos && s.isLoose(other) {
				load = max(load, s.massOf(other))
			}
		}
	}
	return rests, load
}

// tread keeps a light body under a walker's foot from rolling away with it, as a sole does. A small
// one or a ball cannot turn at all, and a pipe not about its length.
func (s *Characters) tread(w *walker) {
	if w.carrier == body.World || !s.isLitter(w, w.carrier) {
		return
	}
	columns, row := s.bodies.At(w.carrier)
	mass, v, shape := &columns.Mass[row], &columns.Velocity[row], s.bodies.Bulk(w.carrier)
	w.pinned, w.pinnedMass = w.carrier, *mass
	switch {
	case s.isSmall(w, w.carrier) || sim.IsBall(shape):
		mass.InverseInertia, mass.Euler, v.Angular = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
		if rests, _ := s.restOf(w); rests {
			w.Drift = w.Drift.AddScaled(w.up, max(v.Linear.Sub(w.Drift).Dot(w.up), 0))
		}
	case shape.IsConvex() && (shape.Piece().Kind == solid.Capsule || shape.Piece().Kind == solid.Cylinder):
		length := shape.Piece().Basis.Y.Normalize()
		own := mass.Axes.Unrotate(length)
		mass.InverseInertia = mass.InverseInertia.Mul(geom.V(1, 1, 1).Sub(own.Mul(own)).Max(geom.Vec3{}))
		mass.Euler, v.Angular = geom.Vec3{}, level(v.Angular, columns.Pose[row].Rotation.Rotate(length))
	}
}

// leaveSolver makes the visitors kinematic again.
func (s *Characters) leaveSolver() {
	for _, w := range slices.Backward(s.visitors) {
		if w.pinned != body.World {
			columns, row := s.bodies.At(w.pinned)
			columns.Mass[row] = w.pinnedMass
		}
		if s.bodies.Slots[w.slot].Kind == body.Asleep {
			w.Drift, w.Ground.Velocity, w.Knocked = geom.Vec3{}, geom.Vec3{}, false
		}
		s.islands.MarkForSplit(w.slot)
		s.islands.Remove(w.slot)
		s.bodies.Store.Move(w.slot, body.Kinematic)
		s.links.Relist(w.slot)
		columns, row := s.bodies.At(w.slot)
		columns.Mass[row].InverseMass, columns.Mass[row].GravityScale = geom.Vec3{}, 0
		// finish stops it, if it has not moved.
		s.bodies.Slots[w.slot].Moving, s.bodies.Slots[w.slot].Refinement = true, 0
		s.pairs.ListPairs(w.slot)
	}
	s.visitors, s.graph.Extras = s.visitors[:0], s.graph.Extras[:0]
}
