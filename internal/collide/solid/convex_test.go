package solid

import (
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

func TestMassMatchesIntegration(t *testing.T) {
	const steps = 36
	r := seeded(1)
	for i := range 32 {
		s := r.convex(i)
		if i >= 28 {
			a, b := r.pose(), r.pose()
			s = must(NewCompound([]Child{{r.convex(i), a.Position, a.Rotation}, {r.convex(i + 12), b.Position, b.Rotation}}))
			s = must(NewScaled(s, r.scale()))
		}
		var volume float64
		var first vec64.Vec
		var second vec64.Mat
		for _, p := range s.AppendPieces(nil, everywhere) {
			box := p.Bounds()
			cell := box.HalfExtents().Scale(2.0 / steps)
			weight := float64(cell.X * cell.Y * cell.Z)
			for k := range steps * steps * steps {
				x := box.Min.Add(r.vec(0, 1).Add(geom.V(float32(k%steps), float32(k/steps%steps), float32(k/steps/steps))).Mul(cell))
				if !contains(&p, x) {
					continue
				}
				volume, first = volume+weight, first.AddScaled(vec64.From(x), weight)
				second = second.AddScaled(vec64.Outer(vec64.From(x.Sub(s.mass.Center))), weight)
				if x.Sub(s.mass.Center).Length() > s.Reach() {
					t.Fatalf("shape %d: %v is beyond the reach %v", i, x, s.Reach())
				}
			}
		}
		m, ok := s.Mass()
		if !ok || !near(m.Volume, float32(volume), 0.02*m.Volume) || !nearVec(m.Center, first.Scale(1/volume).Round(), 0.01*s.Reach()) {
			t.Fatalf("shape %d: %+v, want volume %v at %v", i, m, volume, first.Scale(1/volume))
		}
		for range 6 {
			axis := r.unit()
			local, wide := m.Axes.Unrotate(axis), vec64.From(axis)
			want := float32((second.X.X + second.Y.Y + second.Z.Z - wide.Dot(second.MulVec(wide))) / volume)
			if got := local.Mul(local).Dot(m.Inertia); !near(got, want, 0.02*want) {
				t.Fatalf("shape %d: the moment about %v is %v, want %v", i, axis, got, want)
			}
		}
	}
}

func TestSymmetryIsExact(t *testing.T) {
	for i, s := range []*Shape{
		must(NewSphere(0.37)), must(NewBox(geom.V(0.3, 0.3, 0.3))), must(NewCapsule(0.37, 0)),
		must(NewCapsule(0.37, 1.1)), must(NewCylinder(0.37, 1.1)), must(NewScaled(must(NewSphere(1)), geom.V(-3, 2, 3))),
	} {
		m, _ := s.Mass()
		if m.Axes != geom.Identity() || m.Center != (geom.Vec3{}) || m.Inertia.X != m.Inertia.Z || i < 3 && m.Inertia.X != m.Inertia.Y {
			t.Errorf("shape %d: %+v", i, m)
		}
	}
}

func TestScaledPrimitivesStayPrimitives(t *testing.T) {
	for _, c := range []struct {
		inner, want *Shape
		scale       geom.Vec3
	}{
		{must(NewBox(geom.V(1, 2, 3))), must(NewBox(geom.V(2, 1, 9))), geom.V(-2, 0.5, 3)},
		{must(NewSphere(1)), must(NewSphere(2)), geom.V(2, -2, 2)},
		{must(NewCapsule(1, 2)), must(NewCapsule(3, 6)), geom.V(3, 3, -3)},
		{must(NewCylinder(1, 2)), must(NewCylinder(2, 10)), geom.V(-2, -5, -2)},
		{must(NewCone(1, 2)), must(NewCone(2, 8)), geom.V(-2, 4, 2)},
		{must(NewTaperedCapsule(1, 0.5, 2)), must(NewTaperedCapsule(2, 1, 4)), geom.V(2, 2, -2)},
	} {
		got := must(NewScaled(c.inner, c.scale))
		if *got.Piece() != *c.want.Piece() || got.Reach() != c.want.Reach() || got.InnerRadius() != c.want.InnerRadius() {
			t.Errorf("got %+v, want %+v", got.Piece(), c.want.Piece())
		}
	}
}

func TestSupportBoundsAndFacesAgree(t *testing.T) {
	r := seeded(2)
	for i := range 200 {
		s, pose := r.convex(i), r.pose()
		p, box, triangles := s.Piece(), s.Bounds(pose), s.AppendTriangles(nil)
		for axis, dir := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			local := pose.Rotation.Unrotate(dir)
			low, high := pose.Apply(s.Support(local.Neg())).At(axis), pose.Apply(s.Support(local)).At(axis)
			if !near(low, box.Min.At(axis), 1e-5) || !near(high, box.Max.At(axis), 1e-5) {
				t.Fatalf("shape %d: bounds %v, want %v to %v on axis %d", i, box, low, high, axis)
			}
		}
		var volume float32
		for _, c := range triangles {
			volume += c[0].Dot(c[1].Cross(c[2])) / 6
		}
		if ratio := volume / s.mass.Volume; ratio < 0.9 || ratio > 1.0001 {
			t.Fatalf("shape %d: the drawn surface holds %v of the volume", i, ratio)
		}
		for range 10 {
			dir := r.unit()
			support := s.Support(dir)
			if !contains(p, support.Lerp(p.Center, 1e-3)) || !contains(p, p.Center.AddScaled(dir, 0.999*s.InnerRadius())) {
				t.Fatalf("shape %d: the support point or the inner radius is outside", i)
			}
			for _, c := range triangles {
				if c[0].Sub(support).Dot(dir) > 1e-5 {
					t.Fatalf("shape %d: %v is beyond the support point", i, c[0])
				}
			}
			var f Face
			if p.Face(dir, &f); f.Count < 3 {
				if reach := max(f.Points[0].Dot(dir), f.Points[f.Count-1].Dot(dir)); !near(reach, p.CoreSupport(dir).Dot(dir), 1e-5) {
					t.Fatalf("shape %d: the segment misses the support point", i)
				}
				continue
			}
			if normal := area((*[3]geom.Vec3)(f.Points[:])).Normalize().Round(); !nearVec(normal, f.Normal, 1e-3) ||
				!near(s.Support(f.Normal).Dot(f.Normal), f.Points[0].Dot(f.Normal), 1e-4) {
				t.Fatalf("shape %d: the face %v does not support it along %v", i, f.Points[:f.Count], f.Normal)
			}
			for _, c := range triangles {
				if !p.IsRound() && area(&c).Normalize().Round().Dot(dir) > f.Normal.Dot(dir)+1e-3 {
					t.Fatalf("shape %d: there is a better face than %v for %v", i, f.Normal, dir)
				}
			}
		}
	}
}

