package vehicle_test

import (
	"math"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestAParkedCarSharesItsWeightAndSleeps(t *testing.T) {
	byRayAndCylinder(t, func(t *testing.T, def components.VehicleDef) {
		k := newTrack(t, ap.Config{}).park(def, 0.2, 0)
		k.Run(240)
		k.Same("asleep", k.Stats().Asleep, 1)
		for i, w := range k.wheels() {
			k.Near("the load", w.Load, 1200*9.81/4, 30)
			k.Near("the compression", w.Compression, 0.4*0.7*0.33, 0.002)
			k.Near("the wheel's height", geom.Pose(k.Transform(k.car)).Apply(w.Local.Position).Y, 0.33, 0.002)
			k.NearVec("the point", w.Point, def.Wheels[i].Position.Mul(geom.V(1, 0, 1)), 0.01)
			k.Same("the ground", w.Ground, rig.Sure(k.ID(k.ground)))
		}
		k.Near("the engine", k.state().RPM, 1000, 1)
	})
}

func TestASleepingCarFollowsItsGround(t *testing.T) {
	for name, change := range map[string]func(*track) error{
		"removed":    func(k *track) error { return k.Remove(k.ground) },
		"teleported": func(k *track) error { return k.Teleport(k.ground, rig.Placed(0, -3, 0)) },
		"reshaped":   func(k *track) error { return k.SetCollider(k.ground, components.Collider{Shape: k.Cube}) },
		"lowered":    func(k *track) error { return k.SetLinearVelocity(k.ground, geom.V(0, -0.5, 0)) },
	} {
		k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
		k.OK(k.SetRigidBody(k.ground, components.RigidBody{Type: components.Kinematic}))
		k.Settle()
		k.OK(change(k))
		k.Run(60)
		k.between("the height once the ground is "+name, k.Position(k.car).Y, -9, 0.1)
	}
}

func TestABrakedCarRidesAFerryAndABelt(t *testing.T) {
	for _, belt := range []bool{false, true} {
		k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
		way := geom.V(1, 0, 2)
		if belt {
			c := *rig.ComponentOf[components.Collider](k.Arena, k.ground)
			c.Material = rig.Sure(k.AddMaterial(components.Material{Friction: 1, SurfaceVelocity: way}))
			k.OK(k.SetCollider(k.ground, c))
		} else {
			k.OK(k.SetRigidBody(k.ground, components.RigidBody{Type: components.Kinematic}))
			k.OK(k.SetLinearVelocity(k.ground, way))
		}
		k.drive(controls{Brake: 1}, 180)
		k.NearVec("the velocity", k.Velocity(k.car).Linear, way, 0.01)
	}
}

func TestACarSleepsAndWakesWithThePlankUnderIt(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(hatchback(), 0.1, 0)
	plank := k.block(components.Dynamic, geom.V(0, 0.05, 0), geom.V(1.5, 0.05, 3), 40)
	k.Run(240)
	k.Same("asleep", k.Stats().Asleep, 2)
	k.Near("the plank's height", k.Position(plank).Y, 0.05, 0.01)
	k.OK(k.Wake(plank))
	k.Run(1)
	k.Same("awake", k.Stats().Awake, 2)
	k.drive(controls{Throttle: 0.3}, 400)
	k.Same("asleep after it has left", k.Stats().Asleep, 1)
}

func TestACarClimbsAKerb(t *testing.T) {
	byRayAndCylinder(t, func(t *testing.T, def components.VehicleDef) {
		for _, speed := range []float32{0, 3, 7, 11, 11.5, 12, 12.5, 20, 30} {
			k := newTrack(t, ap.Config{}).park(def, 0, speed)
			k.block(components.Static, geom.V(0, 0, 502.5), geom.V(50, 0.15, 500), 0)
			var highest float32
			for range 300 {
				k.drive(controls{Throttle: 0.6}, 1)
				highest = max(highest, k.Position(k.car).Y)
			}
			k.between("the highest", highest, 0.68, 0.8)
			k.between("the way", k.Position(k.car).Z, 8, 200)
			k.Near("the height", k.Position(k.car).Y, 0.69, 0.02)
			k.Near("the heading", k.axis(0, 0, 1).Z, 1, 0.01)
		}
	})
}

func TestACarLandsFromThreeMetres(t *testing.T) {
	byRayAndCylinder(t, func(t *testing.T, def components.VehicleDef) {
		k := newTrack(t, ap.Config{}).park(def, 3, 15)
		landed, lowest, rebound := false, float32(9), float32(0)
		for range 240 {
			k.Run(1)
			if landed = landed || k.wheels()[0].Grounded; landed {
				lowest, rebound = min(lowest, k.Position(k.car).Y), max(rebound, k.Velocity(k.car).Linear.Y)
			}
		}
		k.Near("the lowest, on the stops,", lowest, 0.63-0.7*0.33, 0.01)
		k.between("the rebound", rebound, 0, 1.2)
		k.Near("the height", k.Position(k.car).Y, 0.54, 0.01)
		k.between("the speed", k.state().Speed, 12, 15)
	})
}

func TestSeamsGiveNoKick(t *testing.T) {
	var road shape.MeshDef
	for z := range int32(600) {
		for x := range int32(5) {
			road.Vertices = append(road.Vertices, geom.V(1.6*float32(x-2)+0.8, 0, 0.73*float32(z)-5))
			if at := 5*z + x; x < 4 && z < 599 {
				road.Triangles = append(road.Triangles, [3]int32{at, at + 5, at + 1}, [3]int32{at + 1, at + 5, at + 6})
			}
		}
	}
	byRayAndCylinder(t, func(t *testing.T, def components.VehicleDef) {
		def.Engine = components.Engine{}
		k := newTrack(t, ap.Config{}).park(def, 0, 60)
		k.OK(k.Remove(k.ground))
		rig.Sure(k.Spawn(rig.BodyAt(components.Static, rig.Sure(k.AddShape(rig.Sure(shape.Mesh(road)))), 0, 0, 0)))
		k.Run(90)
		var kick, spin float32
		for range 300 {
			k.Run(1)
			v := k.Velocity(k.car)
			kick, spin = max(kick, geom.Abs(v.Linear.Y), geom.Abs(v.Linear.X)), max(spin, v.Angular.Length())
		}
		k.between("the kick", kick, 0, 0.02)
		k.between("the spin", spin, 0, 0.02)
		k.between("the speed", k.state().Speed, 58, 60)
	})
}

func TestAxlesMeetInOnePoint(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
	k.drive(controls{Steer: 1}, 1)
	for i, x := range []float64{-0.8, 0.8} {
		k.Near("the centre", float32(x+2.6/math.Tan(float64(k.wheels()[i].Steer))), float32(2.6/math.Tan(0.55)), 1e-3)
	}
}

func TestAHardTurnStaysInTheFrictionCircleAndBarsLessenItsRoll(t *testing.T) {
	var rolls []float32
	for _, bars := range []bool{true, false} {
		def := hatchback()
		if !bars {
			def.AntiRollBars = nil
		}
		k := newTrack(t, ap.Config{}).park(def, 0, 25)
		k.drive(controls{Steer: 0.3, Throttle: 0.4}, 60)
		before := k.Velocity(k.car).Linear
		k.Run(30)
		// The ground's friction is 0.6, and the better tyres' 2.3.
		k.between("the acceleration in g", k.Velocity(k.car).Linear.Sub(before).Length()*2/9.81, 0.7, geom.Sqrt(0.6*2.3))
		rolls = append(rolls, k.axis(1, 0, 0).Y)
		k.Run(300)
		k.between("the drift", geom.Abs(k.wheels()[2].SlipAngle), 0, 0.15)
	}
	if rolls[0] <= 0 || rolls[0] > 0.7*rolls[1] {
		t.Errorf("it rolls by %v with bars, and %v without", rolls[0], rolls[1])
	}
}

func TestTheHandbrakeLocksTheRear(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(hatchback(), 0, 20)
	k.drive(controls{Handbrake: 1}, 30)
	k.Near("the rear's slip", k.wheels()[2].SlipRatio, -1, 1e-3)
	k.Near("the front's spin", k.wheels()[0].Spin*0.33, k.state().Speed, 0.3)
}

func TestATankTurnsOnTheSpotAndDrivesStraight(t *testing.T) {
	def := components.VehicleDef{Tracked: true, Engine: components.Engine{Torque: 3000, MaxRPM: 2500, Gears: []float32{40, 25, 15}}}
	for i := range 12 {
		def.Wheels = append(def.Wheels, components.Wheel{Position: geom.V(float32(i%2)*3-1.5, -0.6, float32(i/2)*0.8-2), Radius: 0.4, Brake: 1e4})
	}
	k := newTrack(t, ap.Config{})
	k.car = k.block(components.Dynamic, geom.V(0, 0.9, 0), geom.V(1.4, 0.4, 3), 20_000)
	k.OK(k.SetVehicle(k.car, def))
	k.drive(controls{Steer: 1}, 300)
	k.between("the turn", k.Velocity(k.car).Angular.Y, 0.5, 3)
	k.between("the way", k.Position(k.car).Mul(geom.V(1, 0, 1)).Length(), 0, 0.1)
	k.drive(controls{Brake: 1}, 120)
	heading := k.axis(0, 0, 1)
	k.drive(controls{Throttle: 1}, 400)
	k.NearVec("the heading", k.axis(0, 0, 1), heading, 0.02)
	k.between("the speed", k.state().Speed, 5, 2501*math.Pi/30/15*0.4)
	k.drive(controls{Throttle: 1, Steer: -0.3}, 120)
	k.between("the turn under way", k.Velocity(k.car).Angular.Y, -1.5, -0.2)
}

func TestAMotorcycleLeansThroughASlalom(t *testing.T) {
	for _, speed := range []float32{0, 8, 25} {
		k := newTrack(t, ap.Config{})
		k.car = k.block(components.Dynamic, geom.V(0, 0.65, 0), geom.V(0.15, 0.25, 0.7), 240)
		tyre := components.Tyre{Friction: 2}
		k.OK(k.SetVehicle(k.car, components.VehicleDef{MaxLean: 0.7, Torque: 300, Wheels: []components.Wheel{
			{Position: geom.V(0, -0.4, 0.75), Radius: 0.31, Steer: 0.5, Tyre: tyre}, {Position: geom.V(0, -0.4, -0.75), Radius: 0.31, Drive: 1, Tyre: tyre},
		}}))
		k.OK(k.SetVelocity(k.car, components.Velocity{Linear: geom.V(0, 0, speed), Angular: geom.V(0, 0, 1)}))
		for gate := range 8 {
			steer := float32(1 - gate%2*2)
			k.drive(controls{Steer: steer, Throttle: clamp(speed-k.state().Speed, 0, 0.3)}, 90)
			// In a steady turn gravity and the turn cancel.
			want := geom.Atan2(k.state().Speed*k.Velocity(k.car).Angular.Y, 9.81)
			k.Near("the lean", geom.Atan2(-k.axis(1, 0, 0).Y, k.axis(0, 1, 0).Y), want, 0.08)
			k.between("the lean into the turn", want*steer, min(speed/20, 0.4)-0.01, 0.75)
		}
		k.drive(controls{}, 120)
		k.Near("upright", k.axis(0, 1, 0).Y, 1, 1e-3)
	}
}

func clamp(x, least, most float32) float32 { return max(least, min(x, most)) }
