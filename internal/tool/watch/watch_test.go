package watch

import (
	"encoding/binary"
	"regexp"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMeshesKeepTrianglesAndSmoothOnlyWhatIsRound(t *testing.T) {
	for name, test := range map[string]struct {
		shape *shape.Shape
		// fits reports whether a normal is right for its corner and its triangle.
		fits func(normal, corner, face geom.Vec3) bool
	}{
		"sphere": {must(shape.Sphere(2)), func(n, corner, _ geom.Vec3) bool { return n.Dot(corner.Normalize()) > 0.999 }},
		"box":    {must(shape.Box(geom.V(1, 2, 3))), func(n, _, face geom.Vec3) bool { return n.Dot(face) > 0.999 }},
		"cylinder": {must(shape.Cylinder(1, 1)), func(n, corner, face geom.Vec3) bool {
			return geom.Abs(face.Y) > 0.9 && n.Dot(face) > 0.999 || n.Dot(geom.V(corner.X, 0, corner.Z)) > 0.999
		}},
		"hull": {must(shape.Hull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}})), func(n, _, _ geom.Vec3) bool { return n == geom.Vec3{} }},
	} {
		layout, content := encodeMesh(test.shape)
		vertices, indices := make([][2]geom.Vec3, layout.Vertices), make([]uint32, layout.Indices)
		must(binary.Decode(content[must(binary.Decode(content, binary.LittleEndian, vertices)):], binary.LittleEndian, indices))
		for i, triangle := range surfaceOf(test.shape) {
			face := triangle[1].Sub(triangle[0]).Cross(triangle[2].Sub(triangle[0])).Normalize()
			for k, corner := range triangle {
				if v := vertices[indices[3*i+k]]; v[0] != corner || !test.fits(v[1], corner, face) {
					t.Fatalf("%s: corner %v of triangle %d is sent as %v", name, corner, i, v)
				}
			}
		}
	}
}

func TestPageHasASwitchForEachOverlay(t *testing.T) {
	var all archipelago.Overlays
	for _, match := range regexp.MustCompile(`value="(\w+)"`).FindAllSubmatch(must(page.ReadFile("_page/src/index.html")), -1) {
		overlay, ok := overlayNames[string(match[1])]
		if all |= overlay; !ok {
			t.Errorf("the switch %q is no overlay", match[1])
		}
	}
	if all != archipelago.DrawCenters<<1-1 {
		t.Errorf("the switches cover %b", all)
	}
}

// BenchmarkCapture times what a watched frame of 10,000 awake bodies costs the game's goroutine.
func BenchmarkCapture(b *testing.B) {
	world := ecs.NewWorld()
	p := must(archipelago.New(&world, archipelago.Config{Workers: 1}))
	defer func() { _ = p.Close() }()
	cube := must(p.AddShape(must(shape.Box(geom.V(0.5, 0.5, 0.5)))))
	for i := range 10_000 {
		at := geom.V(float32(i%25*2), float32(i/625), float32(i/25%25*2))
		must(p.Spawn(archipelago.Body{Transform: components.Transform{Position: at}, Collider: components.Collider{Shape: cube}}))
	}
	must(0, p.Step())
	s, f := NewSession(p, &world, Options{}), &frame{}
	request := &frameRequest{overlays: archipelago.DrawShapes | archipelago.DrawSleep}
	for b.Loop() {
		must(0, s.capture(f, request))
	}
}
