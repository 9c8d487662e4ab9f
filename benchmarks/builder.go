package benchmarks

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

const degree = math.Pi / 180

// box3dGravity is that of Box3D's scenes. Jolt's have our default.
func box3dGravity() geom.Vec3 { return geom.V(0, -10, 0) }

// builder keeps the first error of a series of calls, so that a scene reads as its geometry.
type builder struct {
	*archipelago.Physics
	err error
}

func (b *builder) note(err error) {
	if b.err == nil {
		b.err = err
	}
}

// part takes the results of a shape's constructor, and returns a child of a compound.
func (b *builder) part(s *shape.Shape, err error) shape.Child {
	b.note(err)
	return shape.Child{Shape: s}
}

// body takes the results of a shape's constructor, and returns a dynamic body to place copies of.
func (b *builder) body(s *shape.Shape, err error) (body archipelago.Body) {
	if err == nil {
		body.Collider.Shape, err = b.AddShape(s)
	}
	b.note(err)
	return body
}

func (b *builder) box(x, y, z float32) archipelago.Body { return b.body(shape.Box(geom.V(x, y, z))) }

func (b *builder) material(m components.Material) components.MaterialID {
	id, err := b.AddMaterial(m)
	b.note(err)
	return id
}

func (b *builder) place(body archipelago.Body, at geom.Vec3) ecs.Entity {
	body.Transform.Position = at
	e, err := b.Spawn(body)
	b.note(err)
	return e
}

func (b *builder) character(capsule archipelago.Body, at components.Transform) ecs.Entity {
	e, err := b.SpawnCharacter(at, capsule.Collider, components.Character{})
	b.note(err)
	return e
}

// floor adds a static slab whose top is at y = 0.
func (b *builder) floor(halfWidth float32, material components.MaterialID) {
	slab := static(b.box(halfWidth, 1, halfWidth))
	slab.Collider.Material = material
	b.place(slab, geom.V(0, -1, 0))
}

func static(body archipelago.Body) archipelago.Body {
	body.RigidBody.Type = components.Static
	return body
}

// damped gives a body the damping of Jolt's scenes.
func damped(body archipelago.Body) archipelago.Body {
	body.RigidBody.LinearDamping, body.RigidBody.AngularDamping = 0.05, 0.05
	return body
}

// lattice returns the point with the given indices, rounded alike on every platform.
func lattice(origin, spacing geom.Vec3, x, y, z int) geom.Vec3 {
	return origin.Add(spacing.Mul(geom.V(float32(x), float32(y), float32(z))))
}

// root returns the least n, at least 1, whose power of the given exponent reaches count.
func root(count, exponent int) int {
	for n := 1; ; n++ {
		power := 1
		for range exponent {
			power *= n
		}
		if power >= count {
			return n
		}
	}
}

// terrain returns a mesh of square cells, with a corner at the origin.
func terrain(cellsX, cellsZ int, cell float32, height func(x, z int) float32) shape.MeshDef {
	var mesh shape.MeshDef
	for x := range cellsX + 1 {
		for z := range cellsZ + 1 {
			mesh.Vertices = append(mesh.Vertices, geom.V(float32(x)*cell, height(x, z), float32(z)*cell))
		}
	}
	row := int32(cellsZ + 1)
	for x := range int32(cellsX) {
		for z := range int32(cellsZ) {
			corner := x*row + z
			mesh.Triangles = append(mesh.Triangles,
				[3]int32{corner, corner + 1, corner + row},
				[3]int32{corner + 1, corner + row + 1, corner + row})
		}
	}
	return mesh
}

// hills returns the heights amplitude·sin(x/2)·cos(z/2).
func hills(amplitude float32) func(x, z int) float32 {
	return func(x, z int) float32 {
		sin, _ := geom.SinCos(float32(float32(x) / 2))
		_, cos := geom.SinCos(float32(float32(z) / 2))
		return amplitude * sin * cos
	}
}

// prism returns the hull of a regular polygon about the Y axis, drawn out from bottom to top.
func prism(sides int, radius, bottom, top float32) (*shape.Shape, error) {
	var corners []geom.Vec3
	for i := range sides {
		sin, cos := geom.SinCos(float32(i) * (360 * degree) / float32(sides))
		corners = append(corners, geom.V(radius*cos, bottom, radius*sin), geom.V(radius*cos, top, radius*sin))
	}
	return shape.Hull(corners)
}
