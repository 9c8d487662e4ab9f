package soft_test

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

// atAnyResolution runs a test on a coarse mesh and a fine one, and at other substeps.
func atAnyResolution(t *testing.T, coarse, fine int, test func(l lab, cells int)) {
	for _, c := range []struct {
		cells  int
		config ap.Config
	}{{coarse, ap.Config{}}, {fine, ap.Config{}}, {coarse, ap.Config{Hz: 120, Substeps: 16}}} {
		c.config.NoSleep = true
		t.Run(fmt.Sprint(c.cells, " cells at ", c.config.Hz), func(t *testing.T) { test(newLab(t, c.config), c.cells) })
	}
}

func (l lab) runFor(seconds float64) { l.Run(int(seconds / l.StepTime().Seconds())) }

func TestARopeStretchesByItsLoadOverEA(t *testing.T) {
	atAnyResolution(t, 5, 20, func(l lab, cells int) {
		e := l.add(rig.Sure(shape.Rope(shape.RopeDef{Vertices: rig.Line(geom.V(0, -1, 0), cells), Stretch: 200})), weighing(0.2, 4), geom.Vec3{})
		weight := l.add(sphere(0.02), weighing(2, 8), geom.V(0, -1, 0))
		l.pin(e, 0)
		l.tie(e, cells, weight)
		l.runFor(3)
		l.Near("the stretch", -l.Position(weight).Y-1, 2.1*g/200, 0.003)
	})
}

func TestAClothStretchesByItsTensionOverItsStiffness(t *testing.T) {
	atAnyResolution(t, 6, 16, func(l lab, cells int) {
		def := shape.Sheet(1, 1, cells, cells)
		def.Stretch, def.Shear = 100, 1e-3
		e := l.add(rig.Sure(shape.Cloth(def)), weighing(1, 12), geom.Vec3{})
		l.pinEdge(e, cells)
		l.OK(l.SetGravity(geom.V(0, 0, g)))
		l.runFor(2)
		l.Near("the stretch", l.vertex(e, cells*(cells+1)+cells/2).Z-0.5, g/2/100, 0.002)
	})
}

// A beam that is held at both ends sags by 5·w·L⁴/(384·EI).
func TestABeamSagsByItsBendingStiffness(t *testing.T) {
	for _, kind := range []string{"rope", "cloth"} {
		t.Run(kind, func(t *testing.T) {
			atAnyResolution(t, 8, 14, func(l lab, cells int) {
				const stiffness, width = 4, 0.25
				s, rows := rig.Sure(shape.Rope(shape.RopeDef{Vertices: rig.Line(geom.V(1, 0, 0), cells), Bend: stiffness})), 1
				if kind == "cloth" {
					def := shape.Sheet(1, width, cells, cells/4)
					def.Bend, rows = stiffness/width, cells/4+1
					s = rig.Sure(shape.Cloth(def))
				}
				e := l.add(s, weighing(1, 20), geom.Vec3{})
				for row := range rows {
					l.pin(e, row*(cells+1))
					// The other end may draw in: it hangs from far above.
					end := row*(cells+1) + cells
					l.OK(l.HoldVertex(e, end, ap.Hold{Point: l.vertex(e, end).Add(geom.V(0, 2, 0)), Slack: 2}))
				}
				l.runFor(1)
				const want = 5 * g / 384 / stiffness
				least, most := float32(0.95), float32(1.05)
				if kind == "cloth" { // A narrow plate also curls across, which softens it by 1/(1 − ν²).
					least, most = 1.2, 1.35
				}
				l.between("the sag over the beam's", -l.vertex(e, cells/2).Y/want, least, most)
			})
		})
	}
}

func TestASolidShortensAndBulgesByItsModuli(t *testing.T) {
	atAnyResolution(t, 2, 4, func(l lab, cells int) {
		const young, poisson = 4e5, 0.4
		def := rig.Sure(shape.Fill(rig.Block(geom.V(0.25, 0.5, 0.25)), 0.5/float32(cells)))
		def.Young, def.Poisson = young, poisson
		ice := rig.BodyAt(components.Static, l.Slab, 0, -0.51, 0)
		ice.Collider.Material = rig.Sure(l.AddMaterial(components.Material{}))
		rig.Sure(l.Spawn(ice))
		e := l.add(rig.Sure(shape.SoftSolid(def)), weighing(0, 30), geom.V(0, 0.5, 0))
		l.runFor(0.7)
		const strain = 1000 * g / young
		l.Near("the sag", 1-l.bounds(e).Max.Y, strain/2, 0.1*strain/2)
		l.Near("the bulge", l.bounds(e).HalfExtents().X-0.25, 0.25*poisson*strain, 0.25*0.25*poisson*strain)
	})
}

