package viewer_test

import (
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/viewer"
)

func TestFitHoldsWhatMatters(t *testing.T) {
	for name, test := range map[string]struct {
		// build returns the points that must be in view.
		build       func(g *game) []geom.Vec3
		least, most float32
	}{
		"a body that has fallen off the world": {func(g *game) []geom.Vec3 {
			g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(10, 0, 0))
			g.run(600)
			return []geom.Vec3{{Y: 1}}
		}, 1.5, 13},
		"most bodies, which have just begun to fall off": {func(g *game) []geom.Vec3 {
			for i := range 9 {
				g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(10, 0, float32(2*i)))
			}
			g.run(150)
			return []geom.Vec3{{Y: 1}}
		}, 1.5, 13},
		"a body that has slid far away": {func(g *game) []geom.Vec3 {
			g.widen()
			g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(400, 0.5, 0))
			g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(3, 0.5, 0))
			return []geom.Vec3{{Y: 1}, {X: 3, Y: 1}}
		}, 1.5, 13},
		"bodies so scattered that all would be specks": {func(g *game) []geom.Vec3 {
			g.widen()
			for i := range 21 * 21 {
				g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(float32(i%21*20-200), 1.5, float32(i/21*20-200)))
			}
			return []geom.Vec3{{}}
		}, 15, 50},
		"a drop from 8 m": {func(g *game) []geom.Vec3 {
			g.widen()
			g.must(g.Teleport(g.crate, components.Transform{Position: geom.V(0, 8, 0)}))
			return []geom.Vec3{{Y: 8.4}, {}}
		}, 4, 8},
		"a pendulum's anchor": {func(g *game) []geom.Vec3 {
			g.widen()
			def := components.JointDef{Type: components.Ball}
			def.FrameA.Position, def.FrameB.Position = geom.V(0, 12, 0), geom.V(0, 11.5, 0)
			_, err := g.AddJoint(components.Joint{B: g.crate, JointDef: def})
			g.must(err)
			return []geom.Vec3{{Y: 12}, {}}
		}, 6, 10},
		"a wall beside the bodies": {func(g *game) []geom.Vec3 {
			g.widen()
			g.spawn(components.Static, g.box(0.1, 3, 2), geom.V(1, 3, 0))
			return []geom.Vec3{{X: 1, Y: 6, Z: 2}, {}}
		}, 3, 8},
	} {
		g := newGame(t, archipelago.Config{}, viewer.Options{})
		g.must(g.Remove(g.bar))
		points := test.build(g)
		g.frame()
		extent := g.look(header{}, 0, "").Extent
		for _, p := range points {
			center := geom.V(extent.Center[0], extent.Center[1], extent.Center[2])
			if p.Sub(center).Length() > 1.001*extent.Radius || extent.Radius < test.least || extent.Radius > test.most {
				t.Errorf("%s: the view holds %+v, want %v in a radius of %v to %v", name, extent, p, test.least, test.most)
			}
		}
	}
}
