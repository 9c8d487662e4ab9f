package shape_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/meshtest"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

// model is a world with one shape in it, whose queries judge that shape.
type model struct {
	*engine.World
	body engine.BodyID
}

func newModel(t *testing.T, s *shape.Shape) model {
	w := rig.Sure(engine.New(engine.Config{Workers: 1}))
	t.Cleanup(func() { _ = w.Close() })
	m := model{World: w}
	m.body = m.add(s, geom.Vec3{}, components.RigidBody{Mass: 2})
	return m
}

func (m model) add(s *shape.Shape, at geom.Vec3, rigid components.RigidBody) engine.BodyID {
	return rig.Sure(m.Spawn(engine.Body{
		Transform: components.Transform{Position: at}, RigidBody: rigid, Collider: components.Collider{Shape: rig.Sure(m.AddShape(s))},
	}))
}

func (m model) distance(p geom.Vec3) float32 {
	return rig.Sure(m.ClosestPoint(p, 100, engine.Filter{})).Distance
}

func compoundOf(pieces [][]geom.Vec3) *shape.Shape {
	var children []shape.Child
	for _, points := range pieces {
		children = append(children, shape.Child{Shape: rig.Sure(shape.Hull(points))})
	}
	return rig.Sure(shape.Compound(children))
}

// spoiled loses every 23rd triangle, and has a third of the rest facing inwards.
func spoiled(def shape.MeshDef) shape.MeshDef {
	out := shape.MeshDef{Vertices: def.Vertices}
	for i, t := range def.Triangles {
		if i%3 == 0 {
			t[0], t[1] = t[1], t[0]
		}
		if i%23 != 0 {
			out.Triangles = append(out.Triangles, t)
		}
	}
	return out
}

func TestACupHoldsABall(t *testing.T) {
	for name, c := range map[string]struct {
		def   shape.MeshDef
		floor float32
	}{
		"closed":         {meshtest.Cup(16, 1), 0.1},
		"a bare surface": {meshtest.OpenCup(12, 1), 0},
		"crossed":        {meshtest.Mug(12, 1), 0.1},
		"holed":          {spoiled(meshtest.Cup(16, 3)), 0.1},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModel(t, rig.Sure(shape.Decompose(c.def, shape.DecomposeOptions{Tolerance: 0.03})))
			m.add(shape.Plane(), geom.V(0, -0.2, 0), components.RigidBody{Type: components.Static})
			ball := m.add(rig.Sure(shape.Sphere(0.25)), geom.V(0.05, 1.5, 0), components.RigidBody{Mass: 0.5})
			for step := range 240 {
				if step == 90 { // against the wall, and the cup slides
					_ = m.AddImpulse(ball, geom.V(0.6, 0, 0.8))
				}
				if err := m.Step(); err != nil {
					t.Fatal(err)
				}
			}
			cup := geom.Pose(m.Interpolated(m.body))
			at := cup.Unapply(m.Interpolated(ball).Position)
			if geom.Abs(at.Y-c.floor-0.25) > 0.035 || geom.V(at.X, 0, at.Z).Length() > 0.26 || geom.Abs(cup.Position.Y+0.2) > 0.01 {
				t.Errorf("the ball is at %v in the cup, which is at %v", at, cup.Position)
			}
		})
	}
}

func TestPiecesStayWithinTheToleranceOfTheSolid(t *testing.T) {
	const tolerance = 0.04
	box := func(p, half geom.Vec3) float32 { return p.Abs().Sub(half).Max(geom.Vec3{}).Length() }
	ring := func(p geom.Vec3) float32 {
		return max(0, geom.V(geom.V(p.X, 0, p.Z).Length()-0.7, p.Y, 0).Length()-0.25)
	}
	long, wide := geom.V(0.9, 0.2, 0.2), geom.V(0.2, 0.3, 0.9)
	cross := meshtest.Join(meshtest.Box(geom.Vec3{}, long), meshtest.Box(geom.Vec3{}, wide))
	toCross := func(p geom.Vec3) float32 { return min(box(p, long), box(p, wide)) }
	turn := geom.AxisAngle(geom.V(1, 2, 3).Normalize(), 0.7)
	for name, c := range map[string]struct {
		def      shape.MeshDef
		distance func(geom.Vec3) float32 // to the true solid
		most     int
	}{
		"ring":         {meshtest.Torus(40, 0.7, 0.25), ring, 14},
		"holed ring":   {spoiled(meshtest.Torus(40, 0.7, 0.25)), ring, 14},
		"cross":        {cross, toCross, 3},
		"turned cross": {meshtest.Place(cross, geom.Vec3{}, turn), func(p geom.Vec3) float32 { return toCross(turn.Unrotate(p)) }, 3},
		"box":          {meshtest.Box(geom.Vec3{}, wide), func(p geom.Vec3) float32 { return box(p, wide) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			pieces, deviation, err := shape.ConvexPieces(c.def, shape.DecomposeOptions{Tolerance: tolerance})
			if err != nil || len(pieces) > c.most || deviation > tolerance {
				t.Fatalf("%d pieces within %v: %v", len(pieces), deviation, err)
			}
			m, random := newModel(t, compoundOf(pieces)), rand.New(rand.NewPCG(1, 2))
			for range 4000 {
				p := geom.V(2*random.Float32()-1, 2*random.Float32()-1, 2*random.Float32()-1)
				// The search for the worst point stops within a quarter of the tolerance.
				if got, want := m.distance(p), c.distance(p); geom.Abs(got-want) > 1.25*tolerance || want == 0 && got > tolerance/2 {
					t.Fatalf("%v is %v from the pieces, and %v from the solid", p, got, want)
				}
			}
		})
	}
}

