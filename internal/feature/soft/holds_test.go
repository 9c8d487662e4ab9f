package soft_test

import (
	"fmt"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestARopeHoldsAnyLoadAndGainsNoEnergy(t *testing.T) {
	for _, mass := range []float32{0.05, 20, 2000} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			l := newLab(t, ap.Config{})
			e, crate := l.add(rope(geom.V(3, 0, 0), 30), weighing(0.2, 0), geom.Vec3{}), l.add(box(0.2, 0.2, 0.2), weighing(mass, 0), geom.V(3.2, 0, 0))
			l.pin(e, 0)
			l.tie(e, 30, crate)
			var highest float32
			_, longest := l.during(300, func() float32 {
				highest = max(highest, l.Position(crate).Y-0.2/mass)
				return l.vertex(e, 30).Length()
			})
			l.between("the rope's length", longest, 2.99, 3.02)
			l.between("the crate's height", highest, 0, 0.02)
		})
	}
}

func TestAHangingLoadRestsSleepsAndWakesWithItsRope(t *testing.T) {
	l := newLab(t, ap.Config{})
	beam := l.add(box(1, 0.1, 0.1), fixed, geom.V(0, 0.1, 0))
	e, crate := l.add(rope(geom.V(0, -2, 0), 20), weighing(0.2, 0), geom.Vec3{}), l.add(box(0.2, 0.2, 0.2), weighing(50, 0), geom.V(0, -2.2, 0))
	l.tie(e, 0, beam)
	l.tie(e, 20, crate)
	l.Run(90)
	l.Same("both asleep", l.Asleep(e) && l.Asleep(crate), true)
	l.Near("the crate's height", l.Position(crate).Y, -2.2, 0.002)
	l.OK(l.Remove(beam))
	l.Run(30)
	l.Near("its fall", l.Velocity(crate).Linear.Y, -g/2, 0.05)
	l.Near("the rope's", l.Velocity(e).Linear.Y, -g/2, 0.3)
}

func TestATowRopeSharesMomentum(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	a, b := l.add(sphere(0.2), weighing(30, 0), geom.Vec3{}), l.add(sphere(0.2), weighing(10, 0), geom.V(2, 0, 0))
	e := l.add(rope(geom.V(2, 0, 0), 16), weighing(0.1, 0), geom.Vec3{})
	l.tie(e, 0, a)
	l.tie(e, 16, b)
	l.OK(l.SetLinearVelocity(b, geom.V(4, 0, 0)))
	l.Run(20)
	l.Near("the momentum", 30*l.Velocity(a).Linear.X+10*l.Velocity(b).Linear.X+0.1*l.Velocity(e).Linear.X, 40, 0.1)
	l.Near("the towed speed", l.Velocity(a).Linear.X, 1, 0.1)
}

// Atwood's machine accelerates at g·(M − m)/(M + m).
func TestARopeRunsOverABar(t *testing.T) {
	l := newLab(t, ap.Config{})
	bar := rig.BodyAt(components.Static, rig.Sure(l.AddShape(rig.Sure(shape.Capsule(0.19, 1)))), 0, 0, 0)
	bar.Transform.Rotation, bar.Collider.Material = geom.AxisAngle(geom.V(1, 0, 0), 1.5707963), rig.Sure(l.AddMaterial(components.Material{}))
	rig.Sure(l.Spawn(bar))
	var points []geom.Vec3
	for i := range 69 {
		sin, cos := geom.SinCos(3.1415927 * float32(max(0, min(i-30, 8))) / 8)
		points = append(points, geom.V(-0.2*cos, 0.2*sin-0.08*float32(max(30-i, i-38, 0)), 0))
	}
	e := l.add(rig.Sure(shape.Rope(shape.RopeDef{Vertices: points})), weighing(0.5, 0), geom.Vec3{})
	light, heavy := l.add(sphere(0.05), weighing(4, 0), points[0]), l.add(sphere(0.05), weighing(6, 0), points[68])
	l.tie(e, 0, light)
	l.tie(e, 68, heavy)
	l.Run(60)
	// Its vertices follow a tangent for a step and then drop onto the bar, which costs some energy.
	l.between("the travel over the machine's", (l.Position(light).Y-l.Position(heavy).Y)/2/(g*2/10.5/2), 0.8, 1)
	l.between("the rope's stretch", -4.8-l.Position(light).Y-l.Position(heavy).Y, 0, 0.1)
}

