package viewer_test

import (
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/viewer"
)

func (g *game) addSoft(at geom.Vec3, s *shape.Shape, err error) ecs.Entity {
	g.must(err)
	id, err := g.AddShape(s)
	g.must(err)
	e, err := g.Spawn(archipelago.Body{
		Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{LinearDamping: 2}, Collider: components.Collider{Shape: id},
	})
	g.must(err)
	return e
}

// addCurtain hangs 2 m of cloth, in 8 × 8 cells, from its first row at y = 4 and z = 0.
func (g *game) addCurtain(change func(*shape.ClothDef)) ecs.Entity {
	def := shape.Sheet(2, 2, 8, 8)
	for i, v := range def.Vertices {
		def.Vertices[i] = geom.V(v.X, -v.Z, 0)
	}
	if change != nil {
		change(&def)
	}
	s, err := shape.Cloth(def)
	e := g.addSoft(geom.V(0, 3, 0), s, err)
	for vertex := range 9 {
		g.must(g.PinVertex(e, vertex, 0))
	}
	return e
}

func (g *game) vertex(e ecs.Entity, vertex int) geom.Vec3 {
	at, _, _ := g.SoftVertex(e, vertex)
	return at
}

// drag grabs what is at a point, from 10 m along +Z, and holds the pointer at another for some frames.
func (g *game) drag(from, to geom.Vec3, frames int) {
	g.t.Helper()
	if got := g.post("action", `{"do":"grab",`+aim(from.Add(geom.V(0, 0, 10)), from, "")+`}`); string(got) != `{"held":true}` {
		g.t.Fatalf("grabbing at %v gave %s", from, got)
	}
	for range frames {
		g.look(header{}, 0, fmt.Sprintf(`,"hand":{"origin":[%v,%v,%v],"direction":[0,0,-1]}`, to.X, to.Y, to.Z+10))
		g.frame()
	}
}

func TestTheMousePullsClothAndLeavesItsPins(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		g := newGame(t, archipelago.Config{Threaded: threaded}, viewer.Options{})
		cloth, hem := g.addCurtain(nil), 8*9+4
		g.run(5)
		near, far := geom.V(0, 3, 1.2), geom.V(0, 4, 30)
		g.drag(geom.V(0.02, 2.03, 0), near, 60)
		if at := g.vertex(cloth, hem); at.Sub(near).Length() > 0.03 {
			t.Errorf("the hem is at %v, want %v", at, near)
		}
		g.post("action", `{"do":"release"}`)
		g.run(240)
		g.drag(geom.V(0.02, 3.97, 0), far, 60) // beside a pin
		for vertex := range 81 {
			if at := g.vertex(cloth, vertex); at.Sub(geom.V(0, 4, 0)).Length() > 2.6 {
				t.Errorf("a pull far out of reach has taken vertex %d to %v", vertex, at)
			}
		}
		g.post("action", `{"do":"release"}`)
		g.run(240)
		if pin, at := g.vertex(cloth, 4), g.vertex(cloth, hem); pin.Sub(geom.V(0, 4, 0)).Length() > 1e-3 || at.Sub(geom.V(0, 2, 0)).Length() > 0.05 {
			t.Errorf("let go, the pin is at %v and the hem at %v", pin, at)
		}
	}
}

func TestTheMouseLiftsAFineClothWhole(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	s, err := shape.Cloth(shape.Sheet(2, 2, 32, 32))
	cloth := g.addSoft(geom.V(4, 0.02, 0), s, err)
	g.run(60)
	g.post("action", `{"do":"grab",`+aim(geom.V(4, 5, 0), geom.V(4, 0, 0), "")+`}`)
	for range 90 {
		g.look(header{}, 0, `,"hand":{"origin":[4,8,0],"direction":[0,-1,0]}`)
		g.frame()
	}
	if middle, corner := g.vertex(cloth, 16*33+16), g.vertex(cloth, 0); geom.Abs(middle.Y-3) > 0.05 || corner.Y < 1.4 {
		t.Errorf("its middle is at %v, and a corner at %v", middle, corner)
	}
}

func TestTheMouseFindsARopeThinnerThanAPixel(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	s, err := shape.Rope(shape.RopeDef{Vertices: []geom.Vec3{{Y: 1}, {Y: 0.5}, {}, {Y: -0.5}, {Y: -1}}, Radius: 0.003})
	rope := g.addSoft(geom.V(0, 3, 0), s, err)
	g.must(g.PinVertex(rope, 0, 0))
	g.run(5)
	to := geom.V(1, 3, 0)
	if g.drag(geom.V(0.03, 2.05, 0), to, 60); g.vertex(rope, 4).Sub(to).Length() > 0.08 {
		t.Errorf("the rope's end is at %v, want %v", g.vertex(rope, 4), to)
	}
	if h := g.look(header{}, 0, ""); len(h.Skins) != 1 || h.Skins[0].Indices != 4*36 {
		t.Errorf("the rope is sent as %+v", h.Skins)
	}
}

func TestClothIsFramedAndSentWithoutWhatIsTorn(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	g.addCurtain(func(d *shape.ClothDef) { d.Tear = 0.2 })
	g.run(5)
	h := g.look(header{}, 0, "")
	if len(h.Skins) != 1 || h.Skins[0].Vertices != 81 || h.Skins[0].Indices != 3*128 || h.Extent.Center[1]+h.Extent.Radius < 4 {
		t.Errorf("the cloth is sent as %+v, in a view of %+v", h.Skins, h.Extent)
	}
	g.drag(geom.V(0.02, 2.03, 0), geom.V(0, 2, 6), 90)
	if h := g.look(header{}, 0, ""); h.Skins[0].Indices >= 3*128 {
		t.Errorf("after a hard pull it is sent as %+v", h.Skins)
	}
}
