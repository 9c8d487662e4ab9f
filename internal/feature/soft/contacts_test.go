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

func solids(size float32) map[string]*shape.Shape {
	hull := rig.Sure(shape.Hull(rig.Block(geom.V(size, size, size)).Vertices))
	return map[string]*shape.Shape{
		"sphere": sphere(size), "box": box(size, size, size), "capsule": rig.Sure(shape.Capsule(size, size/4)), "hull": hull,
		"cylinder": rig.Sure(shape.Cylinder(size, size)), "cone": rig.Sure(shape.Cone(size, size)),
		"ellipsoid": rig.Sure(shape.Scaled(sphere(size), geom.V(1.5, 1, 1))),
		"compound":  rig.Sure(shape.Compound([]shape.Child{{Shape: hull, Position: geom.V(size/2, 0, 0)}, {Shape: sphere(size), Position: geom.V(-size/2, 0, 0)}})),
	}
}

func TestAClothLandsOnEveryShapeAtAnySpeed(t *testing.T) {
	all := solids(0.4)
	all["mesh"] = rig.Sure(shape.Mesh(rig.Block(geom.V(0.4, 0.4, 0.4))))
	all["heightfield"] = rig.Sure(shape.Transformed(rig.Sure(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0, 0, 0}, {0, 0.4, 0}, {0, 0, 0}}, CellX: 2, CellZ: 2})), geom.Pose{Position: geom.V(-2, 0, -2)}))
	for name, s := range all {
		for _, speed := range []float32{0, 40} {
			t.Run(fmt.Sprint(name, " at ", speed), func(t *testing.T) {
				l := newLab(t, ap.Config{})
				l.add(s, fixed, geom.Vec3{})
				l.add(shape.Plane(), fixed, geom.V(0, -0.5, 0))
				e := l.add(sheet(1.2, 12), weighing(0.4, 1), geom.V(0, 1, 0))
				l.OK(l.SetLinearVelocity(e, geom.V(0, -speed, 0)))
				lowest, _ := l.during(40, func() float32 { return l.bounds(e).Min.Y })
				l.between("the lowest vertex", lowest, -0.495, 1)
				l.between("the middle", l.vertex(e, 84).Y, 0.3, 3)
				for _, v := range l.AppendSoftVertices(nil, e) {
					if hit := rig.Sure(l.ClosestPoint(v.Position, 1, ap.Filter{SkipDynamic: true})); hit.Found && hit.Distance < 0.002 {
						t.Fatalf("%v is %v from the shape", v.Position, hit.Distance)
					}
				}
			})
		}
	}
}

func TestANetCatchesWhatIsLargerThanACell(t *testing.T) {
	for name, s := range solids(0.06) {
		for _, speed := range []float32{0, 30} {
			t.Run(fmt.Sprint(name, " at ", speed), func(t *testing.T) {
				l := newLab(t, ap.Config{})
				l.net(sheet(1, 10), 10)
				e := l.add(s, weighing(0.5, 0), geom.V(0.05, 0.8, 0.05))
				l.OK(l.SetLinearVelocity(e, geom.V(0, -speed, 0)))
				lowest, highest := l.during(30, func() float32 { return l.Position(e).Y })
				l.between("its lowest", lowest, -0.3, 0.1)
				l.between("its highest", highest, -0.1, 0.8+speed*speed/2/g)
			})
		}
	}
}

func TestARopeAndAClothHangOverAThinRail(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.add(box(0.005, 0.005, 3), fixed, geom.V(0.05, 0, 0))
	a, b := l.add(rope(geom.V(1.1, 0, 0), 11), weighing(0.2, 2), geom.V(-0.5, 0.3, 2)), l.add(sheet(1.1, 11), weighing(0.3, 2), geom.V(0.05, 0.3, 0))
	l.Run(120)
	l.between("the rope's top", l.bounds(a).Max.Y, -0.01, 0.1)
	l.between("the cloth's top", l.bounds(b).Max.Y, -0.01, 0.1)
}

