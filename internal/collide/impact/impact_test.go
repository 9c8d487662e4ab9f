package impact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

var rules = Rules{Step: 1.0 / 60, MinBlow: 0.5, MinBounce: 1, Visits: 1 << 16}

func cube(mass float64) Body {
	return Body{InverseMass: vec64.Vec{X: 1, Y: 1, Z: 1}.Scale(1 / mass), InverseInertia: vec64.Diagonal(vec64.Vec{X: 6, Y: 6, Z: 6}.Scale(1 / mass))}
}

// stack returns metre cubes of 1 kg on the ground, and a hammer that lands on them off centre with so many points.
func stack(cubes int, hammer, offset float64, points int) *Cluster {
	c := &Cluster{Bodies: []Body{{Fixed: true}}}
	up := vec64.Vec{Y: 1}
	for i := range int32(cubes + 1) {
		corners := []vec64.Vec{{X: -0.5, Z: -0.5}, {X: 0.5, Z: -0.5}, {X: 0.5, Z: 0.5}, {X: -0.5, Z: 0.5}}
		b, shift := cube(1), vec64.Vec{}
		if int(i) == cubes {
			b, shift = cube(hammer), vec64.Vec{X: offset}
			b.Velocity.Linear.Y, corners[0].X, corners[3].X = -10, offset-0.5, offset-0.5
			if points == 1 {
				corners = []vec64.Vec{shift}
			}
		}
		c.Bodies = append(c.Bodies, b)
		for _, corner := range corners {
			c.Points = append(c.Points, Point{
				A: i, B: i + 1, Normal: up, ArmA: corner.AddScaled(up, 0.5), ArmB: corner.Sub(shift).AddScaled(up, -0.5), Friction: 0.6,
			})
		}
	}
	return c
}

func TestABlowGoesThroughAStackIntoTheGround(t *testing.T) {
	for _, cubes := range []int{1, 2, 5} {
		for _, hammer := range []float64{1, 100, 1000} {
			for i, offset := range []float64{0, 0.1, 0, 0.1} {
				c := stack(cubes, hammer, offset, 1+3*(i/2))
				c.Resolve(&rules)
				var ground, fastest float64
				for _, p := range c.Points[:4] {
					ground += p.Impulse
				}
				for _, b := range c.Bodies {
					fastest = max(fastest, b.Velocity.Linear.Length(), b.Velocity.Angular.Length())
				}
				if fastest > 0.1 || math.Abs(ground/(10*hammer)-1) > 0.01 {
					t.Errorf("%d cubes under %g kg, case %d: a body moves at %.3f, and the ground took %.1f N·s", cubes, hammer, i, fastest, ground)
				}
			}
		}
	}
}

func (c *Cluster) energy() (sum float64) {
	for _, b := range c.Bodies[1:] {
		v := b.Velocity
		sum += v.Linear.Dot(v.Linear)/b.InverseMass.X + v.Angular.Dot(b.InverseInertia.Inverse().MulVec(v.Angular))
	}
	return sum / 2
}

// The points are any at all, with unequal restitutions and high friction, and the work may be cut short.
func TestNoImpactAddsEnergy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() vec64.Vec {
		return vec64.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
	}
	impacts := 0
	for trial := range 1000 {
		c := &Cluster{Bodies: []Body{{Fixed: true}}}
		for i := range int32(1 + random.IntN(4)) {
			b := cube(math.Pow(100, random.Float64()))
			b.InverseInertia.X.X *= math.Pow(1000, random.Float64())
			b.Velocity = Motion{draw().Scale(5), draw()}
			c.Bodies = append(c.Bodies, b)
			for range 1 + random.IntN(3) {
				c.Points = append(c.Points, Point{
					A: random.Int32N(i + 1), B: i + 1, Normal: draw().Unit(), ArmA: draw(), ArmB: draw(),
					Friction: max(0, random.NormFloat64()), Restitution: min(1, 2*random.Float64()),
				})
			}
		}
		before, rules := c.energy(), rules
		rules.Visits = 1 << random.IntN(12)
		if impacts += c.Resolve(&rules); !(c.energy() <= before*(1+1e-9)) {
			t.Errorf("trial %d: the energy went from %g to %g", trial, before, c.energy())
		}
	}
	if impacts < 500 {
		t.Errorf("only %d impacts were tried", impacts)
	}
}

func TestASqueezeThatCannotBeStoppedIsGivenUp(t *testing.T) {
	c := stack(1, 1, 0, 4)
	c.Bodies[2] = Body{Fixed: true, Velocity: c.Bodies[2].Velocity}
	for i := range c.Points[4:] {
		p := &c.Points[4+i]
		p.A, p.B, p.ArmA, p.ArmB, p.Normal = p.B, p.A, p.ArmB, p.ArmA, p.Normal.Scale(-1)
	}
	if impacts := c.Resolve(&rules); impacts > 2*hopeless || !(c.Bodies[1].Velocity.Linear.Length() < 20) {
		t.Errorf("%d impacts leave the cube at %v", impacts, c.Bodies[1].Velocity)
	}
}