// A thick body's pieces have corners deep within it, which no triangle marks.
func TestAThickSolidIsFilled(t *testing.T) {
	def := lumpy(32)
	pieces, deviation, err := shape.ConvexPieces(def, shape.DecomposeOptions{MaxPieces: 200, Tolerance: 0.06})
	if err != nil || deviation > 0.06 {
		t.Fatalf("%d pieces within %v: %v", len(pieces), deviation, err)
	}
	m, random := newModel(t, compoundOf(pieces)), rand.New(rand.NewPCG(1, 2))
	for range 8000 {
		p := geom.V(1.6*random.Float32()-0.8, random.Float32()-0.5, 1.6*random.Float32()-0.8)
		if m.distance(p) > 0.02 && winding(def, p) != 0 {
			t.Errorf("%v is in the solid, and %v from its %d pieces", p, m.distance(p), len(pieces))
		}
	}
}

// winding counts the triangles above a point that face up, less those that face down.
func winding(def shape.MeshDef, p geom.Vec3) (n int) {
	for _, t := range def.Triangles {
		a, b, c := def.Vertices[t[0]].Sub(p), def.Vertices[t[1]].Sub(p), def.Vertices[t[2]].Sub(p)
		u, v, w := b.Cross(c).Y, c.Cross(a).Y, a.Cross(b).Y
		if volume := u*a.Y + v*b.Y + w*c.Y; min(u, v, w) > 0 && volume > 0 {
			n++
		} else if max(u, v, w) < 0 && volume < 0 {
			n--
		}
	}
	return n
}

// lumpy is a ring so fat that it crosses itself, with bumps and dents.
func lumpy(sides int) shape.MeshDef {
	def := meshtest.Torus(sides, 0.3, 0.5)
	sin := func(x float32) float32 { s, _ := geom.SinCos(x); return s }
	for i, v := range def.Vertices {
		def.Vertices[i] = v.Scale(1 + float32(0.4*sin(9*v.X)*sin(8*v.Y)*sin(7*v.Z)))
	}
	return def
}

func TestPartsThatCrossAreWeighedOnce(t *testing.T) {
	mass, _ := rig.Sure(shape.Decompose(meshtest.Table(), shape.DecomposeOptions{})).Mass()
	if want := float32(2*0.1*1.2 + 4*0.12*0.12*0.9); geom.Abs(mass.Volume-want) > 0.002*want {
		t.Errorf("the volume is %v, want %v", mass.Volume, want)
	}
}

func TestTwoSidedKeepsASmallOpening(t *testing.T) {
	jar := meshtest.Lathe(8, 1, [][2]float32{{0, 0}, {0.5, 0}, {0.5, 1}, {0.2, 1}}...)
	for _, jar.TwoSided = range []bool{false, true} {
		hit, ok := rig.Sure(shape.Decompose(jar, shape.DecomposeOptions{Tolerance: 0.1})).Raycast(geom.V(0.01, 2, 0.02), geom.V(0, -1, 0), 3)
		if !ok || (hit.Distance > 1.8) != jar.TwoSided {
			t.Errorf("with TwoSided %v, a ray down the neck ends after %v", jar.TwoSided, hit.Distance)
		}
	}
}

func TestLimitsWinOverTheTolerance(t *testing.T) {
	ring, before := meshtest.Torus(16, 0.7, 0.25), float32(math.Inf(1))
	for _, limit := range []int{1, 3, 6} {
		pieces, deviation, err := shape.ConvexPieces(ring, shape.DecomposeOptions{MaxPieces: limit, MaxVertices: 24})
		if err != nil || len(pieces) != limit || deviation >= before || deviation < 0.03 {
			t.Fatalf("limit %d: %d pieces within %v, after %v: %v", limit, len(pieces), deviation, before, err)
		}
		m := newModel(t, compoundOf(pieces))
		if slices.ContainsFunc(pieces, func(p []geom.Vec3) bool { return len(p) > 24 }) ||
			slices.ContainsFunc(ring.Vertices, func(v geom.Vec3) bool { return m.distance(v) > deviation+1e-4 }) {
			t.Errorf("limit %d: a piece has too many vertices, or the mesh sticks out by more than %v", limit, deviation)
		}
		before = deviation
	}
}

func tangle(triangles int, seed uint64, extent geom.Vec3) (def shape.MeshDef) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range int32(triangles) {
		for range 3 {
			def.Vertices = append(def.Vertices, geom.V(random.Float32(), random.Float32(), random.Float32()).Mul(extent))
		}
		def.Triangles = append(def.Triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
	}
	return def
}

