// Package feature lists the kinds of thing other than bodies, and every command. A new kind is a
// folder beside this file, a line in All, and a line in commands.go for each of its commands.
package feature

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/collider"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/mass"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Kind is a kind of thing: its simulation, its records on the game's side, and their sections in files.
type Kind struct {
	Section       wire.Tag
	New           func(*sim.State) sim.Feature
	RecordSection wire.Tag
	NewRecords    func(*view.View) view.Table
}

// All returns the kinds, in the order in which they run and are read.
func All() []Kind {
	return []Kind{
		{"MASS", mass.New, "MREC", mass.NewRecords},
		{"COLL", collider.New, "AREC", collider.NewRecords},
		{"SURF", fluid.NewSurfaces, "SREC", fluid.NewSurfaceRecords},
		{"LIQD", fluid.NewVolumes, "LREC", fluid.NewVolumeRecords},
		{"JONT", joint.New, "JREC", joint.NewRecords},
		{"CHAR", character.New, "CREC", character.NewRecords},
		{"PART", soft.New, "PREC", soft.NewRecords},
		{"VEHI", vehicle.New, "VREC", vehicle.NewRecords},
	}
}

// NewState returns an empty simulation with every feature. The settings must have passed their Check.
func NewState(settings sim.Settings, kernels *kernel.Table, pool *tasks.Pool) *sim.State {
	s := sim.New(settings, kernels, pool)
	for _, kind := range All() {
		s.Features = append(s.Features, kind.New(s))
	}
	return s
}

// NewView returns its view.
func NewView(s *sim.State, profile bool) *view.View {
	v := view.New(&s.Space.Statics, s.Pool, profile)
	for _, kind := range All() {
		v.Tables = append(v.Tables, kind.NewRecords(v))
	}
	return v
}
