package joint_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

var tangles = flag.Uint64("tangles", 16, "worlds in TestJointsThatCannotAllHoldStayFinite")

// tangle makes joints with no regard for where their bodies are, or for what else holds those.
type tangle struct {
	*jointRig
	*rand.Rand
	bodies []ecs.Entity
	// meshing is the latest hinge or slider.
	meshing ecs.Entity
}

func (g *tangle) vector(size float32) geom.Vec3 {
	return geom.V(2*g.Float32()-1, 2*g.Float32()-1, 2*g.Float32()-1).Scale(size)
}

func (g *tangle) addBody() {
	e := g.box(g.vector(1.5).Add(geom.V(0, 1, 0)), g.vector(1).Abs().Add(geom.V(0.1, 0.1, 0.1)), 0)
	body := components.RigidBody{Mass: []float32{1e-4, 10, 1000}[g.IntN(3)]}
	if g.IntN(2) == 0 {
		body.Lock = components.Axes(g.IntN(64))
	}
	g.OK(g.SetRigidBody(e, body))
	g.launch(e, g.vector(1), g.vector(1))
	g.bodies = append(g.bodies, e)
}

func (g *tangle) addJoint() {
	j := components.Joint{A: g.bodies[g.IntN(3)], B: g.bodies[g.IntN(3)]} // the others are bystanders
	if j.A == j.B {
		j.A = g.ground
	}
	j.Type, j.Collide = components.JointType(g.IntN(5)), g.IntN(2) == 0
	j.FrameA.Position, j.FrameB.Position = g.vector(1), g.vector(1)
	if j.Type != components.Fixed && g.IntN(2) == 0 {
		j.Limit, j.Friction = jointLimit(0, 2*g.Float32()), 50*g.Float32()
		j.Spring = components.Spring{Hertz: 5 * g.Float32(), DampingRatio: g.Float32()}
	}
	e := rig.Sure(g.AddJoint(j))
	if joint.Meshes(j.Type) {
		if !g.meshing.IsZero() {
			g.gear(g.meshing, e, 20*g.Float32()-10.5)
		}
		g.meshing = e
	}
}

func (g *tangle) addLinkage() {
	switch a, b := g.bodies[g.IntN(2)], g.bodies[2]; g.IntN(3) {
	case 0:
		var axes components.JointAxes
		for _, x := range joint.AxesOf(&axes) {
			if x.Free = g.IntN(2) == 0; x.Free {
				x.Limit, x.Spring.Stiffness = components.Limit{Enabled: g.IntN(2) == 0, Max: 2}, 100
			}
		}
		g.generic(a, b, g.vector(1), axes)
	case 1:
		g.pulley(a, b, float32(g.IntN(2)), 3)
	default:
		g.onPath(a, b, helix(1, float32(g.IntN(2))), components.JointDef{Follow: g.IntN(2) == 0})
	}
}

func TestJointsThatCannotAllHoldStayFinite(t *testing.T) {
	for seed := range *tangles {
		g := tangle{jointRig: newJointRig(t, archipelago.Config{}), Rand: rand.New(rand.NewPCG(seed, 15))}
		g.Floor()
		for range 6 {
			g.addBody()
		}
		for step := 0; step < 40; step++ {
			if step < 24 && step%4 == 0 {
				g.addJoint()
			} else if step == int(seed%30) {
				g.addLinkage()
			}
			if e := g.bodies[g.IntN(len(g.bodies))]; g.IntN(4) == 0 {
				g.OK(g.Teleport(e, components.Transform{Position: g.vector(1.5), Rotation: geom.AxisAngle(g.vector(1).Normalize(), 3)}))
			}
			g.run(1)
			for _, e := range g.bodies {
				if v := g.Velocity(e); !g.at(e).IsFinite() || !v.Linear.IsFinite() || !v.Angular.IsFinite() {
					t.Errorf("seed %d, step %d: a body is at %v, with %v", seed, step, g.at(e), v)
					step = 40
					break
				}
			}
		}
		g.Same("unbreakable joints that broke", len(g.happened(archipelago.JointBroke)), 0)
		g.OK(g.Close())
	}
}
