package joint_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestJointsLockTheirDirectionsAndKeepMomentum(t *testing.T) {
	for _, kind := range []components.JointType{components.Fixed, components.Ball, components.Hinge, components.Slider} {
		t.Run(kind.String(), func(t *testing.T) {
			eachJointSetting(t, archipelago.Config{NoGravity: true}, func(r *jointRig, s jointSetting) {
				a, b := r.ball(s.arm.Scale(-s.size), s.size/2, 3*s.mass), r.ball(s.arm.Scale(s.size), s.size/2, s.mass)
				j := r.join(a, b, geom.Vec3{}, s.axis, components.JointDef{Type: kind})
				r.launch(b, geom.V(1, 2, -1.5).Scale(s.size), geom.V(3, -1, 2))
				momenta := func() (linear, angular geom.Vec3) {
					for i, e := range []ecs.Entity{b, a} {
						mass, v := float32(1+2*i), r.Velocity(e)
						linear = linear.AddScaled(v.Linear, mass/s.size)
						angular = angular.AddScaled(r.at(e).Cross(v.Linear), mass/s.size/s.size).AddScaled(v.Angular, mass*0.1)
					}
					return linear, angular
				}
				linear, angular := momenta()

				var moved, turned geom.Vec3
				r.run(120, func() {
					off := r.relative(j)
					moved, turned = moved.Max(off.Position.Abs().Scale(1/s.size)), turned.Max(off.Rotation.RotationVector().Abs())
				})
				for i, motion := range []float32{moved.X, moved.Y, moved.Z, turned.X, turned.Y, turned.Z} {
					free := kind == components.Slider && i == 0 || kind == components.Hinge && i == 3 || kind == components.Ball && i >= 3
					if free && motion < 0.1 || !free && motion > 0.002 {
						r.T.Errorf("direction %d, which is free: %v, moved %v", i, free, motion)
					}
				}
				nowLinear, nowAngular := momenta()
				r.NearVec("momentum", nowLinear, linear, 1e-3)
				r.NearVec("angular momentum", nowAngular, angular, 0.01*angular.Length())
			})
		})
	}
}

// swingOn hangs a body from the origin in one of the ways that let it swing about the axis.
func (r *jointRig) swingOn(way string, b ecs.Entity, axis geom.Vec3) {
	length := r.at(b).Length()
	switch way {
	case "hinge":
		r.pin(b, axis, components.JointDef{Type: components.Hinge})
	case "ball":
		r.pin(b, axis, components.JointDef{Type: components.Ball})
	case "limited ball":
		r.pin(b, axis, components.JointDef{Type: components.Ball, Swing: jointLimit(0, 1)})
	case "rod":
		r.tether(b, components.JointDef{Limit: jointLimit(length, length)})
	case "rope":
		r.tether(b, components.JointDef{Limit: jointLimit(0, length)})
	}
}

func TestJointPendulumsKeepTime(t *testing.T) {
	const angle = 0.5
	for _, way := range []string{"hinge", "ball", "limited ball", "rod", "rope"} {
		for _, length := range []float32{0.2, 1, 4} {
			t.Run(fmt.Sprint(way, length), func(t *testing.T) {
				r := newJointRig(t, archipelago.Config{})
				start := geom.AxisAngle(geom.V(0, 0, 1), angle).Rotate(geom.V(0, -length, 0))
				bob := r.ball(start, length/20, 2)
				r.swingOn(way, bob, geom.V(0, 0, 1))
				want := 2 * math.Pi * geom.Sqrt(length/jointGravity) * (1 + angle*angle/16)
				r.Near("the period", r.period(600, func() float32 { return r.at(bob).X }), want, 0.005*want)
				var reach float32
				r.run(250, func() { reach = max(reach, r.at(bob).X) })
				r.Near("the amplitude", reach, start.X, 0.03*start.X)
			})
		}
	}
}

func TestJointFastSwingKeepsItsEnergy(t *testing.T) {
	for _, way := range []string{"hinge", "ball", "limited ball", "rod", "rope"} {
		for _, spin := range []float32{5, 20} {
			t.Run(fmt.Sprint(way, spin), func(t *testing.T) {
				eachJointSetting(t, archipelago.Config{NoGravity: true}, func(r *jointRig, s jointSetting) {
					bob, _ := s.bob(r)
					r.swingOn(way, bob, s.axis)
					r.launch(bob, s.axis.Cross(r.at(bob)).Scale(spin), s.axis.Scale(spin))
					r.run(300)
					r.Near("the share of energy left after 5 s", r.Velocity(bob).Linear.Scale(1/(spin*s.size)).LengthSq(), 1, 0.03)
					r.Near("the radius", r.at(bob).Length(), s.size, 0.005*s.size)
				})
			})
		}
	}
}

