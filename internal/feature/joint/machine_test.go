package joint_test

import (
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

var (
	hingeDef  = components.JointDef{Type: components.Hinge}
	sliderDef = components.JointDef{Type: components.Slider}
	upwards   = geom.V(0, 1, 0)
)

// wheel adds a ball with an inertia of 0.1·mass on an upright hinge.
func (r *jointRig) wheel(carrier ecs.Entity, x, mass float32) (e, hinge ecs.Entity) {
	e = r.ball(geom.V(x, 0, 0), 0.5, mass)
	return e, r.join(carrier, e, geom.V(x, 0, 0), upwards, hingeDef)
}

func (r *jointRig) gear(first, second ecs.Entity, ratio float32) ecs.Entity {
	return rig.Sure(r.AddJoint(components.Joint{A: first, B: second, JointDef: components.JointDef{Type: components.Gear, Ratio: ratio}}))
}

func (r *jointRig) pulley(a, b ecs.Entity, height, ratio float32) ecs.Entity {
	over := [2]geom.Vec3{r.at(a).AddScaled(upwards, height), r.at(b).AddScaled(upwards, height)}
	return rig.Sure(r.AddJoint(components.Joint{A: a, B: b, JointDef: components.JointDef{Type: components.Pulley, Over: over, Ratio: ratio}}))
}

func (r *jointRig) onPath(a, b ecs.Entity, curve *shape.Shape, def components.JointDef) ecs.Entity {
	def.Type, def.Curve = components.Path, rig.Sure(r.AddShape(curve))
	return rig.Sure(r.AddJoint(components.Joint{A: a, B: b, JointDef: def}))
}

// helix winds about Y with a radius of 2 m. Without a rise it is a closed ring.
func helix(turns int, rise float32) *shape.Shape {
	var points []geom.Vec3
	for i := range 16*turns + 1 {
		sin, cos := geom.SinCos(float32(i) * math.Pi / 8)
		points = append(points, geom.V(2*cos, rise*float32(i)/16, -2*sin))
	}
	return rig.Sure(shape.Curve(points, rise == 0, 0.05))
}

func TestGearsKeepTheirMeshOverManyTurns(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	a, first := r.wheel(r.ground, 0, 10)
	b, second := r.wheel(r.ground, 2, 1000)
	r.gear(first, second, -3)
	r.component(first).Motor = components.Motor{Speed: 90, MaxForce: 1e5}
	r.run(6000)
	angle := func(e ecs.Entity) float64 {
		return 2 * math.Atan2(float64(r.Transform(e).Rotation.Y), float64(r.Transform(e).Rotation.W))
	}
	r.Near("the slip after 4,000 turns", float32(math.Remainder(angle(b)+3*angle(a), 2*math.Pi)), 0, 5e-3)
	r.Near("the second wheel's spin", r.Velocity(b).Angular.Y, -270, 0.01)
}

func TestAGearTrainMultipliesTorque(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	_, motor := r.wheel(r.ground, 0, 0.1)
	_, middle := r.wheel(r.ground, 2, 1)
	load := r.ball(geom.V(4, 0, 0), 0.5, 1000)
	fast, rack := r.gear(motor, middle, -0.1), r.gear(middle, r.join(r.ground, load, r.at(load), upwards, sliderDef), -0.05)
	const needed = 1000 * jointGravity * 0.005
	r.component(motor).Motor = components.Motor{Speed: 20, MaxForce: 1.2 * needed}
	r.run(60)
	r.Near("the load's speed", r.Velocity(load).Linear.Y, 0.1, 1e-3)
	r.Near("the rack's force", r.state(rack).Force.Y, 1000*jointGravity, 10)
	r.Near("the gear's torque", r.state(fast).Torque.Y, -10*needed, 1)
	r.component(motor).Motor.MaxForce = 0.8 * needed
	if r.run(60); r.Velocity(load).Linear.Y > -0.5 {
		t.Errorf("a motor that is too weak has the load at %v", r.Velocity(load))
	}
}

func TestGearsPushBackOnTheirCarriers(t *testing.T) {
	for _, shared := range []bool{true, false} {
		r := newJointRig(t, weightless)
		carriers := [2]ecs.Entity{r.ball(geom.V(0, 2, 0), 0.5, 40), r.ball(geom.V(0, -2, 0), 0.5, 20)}
		if shared {
			carriers[1] = carriers[0]
		}
		a, b := r.ball(geom.V(0, 4, 0), 0.5, 10), r.ball(geom.V(0, -4, 0), 0.5, 5)
		first := r.join(carriers[0], a, r.at(a), upwards, components.JointDef{Type: components.Hinge, Motor: components.Motor{Speed: 5, MaxForce: 100}})
		r.gear(first, r.join(b, carriers[1], r.at(b), upwards, hingeDef), -4) // this wheel is its hinge's A
		r.run(120)
		spin := func(e ecs.Entity) float32 { return r.Velocity(e).Angular.Y }
		momentum := spin(a) + 0.5*spin(b) + 4*spin(carriers[0])
		if !shared {
			momentum += 2 * spin(carriers[1])
		}
		r.Near("the angular momentum", momentum, 0, 0.01)
		r.Near("the first hinge's speed", spin(a)-spin(carriers[0]), 5, 0.01)
		r.Near("the second's", spin(carriers[1])-spin(b), -20, 0.05)
	}
}

func TestAKinematicWheelDrivesAGear(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	a, first := r.wheel(r.ground, 0, 1)
	b, second := r.wheel(r.ground, 2, 1)
	r.gear(first, second, 2)
	r.Settle()
	r.launch(r.retype(a, components.Kinematic), geom.Vec3{}, geom.V(0, 3, 0))
	r.run(30)
	r.Near("the spin", r.Velocity(b).Angular.Y, 6, 0.01)
}

func TestPulleysPullButNeverPush(t *testing.T) {
	for _, c := range []struct{ a, b, ratio float32 }{{3, 1, 1}, {1, 5, 2}, {1000, 1, 0.5}} {
		r := newJointRig(t, archipelago.Config{})
		a, b := r.ball(geom.Vec3{}, 0.2, c.a), r.ball(geom.V(2, 0, 0), 0.2, c.b)
		j := r.pulley(a, b, 10, c.ratio)
		r.run(30)
		tension := jointGravity * (1 + c.ratio) / (1/c.a + c.ratio*c.ratio/c.b)
		r.Near("the force on B", r.state(j).Force.Y, c.ratio*tension, 0.01*tension)
		r.Near("the rope", r.state(j).Coordinate, 10*(1+c.ratio), 1e-3)
		r.launch(a, geom.V(0, 3, 0), geom.Vec3{})
		r.launch(b, geom.V(0, 3, 0), geom.Vec3{})
		r.run(12)
		r.NearVec("the force of a slack rope", r.state(j).Force, geom.Vec3{}, 0)
	}
}

func TestALoadThatIsHauledToItsPulleyStopsThere(t *testing.T) {
	for _, mass := range []float32{2, 100} {
		m := newMechanism(t, archipelago.Config{})
		a, b := m.bar(geom.V(-0.2, 0, 0), geom.V(0.2, 0, 0), 1, mass), m.bar(geom.V(1.8, 0, 0), geom.V(2.2, 0, 0), 1, 1)
		j := m.pulley(a, b, 2, 1)
		m.launch(b, geom.V(0.3, 0, 0.2), geom.Vec3{})
		if worst := m.watch(400); worst.gain > 0.005 {
			t.Errorf("with %v kg: %v", mass, worst)
		}
		m.NearVec("the light end", m.at(b), geom.V(2, 2, 0), 0.15)
		m.Near("the heavy end's height", m.at(a).Y, -1.96, 0.12)
		m.Near("the rope", m.state(j).Coordinate, 4, 0.01)
	}
}

func TestABodySlidesDownAPathToItsEnd(t *testing.T) {
	for _, follow := range []bool{false, true} {
		m, curve := newMechanism(t, archipelago.Config{}), helix(2, -3)
		e := m.bar(geom.V(1.5, 0, 0), geom.V(2.5, 0, 0), 0.5, 4)
		j := m.onPath(m.ground, e, curve, components.JointDef{Follow: follow})
		start, _ := curve.CurveAt(0)
		for range 18 {
			if worst := m.watch(10); worst.gain > 0.01 || worst.loss > 0.01 {
				t.Errorf("with follow %v at %v m: %v", follow, m.state(j).Coordinate, worst)
			}
			at, _ := curve.CurveAt(m.state(j).Coordinate)
			m.NearVec("the place", m.at(e), at.Position, 1e-3)
			want := geom.Identity()
			if follow {
				want = at.Rotation.Mul(start.Rotation.Inverse())
			}
			m.NearVec("the error of the rotation", m.Transform(e).Rotation.Mul(want.Inverse()).RotationVector(), geom.Vec3{}, 3e-3)
		}
		m.Settle()
		m.Near("the distance", m.state(j).Coordinate, 2*geom.V(4*math.Pi, 3, 0).Length(), 0.02)
		m.NearVec("the force", m.state(j).Force, geom.V(0, 4*jointGravity, 0), 0.1)
	}
}

func TestAMotorDrivesRoundAClosedPath(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	e := r.ball(geom.V(-2, 0, 0), 0.2, 3)
	j := r.onPath(r.ground, e, helix(1, 0), components.JointDef{Follow: true, Motor: components.Motor{Speed: 10, MaxForce: 1e5}})
	r.run(300)
	r.Near("the distance", r.state(j).Coordinate, 2*math.Pi+50, 0.05)
	r.NearVec("the spin", r.Velocity(e).Angular, geom.V(0, 5, 0), 0.1)
	r.Near("the force", r.state(j).Force.Length(), 3*geom.V(50, jointGravity, 0).Length(), 3)

	r.component(j).Motor, r.component(j).Friction = components.Motor{}, 30
	r.OK(r.Teleport(e, rig.Placed(0, 0, 2)))
	r.launch(e, geom.V(4, 0, 0), geom.V(0, 2, 0))
	r.Settle()
	r.Near("where friction stops it", r.state(j).Coordinate, 3*math.Pi+0.8, 0.02)
}

func TestAPathPushesBackOnItsBody(t *testing.T) {
	r := newJointRig(t, weightless)
	hoop, bead := r.ball(geom.Vec3{}, 1, 10), r.ball(geom.V(2, 0, 0), 0.1, 2)
	r.onPath(hoop, bead, helix(1, 0), components.JointDef{})
	r.launch(bead, geom.V(0, 0, 6), geom.Vec3{})
	r.run(200, func() { r.Near("the radius", r.at(bead).Sub(r.at(hoop)).Length(), 2, 2e-3) })
	r.NearVec("the momentum", r.Velocity(hoop).Linear.Scale(10).AddScaled(r.Velocity(bead).Linear, 2), geom.V(0, 0, 12), 0.01)
	r.Near("the bead's speed round the hoop", r.Velocity(bead).Linear.Sub(r.Velocity(hoop).Linear).Length(), 6, 0.05)
}

func TestEveryLinkageBreaksAtItsStrength(t *testing.T) {
	for name, build := range map[string]func(r *jointRig, load ecs.Entity) ecs.Entity{
		"generic": func(r *jointRig, load ecs.Entity) ecs.Entity {
			return r.generic(r.ground, load, r.at(load), components.JointAxes{X: freeAxis})
		},
		"gear": func(r *jointRig, load ecs.Entity) ecs.Entity {
			_, hinge := r.wheel(r.ground, 0, 1)
			r.component(hinge).Friction = 1e4
			return r.gear(hinge, r.join(r.ground, load, r.at(load), upwards, sliderDef), 0.2)
		},
		"pulley": func(r *jointRig, load ecs.Entity) ecs.Entity {
			return r.pulley(r.ball(geom.Vec3{}, 0.2, 10), load, 5, 1)
		},
		"path": func(r *jointRig, load ecs.Entity) ecs.Entity {
			return r.onPath(r.ground, load, helix(1, 0), components.JointDef{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newJointRig(t, archipelago.Config{})
			load := r.ball(geom.V(2, 0, 0), 0.2, 10)
			j := build(r, load)
			r.component(j).BreakForce = 1.02 * 10 * jointGravity
			r.run(10)
			r.Near("the force", r.state(j).Force.Y, 10*jointGravity, 0.1)
			r.component(j).BreakForce = 0.98 * 10 * jointGravity
			r.run(31)
			if events := r.happened(archipelago.JointBroke); len(events) != 1 || events[0].Joint != j || !r.component(j).Broken {
				t.Errorf("the events are %v", events)
			}
			r.Near("the fall", r.Velocity(load).Linear.Y, -jointGravity/2, 0.05)
		})
	}
}
