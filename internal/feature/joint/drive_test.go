package joint_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// jointAxle is a weightless body on a joint with one free direction. A test states its coordinates
// from the start and in units of the joint's size, and its forces as the accelerations they give.
type jointAxle struct {
	*jointRig
	body, joint           ecs.Entity
	start, unit, inertia  float32
	perLinear, perAngular geom.Vec3
}

func eachJointAxle(t *testing.T, kinds []components.JointType, test func(a jointAxle)) {
	for _, kind := range kinds {
		t.Run(kind.String(), func(t *testing.T) {
			eachJointSetting(t, archipelago.Config{NoGravity: true, NoSleep: true}, func(r *jointRig, s jointSetting) {
				a := jointAxle{jointRig: r, unit: s.size, inertia: s.mass, perLinear: s.axis}
				switch kind {
				case components.Distance:
					a.start = 20 * s.size
					a.body = r.ball(s.axis.Scale(a.start), s.size, s.mass)
					a.joint = r.tether(a.body, components.JointDef{})
				case components.Slider:
					a.body, _ = s.bob(r)
					a.joint = r.pin(a.body, s.axis, components.JointDef{Type: kind})
				default:
					a.body, a.inertia = s.bob(r)
					a.unit, a.perLinear, a.perAngular = 1, s.axis.Cross(r.at(a.body)), s.axis
					a.joint = r.pin(a.body, s.axis, components.JointDef{Type: kind})
				}
				test(a)
			})
		})
	}
}

func motorisedJoints() []components.JointType {
	return []components.JointType{components.Hinge, components.Slider, components.Distance}
}

func movingJoints() []components.JointType { return append(motorisedJoints(), components.Ball) }

func (a jointAxle) def() *components.JointDef          { return &a.component(a.joint).JointDef }
func (a jointAxle) force(acceleration float32) float32 { return acceleration * a.unit * a.inertia }
func (a jointAxle) place(x float32) float32            { return a.start + x*a.unit }
func (a jointAxle) coordinate() float32                { return (a.state(a.joint).Coordinate - a.start) / a.unit }

func (a jointAxle) push(speed float32) {
	a.launch(a.body, a.perLinear.Scale(speed*a.unit), a.perAngular.Scale(speed))
}

func (a jointAxle) speed() float32 {
	if a.perAngular != (geom.Vec3{}) {
		return a.Velocity(a.body).Angular.Dot(a.perAngular)
	}
	return a.Velocity(a.body).Linear.Dot(a.perLinear) / a.unit
}

func (a jointAxle) pullTo(x float32, spring components.Spring) {
	spring.Target, spring.TargetRotation = a.place(x), geom.AxisAngle(geom.V(1, 0, 0), x)
	a.def().Spring = spring
}

func TestJointLimitsStopWithoutBounce(t *testing.T) {
	for _, c := range []struct{ speed, end float32 }{{2, 0.8}, {-2, -0.3}, {30, 0.8}} {
		eachJointAxle(t, movingJoints(), func(a jointAxle) {
			a.def().Limit = jointLimit(a.place(-0.3), a.place(0.8))
			a.push(c.speed)
			var farthest float32
			a.run(60, func() { farthest = max(farthest, geom.Abs(a.coordinate())) })
			a.Near("the farthest", farthest, geom.Abs(c.end), 0.02)
			a.Near("the end", a.coordinate(), c.end, 0.02)
			a.Near("the speed", a.speed(), 0, 0.02)
		})
	}
}

func TestJointMotorIsCapped(t *testing.T) {
	eachJointAxle(t, motorisedJoints(), func(a jointAxle) {
		a.def().Motor = components.Motor{Speed: -3 * a.unit, MaxForce: a.force(2)}
		a.run(60)
		a.Near("the speed after 1 s", a.speed(), -2, 0.01)
		a.Near("the coordinate", a.coordinate(), -1, 0.02)
		a.run(60)
		a.Near("the speed after 2 s", a.speed(), -3, 0.005)
	})
}

func TestJointFrictionBrakesEvenly(t *testing.T) {
	eachJointAxle(t, movingJoints(), func(a jointAxle) {
		a.def().Friction = a.force(3)
		a.push(3)
		a.run(30)
		a.Near("the speed after 0.5 s", a.speed(), 1.5, 0.02)
		a.run(60)
		a.Near("the speed after 1.5 s", a.speed(), 0, 1e-3)
		a.Near("the braking distance", a.coordinate(), 1.5, 0.03)
	})
}

func TestJointFrictionHoldsALighterLoad(t *testing.T) {
	for _, kind := range []components.JointType{components.Hinge, components.Ball} {
		for _, share := range []float32{0.9, 1.1} {
			r := newJointRig(t, archipelago.Config{NoSleep: true})
			arm := r.box(geom.V(0.5, 0, 0), geom.V(0.5, 0.05, 0.05), 4)
			r.pin(arm, geom.V(0, 0, 1), components.JointDef{Type: kind, Friction: share * 4 * jointGravity * 0.5})
			r.run(180)
			if drop := -r.at(arm).Y; share > 1 && geom.Abs(drop) > 2e-4 || share < 1 && drop < 0.2 {
				t.Errorf("a %v joint with friction for %v of its load let it drop %v m", kind, share, drop)
			}
		}
	}
}

func TestJointSpringSwingsAtItsFrequency(t *testing.T) {
	for _, hertz := range []float32{0.5, 3} {
		eachJointAxle(t, movingJoints(), func(a jointAxle) {
			a.pullTo(0.5, components.Spring{Hertz: hertz})
			a.Near("the frequency", 1/a.period(int(200/hertz), func() float32 { return a.coordinate() - 0.5 }), hertz, 0.01*hertz)
		})
	}
}

