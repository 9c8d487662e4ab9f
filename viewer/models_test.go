package viewer_test

import (
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/viewer"
)

func TestWheelsAndLiquidsAreSolids(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	g.addCar(geom.V(4, 0.7, 0), nil)
	pool := g.spawn(components.Static, g.box(1, 1, 1), geom.V(-4, 1, 0))
	g.must(g.SetCollider(pool, components.Collider{Shape: g.box(1, 1, 1), Sensor: true}))
	g.must(g.SetFluid(pool, components.Fluid{Density: 1000}))
	g.must(g.SetFluidSurface(g.crate, components.FluidSurface{Point: geom.V(0, 0.2, 0), Fluid: components.Fluid{Density: 1000}}))
	g.frame()
	h, wheels := g.look(header{}, 0, ""), 0
	for _, batch := range h.Layers[0].Batches {
		if h.Meshes[batch[0]].Wheel {
			wheels += batch[1]
		}
	}
	if wheels != 4 || h.translucent(0) != 1 || h.translucent(1) != 1 {
		t.Errorf("%d wheels are drawn, in the layers %+v", wheels, h.Layers)
	}
}

func TestAPulleysRopeShowsWithoutTheJointsOverlay(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	before := g.look(header{}, 0, "").Layers[0].Lines
	def := components.JointDef{Type: components.Pulley, Over: [2]geom.Vec3{{X: -2, Y: 9}, {Y: 9}}}
	_, err := g.AddJoint(components.Joint{B: g.crate, JointDef: def})
	g.must(err)
	g.frame()
	if h := g.look(header{}, 0, ""); h.Layers[0].Lines < before+3 || h.Extent.Center[1]+h.Extent.Radius < 9 {
		t.Errorf("the lines have gone from %d to %d, in a view of %+v", before, h.Layers[0].Lines, h.Extent)
	}
}
