package joint_test

import (
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

var (
	freeAxis   = components.JointAxis{Free: true}
	unitAxes   = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	weightless = archipelago.Config{NoGravity: true}
)

func (r *jointRig) generic(a, b ecs.Entity, anchor geom.Vec3, axes components.JointAxes) ecs.Entity {
	e := r.join(a, b, anchor, geom.V(1, 0, 0), components.JointDef{Type: components.Generic})
	r.OK(r.SetJointAxes(e, axes))
	return e
}

// oneAxis returns a ball of 5 kg on a joint with one free axis, its inertia there, and a measure of its speed.
func (r *jointRig) oneAxis(i int, x components.JointAxis) (e, j ecs.Entity, inertia float32, speed func() float32) {
	var axes components.JointAxes
	x.Free = true
	*joint.AxesOf(&axes)[i] = x
	e = r.ball(geom.Vec3{}, 0.5, 5)
	if j = r.generic(r.ground, e, geom.Vec3{}, axes); i < 3 {
		return e, j, 5, func() float32 { return r.Velocity(e).Linear.Dot(unitAxes[i]) }
	}
	return e, j, 0.5, func() float32 { return r.Velocity(e).Angular.Dot(unitAxes[i-3]) }
}

func TestEachGenericAxisHasItsOwnDrives(t *testing.T) {
	all := geom.V(1, 1, 1)
	for i, name := range joint.AxisNames {
		t.Run(name, func(t *testing.T) {
			r := newJointRig(t, weightless)
			e, j, _, speed := r.oneAxis(i, components.JointAxis{Limit: jointLimit(-1, 8)})
			r.launch(e, all.Scale(6), all.Scale(6))
			r.run(30)
			r.Near("the free speed", speed(), 6, 0.01)
			r.Near("all the motion", r.Velocity(e).Linear.Length()+r.Velocity(e).Angular.Length(), 6, 0.01)
			r.run(90)
			r.Near("the coordinate at the limit", r.state(j).Coordinate, 8, 0.002)

			r = newJointRig(t, weightless)
			_, j, inertia, speed := r.oneAxis(i, components.JointAxis{Motor: components.Motor{Speed: -0.01, MaxForce: 100}})
			r.run(200)
			r.Near("a slow motor's speed", speed(), -0.01, 1e-4)
			axes := rig.ComponentOf[components.JointAxes](r.Arena, j)
			joint.AxesOf(axes)[i].Motor, joint.AxesOf(axes)[i].Friction = components.Motor{Speed: 50, MaxForce: 3 * inertia}, inertia
			r.run(60)
			r.Near("the speed from a motor against friction", speed(), 2, 0.03)
			r.Near("their load", r.state(j).Force.Length()+r.state(j).Torque.Length(), 2*inertia, 0.01*inertia)

			r = newJointRig(t, weightless)
			_, j, _, _ = r.oneAxis(i, components.JointAxis{Spring: components.Spring{Hertz: 1, Target: 2}})
			r.Near("a spring's period", r.period(200, func() float32 { return r.state(j).Coordinate - 2 }), 1, 0.01)
		})
	}
}

// Every choice of locked axes must hold between two tumbling bodies, and make no energy.
func TestGenericJointsHoldWhatTheyLock(t *testing.T) {
	for free := range 64 {
		m := newMechanism(t, weightless)
		a, b := m.bar(geom.V(-1, 0, 0), geom.Vec3{}, 0.6, 30), m.bar(geom.Vec3{}, geom.V(1, 0, 0), 0.4, 1)
		var axes components.JointAxes
		for i, x := range joint.AxesOf(&axes) {
			x.Free = free>>i&1 != 0
		}
		j := m.generic(a, b, geom.Vec3{}, axes)
		m.launch(a, geom.Vec3{}, geom.V(1, 2, -1))
		m.launch(b, geom.V(0.3, 0.2, 0.1), geom.V(9, -3, 4))
		m.run(1)
		start, worst := m.energy(), float32(0)
		m.run(90, func() {
			at := m.relative(j)
			for i, axis := range unitAxes {
				if free>>i&1 == 0 {
					worst = max(worst, geom.Abs(at.Position.Dot(axis)))
				}
				// A lone free turn keeps its axis. Two keep the inner one square to the outer.
				switch inner, outer := min((i+1)%3, (i+2)%3), max((i+1)%3, (i+2)%3); free >> 3 {
				case 0, 1 << i:
					worst = max(worst, at.Rotation.Rotate(axis).Sub(axis).Length())
				case 7 &^ (1 << i):
					worst = max(worst, geom.Abs(at.Rotation.Rotate(unitAxes[inner]).Dot(unitAxes[outer])))
				}
			}
		})
		if share := m.energy() / start; !(worst < 1e-3 && share < 1.01 && share > 0.9) {
			t.Errorf("with the axes %06b free it gives by %v, and has %v of its energy", free, worst, share)
		}
	}
}

func TestAGenericJointSteersAWheelThatRolls(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	wheel := r.ball(geom.Vec3{}, 0.4, 20)
	j := r.generic(r.ground, wheel, geom.Vec3{}, components.JointAxes{
		Y:  components.JointAxis{Free: true, Spring: components.Spring{Stiffness: 2000, Damping: 400}},
		RX: components.JointAxis{Free: true, Motor: components.Motor{Speed: 60, MaxForce: 500}},
		RY: components.JointAxis{Free: true, Limit: jointLimit(-0.6, 0.6), Motor: components.Motor{Speed: 1, MaxForce: 500}},
	})
	r.run(180)
	sin, cos := geom.SinCos(0.6)
	r.NearVec("the spin", r.Velocity(wheel).Angular, geom.V(60*cos, 0, -60*sin), 0.1)
	r.Near("the sag", r.state(j).Coordinate, -20*jointGravity/2000, 1e-3)
	r.NearVec("the force", r.state(j).Force, geom.V(0, 20*jointGravity, 0), 0.5)
}

func TestThreeLimitedTurnsStayWithinTheirLimits(t *testing.T) {
	for _, most := range []float32{0.4, 2.5} {
		m := newMechanism(t, archipelago.Config{})
		limited := components.JointAxis{Free: true, Limit: jointLimit(-most, most)}
		e := m.bar(geom.Vec3{}, geom.V(1, 0, 0), 0.3, 2)
		j := m.generic(m.ground, e, geom.Vec3{}, components.JointAxes{RX: limited, RY: limited, RZ: limited})
		m.joints = append(m.joints, j)
		m.launch(e, geom.V(0, 0, 3), geom.V(8, -6, 0))
		var twist float32
		for range 40 {
			if worst := m.watch(5); worst.gap > 1e-3 || worst.gain > 0.01 {
				t.Fatalf("with limits of %v: %v", most, worst)
			}
			twist = max(twist, geom.Abs(m.state(j).Coordinate))
		}
		m.Near("the greatest twist", twist, most, 0.01)
	}
}

func TestGenericChainsCarryHeavyLoads(t *testing.T) {
	m := newMechanism(t, archipelago.Config{})
	m.chain(20, geom.V(0.5, 0, 0), 0.2, 1000, geom.V(1, 0, 0), components.JointDef{Type: components.Generic})
	for _, j := range m.joints {
		m.OK(m.SetJointAxes(j, components.JointAxes{RY: freeAxis, RZ: freeAxis}))
	}
	if worst := m.watch(180); worst.gaps > 0.001 || worst.gain > 0.005 {
		t.Error(worst)
	}
}

// A hub with so many spokes is too dense to factor, and there are no kernels to leave it to.
func TestGenericJointsHoldInADenseAssembly(t *testing.T) {
	const spokes = 60
	m := newMechanism(t, archipelago.Config{})
	hub := m.bar(geom.V(-0.5, 0, 0), geom.V(0.5, 0, 0), 1, 30)
	m.tie(m.ground, hub, geom.V(0, 0.5, 0), geom.V(1, 0, 0), components.JointDef{Type: components.Ball})
	for i := range spokes {
		sin, cos := geom.SinCos(2 * math.Pi * float32(i) / spokes)
		out := geom.V(cos, 0, sin)
		m.joints = append(m.joints, m.generic(hub, m.bar(out.Scale(0.5), out, 0.3, 1), out.Scale(0.5), components.JointAxes{RX: freeAxis, RZ: freeAxis}))
	}
	if worst := m.watch(90); worst.gap > 0.002 || worst.gain > 0.005 {
		t.Error(worst)
	}
	m.Same("the joints that are solved", m.Stats().DirectJoints, spokes+1)
}

func TestTheFastestWheelsKeepTheirAxes(t *testing.T) {
	for _, kind := range []components.JointType{components.Hinge, components.Generic} {
		for _, spin := range []float32{100, 250, 350} {
			r := newJointRig(t, archipelago.Config{})
			r.tagged = true
			wheel := r.ball(geom.V(0.1, 0, 0), 0.5, 10)
			j := r.pin(wheel, unitAxes[0], components.JointDef{Type: kind})
			if kind == components.Generic {
				r.OK(r.SetJointAxes(j, components.JointAxes{RX: freeAxis}))
			}
			r.OK(r.Teleport(wheel, components.Transform{Position: r.at(wheel), Rotation: geom.AxisAngle(upwards, 0.01)}))
			r.launch(wheel, geom.Vec3{}, geom.V(spin, 0, 0))
			r.run(120)
			r.NearVec(kind.String()+": the axis", r.Transform(wheel).Rotation.Rotate(unitAxes[0]), unitAxes[0], 1e-3)
			r.Near(kind.String()+": the spin", r.Velocity(wheel).Angular.X, spin, 0.01*spin)
		}
	}
}
