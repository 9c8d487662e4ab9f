package fluid_test

import (
	"fmt"
	"math"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestBodiesDisplaceTheirWeightAndSleep(t *testing.T) {
	const lying = math.Pi / 2
	pyramid := rig.Sure(shape.Hull([]geom.Vec3{{X: 2, Z: 2}, {X: -2, Z: 2}, {X: 2, Z: -2}, {X: -2, Z: -2}, {Y: -1}}))
	catamaran := rig.Sure(shape.Compound([]shape.Child{
		{Shape: box(0.3, 0.2, 2), Position: geom.V(1, 0, 0)}, {Shape: box(0.3, 0.2, 2), Position: geom.V(-1, 0, 0)},
	}))
	for _, c := range []struct {
		name                   string
		shape                  *shape.Shape
		density, angle, height float32
	}{
		{"raft", box(1, 0.25, 1), 250, 0.2, 0.125},
		{"low raft", box(1, 0.25, 1), 900, 0.2, -0.2},
		{"ball", ball(0.5), 156.25, 1, 0.25}, // a cap of half the radius
		{"small ball", ball(0.02), 500, 0, 0},
		{"ellipsoid", rig.Sure(shape.Scaled(ball(1), geom.V(2, 0.5, 1))), 843.75, 0.1, -0.25},
		{"disc", rig.Sure(shape.Cylinder(1, 0.2)), 300, 0.3, 0.08},
		{"log", rig.Sure(shape.Cylinder(0.5, 3)), 195.5, lying, 0.25}, // a segment of 120°
		{"capsule", rig.Sure(shape.Capsule(0.5, 2)), 500, 1, 0},
		{"pyramid", pyramid, 512, 0.1, 0.2},
		{"cone", rig.Sure(shape.Cone(2, 0.5)), 488, 0.1, 0.3}, // 0.8 of its height is dry
		{"catamaran", catamaran, 400, 0.2, 0.04},
		{"ship", box(10, 4, 40), 500, 0.05, 0},
	} {
		a, _ := newSea(t, ap.Config{}, water(3))
		e := drop(a, c.shape, c.density, tilted(0, 1, c.angle))
		rest(a)
		a.Near(c.name+"'s height", a.Position(e).Y, c.height, 0.004)
	}
}

func TestFloatersSleepSoonAfterTheyAreSlow(t *testing.T) {
	a, _ := newSea(t, ap.Config{}, water(0.1))
	// It swings at 4 cm/s at most, and would take three minutes to lose nine tenths of that.
	raft := drop(a, box(1, 0.25, 1), 250, rig.Placed(0, 0.1295, 0))
	a.Run(90)
	a.Same("asleep", a.Asleep(raft), true)
	a.Near("its height", a.Position(raft).Y, 0.125, 0.001)
}

func TestSwingsKeepTheirPeriodAndHeightWithoutDrag(t *testing.T) {
	for _, config := range []ap.Config{{}, {Substeps: 1}, {Hz: 30, Substeps: 8}} {
		a, _ := newSea(t, config, water(0))
		raft := drop(a, box(2, 0.5, 2), 500, rig.Placed(0, 0.3, 0))
		period, size := swing(a, 50, func() float32 { return a.Position(raft).Y })
		a.Near("period of heave", period, 2*math.Pi*geom.Sqrt(0.5/g), 0.005)
		a.Near("heave after 50 s", size, 0.3, 0.01)

		// The metacentre is B²/12d above the centre of buoyancy, which is d/2 below that of mass.
		barge := drop(a, box(2, 0.5, 6), 500, tilted(20, 0, 0.05))
		period, size = swing(a, 20, func() float32 { return 2 * a.Transform(barge).Rotation.Z })
		a.Near("period of roll", period, 2*math.Pi*geom.Sqrt((16+1)/12.0/(g*(16/(12*0.5)-0.25))), 0.01)
		a.Near("roll after 20 s", size, 0.05, 0.002)
	}
}

func TestDragAndFlow(t *testing.T) {
	for _, drag := range []float32{0.5, 3, 40} {
		flow := geom.V(2, 0, -1)
		a, _ := newSea(t, ap.Config{}, components.Fluid{Density: 1000, Drag: drag, Flow: flow})
		stone, cork := drop(a, ball(0.5), 2000, rig.Placed(0, -5, 0)), drop(a, box(0.5, 0.5, 0.5), 250, rig.Placed(9, -150, 0))
		raft := drop(a, box(1, 0.25, 1), 250, rig.Placed(20, 0.125, 0))
		a.OK(a.SetAngularVelocity(stone, geom.V(0, 5, 0)))
		a.Run(60)
		gone := 1 - geom.Exp(-drag)
		a.NearVec("the stone's velocity", a.Velocity(stone).Linear, flow.Add(geom.V(0, -g/2/drag, 0)).Scale(gone), 0.002)
		a.NearVec("the cork's", a.Velocity(cork).Linear, flow.Add(geom.V(0, 3*g/drag, 0)).Scale(gone), 0.005)
		a.Near("the stone's spin", a.Velocity(stone).Angular.Y, 5*(1-gone), 0.002)
		a.NearVec("the velocity of a raft that is a quarter under", a.Velocity(raft).Linear, flow.Scale(1-geom.Exp(-drag/4)), 0.002)
	}
}

func TestWhatSinksOrDriftsSlowlyStaysAwake(t *testing.T) {
	a, sea := newSea(t, ap.Config{}, water(3))
	waterlogged := drop(a, ball(0.5), 1005, rig.Placed(0, -5, 0))
	a.Run(600)
	a.Near("its speed", a.Velocity(waterlogged).Linear.Y, -g*5/1005/3, 1e-4)
	a.OK(a.Remove(waterlogged))
	a.OK(a.SetFluid(sea, components.Fluid{Density: 1000, Drag: 3, Flow: geom.V(0.02, 0, 0)}))
	raft := drop(a, box(1, 0.25, 1), 500, rig.Placed(0, 0, 0))
	a.Run(600)
	a.Near("a raft's drift", a.Velocity(raft).Linear.X, 0.02, 1e-4)
}

func TestVeryLightBodiesSettle(t *testing.T) {
	for _, drag := range []float32{0, 2} {
		for i, c := range []struct {
			shape           *shape.Shape
			density, height float32
		}{
			{box(0.5, 0.01, 0.5), 20, 0.0096}, {box(0.5, 0.5, 0.5), 1, 0.499}, {ball(0.25), 1.5, 0.2388},
			{ball(0.02), 80, 0.0131}, {box(0.1, 0.0005, 0.1), 500, 0},
		} {
			a, _ := newSea(t, ap.Config{}, water(drag))
			e := drop(a, c.shape, c.density, tilted(0, 1.5, 0.3))
			for step := range 1800 {
				if a.OK(a.Step()); a.Position(e).Y > 1.6 {
					t.Fatalf("body %d, drag %v: thrown to %v in step %d", i, drag, a.Position(e), step)
				}
			}
			if drag > 0 {
				a.Near(fmt.Sprint("the height of body ", i), a.Position(e).Y, c.height, 0.001)
			}
		}
	}
}

func TestRaftCarriesCargo(t *testing.T) {
	for _, density := range []float32{300, 5} {
		a, _ := newSea(t, ap.Config{}, water(3))
		raft, cargo := drop(a, box(2, 0.2, 2), density, rig.Placed(0, 0.2, 0)), drop(a, box(0.5, 0.25, 0.5), 1600, rig.Placed(0, 0.65, 0))
		rest(a)
		draught := 0.4*density/1000 + 0.8/16
		a.Near("the raft's height", a.Position(raft).Y, 0.2-draught, 0.002)
		a.OK(a.Remove(cargo))
		rest(a)
		a.Near("unloaded", a.Position(raft).Y, 0.2-0.4*density/1000, 0.002)
	}
}

func TestBallastDecidesWhichWayUpItFloats(t *testing.T) {
	a, _ := newSea(t, ap.Config{}, water(3))
	spar := rig.Sure(shape.Cylinder(0.2, 2))
	bare, buoy := drop(a, spar, 600, tilted(0, 0, 0.3)), drop(a, spar, 600, tilted(9, 0, 1.2))
	a.OK(a.SetMassDistribution(buoy, components.MassDistribution{Center: geom.V(0, -1.5, 0)}))
	rest(a)
	a.Near("a bare spar's axis", a.Transform(bare).Rotation.Rotate(geom.V(0, 1, 0)).Y, 0, 0.01)
	a.Near("a buoy's", a.Transform(buoy).Rotation.Rotate(geom.V(0, 1, 0)).Y, 1, 1e-4)
	a.Near("its height", a.Position(buoy).Y, -0.4, 0.004)
}

func TestLiquidsEndWhereTheirShapesDo(t *testing.T) {
	for name, pool := range map[string]*shape.Shape{
		"box": box(5, 5, 5), "cylinder": rig.Sure(shape.Cylinder(5, 5)), "ball": ball(5), "capsule": rig.Sure(shape.Capsule(5, 1)),
		"hull": rig.Sure(shape.Hull([]geom.Vec3{{X: 5, Y: 9}, {X: 5, Y: -9, Z: 9}, {X: 5, Y: -9, Z: -9}, {X: -20}})),
		"cone": rig.Sure(shape.Cone(10, 8)), "tapered capsule": rig.Sure(shape.TaperedCapsule(4.1, 5.5, 2.5)),
		"scaled": rig.Sure(shape.Scaled(rig.Sure(shape.Cylinder(1, 1)), geom.V(-5, 3, 2))),
	} {
		a := rig.NewArena(t, ap.Config{})
		at := components.Transform{Rotation: geom.AxisAngle(geom.V(0, 1, 0), 0.6)}
		fill(a, pool, at, water(0))
		for i, share := range []float32{1, 0.5, 0} {
			at.Position = at.Rotation.Rotate(geom.V(4.5+float32(i)/2, 0, 0))
			e := drop(a, box(0.1, 0.1, 0.1), 1000, at)
			a.Run(1)
			a.Near(name+": the share in the liquid", 1+a.Velocity(e).Linear.Y*60/g, share, 0.01)
		}
	}
}

func TestVolumesThatMeetOrOverlapCountOnce(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	for _, x := range []float32{-10, 10, 10.3} {
		fill(a, box(10, 5, 10), rig.Placed(x, -5, 0), water(3))
	}
	// Oil reaches down into the water, which is denser and so counts there.
	fill(a, box(2, 3, 2), rig.Placed(15, 0, 0), components.Fluid{Density: 600, Drag: 3})
	raft, float := drop(a, box(1, 0.25, 1), 250, rig.Placed(0.2, 0.3, 0)), drop(a, ball(0.5), 156.25, rig.Placed(0, 0.3, 5))
	between := drop(a, box(1, 0.25, 1), 700, rig.Placed(15, 1, 0))
	rest(a)
	a.NearVec("a raft over the seams", a.Position(raft), geom.V(0.2, 0.125, 0), 0.003)
	a.Near("a ball over them", a.Position(float).Y, 0.25, 0.006)
	a.Near("a slab between oil and water", a.Position(between).Y, 0.125, 0.003)
}
