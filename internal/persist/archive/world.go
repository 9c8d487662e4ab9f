package archive

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// World is a simulation between two steps, without anything that follows from the rest or that
// depends on where things are in memory.
type World struct {
	settings        sim.Settings
	steps           uint64
	lastSerial      uint32
	lastJointSerial uint64
	// bodies and joints are in order of their serials, and pairs in order of their keys.
	bodies     []bodyData
	joints     []jointData
	pairs      []pairData
	characters []sim.Character
}

type bodyData struct {
	id       body.ID
	serial   uint32
	rigid    components.RigidBody
	collider components.Collider
	// pose is that of the centre of mass.
	pose                                            geom.Pose
	fat                                             geom.AABB
	searching, asleep, moving, arriving, needsSplit bool
	velocity                                        kernel.Velocity
	load                                            kernel.Load
	// island is the index of the oldest body in the island.
	island uint32
}

type jointData struct {
	id     body.ID
	serial uint64
	spec   joint.Spec
	// Of row, only the coordinate, the loads and the multipliers count.
	row kernel.Joint
}

type pairData struct {
	a, b      body.ID
	touching  bool
	cached    kernel.CachedPose
	cache     manifold.Cache
	manifolds []manifoldData
}

type manifoldData struct {
	class graph.Class
	kernel.Manifold
}

// Code writes the world or reads it.
func (w *World) Code(c *wire.Coder, catalog *sim.Catalog) {
	codeSettings(c, &w.settings)
	wire.U64(c, &w.steps)
	wire.U32(c, &w.lastSerial)
	wire.U64(c, &w.lastJointSerial)
	if most := max(w.steps, w.lastJointSerial); most > 1<<62 {
		c.Fail(fmt.Errorf("a count is %d: want at most 2^62", most))
	}
	wire.List(c, "body", &w.bodies, func(c *wire.Coder, b *bodyData) { b.code(c, catalog) })
	wire.List(c, "joint", &w.joints, func(c *wire.Coder, j *jointData) { j.code(c) })
	wire.List(c, "pair", &w.pairs, func(c *wire.Coder, p *pairData) { p.code(c, catalog) })
	wire.List(c, "character", &w.characters, func(c *wire.Coder, v *sim.Character) { codeCharacter(c, catalog, v) })
}

func codeSettings(c *wire.Coder, s *sim.Settings) {
	c.Floats(&s.Hz)
	c.Int(&s.Substeps)
	c.Int(&s.Iterations)
	c.Vec(&s.Gravity)
	c.Flags(&s.Sleep)
	c.Floats(&s.SleepSpeed, &s.SleepSpin, &s.SleepTime, &s.MaxSpeed, &s.HitSpeed)
	c.Fail(s.Check())
}

func (b *bodyData) code(c *wire.Coder, catalog *sim.Catalog) {
	CodeID(c, &b.id)
	wire.U32(c, &b.serial)
	codeProperties(c, catalog, &b.rigid, &b.collider)
	c.VecWithin("the position", maxPlace, &b.pose.Position)
	c.Rotation("the rotation", &b.pose.Rotation)
	c.VecWithin("the bounds", maxPlace, &b.fat.Min, &b.fat.Max)
	c.Flags(&b.searching, &b.asleep, &b.moving, &b.arriving, &b.needsSplit)
	if b.rigid.Type == components.Static {
		return
	}
	c.VecWithin("the velocity", maxRate, &b.velocity.Linear, &b.velocity.Angular)
	c.Within("the time at rest", maxRate, &b.velocity.RestTime)
	c.VecWithin("the carry", maxRate, &b.velocity.Carry)
	c.VecWithin("the load", sim.MaxLoad, &b.load.Force, &b.load.Torque)
	if b.rigid.Type == components.Dynamic {
		wire.U32(c, &b.island)
	}
}

func (j *jointData) code(c *wire.Coder) {
	CodeID(c, &j.id)
	wire.U64(c, &j.serial)
	codeSpec(c, &j.spec)
	row, free := &j.row, &j.row.Free
	c.Within("the coordinate", maxPlace, &row.Coordinate)
	c.VecWithin("the load", maxLoad, &row.Force, &row.Torque)
	for i := range row.Locked {
		c.Within("a multiplier", maxLoad, &row.Locked[i])
	}
	c.VecWithin("a multiplier", maxLoad, &free.Spring, &free.Friction)
	c.Within("a multiplier", maxLoad, &free.Motor, &free.Limit, &free.SwingLimit)
}

func (p *pairData) code(c *wire.Coder, catalog *sim.Catalog) {
	CodeID(c, &p.a)
	CodeID(c, &p.b)
	c.Flags(&p.touching)
	c.VecWithin("the kept position", maxPlace, &p.cached.Position)
	c.Within("the kept rotation", 2, &p.cached.Rotation.X, &p.cached.Rotation.Y, &p.cached.Rotation.Z, &p.cached.Rotation.W)
	c.Floats(&p.cached.Budget)
	if !(p.cached.Budget >= -1) {
		c.Fail(fmt.Errorf("the budget is %v: want at least -1", p.cached.Budget))
	}
	c.Vec(&p.cache.Axis)
	wire.U32(c, &p.cache.Features[0])
	wire.U32(c, &p.cache.Features[1])
	wire.List(c, "manifold", &p.manifolds, func(c *wire.Coder, m *manifoldData) { m.code(c, catalog) })
}

func (m *manifoldData) code(c *wire.Coder, catalog *sim.Catalog) {
	wire.U8(c, &m.class)
	wire.U32(c, &m.Count)
	c.VecWithin("the normal", 1.01, &m.Normal)
	c.Within("the radius", maxPlace, &m.Radius)
	c.Rotation("the frame", &m.Frame)
	for i := range m.Points {
		c.VecWithin("an anchor", maxPlace, &m.Points[i].Anchor)
		c.Within("an offset", maxPlace, &m.Points[i].Offset)
		c.Within("a multiplier", maxLoad, &m.Lambda[i])
	}
	c.VecWithin("a multiplier", maxLoad, &m.Tangent, &m.Roll)
	c.Within("a multiplier", maxLoad, &m.Twist)
	c.Within("the material", maxPlace, &m.Material.Friction, &m.Material.Restitution, &m.Material.Rolling, &m.Material.Frozen)
	c.VecWithin("the belt", maxRate, &m.Belt)
	c.Within("the report", maxLoad, &m.Report.Pushed, &m.Report.Approach, &m.Report.Separation, &m.Report.Touching)
	for _, v := range [...]*uint32{&m.PartA, &m.PartB, &m.MaterialA, &m.MaterialB} {
		wire.U32(c, v)
	}
	switch material := max(m.MaterialA, m.MaterialB); {
	case m.class.IsJoint():
		c.Fail(fmt.Errorf("the class is %d: want 0 to %d", m.class, graph.Pivot-1))
	case m.Count < 1 || m.Count > uint32(len(m.Points)):
		c.Fail(fmt.Errorf("it has %d points: want 1 to %d", m.Count, len(m.Points)))
	case int64(material) >= int64(len(catalog.Materials)):
		c.Fail(fmt.Errorf("it has material %d of %d", material, len(catalog.Materials)))
	}
}
