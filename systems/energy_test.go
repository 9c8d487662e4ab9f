package systems

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

var energySeeds = flag.Uint64("seeds", 150, "how many worlds TestEnergyNeverGrows tries")

// newYard returns a rig with gravity and a floor, whose hollows are at a height of zero.
func newYard(t *testing.T, floor components.Material, hilly bool) *rig {
	r := newRig(t, 1)
	r.Settings.Gravity = geom.V(0, -9.81, 0)
	r.Retune()
	def, at := r.body(solid.NewBox(geom.V(200, 1, 200))), geom.V(0, -1, 0)
	if hilly {
		const side = 24
		heights := make([][]float32, side)
		for z := range heights {
			for x := range side {
				heights[z] = append(heights[z], float32(x*z%3)/4)
			}
		}
		def, at = r.body(solid.NewHeightfield(solid.HeightfieldDef{Heights: heights, CellX: 2, CellZ: 2})), geom.V(-side, 0, -side)
	}
	def.RigidBody.Type, def.Collider.Material = components.Static, r.material(floor)
	r.place(def, at)
	return r
}

func (r *rig) material(m components.Material) components.MaterialID {
	return components.MaterialID(r.Catalog.Materials.Add(&m))
}

// energy returns that of the awake bodies. A velocity is half a substep older than its position.
func (r *rig) energy() (sum float64) {
	c, g := &r.Bodies.Of[body.Awake], r.Settings.Gravity
	for row := range c.Identity {
		mass, pose := &c.Mass[row], &c.Pose[row]
		v, spin := c.Velocity[row].Linear.AddScaled(g, r.Graph.Tuning.Substep/2), pose.Rotation.Mul(mass.Axes).Unrotate(c.Velocity[row].Angular)
		sum += float64((v.LengthSq()/2 - g.Dot(pose.Position)) / mass.InverseMass.X)
		for axis := range 3 {
			sum += float64(spin.At(axis) * spin.At(axis) / mass.InverseInertia.At(axis) / 2)
		}
	}
	return sum
}

// anyShape returns a shape of any kind, up to 2 m long and up to 50 times as long as it is thick.
func anyShape(random *rand.Rand, nested bool) (*solid.Shape, error) {
	long := 0.15 + 0.85*random.Float32()
	side := func() float32 { return max(0.01, long*float32(math.Pow(0.02, random.Float64()))) }
	half := geom.V(side(), long, side())
	switch kind := random.IntN(10); {
	case kind == 0:
		return solid.NewSphere(half.X)
	case kind == 1:
		return solid.NewCapsule(half.X, long)
	case kind == 2:
		return solid.NewCylinder(half.X, long)
	case kind == 3:
		return solid.NewCylinder(long, half.X)
	case kind == 4:
		points := []geom.Vec3{{X: half.X}, {Y: long}, {Z: half.Z}, half.Scale(-0.6)}
		for range 8 {
			points = append(points, scatter(random, 1).Mul(half))
		}
		return solid.NewHull(points)
	case kind == 5 && !nested:
		ball, _ := solid.NewSphere(1)
		return solid.NewScaled(ball, half)
	case kind == 7:
		return solid.NewCone(half.X, long)
	case kind == 8:
		return solid.NewTaperedCapsule(half.X, half.Z, long)
	case kind == 6 && !nested:
		children := make([]solid.Child, 2+random.IntN(2))
		for i := range children {
			child, err := anyShape(random, true)
			if err != nil {
				return nil, err
			}
			children[i] = solid.Child{Shape: child, Position: scatter(random, long/2), Rotation: anyRotation(random)}
		}
		return solid.NewCompound(children)
	}
	return solid.NewBox(half)
}

func anyRotation(random *rand.Rand) geom.Quat {
	return geom.AxisAngle(scatter(random, 1), 2*math.Pi*random.Float32())
}

// anyMaterial favours no friction and full restitution, under which nothing hides a gain.
func anyMaterial(random *rand.Rand) components.Material {
	return components.Material{
		Friction: max(0, 2.5*random.Float32()-1), Restitution: min(1, max(0, 1.8*random.Float32()-0.2)),
		Density: float32(100 * math.Pow(100, random.Float64())),
	}
}

// throwTogether drops some bodies, or throws them at one point.
func throwTogether(t *testing.T, seed uint64) *rig {
	random := rand.New(rand.NewPCG(seed, 16))
	r := newYard(t, anyMaterial(random), seed%4 == 3)
	count, thrown := 1+random.IntN(2)*random.IntN(6), random.IntN(2) == 0
	for i := range count {
		def := r.body(anyShape(random, false))
		def.Collider.Material, def.Transform.Rotation = r.material(anyMaterial(random)), anyRotation(random)
		at := scatter(random, 0.2).Add(geom.V(0, 3+4.5*float32(i), 0))
		if thrown {
			sin, cos := geom.SinCos(float32(i))
			away := geom.V(5*cos, 0, 5*sin)
			at = scatter(random, 0.2).Add(away).Add(geom.V(0, 3, 0))
			def.Velocity, def.RigidBody.CCD = components.Velocity{Linear: away.Scale(-1.6), Angular: scatter(random, 6)}, random.IntN(2) == 0
		}
		r.place(def, at)
	}
	return r
}

func TestEnergyNeverGrows(t *testing.T) {
	impacts, worst := 0, 0.0
	for seed := range *energySeeds {
		r := throwTogether(t, seed)
		start := r.energy()
		for step := range 400 {
			impacts += r.step().Impacts
			gain := r.energy()/start - 1
			if worst = max(worst, gain); !(gain <= 0.01) {
				t.Errorf("seed %d: the energy has grown by %.1f%% at step %d", seed, 100*gain, step)
				break
			}
		}
	}
	if t.Logf("%d impacts, and the worst gain is %.2f%%", impacts, 100*worst); impacts < 5*int(*energySeeds) {
		t.Errorf("only %d impacts were tried", impacts)
	}
}

// A crowd is resolved bounce by bounce, and the larger one is not refined either.
func TestEnergyNeverGrowsInACrowd(t *testing.T) {
	for seed := range 1 + *energySeeds/50 {
		random := rand.New(rand.NewPCG(seed, 17))
		lively := components.Material{Restitution: 1, Friction: float32(seed % 2)}
		r, count := newYard(t, lively, false), 30+130*int(seed/2%2)
		wall := r.body(solid.NewBox(geom.V(5, 200, 5)))
		wall.RigidBody.Type, wall.Collider.Material = components.Static, r.material(lively)
		for _, at := range []geom.Vec3{{X: 9}, {X: -9}, {Z: 9}, {Z: -9}} {
			r.place(wall, at)
		}
		for i := range count {
			def := r.body(anyShape(random, true))
			def.Collider.Material, def.Transform.Rotation = wall.Collider.Material, anyRotation(random)
			r.place(def, geom.V(2.6*float32(i%3-1), 2+3*float32(i/9), 2.6*float32(i/3%3-1)))
		}
		start := r.energy()
		for step := range 300 {
			if r.step(); !(r.energy() <= 1.01*start) {
				t.Errorf("seed %d: the energy has grown by %.1f%% at step %d", seed, 100*(r.energy()/start-1), step)
				break
			}
		}
		t.Logf("seed %d: %.0f%% of the energy is left", seed, 100*r.energy()/start)
	}
}