func TestConvexRaysMatchMarching(t *testing.T) {
	r, hits := seeded(3), 0
	for i := range 200 {
		s := r.convex(i)
		for k := range 20 {
			origin := s.mass.Center.Add(r.vec(-2, 2))
			dir := s.mass.Center.Add(r.vec(-1, 1)).Sub(origin).Normalize()
			if k < 4 {
				origin, dir = geom.V(r.between(-1, 1), float32(k%2*6-3), 0), geom.V(0, float32(k/2*2-1), 0)
			}
			hit, ok := s.Ray(origin, dir, 5)
			if contains(s.Piece(), origin) {
				if ok {
					t.Fatalf("shape %d: a ray from inside hit", i)
				}
				continue
			}
			free := float32(5)
			if ok {
				free, hits = hit.Distance, hits+1
				point := origin.AddScaled(dir, free)
				if !near(hit.Normal.Length(), 1, 1e-6) || hit.Part != -1 || !contains(s.Piece(), point.Lerp(s.mass.Center, 1e-3)) ||
					!near(s.Support(hit.Normal).Dot(hit.Normal), point.Dot(hit.Normal), 1e-4) {
					t.Fatalf("shape %d: %+v is not on the surface", i, hit)
				}
			}
			for d := float32(0); d < free-1e-3; d += 0.03 {
				if contains(s.Piece(), origin.AddScaled(dir, d)) {
					t.Fatalf("shape %d: the ray is inside at %v, before %v", i, d, free)
				}
			}
		}
	}
	if hits < 1000 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestFarAndGrazingRays(t *testing.T) {
	const radius = 1.0 / 1024
	for _, s := range []*Shape{must(NewSphere(radius)), must(NewCapsule(radius, radius)), must(NewCylinder(radius, radius))} {
		for _, share := range []float32{0, 0.6, 1, 1.001} {
			hit, ok := s.Ray(geom.V(-1e5, 0, share*radius), geom.V(1, 0, 0), float32(math.Inf(1)))
			if ok != (share <= 1) || ok && !nearVec(hit.Normal, geom.V(-geom.Sqrt(1-share*share), 0, share), 1e-5) {
				t.Errorf("kind %d at %v of the radius: %+v, %v", s.kind, share, hit, ok)
			}
		}
		if hit, ok := s.Ray(geom.V(radius, 0, 0), geom.V(-1, 0, 0), 1); !ok || hit.Distance != 0 {
			t.Errorf("kind %d: a ray into the surface gave %+v, %v", s.kind, hit, ok)
		}
		if _, ok := s.Ray(geom.V(radius, 0, 0), geom.V(1, 0, 0), 1); ok {
			t.Errorf("kind %d: a ray off the surface hit", s.kind)
		}
	}
}

func TestPlaneIsDrawnWholeAndFacingUp(t *testing.T) {
	var sum vec64.Vec
	for _, corners := range NewPlane().AppendTriangles(nil) {
		sum = sum.Add(area(&corners))
	}
	if want := (vec64.Vec{Y: 2 * 4 * PlaneReach * PlaneReach}); sum != want {
		t.Errorf("twice the area is %v, want %v", sum, want)
	}
}
