package joint_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func chainJoints() []components.JointDef {
	return []components.JointDef{
		{Type: components.Ball}, {Type: components.Hinge}, {Type: components.Fixed},
		{Type: components.Ball, Swing: jointLimit(0, 0.7), Limit: jointLimit(-0.3, 0.3)},
	}
}

func TestJointChainsCarryAnyLoad(t *testing.T) {
	level, across := geom.V(0.8, 0, 0.6), geom.V(-0.6, 0, 0.8)
	for _, c := range []struct {
		name                string
		links               int
		length, width, load float32
	}{
		{"plain", 20, 0.5, 0.2, 1}, {"crane", 20, 0.5, 0.2, 100}, {"overloaded", 20, 0.5, 0.2, 1e4},
		{"thin", 30, 0.1, 0.1, 1000}, {"cord", 40, 0.05, 0.1, 1},
	} {
		for _, def := range chainJoints() {
			m, axis := newMechanism(t, archipelago.Config{}), across
			if def.Swing.Enabled {
				axis = level
			}
			m.chain(c.links, level.Scale(c.length), c.width, c.load, axis, def)
			worst := m.watch(180)
			t.Logf("%s, %v: %v", c.name, def.Type, worst)
			if worst.gaps > 0.002 || worst.gain > 0.002 {
				t.Errorf("%s, %v: want under 0.2%% of stretch and of gain", c.name, def.Type)
			}
		}
	}
}