func TestJointReportsItsLoad(t *testing.T) {
	eachJointSetting(t, archipelago.Config{}, func(r *jointRig, s jointSetting) {
		weight := geom.V(0, s.mass*jointGravity, 0)
		arm := geom.V(0.6, 0, 0.8).Scale(s.size)
		across := geom.V(0.8, 0, -0.6)
		for i, c := range []struct {
			axis geom.Vec3
			def  components.JointDef
		}{
			{across, components.JointDef{Type: components.Fixed}},
			{geom.V(0, 1, 0), components.JointDef{Type: components.Hinge}},
			{across, components.JointDef{Type: components.Hinge, Limit: jointLimit(0, 0)}},
			{across, components.JointDef{Type: components.Hinge, Motor: components.Motor{MaxForce: 1e9}}},
			{across, components.JointDef{Type: components.Slider}},
			{arm, components.JointDef{Type: components.Ball, Friction: 1e9}},
		} {
			anchor := geom.V(0, float32(i)*s.size, 0)
			j := r.join(r.ground, r.ball(anchor.Add(arm), s.size/4, s.mass), anchor, c.axis, c.def)
			r.run(60)
			r.NearVec(fmt.Sprint("force ", i), r.state(j).Force, weight, 0.002*weight.Y)
			r.NearVec(fmt.Sprint("torque ", i), r.state(j).Torque, arm.Cross(weight), 0.005*weight.Y*s.size)
		}
		rope := r.tether(r.ball(geom.V(0, -s.size, 0), s.size/4, s.mass), components.JointDef{Limit: jointLimit(0, s.size)})
		r.run(60)
		r.NearVec("the rope's force", r.state(rope).Force, weight, 0.002*weight.Y)
		r.Near("the rope's length", r.state(rope).Coordinate, s.size, 0.001)
	})
}

func TestJointRopeIsSlackThenTaut(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	weight := r.ball(geom.V(0, -0.5, 0), 0.2, 30)
	rope := r.tether(weight, components.JointDef{Limit: jointLimit(0, 2)})
	r.run(30)
	r.Near("the speed of fall", r.Velocity(weight).Linear.Y, -jointGravity/2, 1e-3)
	r.NearVec("the slack rope's force", r.state(rope).Force, geom.Vec3{}, 0)
	var longest float32
	r.run(60, func() { longest = max(longest, r.at(weight).Length()) })
	r.Near("the greatest length", longest, 2, 0.005)
	r.NearVec("the place of rest", r.at(weight), geom.V(0, -2, 0), 0.001)
}

func TestJointRodPushesToo(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	weight := r.ball(geom.V(0, 1, 0), 0.2, 30)
	rod := r.tether(weight, components.JointDef{Limit: jointLimit(1, 1)})
	r.run(20)
	r.Near("the length", r.at(weight).Y, 1, 0.001)
	r.Near("the force", r.state(rod).Force.Y, 30*jointGravity, 0.5)
}

func TestJointAnchorsFollowAnOffsetCentreOfMass(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	sphere, err := shape.Sphere(0.1)
	r.OK(err)
	offset, err := shape.Transformed(sphere, geom.Pose{Position: geom.V(2, 0, 0)})
	r.OK(err)
	body := r.add(offset, geom.Vec3{}, components.RigidBody{Mass: 1, LinearDamping: 4})
	j := r.pin(body, geom.V(0, 0, 1), components.JointDef{Type: components.Hinge})
	r.run(400)
	r.Near("the angle", r.state(j).Coordinate, -math.Pi/2, 0.02)
	r.NearVec("the body's origin", r.at(body), geom.Vec3{}, 0.001)
}

func TestJointToAKinematicBodyFollowsIt(t *testing.T) {
	for _, kinematicIsA := range []bool{true, false} {
		eachJointSetting(t, archipelago.Config{}, func(r *jointRig, s jointSetting) {
			a := r.retype(r.ball(geom.Vec3{}, s.size/4, 0), components.Kinematic)
			b, _ := s.bob(r)
			carrier, carried := a, b
			if !kinematicIsA {
				a, b = b, a
			}
			r.join(a, b, geom.Vec3{}, s.axis, components.JointDef{Type: components.Fixed})
			r.run(90)
			if !r.Asleep(carried) {
				r.T.Error("a body on a kinematic one at rest is awake")
			}
			r.launch(carrier, geom.V(1, 0.5, 0), s.axis.Scale(2))
			r.run(100)
			want := geom.V(1, 0.5, 0).Scale(100.0 / 60).Add(geom.AxisAngle(s.axis, 200.0/60).Rotate(s.arm.Scale(s.size)))
			r.NearVec("the carried body", r.at(carried), want, 0.005*s.size)
		})
	}
}

func TestJointRespectsAxisLocks(t *testing.T) {
	for _, kind := range []components.JointType{components.Ball, components.Hinge} {
		r := newJointRig(t, archipelago.Config{})
		bob := r.ball(geom.V(0.2955, -0.9553, 0), 0.05, 1)
		r.OK(r.SetRigidBody(bob, components.RigidBody{Lock: components.MoveZ | components.TurnX | components.TurnY}))
		r.pin(bob, geom.V(0, 0, 1), components.JointDef{Type: kind})
		r.OK(r.AddImpulse(bob, geom.V(0, 0, 5)))
		r.Near("the period in a plane", r.period(400, func() float32 { return r.at(bob).X }), 2.018, 0.01)
		r.Near("z", r.at(bob).Z, 0, 0)

		// A body that cannot turn cannot swing.
		r.OK(r.SetRigidBody(bob, components.RigidBody{Lock: components.AllTurns}))
		r.run(5)
		held := r.at(bob)
		r.run(60)
		r.NearVec("the locked bob", r.at(bob), held, 0.001)
	}
}