func TestACapeFollowsItsWearerWithinItsSlack(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.Floor()
	walker := rig.Sure(l.SpawnCharacter(rig.Placed(0, 0.9, 0), components.Collider{Shape: rig.Sure(l.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}, components.Character{Walk: geom.V(0, 0, -4)}))
	e := l.add(sheet(0.6, 6), weighing(0.3, 0), geom.V(0, 1.5, 0.62))
	for i := range 7 {
		l.tie(e, i, walker)
	}
	hem := ap.Hold{Body: rig.Sure(l.ID(walker)), Point: geom.V(0, 0, 0.5), Slack: 0.2}
	l.OK(l.HoldVertex(e, 45, hem))
	l.Run(5)
	_, strayed := l.during(60, func() float32 { return l.vertex(e, 45).Sub(l.Position(walker).Add(hem.Point)).Length() })
	l.between("the hem's distance", strayed, 0.05, 0.21)
	l.Near("the collar", l.vertex(e, 3).Z-l.Position(walker).Z, 0.32, 0.002)
	l.Near("the wearer's speed", l.Velocity(walker).Linear.Z, -4, 0.01)
}

func TestAHeldVertexFollowsItsPointAndTeleportsWithItsBody(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		l := lab{a}
		e := l.add(rope(geom.V(0, -1, 0), 8), weighing(1, 6), geom.Vec3{})
		for i := range 11 {
			l.OK(l.Commands(0).HoldVertex(rig.Sure(l.ID(e)), 0, ap.Hold{Point: geom.V(float32(i)/10, 0, 0)}))
			l.Run(1)
			l.NearVec("the end", l.vertex(e, 0), geom.V(float32(i)/10, 0, 0), 1e-5)
		}
		l.Settle()
		l.OK(l.ShiftOrigin(geom.V(1, 0, 0)))
		l.OK(l.Teleport(e, components.Transform{Position: l.Position(e).Add(geom.V(0, 5, 0))}))
		l.NearVec("the end, at once", l.vertex(e, 0), geom.V(0, 5, 0), 1e-4)
		l.Run(10)
		l.NearVec("the other end", l.vertex(e, 8), geom.V(0, 4, 0), 0.03)
	})
}

func TestASwingOnFourRopesGainsNoEnergy(t *testing.T) {
	for _, mass := range []float32{2, 500} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			l := newLab(t, ap.Config{})
			deck := l.deck(mass, 0.3, 10)
			l.OK(l.SetLinearVelocity(deck, geom.V(2, 0, 0)))
			least, most := l.during(240, func() float32 { return l.Velocity(deck).Linear.LengthSq()/2 + g*l.Position(deck).Y })
			l.between("its least energy, in J/kg", least, 0.8, 2)
			l.between("its greatest", most, 1.5, 2.1)
		})
	}
}

func TestAHeavyDrawbridgeRestsOnItsHingeAndItsRopes(t *testing.T) {
	l := newLab(t, ap.Config{})
	wall, bridge := l.add(box(0.1, 0.1, 0.5), fixed, geom.V(-1.2, 0, 0)), l.add(box(1, 0.05, 0.5), weighing(300, 0), geom.Vec3{})
	rig.Sure(l.Join(wall, bridge, geom.V(-1, 0, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Hinge}))
	for _, z := range []float32{-0.5, 0.5} {
		e := l.add(rope(geom.V(0, 1, 0), 8), weighing(0.3, 0), geom.V(1, 0.05, z))
		l.tie(e, 0, bridge)
		l.pin(e, 8)
	}
	l.OK(l.SetLinearVelocity(bridge, geom.V(0.3, 0, 0.2)))
	l.Run(90)
	l.Same("asleep", l.Asleep(bridge), true)
	l.NearVec("its place", l.Position(bridge), geom.Vec3{}, 0.002)
}
