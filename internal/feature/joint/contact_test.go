package joint_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/simd"
)

// bridge hangs 15 planks of 1 kg in the shape that they take under a load on the middle one, whose
// top is at the origin. It returns the load, which is some way above that.
func (m *mechanism) bridge(load, height float32) ecs.Entity {
	const half, slope = 7, 0.3
	hinge, across := components.JointDef{Type: components.Hinge}, geom.V(0, 0, 1)
	m.solid = true
	middle := m.bar(geom.V(-0.25, -0.25, 0), geom.V(0.25, -0.25, 0), 1, 1)
	for _, side := range []float32{-1, 1} {
		last, at := middle, geom.V(0.25*side, -0.25, 0)
		for i := range half {
			to := at.AddScaled(geom.V(side, slope*(load+float32(2*i+2))/(load+2), 0).Normalize(), 0.5)
			e := m.bar(at, to, 0.2, 1)
			m.tie(last, e, at, across, hinge)
			last, at = e, to
		}
		m.tie(m.ground, last, at, across, hinge)
	}
	return m.box(geom.V(0, 0.1+height, 0), geom.V(0.2, 0.1, 0.15), load)
}

func TestJointBridgeBearsAnyLoad(t *testing.T) {
	for _, load := range []float32{2, 10, 20, 50, 1000, 1e4} {
		t.Run(fmt.Sprint(load), func(t *testing.T) {
			m := newMechanism(t, archipelago.Config{})
			crate := m.bridge(load, 0)
			m.run(25)
			m.Near("the weight on the two ends", m.state(m.joints[7]).Force.Y+m.state(m.joints[15]).Force.Y, (15+load)*jointGravity, 0.05*(15+load)*jointGravity)
			m.run(95)
			m.NearVec("the load", m.at(crate), geom.V(0, 0.1, 0), 0.01)
			m.Same("asleep", m.Asleep(crate), true)
			touches := rig.Sure(m.AppendTouches(nil, crate))
			m.Same("the load's touches", len(touches), 1)
			m.Near("its impulse", touches[0].Impulse, load*jointGravity/60, 0.05*load*jointGravity/60)
		})
	}
}

func TestJointBridgeCatchesAFallingLoad(t *testing.T) {
	for _, load := range []float32{10, 1000} {
		m := newMechanism(t, archipelago.Config{})
		crate := m.bridge(load, 1)
		m.run(90, func() {
			if height := m.at(crate).Y - m.at(m.bars[0].Entity).Y; height < 0.29 {
				t.Fatalf("%v kg have sunk to %v m over the middle of their plank", load, height)
			}
		})
	}
}

// A heavy load on a light deck sticks and slips as it would on the ground.
func TestJointDeckHasFriction(t *testing.T) {
	const friction = 0.5
	for _, slope := range []float32{0.45, 0.7} {
		r := newJointRig(t, archipelago.Config{Gravity: geom.V(0.6*slope, -1, 0.8*slope).Scale(10)})
		post, deck := r.box(geom.V(0, -1, 0), geom.V(0.1, 0.5, 0.1), 1), r.box(geom.V(0, -0.1, 0), geom.V(3, 0.1, 3), 1)
		r.join(r.ground, post, geom.V(0, -1.5, 0), geom.V(1, 0, 0), components.JointDef{})
		r.join(post, deck, geom.V(0, -0.3, 0), geom.V(1, 0, 0), components.JointDef{})
		crate := r.box(geom.V(0, 0.2, 0), geom.V(0.5, 0.2, 0.5), 1000)
		rough := rig.Sure(r.AddMaterial(components.Material{Friction: friction}))
		for _, e := range []ecs.Entity{deck, crate} {
			rig.ComponentOf[components.Collider](r.Arena, e).Material = rough
		}
		r.run(60)
		way := max(0, slope-friction) * 10 / 2
		r.NearVec("the crate", r.at(crate), geom.V(0.6*way, 0.2, 0.8*way), 0.002+0.02*way)
	}
}

func TestJointTautChainLiesOverABeam(t *testing.T) {
	m := newMechanism(t, archipelago.Config{})
	m.solid = true
	m.retype(m.box(geom.V(2, -0.56, 0), geom.V(0.5, 0.5, 3), 1), components.Static)
	m.chain(20, geom.V(0.25, 0, 0), 0.4, 1000, geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
	if worst := m.watch(150); worst.gap > 0.005 || worst.gain > 0.002 {
		t.Error(worst)
	}
	if y := m.at(m.bars[8].Entity).Y; y < -0.025 {
		t.Errorf("a link has sunk into the beam, to %v", y)
	}
}

// yard has a bridge that is struck, a chain that falls on a floor, and one that a motor whirls.
func yard(t *testing.T, config archipelago.Config) *mechanism {
	m := &mechanism{jointRig: &jointRig{Arena: rig.NewArena(t, config)}}
	m.bridge(300, 0.5)
	m.retype(m.box(geom.V(0, -2, 5), geom.V(5, 0.5, 4), 1), components.Static)
	m.chain(12, geom.V(0.05, 0, 0.3), 0.3, 50, geom.V(0, 0, 1), chainJoints()[3])
	m.grow(newDice(7), false, 1)
	return m
}

func TestJointAssembliesGiveTheSameBits(t *testing.T) {
	const early, late = 45, 40
	m := yard(t, archipelago.Config{})
	m.run(early)
	var snapshot archipelago.Snapshot
	var file bytes.Buffer
	m.OK(m.Snapshot(&snapshot))
	m.OK(m.Save(&file))
	m.run(late)
	want := rig.Sure(m.Hash())

	rig.Sure(m.Restore(&snapshot))
	m.run(late)
	m.Same("the hash after a rollback", rig.Sure(m.Hash()), want)

	loaded := rig.NewArena(t, archipelago.Config{})
	rig.Sure(loaded.Load(&file))
	loaded.Run(late)
	m.Same("the hash after loading", rig.Sure(loaded.Hash()), want)

	for _, config := range []archipelago.Config{{Workers: 3}, {Backend: simd.Portable}} {
		twin := yard(t, config)
		twin.run(early + late)
		m.Same(fmt.Sprintf("the hash with %+v", config), rig.Sure(twin.Hash()), want)
	}

	rig.Sure(m.Restore(&snapshot))
	m.Same("allocations in a step", testing.AllocsPerRun(late/2-1, func() { m.OK(m.Step()); m.OK(m.Step()) }), 0.0)
}

// A body that cannot move cannot close its joints either, however it is turned.
func TestJointsAgainstALockStayFinite(t *testing.T) {
	for _, arm := range []float32{1e-12, 1e-6, 0.3} {
		m := newMechanism(t, archipelago.Config{})
		e := m.bar(geom.V(-0.5, 0, 0), geom.V(0.5, 0, 0), 0.2, 1)
		m.tie(m.ground, e, geom.V(arm, 0, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Ball})
		m.tie(m.ground, e, geom.V(0, arm, 0), geom.V(1, 0, 1), components.JointDef{Type: components.Hinge})
		m.OK(m.SetRigidBody(e, components.RigidBody{Lock: components.MoveX | components.MoveY | components.MoveZ}))
		m.OK(m.Teleport(e, rig.Placed(3, -2, 5)))
		if worst := m.watch(60); !geom.IsFinite(worst.gain) || m.at(e) != geom.V(3, -2, 5) {
			t.Errorf("with arms of %v m the body is at %v: %v", arm, m.at(e), worst)
		}
	}
}
