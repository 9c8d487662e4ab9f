package immerse

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func must(s *solid.Shape, err error) *solid.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func solids() map[string]*solid.Shape {
	box, ball := must(solid.NewBox(geom.V(0.5, 0.2, 0.8))), must(solid.NewSphere(0.5))
	wedge := must(solid.NewHull([]geom.Vec3{{X: -0.5}, {X: 0.8}, {Y: 1}, {Z: 1}, {X: 0.6, Y: 0.6, Z: 0.6}, {Y: -0.4, Z: -0.3}}))
	return map[string]*solid.Shape{
		"box": box, "ball": ball, "hull": wedge, "capsule": must(solid.NewCapsule(0.3, 0.5)), "cylinder": must(solid.NewCylinder(0.5, 0.4)),
		"ellipsoid": must(solid.NewScaled(ball, geom.V(1.5, 0.6, -1))), "mirrored hull": must(solid.NewScaled(wedge, geom.V(-1, 0.7, 1.2))),
		"cone": must(solid.NewCone(0.6, 0.5)), "tapered capsule": must(solid.NewTaperedCapsule(0.5, 0.2, 0.4)),
		"compound": must(solid.NewCompound([]solid.Child{
			{Shape: box, Position: geom.V(0, -0.5, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 0), 0.7)}, {Shape: ball, Position: geom.V(0.2, 0.3, 0)},
		})),
	}
}

// samples returns points that fill a solid evenly, found by rays: a way that shares nothing with clipping.
func samples(s *solid.Shape) (points []geom.Vec3) {
	const n = 40
	box := s.LocalBounds()
	at := func(i, j, k int) geom.Vec3 {
		// Each column starts at a height of its own, so that the errors of flat faces cancel.
		_, phase := math.Modf(float64(i*n+k) * math.Phi)
		return box.Min.Add(box.Max.Sub(box.Min).Mul(geom.V(float32(i)+0.5, float32(j)+float32(phase), float32(k)+0.5).Scale(1.0 / n)))
	}
	for i := range n * n * n {
		point := at(i%n, i/n%n, i/n/n)
		before, hitBefore := s.Ray(geom.V(point.X, point.Y, -9), geom.V(0, 0, 1), 99)
		after, hitAfter := s.Ray(geom.V(point.X, point.Y, 9), geom.V(0, 0, -1), 99)
		if hitBefore && hitAfter && point.Z > before.Distance-9 && point.Z < 9-after.Distance {
			points = append(points, point)
		}
	}
	return points
}

func holds(planes []hull.Plane, point geom.Vec3) bool {
	for _, plane := range planes {
		if point.Dot(plane.Normal) > plane.Offset {
			return false
		}
	}
	return true
}

func TestAgreesWithCountedPoints(t *testing.T) {
	var w Workspace
	for name, s := range solids() {
		dice, points := rand.New(rand.NewPCG(1, 2)), samples(s)
		mass, _ := s.Mass()
		for round := range 24 {
			cells := make([]Cell, 1+round%3)
			for i := range cells {
				for range 1 + round/3%4 {
					normal := geom.V(dice.Float32()-0.5, dice.Float32()-0.5, dice.Float32()-0.5).Normalize()
					cells[i].Planes = append(cells[i].Planes, hull.Plane{Normal: normal, Offset: 0.8*dice.Float32() - 0.3})
				}
			}
			w.Measure(s, cells, cells[0].Planes[0].Normal)
			counted := make([]Cell, len(cells))
			for _, point := range points {
				for i := range cells {
					if holds(cells[i].Planes, point) {
						counted[i].add(float64(mass.Volume)/float64(len(points)), vec64.From(point))
						break
					}
				}
			}
			for i, got := range cells {
				if most := 0.012 * float64(mass.Volume); math.Abs(got.Volume-counted[i].Volume) > most || got.Moment.Sub(counted[i].Moment).Length() > most/2 {
					t.Errorf("%s, round %d, cell %d: got %v at %v, counted %v at %v", name, round, i, got.Volume, got.Moment, counted[i].Volume, counted[i].Moment)
				}
			}
		}
	}
}

func TestCellsThatShareFacesAddUpToTheWhole(t *testing.T) {
	var w Workspace
	for name, s := range solids() {
		var cells []Cell
		for i := range 3 * 8 * 8 {
			// Tiles of 0.5 m, each listed three times. Some of their sides hold the solids' faces and corners.
			x, z := float32(i%8)/2-2, float32(i/8%8)/2-2
			cells = append(cells, Cell{Planes: []hull.Plane{
				{Normal: geom.V(1, 0, 0), Offset: x + 0.5}, {Normal: geom.V(-1, 0, 0), Offset: -x},
				{Normal: geom.V(0, 0, 1), Offset: z + 0.5}, {Normal: geom.V(0, 0, -1), Offset: -z},
			}})
		}
		w.Measure(s, cells, geom.V(0, 1, 0))
		var sum Cell
		for _, c := range cells {
			sum.Volume, sum.Moment = sum.Volume+c.Volume, sum.Moment.Add(c.Moment)
		}
		mass, _ := s.Mass()
		if center := sum.Moment.Scale(1 / sum.Volume).Round(); math.Abs(sum.Volume/float64(mass.Volume)-1) > 1e-4 || center.Sub(mass.Center).Length() > 2e-3 {
			t.Errorf("%s: the tiles hold %v at %v, want %v at %v", name, sum.Volume, center, mass.Volume, mass.Center)
		}
	}
}

func BenchmarkHalfSubmerged(b *testing.B) {
	var w Workspace
	up := geom.V(0.1, 1, 0.2).Normalize()
	for name, s := range solids() {
		b.Run(name, func(b *testing.B) {
			cells := []Cell{{Planes: []hull.Plane{{Normal: up}}}}
			for b.Loop() {
				w.Measure(s, cells, up)
			}
		})
	}
}
