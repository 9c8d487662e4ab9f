package soft_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

const g = 9.81

// lab is an arena with the shorthand for soft bodies.
type lab struct{ *rig.Arena }

func newLab(t *testing.T, config ap.Config) lab {
	t.Parallel()
	return lab{rig.NewArena(t, config)}
}

func (l lab) add(s *shape.Shape, r components.RigidBody, at geom.Vec3) ecs.Entity {
	return rig.Sure(l.Spawn(ap.Body{Transform: components.Transform{Position: at}, RigidBody: r, Collider: components.Collider{Shape: rig.Sure(l.AddShape(s))}}))
}

func weighing(mass, damping float32) components.RigidBody {
	return components.RigidBody{Mass: mass, LinearDamping: damping}
}

var fixed = components.RigidBody{Type: components.Static}

func sphere(radius float32) *shape.Shape { return rig.Sure(shape.Sphere(radius)) }

func box(x, y, z float32) *shape.Shape { return rig.Sure(shape.Box(geom.V(x, y, z))) }

func sheet(size float32, cells int) *shape.Shape {
	return rig.Sure(shape.Cloth(shape.Sheet(size, size, cells, cells)))
}

func rope(to geom.Vec3, segments int) *shape.Shape {
	return rig.Sure(shape.Rope(shape.RopeDef{Vertices: rig.Line(to, segments)}))
}

func (l lab) pin(e ecs.Entity, vertices ...int) {
	for _, v := range vertices {
		l.OK(l.PinVertex(e, v, 0))
	}
}

func (l lab) tie(e ecs.Entity, vertex int, to ecs.Entity) {
	l.OK(l.PinVertex(e, vertex, rig.Sure(l.ID(to))))
}

func (l lab) pinEdge(e ecs.Entity, cells int) {
	for i := range cells + 1 {
		l.pin(e, i)
	}
}

// net returns a level sheet at the origin that is pinned all round.
func (l lab) net(s *shape.Shape, cells int) ecs.Entity {
	e := l.add(s, weighing(1, 1), geom.Vec3{})
	for i := range cells + 1 {
		l.pin(e, i, cells*(cells+1)+i, i*(cells+1), i*(cells+1)+cells)
	}
	return e
}

func (l lab) vertex(e ecs.Entity, i int) geom.Vec3 {
	position, _, ok := l.SoftVertex(e, i)
	if !ok {
		l.T.Fatalf("there is no vertex %d", i)
	}
	return position
}

func (l lab) bounds(e ecs.Entity) geom.AABB {
	vertices := l.AppendSoftVertices(nil, e)
	box := geom.AABB{Min: vertices[0].Position, Max: vertices[0].Position}
	for _, v := range vertices {
		box = box.Union(geom.AABB{Min: v.Position, Max: v.Position})
	}
	return box
}

// during runs some steps, and returns the least and the greatest that a figure has been.
func (l lab) during(steps int, figure func() float32) (least, most float32) {
	least, most = rig.Endless, -rig.Endless
	for range steps {
		l.Run(1)
		least, most = min(least, figure()), max(most, figure())
	}
	return least, most
}

func (l lab) between(what string, got, least, most float32) {
	l.T.Helper()
	if !(got >= least && got <= most) {
		l.T.Errorf("%s is %v, want %v to %v", what, got, least, most)
	}
}

// deck hangs a platform at the origin from a rope at each corner.
func (l lab) deck(mass, ropeMass float32, segments int) ecs.Entity {
	deck := l.add(box(2, 0.1, 2), weighing(mass, 0), geom.Vec3{})
	for i := range 4 {
		e := l.add(rope(geom.V(0, 1, 0), segments), weighing(ropeMass, 0), geom.V(float32(i%2*4-2), 0.1, float32(i/2*4-2)))
		l.tie(e, 0, deck)
		l.pin(e, segments)
	}
	return deck
}
