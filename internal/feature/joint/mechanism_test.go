package joint_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

// mechanism is jointed bars whose energy and gaps can be measured.
type mechanism struct {
	*jointRig
	bars             []bar
	joints           []ecs.Entity
	gravity, substep float32
	// solid makes the bars that are added collide.
	solid bool
}

type bar struct {
	ecs.Entity
	from, to, inertia geom.Vec3
	mass              float32
}

func newMechanism(t *testing.T, config archipelago.Config) *mechanism {
	m := &mechanism{jointRig: newJointRig(t, config)}
	m.substep = float32(m.StepTime().Seconds()) / float32(cmp.Or(config.Substeps, 4))
	if !config.NoGravity {
		m.gravity = jointGravity
	}
	return m
}

// bar adds a box between two points. Its width is a share of its length.
func (m *mechanism) bar(from, to geom.Vec3, width, mass float32) ecs.Entity {
	half := geom.V(1, width, 0.8*width).Scale(to.Sub(from).Length() / 2)
	body := archipelago.Body{
		Transform: components.Transform{Position: from.Lerp(to, 0.5), Rotation: geom.Between(geom.V(1, 0, 0), to.Sub(from).Normalize())},
		RigidBody: components.RigidBody{Mass: mass},
		Collider:  components.Collider{Shape: rig.Sure(m.AddShape(rig.Sure(shape.Box(half))))},
	}
	if !m.solid {
		body.Collider.Ignore = ^uint32(0)
	}
	e, s := rig.Sure(m.Spawn(body)), half.Mul(half)
	m.bars = append(m.bars, bar{e, from, to, geom.V(s.Y+s.Z, s.Z+s.X, s.X+s.Y).Scale(mass / 3), mass})
	return e
}

func (m *mechanism) tie(a, b ecs.Entity, anchor, axis geom.Vec3, def components.JointDef) {
	m.joints = append(m.joints, m.join(a, b, anchor, axis, def))
}

// span ties two points together by a rod, or by a rope that is just taut.
func (m *mechanism) span(a, b ecs.Entity, onA, onB geom.Vec3, rope bool) {
	length := onB.Sub(onA).Length()
	j := components.Joint{A: a, B: b, JointDef: components.JointDef{Type: components.Distance, Limit: jointLimit(length, length)}}
	if rope {
		j.Limit.Min = 0
	}
	j.FrameA.Position, j.FrameB.Position = poseOf(m.Transform(a)).Unapply(onA), poseOf(m.Transform(b)).Unapply(onB)
	m.joints = append(m.joints, rig.Sure(m.AddJoint(j)))
}

func poseOf(t components.Transform) geom.Pose {
	return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
}

// chain hangs links of 1 kg from the origin, and then one of the given mass, which it returns.
func (m *mechanism) chain(links int, link geom.Vec3, width, load float32, axis geom.Vec3, def components.JointDef) ecs.Entity {
	last := m.ground
	for i := range links + 1 {
		from, mass := link.Scale(float32(i)), float32(1)
		if i == links {
			width, mass = 1, load
		}
		e := m.bar(from, from.Add(link), width, mass)
		m.tie(last, e, from, axis, def)
		last = e
	}
	return last
}

func (m *mechanism) mass() (total float32) {
	for _, b := range m.bars {
		total += b.mass
	}
	return total
}

// size is the diagonal of the bars' bounds as they were built.
func (m *mechanism) size() float32 {
	least, most := m.bars[0].from, m.bars[0].from
	for _, b := range m.bars {
		least, most = least.Min(b.from).Min(b.to), most.Max(b.from).Max(b.to)
	}
	return most.Sub(least).Length()
}

// energy is what a substep keeps in free flight: the velocity is half a substep behind the height.
func (m *mechanism) energy() (total float32) {
	for _, b := range m.bars {
		v, pose := m.Velocity(b.Entity), poseOf(m.Transform(b.Entity))
		spin := pose.Rotation.Unrotate(v.Angular)
		total += b.mass*(v.Linear.LengthSq()/2+m.gravity*(pose.Position.Y-m.substep/2*v.Linear.Y)) + spin.Mul(b.inertia).Dot(spin)/2
	}
	return total
}

// gap is how far a joint's anchor on B is from where the joint allows it.
func (m *mechanism) gap(joint ecs.Entity) float32 {
	j, at := m.component(joint), m.relative(joint).Position
	beyond := func(x float32) float32 {
		if !j.Limit.Enabled {
			return 0
		}
		return max(0, j.Limit.Min-x, x-j.Limit.Max)
	}
	switch j.Type {
	case components.Slider:
		at.X = beyond(at.X)
	case components.Distance:
		return beyond(at.Length())
	}
	return at.Length()
}

// record is the worst that a run saw. The gaps are shares of the size, and the energies of that
// which the mechanism began with in motion, and would gain by falling its own size.
type record struct{ gap, gaps, gain, loss float32 }

func (r record) String() string {
	return fmt.Sprintf("the widest gap is %.3f%% and all together %.3f%%; energy rises by %.2f%% and falls by %.0f%%", 100*r.gap, 100*r.gaps, 100*r.gain, 100*r.loss)
}

func (m *mechanism) watch(steps int) (worst record) {
	size, start := m.size(), m.energy()
	scale := start + m.mass()*m.gravity*size
	for _, b := range m.bars {
		scale -= b.mass * m.gravity * m.at(b.Entity).Y
	}
	m.run(steps, func() {
		var sum float32
		for _, j := range m.joints {
			gap := m.gap(j) / size
			worst.gap, sum = max(worst.gap, gap), sum+gap
		}
		change := (m.energy() - start) / scale
		worst.gaps, worst.gain, worst.loss = max(worst.gaps, sum), max(worst.gain, change), max(worst.loss, -change)
	})
	if math.IsNaN(float64(worst.gap + worst.gain)) {
		m.T.Error("the mechanism is full of NaN")
	}
	return worst
}
