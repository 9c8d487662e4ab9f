package viewer_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/viewer"
)

// aim returns the fields of an action whose camera is at eye and looks at target.
func aim(eye, target geom.Vec3, through string) string {
	way := target.Sub(eye).Normalize()
	return fmt.Sprintf(`"ray":{"origin":[%v,%v,%v],"direction":[%v,%v,%v]},"focus":[%v,%v,%v],"through":%q,"range":%v`,
		eye.X, eye.Y, eye.Z, way.X, way.Y, way.Z, target.X, target.Y, target.Z, through, target.Sub(eye).Length())
}

// struck reports whether the crate is knocked within two seconds.
func (g *game) struck() bool {
	for range 120 {
		if g.frame(); g.Velocity(g.crate).Linear.Length() > 0.05 {
			return true
		}
	}
	return false
}

func TestThePointerPassesWhatThePageSeesThrough(t *testing.T) {
	wall := func(g *game) { g.spawn(components.Static, g.box(6, 5, 0.5), geom.V(0, 5, 3)) }
	// The room's wall faces the crate, and so has its back to the eye.
	room := func(g *game) {
		mesh, err := shape.Mesh(shape.MeshDef{
			Vertices: []geom.Vec3{{X: -9, Z: 3}, {Y: 20, Z: 3}, {X: 9, Z: 3}}, Triangles: [][3]int32{{0, 1, 2}}, TwoSided: true,
		})
		g.must(err)
		id, err := g.AddShape(mesh)
		g.must(err)
		g.spawn(components.Static, id, geom.Vec3{})
	}
	near, far := geom.V(1, 5, 12), geom.V(5, 12, 60)
	for name, test := range map[string]struct {
		build   func(*game)
		eye     geom.Vec3
		through string
		reaches bool
	}{
		"in the open":          {func(*game) {}, near, "", true},
		"from afar":            {func(*game) {}, far, "", true},
		"a wall that is seen":  {wall, near, "", false},
		"a wall that is glass": {wall, near, "walls", true},
		"glass from afar":      {wall, far, "walls", true},
		"no static bodies":     {wall, near, "static", true},
		"a mesh that is seen":  {room, near, "", false},
		"the back of a mesh":   {room, near, "walls", true},
	} {
		g := newGame(t, archipelago.Config{}, viewer.Options{})
		test.build(g)
		g.run(5)
		sight := aim(test.eye, geom.V(0, 0.6, 0), test.through)
		if got := g.post("action", `{"do":"grab",`+sight+`}`); string(got) != fmt.Sprintf(`{"held":%v}`, test.reaches) {
			t.Errorf("%s: grabbing gave %s", name, got)
		}
		g.post("action", `{"do":"release"}`)
		if g.post("action", `{"do":"throw",`+sight+`}`); g.struck() != test.reaches {
			t.Errorf("%s: the ball's reaching the crate is %v", name, !test.reaches)
		}
	}
}

func TestAThrowAfterALoadIsStillABall(t *testing.T) {
	for shapes := range 3 {
		g, other := newGame(t, archipelago.Config{}, viewer.Options{}), newGame(t, archipelago.Config{}, viewer.Options{})
		// With these, the handle that the ball had is another shape's. Without, it is nobody's.
		for i := range shapes {
			other.spawn(components.Static, other.box(1, 1, float32(2+i)), geom.V(20, 0, 0))
		}
		var saved bytes.Buffer
		other.frame()
		g.must(other.Save(&saved))
		throw := `{"do":"throw",` + aim(geom.V(0, 30, 1), geom.V(0, 20, 1), "") + `}`
		g.post("action", throw)
		g.frame()
		_, err := g.Load(&saved)
		g.must(err)
		g.post("action", throw)
		g.frame()
		hit, err := g.Raycast(archipelago.Ray{Origin: geom.V(0, 40, 1), Direction: geom.V(0, -1, 0), Length: 20}, archipelago.Filter{})
		g.must(err)
		ball, err := g.Body(hit.Entity)
		g.must(err)
		if size := g.Shape(ball.Collider.Shape).Bounds(geom.Pose{Rotation: geom.Quat{W: 1}}).HalfExtents(); size != geom.V(0.25, 0.25, 0.25) {
			t.Errorf("with %d more shapes in the file, the ball's half size is %v", shapes, size)
		}
	}
}

func TestAThrowAndADragShowDuringAPause(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		g := newGame(t, archipelago.Config{Threaded: threaded}, viewer.Options{})
		g.post("action", `{"do":"pause"}`)
		g.post("action", `{"do":"grab",`+aim(geom.V(0, 5, 0), geom.Vec3{}, "")+`}`)
		g.look(header{}, 0, `,"hand":{"origin":[3,7,0],"direction":[0,-1,0]}`)
		g.post("action", `{"do":"release"}`)
		g.post("action", `{"do":"throw",`+aim(geom.V(0, 5, 10), geom.Vec3{}, "")+`}`)
		g.run(3)
		if h := g.look(header{}, 0, ""); h.translucent(0) != 1 || g.Steps() != 1 {
			t.Errorf("after %d steps the moving layer is %+v, want a ball to come", g.Steps(), h.Layers[0])
		}
		g.post("action", `{"do":"step"}`)
		if at, h := g.Transform(g.crate).Position, g.look(header{}, 0, ""); at.Sub(geom.V(3, 2.5, 0)).Length() > 0.02 || h.translucent(0) != 0 {
			t.Errorf("a step later the crate is at %v, and the moving layer is %+v", at, h.Layers[0])
		}
	}
}
