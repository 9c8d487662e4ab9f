package joint_test

import (
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// chainStretch releases 20 links of 0.5 m with a load of 100 times a link's mass, level or hanging,
// and returns the greatest sum of the joints' gaps over the chain's length.
func chainStretch(t *testing.T, substeps int, direction geom.Vec3) (stretch float32) {
	r := newJointRig(t, archipelago.Config{Substeps: substeps})
	var joints []ecs.Entity
	last := r.ground
	link := func(i int, body ecs.Entity) {
		joints = append(joints, r.join(last, body, direction.Scale(float32(i)/2), direction, components.JointDef{Type: components.Ball}))
		last = body
	}
	for i := range 20 {
		link(i, r.box(direction.Scale(float32(i)/2+0.25), geom.V(0.08, 0.08, 0.08).AddScaled(direction.Abs(), 0.17), 1))
	}
	link(20, r.ball(direction.Scale(10.5), 0.5, 100))
	r.run(600, func() {
		var gaps float32
		for _, j := range joints {
			gaps += r.relative(j).Position.Length()
		}
		stretch = max(stretch, gaps/10)
	})
	return stretch
}

func TestJointChainCarriesAHeavyLoad(t *testing.T) {
	for _, substeps := range []int{4, 6, 8, 12, 16} {
		hanging, level := chainStretch(t, substeps, geom.V(0, -1, 0)), chainStretch(t, substeps, geom.V(1, 0, 0))
		t.Logf("%d substeps: %.1f%% hanging, %.1f%% let go level", substeps, 100*hanging, 100*level)
		if substeps >= 6 && hanging >= 0.02 || substeps >= 16 && level >= 0.02 {
			t.Errorf("want under 2%% at %d substeps", substeps)
		}
	}
}

// swingChain releases a level chain whose last link has the given mass and the others 1 kg. It
// returns the most energy that the chain gains, over that of a fall by its own length.
func swingChain(t *testing.T, substeps, links int, length, load float32, def components.JointDef) (gain float32) {
	r := newJointRig(t, archipelago.Config{Substeps: substeps})
	masses := append(slices.Repeat([]float32{1}, links-1), load)
	var bodies []ecs.Entity
	last := r.ground
	for i, mass := range masses {
		e := r.box(geom.V(float32(i)+0.5, 0, 0).Scale(length), geom.V(0.5, 0.05, 0.08).Scale(length), mass)
		r.join(last, e, geom.V(float32(i)*length, 0, 0), geom.V(0.3, 0.2, 1), def)
		bodies, last = append(bodies, e), e
	}
	fall := (float32(links-1) + load) * jointGravity * length * float32(links)
	r.run(300, func() {
		var energy float32
		for i, e := range bodies {
			energy += masses[i] * (r.Velocity(e).Linear.LengthSq()/2 + jointGravity*r.at(e).Y)
		}
		gain = max(gain, energy/fall)
	})
	return gain
}

func chainJoints() []components.JointDef {
	return []components.JointDef{
		{Type: components.Fixed}, {Type: components.Hinge}, {Type: components.Ball},
		{Type: components.Ball, Swing: jointLimit(0, 0.7), Limit: jointLimit(-0.3, 0.3)},
	}
}

func TestJointChainsGainLittleEnergy(t *testing.T) {
	for _, def := range chainJoints() {
		for _, links := range []int{2, 7, 20} {
			for _, load := range []float32{1, 10} {
				if gain := swingChain(t, 4, links, 0.3, load, def); gain > 0.05 {
					t.Errorf("%d %v links with a load of %v gain %v", links, def.Type, load, gain)
				}
			}
		}
	}
}

// A load that the substeps cannot follow makes a chain thrash, but must not fill it with NaN.
func TestJointOverloadedChainsStayFinite(t *testing.T) {
	for _, def := range chainJoints() {
		for _, substeps := range []int{1, 4} {
			if gain := swingChain(t, substeps, 10, 0.05, 1e4, def); !geom.IsFinite(gain) {
				t.Errorf("%v links at %d substeps gain %v", def.Type, substeps, gain)
			}
		}
	}
}