func TestABodyRestsOnAClothOnATableAndAllSleep(t *testing.T) {
	for _, mass := range []float32{1, 200} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			l := newLab(t, ap.Config{})
			floor := l.Floor()
			e, crate := l.add(sheet(1, 10), weighing(0.25, 0), geom.V(0, 0.02, 0)), l.add(box(0.25, 0.25, 0.25), weighing(mass, 0), geom.V(0, 0.4, 0))
			l.Run(150)
			l.between("the crate's underside", l.Position(crate).Y-0.25, -0.002, 0.021)
			l.between("the cloth", l.bounds(e).Min.Y, 0.009, 0.011)
			l.Same("both asleep", l.Asleep(e) && l.Asleep(crate), true)
			l.OK(l.Remove(floor))
			l.Run(20)
			l.between("the cloth's fall", -l.bounds(e).Max.Y, 0.4, 2)
		})
	}
}

func TestABlowOnALooseClothKeepsMomentum(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	e, ball := l.add(sheet(1, 10), weighing(1, 0), geom.Vec3{}), l.add(sphere(0.2), weighing(1, 0), geom.V(0, 1, 0))
	l.OK(l.SetLinearVelocity(ball, geom.V(0, -10, 0)))
	l.Run(40)
	l.Near("the momentum", l.Velocity(e).Linear.Y+l.Velocity(ball).Linear.Y, -10, 0.02)
	l.between("the ball's speed", -l.Velocity(ball).Linear.Y, 3, 5.5)
	hits := l.Logged(ap.Hit)
	if len(hits) == 0 || geom.Abs(hits[0].Contact.Speed-10) > 0.5 || hits[0].Contact.Impulse <= 0 {
		t.Errorf("the hits are %+v, want one at 10 m/s", hits)
	}
}

func TestAFastBodyThatMissesLeavesAClothAlone(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	e, ball := l.add(sheet(1, 10), weighing(1, 0), geom.Vec3{}), l.add(sphere(0.1), weighing(1, 0), geom.V(0.65, 2.5, 0))
	l.OK(l.SetLinearVelocity(ball, geom.V(0, -100, 0)))
	l.Run(5)
	l.NearVec("the ball's velocity", l.Velocity(ball).Linear, geom.V(0, -100, 0), 1e-3)
	l.NearVec("the cloth's", l.Velocity(e).Linear, geom.Vec3{}, 1e-3)
}

func TestAClothRidesWhatMovesUnderIt(t *testing.T) {
	l := newLab(t, ap.Config{})
	belt := rig.BodyAt(components.Static, l.Slab, 0, -0.5, 0)
	belt.Collider.Material = rig.Sure(l.AddMaterial(components.Material{Friction: 1, SurfaceVelocity: geom.V(1, 0, 0)}))
	rig.Sure(l.Spawn(belt))
	lift := l.add(box(1, 0.2, 1), components.RigidBody{Type: components.Kinematic}, geom.V(0, 3, 0))
	a, b := l.add(sheet(0.5, 4), weighing(0.1, 0), geom.V(0, 0.02, 0)), l.add(sheet(0.5, 4), weighing(0.1, 0), geom.V(0, 3.22, 0))
	l.Run(60)
	l.Same("asleep on the lift", l.Asleep(b), true)
	l.OK(l.SetLinearVelocity(lift, geom.V(0.5, 2, 0)))
	l.Run(30)
	l.NearVec("on the belt", l.Velocity(a).Linear, geom.V(1, 0, 0), 0.01)
	l.NearVec("on the lift", l.Velocity(b).Linear, geom.V(0.5, 2, 0), 0.01)
}