func TestASolidThatIsTurnedInsideOutRecovers(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	def := shape.SoftSolidDef{Vertices: []geom.Vec3{{}, {X: 1}, {Z: 1}, {Y: 1}}, Tetrahedra: [][4]int32{{0, 1, 2, 3}}, Young: 1e5}
	e := l.add(rig.Sure(shape.SoftSolid(def)), weighing(0, 10), geom.Vec3{})
	l.pin(e, 0, 1, 2)
	l.OK(l.HoldVertex(e, 3, ap.Hold{Point: geom.V(0, -1, 0)}))
	l.Run(5)
	l.OK(l.ReleaseVertex(e, 3))
	l.Run(120)
	l.NearVec("the tip", l.vertex(e, 3), geom.V(0, 1, 0), 0.02)
}

func TestFreeFlightKeepsMomentumAndSpin(t *testing.T) {
	l := newLab(t, ap.Config{})
	for i, s := range rig.SoftShapes() {
		e := l.add(s, weighing(2, 0), geom.V(5000, 0, float32(10*i)))
		from := rig.Sure(l.MassProperties(e)).WorldCenter
		l.OK(l.SetAngularVelocity(e, geom.V(0, 1, 0)))
		l.OK(l.AddImpulse(e, geom.V(6, 0, 0)))
		l.Run(30)
		l.NearVec("the velocity", l.Velocity(e).Linear, geom.V(3, -g/2, 0), 0.002)
		l.NearVec("the flight", rig.Sure(l.MassProperties(e)).WorldCenter.Sub(from), geom.V(1.5, -g/8, 0), 0.01)
		arm := l.vertex(e, 0).Sub(rig.Sure(l.MassProperties(e)).WorldCenter)
		_, velocity, _ := l.SoftVertex(e, 0)
		l.Near("the spin", arm.Cross(velocity.Sub(l.Velocity(e).Linear)).Y/(arm.X*arm.X+arm.Z*arm.Z), 1, 0.2)
	}
}

func TestASheetFallsAtItsTerminalSpeedAndAFlagFlies(t *testing.T) {
	l := newLab(t, ap.Config{})
	e, flag := l.add(sheet(1, 4), weighing(0.25, 0), geom.Vec3{}), l.add(sheet(1, 8), weighing(0.1, 0), geom.V(5, 0, 0))
	l.pinEdge(flag, 8)
	l.OK(l.SetAir(e, components.Air{Drag: 1}))
	l.OK(l.SetAir(flag, components.Air{Wind: geom.V(0, 0, -15)}))
	l.Run(60)
	l.Near("the speed", -l.Velocity(e).Linear.Y, float32(math.Sqrt(0.25*g/0.6)), 0.1)
	l.Run(120)
	l.between("the flag's tip", l.vertex(flag, 76).Z, -1.51, -1.2)
}

func TestABalloonBearsALoadUntilItTears(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.Floor()
	skin := rig.Sure(shape.Sphere(0.4)).Triangles()
	def := shape.ClothDef{Pressure: 3000, Stretch: 2e4, Tear: 0.5}
	for i, t := range skin {
		def.Vertices, def.Triangles = append(def.Vertices, t[:]...), append(def.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	e := l.add(rig.Sure(shape.Cloth(def)), weighing(2, 2), geom.V(0, 0.42, 0))
	plate := l.add(box(0.5, 0.2, 0.5), components.RigidBody{Mass: 20, Lock: components.AllTurns | components.MoveX | components.MoveZ}, geom.V(0, 1.05, 0))
	l.Run(40)
	l.between("the plate's underside", l.Position(plate).Y-0.2, 0.65, 0.83)
	l.WantEvents(ap.Tore, 0)
	l.OK(l.HoldVertex(e, 3*len(skin)/2, ap.Hold{Point: geom.V(3, 0.4, 0)}))
	l.Run(2)
	l.OK(l.ReleaseVertex(e, 3*len(skin)/2))
	l.Run(60)
	if len(l.Logged(ap.Tore)) == 0 || l.Position(plate).Y > 0.4 {
		t.Errorf("it has %d tears, and the plate is at %v", len(l.Logged(ap.Tore)), l.Position(plate))
	}
}

func TestARopeTearsAtItsStrain(t *testing.T) {
	for mass, tears := range map[float32]bool{0.5: false, 3: true} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			l := newLab(t, ap.Config{})
			e := l.add(rig.Sure(shape.Rope(shape.RopeDef{Vertices: rig.Line(geom.V(0, -1, 0), 5), Stretch: 100, Tear: 0.2})), weighing(0.3, 1), geom.Vec3{})
			weight := l.add(sphere(0.02), weighing(mass, 2), geom.V(0, -1, 0))
			l.pin(e, 0)
			l.tie(e, 5, weight)
			l.Run(90)
			l.Same("whether the weight has fallen", l.Position(weight).Y < -3, tears)
			l.Same("whether it tore", len(l.Logged(ap.Tore)) > 0, tears)
			for _, tear := range l.Logged(ap.Tore) {
				first := min(tear.Contact.PartA, tear.Contact.PartB)
				l.Same("the torn segment", l.AppendSoftFaces(nil, e)[first], [3]int32{first, first, first})
				l.Same("the body", tear.A, e)
			}
		})
	}
}
