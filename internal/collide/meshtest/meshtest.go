// Package meshtest makes concave meshes for tests, with the same bits on every platform.
package meshtest

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Lathe turns a profile of (radius, y) about the Y axis, with each of its segments in rows.
// A profile that runs upwards faces out.
func Lathe(sides, rows int, profile ...[2]float32) (def shape.MeshDef) {
	rings := (len(profile)-1)*rows + 1
	for ring := range rings {
		a, b := profile[ring/rows], profile[min(ring/rows+1, len(profile)-1)]
		at := geom.V(a[0], a[1], 0).Lerp(geom.V(b[0], b[1], 0), float32(ring%rows)/float32(rows))
		for side := range sides {
			sin, cos := geom.SinCos(2 * math.Pi * float32(side) / float32(sides))
			def.Vertices = append(def.Vertices, geom.V(at.X*sin, at.Y, at.X*cos))
			if here, next, up := int32(ring*sides+side), int32(ring*sides+(side+1)%sides), int32(sides); ring+1 < rings {
				def.Triangles = append(def.Triangles, [3]int32{here, next, next + up}, [3]int32{here, next + up, here + up})
			}
		}
	}
	return def
}

// Cup is 1 m wide and 1 m tall, with walls and a floor of 0.1 m. It has 10·sides·rows triangles.
func Cup(sides, rows int) shape.MeshDef {
	return Lathe(sides, rows, [][2]float32{{0, 0}, {0.5, 0}, {0.5, 1}, {0.4, 1}, {0.4, 0.1}, {0, 0.1}}...)
}

// OpenCup is the outside of a Cup alone.
func OpenCup(sides, rows int) shape.MeshDef {
	return Lathe(sides, rows, [][2]float32{{0, 0}, {0.5, 0}, {0.5, 1}}...)
}

// Torus lies about the Y axis, and has 2·sides² triangles.
func Torus(sides int, radius, tube float32) shape.MeshDef {
	profile := make([][2]float32, sides+1)
	for i := range profile {
		sin, cos := geom.SinCos(2 * math.Pi * float32(i%sides) / float32(sides))
		profile[i] = [2]float32{radius + float32(tube*cos), tube * sin}
	}
	return Lathe(sides, 1, profile...)
}

// Mug is a Cup with a ring for a handle, which crosses its wall.
func Mug(sides, rows int) shape.MeshDef {
	return Join(Cup(sides, rows), Place(Torus(24, 0.22, 0.05), geom.V(0.68, 0.5, 0), geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)))
}

// Box has twelve triangles that share no vertices.
func Box(center, half geom.Vec3) (def shape.MeshDef) {
	box, err := shape.Box(half)
	if err != nil {
		panic(err)
	}
	for i, t := range box.Triangles() {
		def.Vertices = append(def.Vertices, t[0].Add(center), t[1].Add(center), t[2].Add(center))
		def.Triangles = append(def.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return def
}

// Table is a top and four legs that reach into it.
func Table() shape.MeshDef {
	def := Box(geom.V(0, 0.95, 0), geom.V(1, 0.05, 0.6))
	for _, leg := range []geom.Vec3{{X: 0.8, Z: 0.4}, {X: -0.8, Z: 0.4}, {X: 0.8, Z: -0.4}, {X: -0.8, Z: -0.4}} {
		def = Join(def, Box(leg.Add(geom.V(0, 0.475, 0)), geom.V(0.06, 0.475, 0.06)))
	}
	return def
}

// Place returns a mesh turned and then moved.
func Place(def shape.MeshDef, position geom.Vec3, rotation geom.Quat) shape.MeshDef {
	def = Join(def)
	for i, v := range def.Vertices {
		def.Vertices[i] = rotation.Rotate(v).Add(position)
	}
	return def
}

// Join returns copies of meshes as one.
func Join(meshes ...shape.MeshDef) (def shape.MeshDef) {
	for _, m := range meshes {
		first := int32(len(def.Vertices))
		def.Vertices = append(def.Vertices, m.Vertices...)
		for _, t := range m.Triangles {
			def.Triangles = append(def.Triangles, [3]int32{first + t[0], first + t[1], first + t[2]})
		}
	}
	return def
}
