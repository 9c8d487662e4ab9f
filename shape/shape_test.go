package shape

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func must(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func TestBadInputIsNamed(t *testing.T) {
	refuses := func(want string) func(*Shape, error) {
		return func(s *Shape, err error) {
			t.Helper()
			if s != nil || err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	ball, corners := must(Sphere(1)), []geom.Vec3{{}, {X: 1}, {Y: 1}, {X: 2}}
	one, flat := [][3]int32{{0, 1, 2}}, [][]float32{{0, 0}, {0, 0}}
	refuses("radius is -1")(Sphere(-1))
	refuses("radius is NaN")(Capsule(nan, 1))
	refuses("halfHeight is NaN")(Capsule(1, nan))
	refuses("halfHeight is 0")(Cylinder(1, 0))
	refuses("cone: radius is -1")(Cone(-1, 1))
	refuses("topRadius is 0")(TaperedCapsule(1, 0, 1))
	refuses("one ball holds the other")(TaperedCapsule(1, 3, 1))
	refuses("is a plane")(Scaled(Plane(), geom.V(1, 2, 1)))
	refuses("is a plane")(Compound([]Child{{Shape: Plane()}}))
	refuses("halfExtents.Z is +Inf")(Box(geom.V(1, 1, inf)))
	refuses("hull: the points are flat")(Hull(corners))
	refuses("hull: point 4 is {NaN")(Hull(append(corners[:4:4], geom.V(nan, 0, 0))))
	refuses("volume")(Hull([]geom.Vec3{{}, {X: 1e-20}, {Y: 1e-20}, {Z: 1e-20}}))
	refuses("limit")(Hull(make([]geom.Vec3, solid.MaxHullPoints+1)))
	refuses("triangles has 33554433 entries")(Mesh(MeshDef{Triangles: make([][3]int32, solid.MaxTriangles+1)}))
	refuses("vertices has 100663297 entries")(Mesh(MeshDef{Triangles: one, Vertices: make([]geom.Vec3, solid.MaxVertices+1)}))
	refuses("children has 262145 entries")(Compound(make([]Child, solid.MaxChildren+1)))
	refuses("radius is 2e+07")(Sphere(2e7))
	refuses("radius is 1e-07")(Sphere(1e-7))
	refuses("point 0 is {2e+07")(Hull([]geom.Vec3{{X: 2e7}, {}, {Y: 1}, {Z: 1}}))
	refuses("triangles is empty")(Mesh(MeshDef{Vertices: corners}))
	refuses("triangle 1: index 9")(Mesh(MeshDef{Vertices: corners, Triangles: [][3]int32{{0, 1, 2}, {0, 9, 1}}}))
	refuses("triangle 0: index -1")(Mesh(MeshDef{Vertices: corners, Triangles: [][3]int32{{0, 1, -1}}}))
	refuses("degenerate")(Mesh(MeshDef{Vertices: corners, Triangles: [][3]int32{{0, 1, 3}, {2, 2, 0}}}))
	refuses("vertex 2 is {0 +Inf")(Mesh(MeshDef{Vertices: []geom.Vec3{{}, {X: 1}, {Y: inf}}, Triangles: one}))
	refuses("materials has 2")(Mesh(MeshDef{Vertices: corners, Triangles: one, Materials: []MaterialID{1, 2}}))
	refuses("material 0")(Mesh(MeshDef{Vertices: corners, Triangles: one, Materials: []MaterialID{1 << 31}}))
	refuses("0 rows")(Heightfield(HeightfieldDef{}))
	refuses("heights[1] has 1")(Heightfield(HeightfieldDef{Heights: [][]float32{{0, 0}, {0}}}))
	refuses("heights[1][0] is NaN")(Heightfield(HeightfieldDef{Heights: [][]float32{{0, 0}, {nan, 0}}}))
	refuses("cellZ is 0")(Heightfield(HeightfieldDef{Heights: flat, CellX: 1}))
	refuses("limit")(Heightfield(HeightfieldDef{Heights: slices.Repeat([][]float32{make([]float32, 5000)}, 5000)}))
	refuses("children has 0")(Compound(nil))
	refuses("child 1: shape is nil")(Compound([]Child{{Shape: ball}, {}}))
	refuses("child 0: shape")(Compound([]Child{{Shape: &Shape{}}}))
	refuses("child 0: position is {NaN")(Compound([]Child{{Shape: ball, Position: geom.V(nan, 0, 0)}}))
	refuses("rotation is {0 0 0 NaN}")(Transformed(ball, geom.Pose{Rotation: geom.Quat{W: nan}}))
	refuses("shape is nil")(Scaled(nil, geom.V(1, 1, 1)))
	refuses("scale is {1 0 1}")(Scaled(ball, geom.V(1, 0, 1)))
	refuses("scale is {1 NaN 1}")(Scaled(ball, geom.V(1, nan, 1)))
	refuses("nested scales")(Scaled(must(Scaled(ball, geom.V(1e-4, 1, 1))), geom.V(1e-4, 1, 1)))
	refuses("extent")(Scaled(must(Sphere(100)), geom.V(1e6, 1, 1)))

	deep, wide := ball, ball
	for range solid.MaxDepth {
		deep = must(Transformed(deep, geom.Pose{}))
	}
	refuses("33 levels")(Compound([]Child{{Shape: deep}}))
	for range 20 {
		wide = must(Compound([]Child{{Shape: wide}, {Shape: wide}}))
	}
	refuses("leaves")(Compound([]Child{{Shape: wide}, {Shape: ball}}))
}

func TestConstructorsCopyTheirInput(t *testing.T) {
	points, triangles := []geom.Vec3{{}, {Z: 1}, {X: 1}, {Y: -1}}, [][3]int32{{0, 1, 2}}
	heights, materials := [][]float32{{0, 0}, {0, 0}}, []MaterialID{7, 7}
	children := []Child{{Shape: must(Hull(points))}}
	shapes := []*Shape{
		must(Compound(children)),
		must(Mesh(MeshDef{Vertices: points, Triangles: triangles, Materials: materials[:1]})),
		must(Heightfield(HeightfieldDef{Heights: heights, CellX: 1, CellZ: 1, Materials: materials})),
	}
	clear(points)
	clear(triangles)
	clear(materials)
	clear(children)
	heights[0][0] = 1
	for i, s := range shapes {
		want := RayHit{Distance: 2, Normal: geom.V(0, 1, 0), Material: MaterialID(7 * min(i, 1))}
		if hit, _ := s.Raycast(geom.V(0.25, 2, 0.25), geom.V(0, -5, 0), 3); hit != want {
			t.Errorf("shape %d: %+v, want %+v", i, hit, want)
		}
	}
}
