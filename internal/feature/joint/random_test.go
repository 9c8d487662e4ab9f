package joint_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

var mechanisms = flag.Int("mechanisms", 48, "how many random mechanisms to try")

type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 15))} }

func (d dice) between(least, most float32) float32 { return least + (most-least)*d.Float32() }

// spread is even in the logarithm.
func (d dice) spread(least, most float64) float32 {
	return float32(least * math.Pow(most/least, d.Float64()))
}

func (d dice) direction() geom.Vec3 {
	return geom.V(float32(d.NormFloat64()), float32(d.NormFloat64()), float32(d.NormFloat64())).Normalize()
}

// joint returns a joint that stores no energy, for links of some length.
func (d dice) joint(length float32) components.JointDef {
	friction := d.spread(0.01, 100) * length
	defs := []components.JointDef{
		{Type: components.Ball},
		{Type: components.Hinge},
		{Type: components.Fixed},
		{Type: components.Ball, Swing: jointLimit(0, d.between(0.2, 1.5)), Limit: jointLimit(-0.5, 0.5)},
		{Type: components.Hinge, Limit: jointLimit(d.between(-1.5, 0), d.between(0, 1.5))},
		{Type: components.Slider, Limit: jointLimit(-length/4, length/4)},
		{Type: components.Ball, Friction: friction},
		{Type: components.Hinge, Friction: friction, Limit: jointLimit(-1, 1)},
		{Type: components.Hinge, Motor: components.Motor{MaxForce: 10 * friction}},
	}
	return defs[d.IntN(1+d.IntN(2)*(len(defs)-1))]
}

// grow builds a tree of bars with masses from 1 to 1,000 kg, and closes some loops in it.
func (m *mechanism) grow(d dice, grounded bool, loops int) {
	unit, extremes := d.spread(0.1, 2), d.IntN(2) == 0
	for i := range 3 + d.IntN(22) {
		var parent bar
		if i > 0 {
			parent = m.bars[max(d.IntN(i), d.IntN(2)*(i-1))]
		}
		mass, length := d.spread(1, 1000), unit*d.between(0.5, 1.5)
		if extremes {
			mass = []float32{1, 1, 1, 1000}[d.IntN(4)]
		}
		e := m.bar(parent.to, parent.to.AddScaled(d.direction(), length), d.spread(0.05, 0.5), mass)
		switch {
		case i == 0 && !grounded:
		case i > 0 && d.IntN(8) == 0:
			m.span(parent.Entity, e, parent.from.Lerp(parent.to, 0.7), parent.to.Lerp(m.bars[i].to, 0.3), d.IntN(2) == 0)
		default:
			m.tie(parent.Entity, e, parent.to, d.direction(), d.joint(length))
		}
	}
	for range loops {
		pick := d.Perm(len(m.bars))
		a, b := m.bars[pick[0]], m.bars[pick[1]]
		if grounded && d.IntN(2) == 0 {
			a = bar{to: b.to.AddScaled(d.direction(), unit)}
		}
		if d.IntN(2) == 0 {
			m.span(a.Entity, b.Entity, a.to, b.to, d.IntN(2) == 0)
		} else {
			m.tie(a.Entity, b.Entity, b.to, d.direction(), d.joint(unit))
		}
	}
	if !grounded {
		for _, b := range m.bars {
			m.launch(b.Entity, d.direction().Scale(3*geom.Sqrt(unit)), d.direction())
		}
	}
}

func TestJointRandomMechanismsHoldAndGainNoEnergy(t *testing.T) {
	for seed := range *mechanisms {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			grounded, loops := seed%4 != 3, seed/4%2*(1+seed%3)
			m := newMechanism(t, archipelago.Config{NoGravity: !grounded})
			m.grow(newDice(seed), grounded, loops)
			if worst := m.watch(240); worst.gap > 0.005 || worst.gain > 0.005 {
				t.Errorf("%d bars, %d loops, grounded %v: %v", len(m.bars), loops, grounded, worst)
			}
		})
	}
}