func TestJointChainsHoldAtOtherRates(t *testing.T) {
	for _, config := range []archipelago.Config{{Hz: 30}, {Hz: 144}, {Substeps: 1}, {Substeps: 9}, {Iterations: 3}} {
		m := newMechanism(t, config)
		m.chain(12, geom.V(0.5, 0, 0), 0.2, 500, geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
		if worst := m.watch(200); worst.gaps > 0.005 || worst.gain > 0.005 {
			t.Errorf("%+v: %v", config, worst)
		}
	}
}

// Far beyond what any substep can follow, a chain must still not fill with NaN.
func TestJointOverloadedChainsStayFinite(t *testing.T) {
	for _, def := range chainJoints() {
		m := newMechanism(t, archipelago.Config{Hz: 10, Substeps: 1})
		load := m.chain(10, geom.V(0.02, 0, 0), 0.1, 1e9, geom.V(0.3, 0.2, 1), def)
		m.launch(load, geom.V(-100, 200, 50), geom.V(50, 0, 0))
		if worst := m.watch(100); !geom.IsFinite(worst.gain) {
			t.Errorf("%v: %v", def.Type, worst)
		}
	}
}

func TestJointWhirlingChainKeepsItsEnergy(t *testing.T) {
	m, spin := newMechanism(t, archipelago.Config{NoGravity: true}), geom.V(0, 0, 20)
	m.chain(3, geom.V(0.3, 0, 0), 0.1, 10, geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
	for _, b := range m.bars {
		m.launch(b.Entity, spin.Cross(m.at(b.Entity)), spin)
	}
	if worst := m.watch(300); worst.loss > 0.03 || worst.gain > 0.001 {
		t.Error(worst)
	}
}

func TestJointRopesInSeriesCarryALoad(t *testing.T) {
	m := newMechanism(t, archipelago.Config{})
	last := m.ground
	for i := range 15 {
		at, mass := geom.V(0.2*float32(i+1), 0, 0), float32(1+999*(i/14))
		e := m.bar(at.Sub(geom.V(0.03, 0, 0)), at.Add(geom.V(0.03, 0, 0)), 1, mass)
		m.span(last, e, at.Sub(geom.V(0.2, 0, 0)), at, true)
		last = e
	}
	if worst := m.watch(300); worst.gaps > 0.002 || worst.gain > 0.002 || worst.loss > 0.1 {
		t.Error(worst)
	}
}

func TestJointCantileverIsRigidAndReportsItsLoads(t *testing.T) {
	const beams, load = 50, 1000
	m := newMechanism(t, archipelago.Config{})
	tip := m.chain(beams, geom.V(1, 0, 0), 0.1, load, geom.V(0, 0, 1), components.JointDef{Type: components.Fixed})
	m.run(20)
	m.NearVec("the tip", m.at(tip), geom.V(beams+0.5, 0, 0), 1e-4)
	for i, j := range m.joints {
		beyond := float32(beams - i)
		force, torque := (beyond+load)*jointGravity, (beyond*beyond/2+load*(beyond+0.5))*jointGravity
		m.NearVec("the force", m.state(j).Force, geom.V(0, force, 0), 0.001*force)
		m.NearVec("the torque", m.state(j).Torque, geom.V(0, 0, torque), 0.001*torque)
	}
}

func TestJointChainBreaksAtItsWeakLink(t *testing.T) {
	for _, share := range []float32{0.98, 1.02} {
		m := newMechanism(t, archipelago.Config{})
		load := m.chain(10, geom.V(0, -0.5, 0), 0.2, 300, geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
		m.component(m.joints[4]).BreakForce = share * 306 * jointGravity
		m.run(30)
		if broke := m.happened(archipelago.JointBroke); (len(broke) == 1) != (share < 1) || (m.at(load).Y < -6) != (share < 1) {
			t.Errorf("with %v of the strength needed, %d joints broke and the load is at %v", share, len(broke), m.at(load))
		}
	}
}

func TestJointMotorsLiftALoadWithinTheirStrength(t *testing.T) {
	// The root bears 3 links and the load, at 1.5 and 3.5 m.
	const needed = (3*1.5 + 500*3.5) * jointGravity
	for _, share := range []float32{0.95, 1.3} {
		m := newMechanism(t, archipelago.Config{})
		m.chain(3, geom.V(1, 0, 0), 0.1, 500, geom.V(0, 0, 1), components.JointDef{Type: components.Hinge, Motor: components.Motor{MaxForce: 4 * needed}})
		root := m.joints[0]
		m.component(root).Motor, m.component(root).Limit = components.Motor{Speed: 0.2, MaxForce: share * needed}, jointLimit(-0.05, 0.3)
		m.run(30)
		if share < 1 {
			m.Near("the stalled motor's torque", m.state(root).Torque.Z, share*needed, 0.001*needed)
		}
		m.run(90)
		want := float32(0.3)
		if share < 1 {
			want = -0.05
		}
		m.Near("the root's angle", m.state(root).Coordinate, want, 0.001)
		m.Near("the next angle", m.state(m.joints[1]).Coordinate, 0, 0.001)
	}
}

func TestJointCraneTakesItsLoadAlong(t *testing.T) {
	m := newMechanism(t, archipelago.Config{})
	m.ground = m.retype(m.ball(geom.Vec3{}, 0.1, 0), components.Kinematic)
	m.chain(15, geom.V(0, -0.4, 0), 0.2, 1000, geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
	for _, v := range []geom.Vec3{{Y: 2}, {X: 3}, {Y: -1, Z: 2}, {}} {
		m.launch(m.ground, v, geom.V(0, 1, 0))
		if worst := m.watch(45); worst.gaps > 0.002 {
			t.Errorf("at %v: %v", v, worst)
		}
	}
}

func TestJointChainRespectsAxisLocks(t *testing.T) {
	for _, def := range chainJoints()[:2] {
		m := newMechanism(t, archipelago.Config{})
		load := m.chain(10, geom.V(0.5, 0, 0), 0.2, 200, geom.V(0, 0, 1), def)
		for _, b := range m.bars {
			m.OK(m.SetRigidBody(b.Entity, components.RigidBody{Mass: b.mass, Lock: components.MoveZ | components.TurnX | components.TurnY}))
		}
		if worst := m.watch(150); worst.gaps > 0.005 || worst.gain > 0.002 || m.at(load).Z != 0 || m.at(load).X > -2 {
			t.Errorf("%v: %v, and the load is at %v", def.Type, worst, m.at(load))
		}
	}
}

func TestJointGyroscopePrecessesSteadily(t *testing.T) {
	const arm, side = 0.25, 0.26
	const axial, transverse = 2 * side * side / 3, (side*side+0.03*0.03)/3 + arm*arm
	for _, c := range []struct{ spin, tilt float32 }{{25, math.Pi / 2}, {50, 0.6}, {50, 2.2}, {150, math.Pi / 2}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := newJointRig(t, archipelago.Config{})
			sin, cos := geom.SinCos(c.tilt)
			axis, wheel := geom.V(sin, cos, 0), r.box(geom.Vec3{}, geom.V(0.03, side, side), 1)
			r.OK(r.Teleport(wheel, components.Transform{Position: axis.Scale(arm), Rotation: geom.Between(geom.V(1, 0, 0), axis)}))
			r.pin(wheel, axis, components.JointDef{Type: components.Ball})
			// g·l = Ω(I₃ω − I₁Ω·cos)
			var rate float32
			for range 50 {
				rate = jointGravity * arm / (axial*c.spin - transverse*rate*cos)
			}
			spin := geom.V(0, rate, 0).AddScaled(axis, c.spin-rate*cos)
			r.launch(wheel, spin.Cross(r.at(wheel)), spin)
			r.run(240)
			r.NearVec("the wheel", r.at(wheel), geom.AxisAngle(geom.V(0, 1, 0), 4*rate).Rotate(axis.Scale(arm)), 0.01)
			r.Near("its height", r.at(wheel).Y, arm*cos, 0.002)
			r.Near("its spin", r.Velocity(wheel).Angular.Length(), spin.Length(), 0.005*c.spin)
		})
	}
}
