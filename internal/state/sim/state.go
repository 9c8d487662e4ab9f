// Package sim holds the state of a simulation, and the edits that keep its parts consistent:
// adding and removing bodies, pairs and joints, waking and sleeping. Package systems steps it.
//
// What a step computes depends on the bodies, pairs, joints and islands, and on the bodies'
// serials. It does not depend on slots, rows, pair numbers, island numbers, the order of any list
// that is not sorted by serial, or the shape of the broad phase's tree.
package sim

import (
	"sync"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/ecs"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/island"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/pbd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// State is one simulation. Only one goroutine uses it at a time, except for Statics.
type State struct {
	Settings Settings
	Catalog  Catalog
	// Steps counts the finished steps.
	Steps uint64
	// LastSerial is that of the newest body.
	LastSerial uint32

	Bodies  body.Table
	Store   *ecs.Store
	Islands island.Set
	Pairs   pair.Store
	Joints  joint.Store
	// Characters are in the order of their bodies' serials.
	Characters []Character
	// Tree holds the fat bounds of all bodies that are not static.
	Tree    broadphase.Tree
	Statics Statics
	// MoveBuffer are the slots that are due to look for pairs. It may name a slot twice, or an
	// empty one; body.Slot.Searching decides.
	MoveBuffer []int32
	Counts     Counts
	// MayBeIdle is set when an active pair may have no moving body.
	MayBeIdle bool

	Graph   graph.Graph
	Solver  *pbd.Solver
	Kernels *kernel.Table
	Pool    *tasks.Pool

	// Out collects the results of the step under way.
	Out *Result
	// Woken are the bodies that have woken in it.
	Woken []body.ID
	// members is scratch for an island's bodies.
	members []int32
}

// Counts counts the bodies that need work which a world without them can skip.
type Counts struct{ Sensors, CCD int }

func (c *Counts) count(r *components.RigidBody, collider *components.Collider, change int) {
	if collider.Sensor {
		c.Sensors += change
	}
	if r.CCD {
		c.CCD += change
	}
}

// IsCCD reports whether a body asks to be swept against moving ones.
func (s *State) IsCCD(slot int32) bool {
	c, row := s.Bodies.At(slot)
	return c.Rigid[row].CCD
}

// Catalog resolves handles. Its slices only ever grow, so a copy stays valid while the game adds more.
type Catalog struct {
	// Shapes[0] is nil, and Materials[0] the default.
	Shapes    []*solid.Shape
	Materials []components.Material
}

// NewCatalog returns a catalog of just the default material.
func NewCatalog() Catalog {
	return Catalog{[]*solid.Shape{nil}, []components.Material{components.DefaultMaterial()}}
}

// Statics is the grid of static bodies. The game's queries share it rather than copy it: they
// read it under the lock, and learn from Edited where it may differ from what they last saw.
type Statics struct {
	sync.RWMutex
	Grid   broadphase.Grid
	Edited []int32
}

func (s *Statics) set(slot int32, box geom.AABB) {
	s.Lock()
	defer s.Unlock()
	s.Grid.Set(slot, box)
	s.Edited = append(s.Edited, slot)
}

func (s *Statics) remove(slot int32) {
	s.Lock()
	defer s.Unlock()
	s.Grid.Remove(slot)
	s.Edited = append(s.Edited, slot)
}

// New returns an empty simulation. The settings must have passed their Check.
func New(settings Settings, kernels *kernel.Table, pool *tasks.Pool) *State {
	s := &State{Settings: settings, Catalog: NewCatalog(), Kernels: kernels, Pool: pool, Out: &Result{}}
	s.Pairs.UsePool(pool, &s.Graph.Labels)
	s.Store = ecs.NewStore(&s.Bodies)
	s.Graph = graph.Graph{Bodies: &s.Bodies, Islands: &s.Islands}
	s.Solver = pbd.NewSolver(&s.Graph, kernels, pool)
	s.Retune()
	return s
}

// Retune passes a change of the settings on to the solver.
func (s *State) Retune() {
	s.Graph.Tuning = s.Settings.tuning()
	s.Graph.Substeps, s.Graph.Iterations = s.Settings.Substeps, s.Settings.Iterations
}

// Shape returns a body's shape.
func (s *State) Shape(slot int32) *solid.Shape {
	return s.Catalog.Shapes[s.Bodies.Collider(slot).Shape]
}

// ShapePose returns where a shape's origin is, given the pose of its centre of mass.
func ShapePose(pose *kernel.Pose, shape *solid.Shape) geom.Pose {
	if center := shape.Center(); center != (geom.Vec3{}) {
		return geom.Pose{Position: pose.Position.Sub(pose.Rotation.Rotate(center)), Rotation: pose.Rotation}
	}
	return geom.Pose{Position: pose.Position, Rotation: pose.Rotation}
}

// Transform returns where a body's shape is.
func (s *State) Transform(slot int32) geom.Pose { return ShapePose(s.Bodies.Pose(slot), s.Shape(slot)) }

// PoseOf reads a Transform, with its rotation at unit length.
func PoseOf(t components.Transform) geom.Pose {
	// A rotation that is unit already keeps its bits, so writing back what was read changes nothing.
	if geom.Abs(t.Rotation.Dot(t.Rotation)-1) > 1e-6 {
		t.Rotation = t.Rotation.Normalize()
	}
	return geom.Pose(t)
}
