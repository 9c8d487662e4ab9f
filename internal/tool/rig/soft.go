package rig

import (
	"math/rand/v2"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Line returns the vertices of a rope that runs straight from the origin.
func Line(to geom.Vec3, segments int) (vertices []geom.Vec3) {
	for i := range segments + 1 {
		vertices = append(vertices, to.Scale(float32(i)/float32(segments)))
	}
	return vertices
}

// Block returns the closed mesh of a box.
func Block(half geom.Vec3) (mesh shape.MeshDef) {
	for i, t := range Sure(shape.Box(half)).Triangles() {
		mesh.Vertices, mesh.Triangles = append(mesh.Vertices, t[:]...), append(mesh.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return mesh
}

// SoftShapes returns small ones of every kind: a rope, a cloth, one that tears, a balloon and a jelly.
func SoftShapes() []*shape.Shape {
	sheet, block := shape.Sheet(1, 1, 3, 3), Block(geom.V(0.25, 0.25, 0.25))
	paper, jelly := sheet, Sure(shape.Fill(block, 0.5))
	sheet.SelfCollision = true
	paper.Stretch, paper.Shear, paper.Bend, paper.Tear = 40, 10, 1.0/1024, 0.125
	jelly.Young, jelly.Poisson, jelly.SelfCollision = 1<<15, 0.25, true
	return []*shape.Shape{
		Sure(shape.Rope(shape.RopeDef{Vertices: Line(geom.V(1, 0, 0), 4), Bend: 1.0 / 1024, SelfCollision: true})),
		Sure(shape.Cloth(sheet)), Sure(shape.Cloth(paper)),
		Sure(shape.Cloth(shape.ClothDef{Vertices: block.Vertices, Triangles: block.Triangles, Pressure: 64})), Sure(shape.SoftSolid(jelly)),
	}
}

// buildSoft hangs the rope from the car, and pins the cloth that tears by two corners. The rest lie loose.
func (m *Match) buildSoft() {
	places := []components.Transform{MatchAt(-2, 1.5, -2), MatchAt(1, 1.5, 1), MatchAt(-1, 1, 1.5), MatchAt(0, 2, -1), MatchAt(1, 0.75, 1)}
	for i, s := range SoftShapes() {
		m.Soft = append(m.Soft, Sure(m.ID(Sure(m.Spawn(ap.Body{Transform: places[i], Collider: components.Collider{Shape: Sure(m.AddShape(s))}})))))
	}
	rope, _ := m.Entity(m.Soft[0])
	paper, _ := m.Entity(m.Soft[2])
	m.OK(m.PinVertex(rope, 0, m.Bodies[len(m.Bodies)-1]))
	m.OK(m.PinVertex(paper, 0, 0))
	m.OK(m.PinVertex(paper, 3, 0))
}

func (m *Match) actOnSoft(r *rand.Rand) {
	number := func() float32 { return float32(float32(r.IntN(49)-24) / 8) }
	id, vertex, queue := m.Soft[r.IntN(len(m.Soft))], r.IntN(5), m.Commands(r.IntN(3))
	e, _ := m.Entity(id)
	switch r.IntN(7) {
	case 0:
		m.OK(queue.PinVertex(id, vertex, m.Bodies[r.IntN(len(m.Bodies))]))
	case 1:
		m.OK(m.HoldVertex(e, vertex, ap.Hold{Point: m.Transform(e).Position.Add(geom.V(0, 1, 0)), Slack: 2}))
	case 2:
		m.OK(m.SetAir(e, components.Air{Wind: geom.V(number(), 0, 4)}))
	case 3:
		m.OK(queue.SetVelocity(id, components.Velocity{Linear: geom.V(0, 3, 0), Angular: geom.V(0, number(), 0)}))
	case 4:
		m.OK(m.Teleport(e, components.Transform{Position: geom.V(number(), 2, number()), Rotation: geom.Quat{X: 0.6, W: 0.8}}))
	default:
		m.OK(m.ReleaseVertex(e, vertex))
	}
}
