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

// newYard returns a rig with gravity, and a floor of the given material at a height of zero.
func newYard(t *testing.T, workers int, floor components.Material) *rig {
	r := newRig(t, workers)
	r.Settings.Gravity = geom.V(0, -9.81, 0)
	r.Retune()
	def := r.body(solid.NewBox(geom.V(200, 1, 200)))
	def.RigidBody.Type, def.Collider.Material = components.Static, r.material(floor)
	r.place(def, geom.V(0, -1, 0))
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
	switch kind := random.IntN(8); {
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
func throwTogether(t *testing.T, workers int, seed uint64) *rig {
	random := rand.New(rand.NewPCG(seed, 16))
	r := newYard(t, workers, anyMaterial(random))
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
		r := throwTogether(t, 1, seed)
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