func TestAnyTrianglesMakeASolid(t *testing.T) {
	for i, extent := range []geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Z: 1}, {X: 1, Y: 1e-5, Z: 1e-5}, {X: 1e6, Y: 1e5, Z: 1}, {X: 0.01, Y: 0.01, Z: 1e-4}} {
		for _, triangles := range []int{1, 6} {
			def := tangle(triangles, uint64(i), extent)
			s, err := shape.Decompose(def, shape.DecomposeOptions{MaxPieces: 2, MaxVertices: 4 * (i % 2)})
			if err != nil {
				t.Fatalf("%d triangles within %v: %v", triangles, extent, err)
			}
			if mass, ok := s.Mass(); !ok || !(mass.Volume > 0) || !mass.Inertia.IsFinite() {
				t.Errorf("%d triangles within %v have the mass %v", triangles, extent, mass)
			}
		}
	}
}

func TestDecomposeRefuses(t *testing.T) {
	good, nan := meshtest.Table(), float32(math.NaN())
	one := func(a, b, c geom.Vec3) shape.MeshDef {
		return shape.MeshDef{Vertices: []geom.Vec3{a, b, c}, Triangles: [][3]int32{{0, 1, 2}}}
	}
	for want, c := range map[string]struct {
		shape.MeshDef
		shape.DecomposeOptions
	}{
		"triangles is empty":   {},
		"the limit is 1048576": {MeshDef: shape.MeshDef{Triangles: make([][3]int32, 1<<20+1)}},
		"triangle 0:":          {MeshDef: shape.MeshDef{Vertices: good.Vertices[:2], Triangles: good.Triangles}},
		"vertex 1 is":          {MeshDef: one(geom.V(0, 0, 0), geom.V(nan, 0, 0), geom.V(0, 1, 0))},
		"degenerate":           {MeshDef: one(geom.V(0, 0, 0), geom.V(1, 0, 0), geom.V(2, 0, 0))},
		"across":               {MeshDef: one(geom.V(0, 0, 0), geom.V(1e-5, 0, 0), geom.V(0, 1e-5, 0))},
		"centre it":            {MeshDef: meshtest.Place(good, geom.V(1e6, 0, 0), geom.Identity())},
		"maxPieces is 257":     {good, shape.DecomposeOptions{MaxPieces: 257}},
		"maxPieces is -1":      {good, shape.DecomposeOptions{MaxPieces: -1}},
		"tolerance is NaN":     {good, shape.DecomposeOptions{Tolerance: nan}},
		"tolerance is -1":      {good, shape.DecomposeOptions{Tolerance: -1}},
		"maxVertices is 3":     {good, shape.DecomposeOptions{MaxVertices: 3}},
	} {
		if s, err := shape.Decompose(c.MeshDef, c.DecomposeOptions); s != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReducedHull(t *testing.T) {
	random, points := rand.New(rand.NewPCG(3, 4)), make([]geom.Vec3, 2000)
	for i := range points {
		points[i] = geom.V(float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())).Normalize().Mul(geom.V(2, 1, 0.5))
	}
	full, _ := rig.Sure(shape.Hull(points)).Mass()
	for limit, share := range map[int]float32{4: 0.05, 16: 0.55, 64: 0.87, 256: 0.96, 5000: 1} {
		s, corners := rig.Sure(shape.ReducedHull(points, limit)), map[geom.Vec3]bool{}
		for _, triangle := range s.Triangles() {
			for _, v := range triangle {
				corners[v] = true
			}
		}
		mass, _ := s.Mass()
		if len(corners) > limit || limit < len(points) && len(corners) < limit || mass.Volume < share*full.Volume || mass.Volume > full.Volume {
			t.Errorf("limit %d: %d vertices, and %v of the volume", limit, len(corners), mass.Volume/full.Volume)
		}
	}
	for want, err := range map[string]error{
		"maxVertices is 3": second(shape.ReducedHull(points, 3)),
		"at least 4":       second(shape.ReducedHull(points[:3], 8)),
		"flat":             second(shape.ReducedHull(tangle(9, 0, geom.V(1, 0, 1)).Vertices, 8)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func second(_ *shape.Shape, err error) error { return err }

// BenchmarkDecompose takes meshes of 50,000 triangles.
func BenchmarkDecompose(b *testing.B) {
	for _, c := range []struct {
		name   string
		def    shape.MeshDef
		pieces int
	}{
		{"ring", meshtest.Torus(158, 1, 0.3), 32}, {"mug", meshtest.Mug(140, 35), 32}, {"slivers", meshtest.Cup(5000, 1), 32},
		{"lumpy", lumpy(158), 32}, {"lumpy", lumpy(158), 256}, {"tangle", tangle(50000, 0, geom.V(1, 1, 1)), 32},
	} {
		b.Run(fmt.Sprint(c.name, "/", c.pieces), func(b *testing.B) {
			for b.Loop() {
				pieces, deviation, err := shape.ConvexPieces(c.def, shape.DecomposeOptions{MaxPieces: c.pieces})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(pieces)), "pieces")
				b.ReportMetric(float64(1000*deviation), "mm")
			}
		})
	}
}
