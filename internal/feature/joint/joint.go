// Package joint is the feature that ties two bodies together. The solver sees only links and
// their rows; all that a joint means is here.
//
//   - joint.go: the table of definitions, its hash and its snapshot
//   - check.go, commands.go, edit.go: what a game may ask for, and how that becomes a link and a row
//   - linkage.go, axes.go, gear.go: the joints that have more than a row
//   - stage.go: reports, motors and breaking, in each step
//   - file.go: its section and its cache
//   - records.go, records_axes.go: the joints as the game sees them
package joint

import (
	"errors"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// IDs names joints.
var IDs = &sim.IDSpace{Name: "joint", Plural: "joints", Limit: sim.MaxJoints, Missing: errors.New("no such joint")}

// Spec is a joint as it is asked for. A zero A is the world. A gear has Joints, and no A or B.
type Spec struct {
	A, B   body.ID
	Joints [2]body.ID
	Def    components.JointDef
}

// Joints are a simulation's.
type Joints struct {
	sim.NoListener
	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	links    *link.Table
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output

	// Defs runs parallel to the links.
	Defs []components.JointDef
	// Axes and Linkages go by the joints' slots.
	Axes     sim.Extras[components.JointAxes]
	Linkages sim.Extras[graph.Linkage]
	// gears and writing are scratch.
	gears   []int32
	writing saved
}

// New returns the joints of an empty simulation.
func New(s *sim.State) sim.Feature {
	joints := &Joints{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, links: &s.Links,
		islands: &s.Islands, graph: &s.Graph, out: &s.Out,
	}
	s.Graph.Linkages = &joints.Linkages
	return joints
}

// Of returns a simulation's joints.
func Of(s *sim.State) *Joints { return sim.Find[*Joints](s.Features) }

// Hash sums up the joints' serials and forces, and the linkages' torques and coordinates.
func (s *Joints) Hash() (total uint64) {
	for slot := range s.links.All {
		if l := &s.links.All[slot]; l.ID != 0 {
			total += sim.MixVector(sim.Mix(0, l.Serial), s.links.Rows[slot].Force)
		}
	}
	for i := range s.Linkages.All {
		slot := s.Linkages.All[i].ID.Slot()
		row := &s.links.Rows[slot]
		total += sim.MixVector(sim.MixVector(s.links.All[slot].Serial, row.Torque), geom.Vec3{X: row.Coordinate})
	}
	return total
}

type image struct{ defs []components.JointDef }

// Capture copies the definitions. The simulation copies the links and their rows.
func (s *Joints) Capture(to *sim.Parts) {
	buffer.Copy(&sim.PartOf[image](to).defs, s.Defs)
	s.Axes.Capture(to)
	s.Linkages.Capture(to)
}

// Restore copies them back.
func (s *Joints) Restore(from *sim.Parts) {
	buffer.Copy(&s.Defs, sim.PartOf[image](from).defs)
	s.Axes.Restore(from)
	s.Linkages.Restore(from)
}