func TestJointSpringIsCriticallyDamped(t *testing.T) {
	eachJointAxle(t, movingJoints(), func(a jointAxle) {
		a.pullTo(1, components.Spring{Hertz: 1, DampingRatio: 1})
		a.run(120, func() {
			phase := 2 * math.Pi * float32(a.Steps()) / 60
			if want := 1 - (1+phase)*geom.Exp(-phase); !a.T.Failed() {
				a.Near("the coordinate", a.coordinate(), want, 0.015)
			}
		})
	})
}

func TestJointPositionMotorIsCapped(t *testing.T) {
	eachJointAxle(t, movingJoints(), func(a jointAxle) {
		a.pullTo(-1, components.Spring{Hertz: 2, DampingRatio: 3, MaxForce: a.force(2)})
		a.run(30)
		a.Near("the speed after 0.5 s", a.speed(), -1, 0.01)
		a.run(300)
		a.Near("the coordinate", a.coordinate(), -1, 0.002)
	})
}

func TestJointBallDrivesToItsTarget(t *testing.T) {
	for _, turn := range []geom.Vec3{{X: 1}, {Y: -2}, {X: 1.5, Y: 2, Z: -1.5}} {
		eachJointSetting(t, archipelago.Config{NoGravity: true, NoSleep: true}, func(r *jointRig, s jointSetting) {
			arm := r.box(s.arm.Scale(s.size), geom.V(0.5, 0.1, 0.2).Scale(s.size), s.mass)
			target := geom.AxisAngle(turn, turn.Length())
			j := r.pin(arm, s.axis, components.JointDef{
				Type: components.Ball, Spring: components.Spring{Hertz: 2, DampingRatio: 1, TargetRotation: target},
			})
			r.run(120)
			r.NearVec("the turn", r.relative(j).Rotation.RotationVector(), turn, 0.002)
		})
	}
}

func TestJointBallStaysInItsCone(t *testing.T) {
	for _, cone := range []float32{0, 0.1, 0.5, 1.3} {
		t.Run(fmt.Sprint(cone), func(t *testing.T) {
			r := newJointRig(t, archipelago.Config{Gravity: geom.V(0, -7, 7)})
			arm := r.box(geom.V(0.5, 0, 0), geom.V(0.5, 0.05, 0.1), 3)
			r.OK(r.SetRigidBody(arm, components.RigidBody{AngularDamping: 5}))
			j := r.pin(arm, geom.V(1, 0, 0), components.JointDef{Type: components.Ball, Swing: jointLimit(0, cone), Limit: jointLimit(-0.2, 0.2)})
			r.launch(arm, geom.V(0, 2, 2), geom.V(5, -4, 4))
			var swing, twist float32
			r.run(600, func() {
				at := r.at(arm)
				swing, twist = max(swing, geom.Atan2(geom.V(0, at.Y, at.Z).Length(), at.X)), max(twist, geom.Abs(r.state(j).Coordinate))
			})
			r.Near("the widest swing", swing, cone, 0.02)
			r.Near("the widest twist", twist, 0.2, 0.02)
			sin, cos := geom.SinCos(cone)
			r.NearVec("the place of rest", r.at(arm), geom.V(cos, -sin/math.Sqrt2, sin/math.Sqrt2).Scale(0.5), 0.01)
		})
	}
}

func TestJointLimitsHoldNearAHalfTurn(t *testing.T) {
	for _, end := range []float32{3.1, -3.14, math.Pi, 4, -10} {
		eachJointAxle(t, []components.JointType{components.Hinge}, func(a jointAxle) {
			a.def().Limit = jointLimit(-geom.Abs(end), geom.Abs(end))
			a.def().Motor = components.Motor{Speed: 5 * end, MaxForce: a.force(100)}
			a.run(90)
			a.Near("the angle", a.coordinate(), end, 0.005)
			a.Near("the speed", a.speed(), 0, 0.01)
		})
	}
	for _, end := range []float32{3.1, -math.Pi} {
		eachJointAxle(t, []components.JointType{components.Ball}, func(a jointAxle) {
			a.def().Limit = jointLimit(-geom.Abs(end), geom.Abs(end))
			a.push(8 * end)
			a.run(60)
			a.Near("the twist", a.coordinate(), end, 0.05)
			a.Near("the speed", a.speed(), 0, 0.05)
		})
	}
}

func TestJointMotorTurnsForEver(t *testing.T) {
	for _, speed := range []float32{0.01, -2, 60} {
		r := newJointRig(t, archipelago.Config{NoSleep: true})
		arm := r.box(geom.V(0.5, 0, 0), geom.V(0.5, 0.05, 0.05), 2)
		j := r.pin(arm, geom.V(0, 0, 1), components.JointDef{Type: components.Hinge, Motor: components.Motor{Speed: speed, MaxForce: 1000}})
		r.run(3600)
		r.Near("the speed", r.Velocity(arm).Angular.Z, speed, 0.005*geom.Abs(speed))
		r.Near("the angle after a minute", r.state(j).Coordinate, 60*speed, 0.3*geom.Abs(speed))
		r.Near("the radius", r.at(arm).Length(), 0.5, 0.001+2e-4*geom.Abs(speed))
	}
}

func TestJointStrongMotorCannotPassALimit(t *testing.T) {
	eachJointAxle(t, motorisedJoints(), func(a jointAxle) {
		a.def().Limit = jointLimit(a.place(-1), a.place(1))
		a.def().Motor = components.Motor{Speed: 5 * a.unit, MaxForce: a.force(1e6)}
		a.run(300)
		a.Near("the coordinate", a.coordinate(), 1, 0.01)
		a.def().Motor.Speed = -a.unit
		a.run(30)
		a.Near("the coordinate on the way back", a.coordinate(), 0.5, 0.02)
	})
}