func TestACharacterPassesACurtainAndIsBorneByANet(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.add(box(2, 0.5, 5), fixed, geom.V(10, -0.5, 0))
	capsule := components.Collider{Shape: rig.Sure(l.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
	curtain := l.add(sheet(2, 16), weighing(1, 1), geom.V(10, 2.2, 1))
	l.pinEdge(curtain, 16)
	l.net(sheet(2, 12), 12)
	jumper := rig.Sure(l.SpawnCharacter(rig.Placed(0, 1.5, 0), capsule, components.Character{}))
	lowest, _ := l.during(200, func() float32 { return l.Position(jumper).Y - 0.9 })
	l.between("the jumper's feet", lowest, -0.5, 0)
	walker := rig.Sure(l.SpawnCharacter(rig.Placed(10, 0.9, -1), capsule, components.Character{Walk: geom.V(0, 0, 1.5)}))
	_, pushed := l.during(130, func() float32 { return l.bounds(curtain).Max.Z })
	l.between("the curtain's swing", pushed, 0.7, 2.1)
	l.between("the walk", l.Position(walker).Z, 1.9, 2.3)
}

func TestSoftBodiesCollideOnlyWhereAsked(t *testing.T) {
	jelly := rig.Sure(shape.Fill(rig.Block(geom.V(0.15, 0.15, 0.15)), 0.15))
	jelly.Young = 1e4
	for name, build := range map[string]func(asked bool) (*shape.Shape, error){
		"rope": func(asked bool) (*shape.Shape, error) {
			return shape.Rope(shape.RopeDef{Vertices: rig.Line(geom.V(0.3, 0, 0.1), 6), SelfCollision: asked})
		},
		"solid": func(asked bool) (*shape.Shape, error) {
			jelly.SelfCollision = asked
			return shape.SoftSolid(jelly)
		},
	} {
		for _, asked := range []bool{false, true} {
			s := rig.Sure(build(asked))
			t.Run(fmt.Sprint(name, asked), func(t *testing.T) {
				l := newLab(t, ap.Config{})
				def := shape.Sheet(1, 1, 8, 8)
				def.SelfCollision = true
				l.net(rig.Sure(shape.Cloth(def)), 8)
				e := l.add(s, weighing(0.5, 1), geom.V(0, 0.6, 0))
				l.Run(70)
				l.Same("whether it lies on the net", l.bounds(e).Min.Y > -0.1, asked)
				l.Same("whether they have touched", len(l.Logged(ap.Begin)) > 0, asked)
			})
		}
	}
}

func TestRopesCrossAndAClothFoldsOnItself(t *testing.T) {
	l := newLab(t, ap.Config{})
	cord := func(to geom.Vec3) *shape.Shape {
		return rig.Sure(shape.Rope(shape.RopeDef{Vertices: rig.Line(to, 9), SelfCollision: true}))
	}
	line, thrown := l.add(cord(geom.V(1, 0, 0)), weighing(0.3, 2), geom.V(5, 2, 0)), l.add(cord(geom.V(0, 0, 1)), weighing(0.3, 2), geom.V(5.5, 2.3, -0.5))
	l.pin(line, 0, 9)
	l.Floor()
	def := shape.Sheet(0.3, 2, 3, 20)
	def.SelfCollision = true
	strip := l.add(rig.Sure(shape.Cloth(def)), weighing(0.2, 2), geom.V(0, 0.01, 0))
	for step := range 61 { // One end is carried over the other, and let go.
		sin, cos := geom.SinCos(3.1415927 * float32(step) / 60)
		for i := range 4 {
			l.OK(l.HoldVertex(strip, i, ap.Hold{Point: geom.V(float32(i)/10-0.15, 0.1+0.5*sin, -0.25-0.75*cos), Slack: 0.01}))
		}
		l.Run(1)
	}
	for i := range 4 {
		l.OK(l.ReleaseVertex(strip, i))
	}
	l.Run(60)
	l.between("the thrown rope's top", l.bounds(thrown).Max.Y, 1.9, 2.1)
	l.between("the upper layer", l.vertex(strip, 5).Y, 0.025, 0.06)
}

func TestASmallBoxRestsOnACoarseTablecloth(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.Floor()
	l.add(sheet(1, 6), weighing(0, 0), geom.V(0, 0.02, 0))
	crate := l.add(box(0.1, 0.1, 0.1), weighing(1, 0), geom.V(0.07, 0.2, 0.035))
	l.Run(120)
	l.Same("asleep", l.Asleep(crate), true)
	l.Near("its height", l.Position(crate).Y, 0.12, 0.002)
}
