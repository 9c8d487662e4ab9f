package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// whirls looks after bodies that touch something while their spin changes by itself. The solver takes
// a body's inertia and its contacts' arms once a step, which is wrong for them in two ways:
//
//   - The end of a rod that turns about its length and tumbles seems to move at many times its true
//     speed, and stopping it makes energy. The solver is given no gyroscopic term for such a body,
//     whose spin is put right afterwards.
//   - A top's inertia lags as it precesses, and it slowly gains spin. If it stands on things at
//     rest, whatever energy it gains in a step is taken away.
type whirls struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	pairs    *sim.Pairs
	links    *link.Table
	graph    *graph.Graph
	erring   *sieve.Sieve
	held     []whirl
	tops     []top
}

type whirl struct {
	row   int32
	euler geom.Vec3
}

// top holds twice a body's energy of spin, and the square of its speed, before the solve.
type top struct {
	row           int32
	spin, speedSq float32
}

// These are errors in the speed of a body's farthest point, in m/s: the most that are left to the solver
// for a slender body and for another, and the least for which a body counts as a top.
const slenderError, stoutError, topError = 0.3, 1, 0.02

func newWhirls(s *sim.State) *whirls {
	w := &whirls{settings: &s.Settings, bodies: &s.Bodies, pairs: &s.Pairs, links: &s.Links, graph: &s.Graph}
	w.erring = poolOf(s).sieve(w.findErring)
	return w
}

// errorOf returns the error in the speed of an awake body's farthest point, in m/s.
func (s *whirls) errorOf(row int) float32 {
	c := &s.bodies.Of[body.Awake]
	pose, mass := &c.Pose[row], &c.Mass[row]
	w := pose.Rotation.Mul(mass.Axes).Unrotate(c.Velocity[row].Angular)
	return mass.Euler.Mul(geom.V(w.Y*w.Z, w.Z*w.X, w.X*w.Y)).Length() * s.settings.Step() * pose.Reach
}

func (s *whirls) findErring(first, end int) (erring uint64) {
	const fastTurn = 0.1 // rad a step
	c, dt := &s.bodies.Of[body.Awake], s.settings.Step()
	for row := first; row < end; row++ {
		if s.graph.Free[row] != 0 || c.Velocity[row].Angular.LengthSq()*dt*dt < fastTurn*fastTurn || c.Mass[row].Euler == (geom.Vec3{}) {
			continue
		}
		if slot := c.Identity[row].Slot; s.errorOf(row) >= topError && !s.links.Of.Any(slot) {
			if touches, _ := s.contactsOf(slot); touches {
				erring |= 1 << (row - first)
			}
		}
	}
	return erring
}

// hold precedes the solver.
func (s *whirls) hold() {
	c := &s.bodies.Of[body.Awake]
	s.held, s.tops = buffer.Reserve(s.held[:0], 1), buffer.Reserve(s.tops[:0], 1)
	if s.erring.Reserve(len(c.Velocity)); len(s.graph.Edges) == len(s.links.Active) {
		return
	}
	s.erring.Run(len(c.Velocity))
	for row := range s.erring.Passed {
		v, pose, mass, wrong := &c.Velocity[row], &c.Pose[row], &c.Mass[row], s.errorOf(row)
		switch {
		case wrong > stoutError || wrong > slenderError && isSlender(mass):
			s.held, mass.Euler = append(s.held, whirl{int32(row), mass.Euler}), geom.Vec3{}
		case c.Load[row] == kernel.Load{} && c.Rigid[row].Lock == 0 && !s.isDriven(c.Identity[row].Slot):
			s.tops = append(s.tops, top{int32(row), spinEnergy(mass, pose.Rotation, v.Angular), v.Linear.LengthSq()})
		}
	}
}

func (s *whirls) isDriven(slot int32) bool {
	_, driven := s.contactsOf(slot)
	return driven
}

// contactsOf reports whether a body has a contact, and whether any could do work on it.
func (s *whirls) contactsOf(slot int32) (touches, driven bool) {
	for id := range s.pairs.Of.At(slot).Edges {
		p := &s.pairs.All[id]
		manifolds := s.pairs.ManifoldsOf(p)
		for i := range manifolds {
			if touches = true; s.bodies.Slots[p.Other(slot)].Moving || manifolds[i].Belt != (geom.Vec3{}) {
				return true, true
			}
		}
	}
	return touches, false
}

// release follows the solver.
func (s *whirls) release() {
	c := &s.bodies.Of[body.Awake]
	for _, w := range s.held {
		mass, pose, travel := &c.Mass[w.row], &c.Pose[w.row], &c.Travel[w.row]
		end := pose.Rotation
		if mass.Euler, pose.Rotation = w.euler, travel.From; isSlender(mass) {
			turnBy(c, w.row, travel.Turn)
		} else {
			turnTo(c, w.row, end)
		}
	}
	for _, t := range s.tops {
		mass, v := &c.Mass[t.row], &c.Velocity[t.row]
		fall := float32(2 * gravityOn(s.settings, c, t.row).Dot(c.Travel[t.row].Move))
		most, spin := t.spin+(t.speedSq-v.Linear.LengthSq()+fall)/mass.InverseMass.X, spinEnergy(mass, c.Pose[t.row].Rotation, v.Angular)
		// More than a little is no drift, but the work of something else, such as pushing it out of overlap.
		const mostDrift = 0.001
		if spin > most && spin < (1+mostDrift)*most {
			v.Angular = v.Angular.Scale(geom.Sqrt(most / spin))
		}
	}
}
