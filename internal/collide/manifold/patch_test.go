package manifold

import (
	"math"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func TestPatches(t *testing.T) {
	alongX, alongZ := geom.V(1, 0, 0), geom.V(0, 0, 1)
	lying := func(x, y, z float32) geom.Pose { return turned(at(x, y, z), alongX, 90) }
	place := func(s *solid.Shape, pose geom.Pose) *solid.Shape { return must(solid.NewTransformed(s, pose)) }
	corners := func(x0, x1, y, z0, z1 float32) []geom.Vec3 {
		return []geom.Vec3{{X: x0, Y: y, Z: z0}, {X: x0, Y: y, Z: z1}, {X: x1, Y: y, Z: z0}, {X: x1, Y: y, Z: z1}}
	}
	ends := func(x, y, z0, z1 float32) []geom.Vec3 { return corners(x, x, y, z0, z1)[:2] }
	cube, floor, flat := box(0.5, 0.5, 0.5), place(box(5, 1, 5), at(0, -1, 0)), grid(10, 0.3, level)
	const diagonal = math.Sqrt2 / 2
	var w Workspace
	for _, c := range []struct {
		name    string
		a, b    *solid.Shape
		pose    geom.Pose
		want    []geom.Vec3
		radiusB float32
	}{
		{"equal boxes", cube, cube, at(0, 1, 0), corners(-0.5, 0.5, 0.5, -0.5, 0.5), 0},
		{"equal boxes with noise", cube, cube, turned(at(1e-5, 1, 0), up, 0.002), corners(-0.5, 0.5, 0.5, -0.5, 0.5), 0},
		{"offset boxes", cube, cube, at(0.5, 1, 0), corners(0, 0.5, 0.5, -0.5, 0.5), 0},
		{"equal hulls", boxHull(0.5, 0.5, 0.5), boxHull(0.5, 0.5, 0.5), at(0, 1, 0), corners(-0.5, 0.5, 0.5, -0.5, 0.5), 0},
		{"a box on a mesh", flat, cube, at(0, 0.5, 0), corners(-0.5, 0.5, 0, -0.5, 0.5), 0},
		{"a hovering die", floor, box(0.005, 0.005, 0.005), at(0, 0.02, 0), corners(-0.005, 0.005, 0.015, -0.005, 0.005), 0},
		{"a die far out", place(box(5000, 1, 5000), at(0, -1, 0)), boxHull(0.0078125, 0.005, 0.0078125), at(4096, 0.005, 0),
			corners(4095.9921875, 4096.0078125, 0, -0.0078125, 0.0078125), 0},
		{"crossed beams", place(box(2, 0.5, 0.5), turned(at(0, 0, 0), alongX, 45)), box(0.5, 0.5, 2),
			turned(at(0.3, 2*diagonal, 0.2), alongZ, 45), []geom.Vec3{{X: 0.3, Y: diagonal}}, 0},
		{"a ball on a mesh's vertex", flat, sphere(0.4), at(0, 0.4, 0), []geom.Vec3{{}}, 0.4},
		{"a capsule on a face", floor, capsule(0.2, 0.5), lying(1, 0.2, 0), ends(1, 0, -0.5, 0.5), 0.2},
		{"a capsule on a mesh", flat, capsule(0.2, 0.5), lying(0.1, 0.2, 0), ends(0.1, 0, -0.5, 0.5), 0.2},
		{"a box on a capsule", place(capsule(0.2, 2), lying(0, 0, 0)), cube, at(0, 0.7, 0), ends(0, 0.2, -0.5, 0.5), 0},
		{"a capsule on a capsule", place(capsule(0.2, 0.5), lying(0, 0, 0)), capsule(0.2, 0.5), lying(0, 0.4, 0.3), ends(0, 0.2, -0.2, 0.5), 0.2},
		{"a capsule along an edge", place(cube, turned(at(0, 0, 0), alongZ, 45)), capsule(0.2, 1), lying(0, diagonal+0.2, 0), ends(0, diagonal, -0.5, 0.5), 0.2},
		{"a rolling cylinder", floor, cylinder(0.3, 0.5), turned(lying(0, 0.3, 0), alongZ, 17), ends(0, 0, -0.5, 0.5), 0.3},
		{"a cylinder on a cylinder", place(cylinder(0.3, 0.5), lying(0, 0, 0)), cylinder(0.3, 0.5), lying(0, 0.6, 0.3), ends(0, 0.3, -0.2, 0.5), 0.3},
		{"a standing cylinder", floor, cylinder(0.3, 0.5), turned(at(0, 0.5, 0), geom.V(1, 0, 2), 1e-5), []geom.Vec3{{X: 0.3}, {X: -0.3}, {Z: 0.3}, {Z: -0.3}}, 0},
		{"an ellipsoid", floor, must(solid.NewScaled(sphere(1), geom.V(2, 0.5, 1))), at(1, 0.5, 0), []geom.Vec3{{X: 1}}, 0},
	} {
		got := newPair(c.a, c.b, true).collide(&w, c.pose)
		ok := len(got) == 1 && got[0].Normal.Y > 0.99999 && int(got[0].Count) == len(c.want) && got[0].RadiusB == c.radiusB
		for _, want := range c.want {
			ok = ok && slices.ContainsFunc(got[0].Points[:got[0].Count], func(p Point) bool { return p.Position.Sub(want).Length() < 5e-4 })
		}
		if !ok {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestOneSidedTrianglesIgnoreWhatIsBehind(t *testing.T) {
	var w Workspace
	for _, twoSided := range []bool{false, true} {
		mesh := must(solid.NewMesh(solid.MeshDef{
			Vertices: []geom.Vec3{{X: -5, Z: -5}, {Z: 5}, {X: 5, Z: -5}}, Triangles: [][3]int32{{0, 1, 2}}, TwoSided: twoSided,
		}))
		for _, s := range sliders() {
			pose := s.pose
			pose.Position.Y = -0.02
			got := newPair(mesh, s.shape, true).collide(&w, pose)
			if twoSided != (len(got) > 0) || twoSided && got[0].Normal != up.Neg() {
				t.Errorf("%s under a triangle, two-sided %v: %v", s.name, twoSided, got)
			}
		}
	}
}

func TestMaterialsKeepTheirOwnManifolds(t *testing.T) {
	mesh := must(solid.NewMesh(solid.MeshDef{
		Vertices:  []geom.Vec3{{X: -5, Z: -5}, {X: -5, Z: 5}, {X: 5, Z: 5}, {X: 5, Z: -5}},
		Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}, Materials: []uint32{7, 9},
	}))
	got := newPair(mesh, box(1, 1, 1), true).collide(new(Workspace), at(0, 1, 0))
	if len(got) != 2 || got[0].MaterialA != 7 || got[1].MaterialA != 9 || got[0].LeafA != 0 || got[1].LeafA != 1 {
		t.Errorf("got %v", got)
	}
}

func TestEveryChildPairKeepsItsManifold(t *testing.T) {
	var ring []solid.Child
	for i := range 12 {
		spoke := turned(at(0, 0, 0), up, float32(30*i)).Apply(geom.V(1.1-0.001*float32(i), 0, 0))
		ring = append(ring, solid.Child{Shape: sphere(0.1), Position: spoke})
	}
	got := newPair(must(solid.NewCompound(ring)), sphere(1), false).collide(new(Workspace), at(0, 0, 0))
	if len(got) != len(ring) {
		t.Fatalf("got %v", got)
	}
	for i, m := range got {
		if m.LeafA != int64(i) {
			t.Errorf("manifold %d is %v", i, m)
		}
	}
}

func TestGapAboveAMeshIsUseful(t *testing.T) {
	var w Workspace
	for _, s := range sliders() {
		for _, gap := range []float32{0.025, 0.05, 1} {
			p := newPair(grid(8, 0.5, level), s.shape, true)
			least := min(gap, margin+lookRatio*s.shape.InnerRadius())
			if got := p.collide(&w, s.resting(-gap)); len(got) > 0 || p.gap > gap+1e-5 || p.gap < least-1e-5 {
				t.Errorf("%s, %v above: %v and a gap of %v", s.name, gap, got, p.gap)
			}
		}
	}
}
