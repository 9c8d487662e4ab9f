package fluid

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Volumes are the bodies that hold a liquid. They also run the stage, for themselves and the surfaces.
type Volumes struct {
	sim.NoListener
	sim.Extras[components.Fluid]

	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	islands  *sim.Islands
	graph    *graph.Graph
	pool     *tasks.Pool
	surfaces *Surfaces
	scratch
}

// NewVolumes returns those of an empty simulation, which has its surfaces already.
func NewVolumes(s *sim.State) sim.Feature {
	return &Volumes{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs,
		islands: &s.Islands, graph: &s.Graph, pool: s.Pool, surfaces: SurfacesOf(s),
	}
}

// VolumesOf returns a simulation's volumes.
func VolumesOf(s *sim.State) *Volumes { return sim.Find[*Volumes](s.Features) }

// In returns the liquid in a body, or nil if it has none or is no longer fit to hold it.
func (s *Volumes) In(slot int32) *components.Fluid {
	f := s.Find(slot)
	if f == nil || s.bodies.Slots[slot].Kind.Dynamic() || !s.bodies.Collider(slot).Sensor {
		return nil
	}
	return f
}

func (s *Volumes) fill(slot int32, f components.Fluid) {
	if f != s.Get(slot) {
		s.Set(s.bodies.Slots[slot].ID, f)
		s.wakeWithin(slot)
	}
}

// wakeWithin wakes the bodies that were in a volume, and those that are in it now.
func (s *Volumes) wakeWithin(slot int32) {
	s.slots = s.space.Tree.AppendOverlaps(s.slots[:0], s.bodies.FatBounds(slot))
	for id := range s.pairs.Of.At(slot).Edges {
		s.slots = append(s.slots, s.pairs.All[id].Other(slot))
	}
	for _, other := range s.bodies.SortBySerial(s.slots) {
		s.islands.Wake(other)
	}
}

func (s *Volumes) changed(slot int32) {
	if s.Find(slot) != nil {
		s.wakeWithin(slot)
	}
}

// stir keeps the bodies awake that are in a moving volume.
func (s *Volumes) stir() {
	for _, volume := range s.All {
		slot := volume.ID.Slot()
		if at := &s.bodies.Slots[slot]; at.Kind != body.Kinematic || !at.Moving {
			continue
		}
		for id := range s.pairs.Of.At(slot).Edges {
			if p := &s.pairs.All[id]; p.Touching {
				s.islands.Wake(p.Other(slot))
			}
		}
	}
}

func (s *Volumes) TeleportedBody(slot int32, _ geom.Pose) { s.changed(slot) }
func (s *Volumes) RefitBody(slot int32)                   { s.changed(slot) }
func (s *Volumes) RemovingBody(slot int32)                { s.fill(slot, components.Fluid{}) }

func (s *Volumes) Hash() uint64         { return s.Extras.Hash(s.bodies, mixFluid) }
func (s *Volumes) Write(c *sim.Codec)   { s.Extras.Write(c, s.bodies, codeFluid) }
func (s *Volumes) Read(c *sim.Codec)    { s.Extras.Read(c, s.bodies, codeFluid) }
func (s *Volumes) CodeCache(*sim.Codec) {}
