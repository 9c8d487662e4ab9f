package shape_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestBadSoftShapesAreNamed(t *testing.T) {
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}, {X: 2}, {X: 1, Y: 1}}
	cloth := func(pressure float32, triangles ...[3]int32) error {
		_, err := shape.Cloth(shape.ClothDef{Vertices: corners, Triangles: triangles, Pressure: pressure})
		return err
	}
	solid := func(young float32, tetrahedra ...[4]int32) error {
		_, err := shape.SoftSolid(shape.SoftSolidDef{Vertices: corners, Tetrahedra: tetrahedra, Young: young})
		return err
	}
	rope := func(def shape.RopeDef) error { _, err := shape.Rope(def); return err }
	fill := func(mesh shape.MeshDef, cell float32) error { _, err := shape.Fill(mesh, cell); return err }
	block := rig.Block(geom.V(1, 1, 1))
	_, nested := shape.Scaled(rig.SoftShapes()[0], geom.V(2, 2, 2))
	_, huge := shape.Cloth(shape.Sheet(1, 1, math.MaxInt, math.MaxInt/2))
	for want, err := range map[string]error{
		"triangle 1 is degenerate":        cloth(0, [3]int32{0, 1, 2}, [3]int32{0, 1, 4}),
		"triangle 0 has the index 6":      cloth(0, [3]int32{0, 1, 6}),
		"triangles has 0 entries":         cloth(0),
		"pressure needs a closed mesh":    cloth(1, [3]int32{0, 1, 2}),
		"encloses none":                   cloth(1, [3]int32{0, 1, 2}, [3]int32{0, 2, 1}),
		"pressure is -1":                  cloth(-1, [3]int32{0, 1, 2}),
		"elements meet in vertex 0":       cloth(0, slices.Repeat([][3]int32{{0, 1, 2}}, 257)...),
		"tetrahedron 1 is flat":           solid(1e4, [4]int32{0, 1, 2, 3}, [4]int32{0, 1, 2, 5}),
		"tetrahedron 0 has the index -1":  solid(1e4, [4]int32{0, 1, 2, -1}),
		"young is 0":                      solid(0, [4]int32{0, 1, 2, 3}),
		"vertices has 1 entries":          rope(shape.RopeDef{Vertices: corners[:1]}),
		"vertices 0 and 1 are 0 apart":    rope(shape.RopeDef{Vertices: make([]geom.Vec3, 2)}),
		"vertex 1 is":                     rope(shape.RopeDef{Vertices: []geom.Vec3{{}, {X: rig.NotANumber}}}),
		"radius is NaN":                   rope(shape.RopeDef{Vertices: corners, Radius: rig.NotANumber}),
		"it is open between vertices":     fill(shape.MeshDef{Vertices: block.Vertices, Triangles: block.Triangles[1:]}, 0.5),
		"makes a grid of":                 fill(block, 0.001),
		"use a larger cell":               fill(block, 0.02),
		"cannot be part of another shape": nested,
		"bounds the cells of a Sheet":     huge,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFillHasTheVolumeAndTheOutlineOfItsMesh(t *testing.T) {
	var ring shape.MeshDef
	const around, tube = 24, 12
	for i := range int32(around * tube) {
		sinA, cosA := geom.SinCos(2 * math.Pi * float32(i/tube) / around)
		sinB, cosB := geom.SinCos(2 * math.Pi * float32(i%tube) / tube)
		ring.Vertices = append(ring.Vertices, geom.V((1+0.4*cosB)*cosA, 0.4*sinB, (1+0.4*cosB)*sinA))
		next, beside := i/tube*tube+(i+1)%tube, (i+tube)%(around*tube)
		ring.Triangles = append(ring.Triangles, [3]int32{i, next, beside}, [3]int32{next, (next + tube) % (around * tube), beside})
	}
	for name, mesh := range map[string]shape.MeshDef{"ring": ring, "block": rig.Block(geom.V(0.5, 0.3, 0.2))} {
		var want float32
		for _, c := range mesh.Triangles {
			want += mesh.Vertices[c[0]].Dot(mesh.Vertices[c[1]].Cross(mesh.Vertices[c[2]])) / 6
		}
		def := rig.Sure(shape.Fill(mesh, 0.15))
		def.Young = 1e4
		s := rig.Sure(shape.SoftSolid(def))
		if mass, _ := s.Mass(); geom.Abs(mass.Volume/want-1) > 0.06 {
			t.Errorf("%s: the volume is %v, want %v", name, mass.Volume, want)
		}
		if _, hit := s.Raycast(geom.V(0, 5, 0), geom.V(0, -1, 0), 10); hit != (name == "block") {
			t.Errorf("%s: a ray down the middle hits: %v", name, hit)
		}
	}
}
