// Package mass keeps the centres of mass and the inertias that a game gives its bodies. The table is
// sim.Bodies.Distributions, since a body's columns follow from it.
package mass

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Set is the command that changes a body's distribution.
var Set = &sim.Op[components.MassDistribution]{
	About: sim.ToBody,
	Check: func(_ sim.Catalog, d components.MassDistribution) error { return check(&d) },
	Code:  code,
	Apply: sim.OnBody(func(s *sim.State, slot int32, d *components.MassDistribution) { s.Distribute(slot, *d) }),
}

func check(d *components.MassDistribution) error {
	err := cmp.Or(sim.CheckVector("MassDistribution.Center", d.Center, sim.MaxCoordinate), sim.CheckRotation("MassDistribution.Axes", d.Axes))
	switch i := d.Inertia; {
	case err != nil:
	case d.CenterAtOrigin && d.Center != geom.Vec3{}:
		err = fmt.Errorf("MassDistribution.Center is %v, but CenterAtOrigin is set", d.Center)
	case i == geom.Vec3{} && sim.UnitRotation(d.Axes) != geom.Identity():
		err = errors.New("MassDistribution.Axes is set, but Inertia is not")
	case i != geom.Vec3{} && !(min(i.X, i.Y, i.Z) >= sim.MinInertia && max(i.X, i.Y, i.Z) <= sim.MaxInertia):
		err = fmt.Errorf("MassDistribution.Inertia is %v: want three moments from %v to %v; RigidBody.Lock stops a turn", i, sim.MinInertia, sim.MaxInertia)
	}
	return err
}

func code(c *sim.Codec, d *components.MassDistribution) {
	c.Vec(&d.Center)
	c.Flags(&d.CenterAtOrigin)
	c.Vec(&d.Inertia)
	c.Quat(&d.Axes)
	c.Fail(check(d))
}

// NewRecords returns the distributions of an empty view.
func NewRecords(v *view.View) view.Table {
	v.Bodies.Distributions = view.NewExtras(v, Set)
	return v.Bodies.Distributions
}

// distributions puts the table in snapshots, files and the hash.
type distributions struct {
	sim.NoListener
	*sim.Extras[components.MassDistribution]
	bodies *sim.Bodies
	// refit is sim.State.Refit.
	refit func(slot int32)
}

// New returns the distributions of an empty simulation. They must be read before any joint is.
func New(s *sim.State) sim.Feature {
	return &distributions{Extras: &s.Bodies.Distributions, bodies: &s.Bodies, refit: s.Refit}
}

func (s *distributions) Run(sim.Phase)        {}
func (s *distributions) CodeCache(*sim.Codec) {}
func (s *distributions) Write(c *sim.Codec)   { s.Extras.Write(c, s.bodies, code) }

func (s *distributions) Read(c *sim.Codec) {
	s.Extras.Read(c, s.bodies, code)
	for _, d := range s.All {
		s.refit(d.ID.Slot())
	}
}

func (s *distributions) Hash() uint64 {
	return s.Extras.Hash(s.bodies, func(h uint64, d *components.MassDistribution) uint64 {
		return sim.MixVector(sim.MixVector(sim.MixVector(h, d.Center), d.Inertia), geom.V(d.Axes.X, d.Axes.Y, d.Axes.Z))
	})
}

func (s *distributions) Restore(from *sim.Parts) {
	for _, d := range s.All {
		s.bodies.DropRecentred(d.ID.Slot())
	}
	s.Extras.Restore(from)
	for _, d := range s.All {
		s.bodies.Recentre(d.ID.Slot())
	}
}

func (s *distributions) RemovingBody(slot int32) {
	s.Remove(slot)
	s.bodies.DropRecentred(slot)
}
