package watch

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/shape"
)

const (
	// smoothCosine is that of the widest angle between two facets of what is really round: 37°.
	smoothCosine = 0.8
	// maxFan is the most triangles at a corner that are smoothed, at a cost of their square.
	maxFan = 64
)

// meshLayout describes a mesh, which is sent as vertices of a position and a normal, then indices.
type meshLayout struct {
	Vertices int `json:"vertices"`
	Indices  int `json:"indices"`
	// Center and Half give a box that holds it.
	Center triple `json:"center"`
	Half   triple `json:"half"`
	// Ball is set for a sphere, which needs a pattern to show its spin, and Box for a box, which
	// needs edges to stand out in a wall. Open is set for a surface that has no inside.
	Ball bool `json:"ball"`
	Box  bool `json:"box"`
	Open bool `json:"open"`
	// Wheel is set for a cylinder that needs a tyre and spokes.
	Wheel bool `json:"wheel"`
}

func encodeMesh(s *shape.Shape) (meshLayout, []byte) {
	kind, triangles := (*solid.Shape)(s).Kind(), surfaceOf(s)
	_, closed := s.Mass()
	// Flat shading is true to a hull and to a mesh, whose facets are what collides.
	normal := normalsOf(triangles, closed && kind != solid.Hull, (*solid.Shape)(s).Reach())
	bounds := (*solid.Shape)(s).LocalBounds()
	layout := meshLayout{
		Indices: 3 * len(triangles), Center: tripleOf(bounds.Center()), Half: tripleOf(bounds.HalfExtents()),
		Ball: kind == solid.Sphere, Box: kind == solid.Box, Open: !closed,
	}

	var vertices, indices []byte
	numbers := map[[2]geom.Vec3]uint32{}
	for i, triangle := range triangles {
		for _, corner := range triangle {
			vertex := [2]geom.Vec3{corner, normal(i, corner)}
			number, known := numbers[vertex]
			if !known {
				number = uint32(layout.Vertices)
				numbers[vertex], vertices = number, appendVector(appendVector(vertices, vertex[0]), vertex[1])
				layout.Vertices++
			}
			indices = binary.LittleEndian.AppendUint32(indices, number)
		}
	}
	return layout, append(vertices, indices...)
}

// surfaceOf returns a shape's triangles, without those so thin that rounding decides their normal.
func surfaceOf(s *shape.Shape) [][3]geom.Vec3 {
	return slices.DeleteFunc(s.Triangles(), func(t [3]geom.Vec3) bool {
		a, b := t[1].Sub(t[0]), t[2].Sub(t[0])
		return a.Cross(b).Length() < 1e-6*max(a.LengthSq(), b.LengthSq())
	})
}

// normalsOf returns what finds the normal at a triangle's corner. It is zero where the surface is
// flat, and the page takes it from the pixel's slope; so flat triangles can share their vertices.
func normalsOf(triangles [][3]geom.Vec3, smooth bool, reach float32) func(triangle int, corner geom.Vec3) geom.Vec3 {
	if !smooth {
		return func(int, geom.Vec3) geom.Vec3 { return geom.Vec3{} }
	}
	// Corners that differ only by rounding are one.
	place := func(v geom.Vec3) [3]float64 {
		v = v.Scale(1e5 / reach)
		return [3]float64{math.Round(float64(v.X)), math.Round(float64(v.Y)), math.Round(float64(v.Z))}
	}
	faces, fans := make([]geom.Vec3, len(triangles)), map[[3]float64][]geom.Vec3{}
	for i, t := range triangles {
		faces[i] = t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Normalize()
		for k, corner := range t {
			// Weighting by the corner's angle makes it all one how a quad was cut in two.
			a, b := t[(k+1)%3].Sub(corner), t[(k+2)%3].Sub(corner)
			if fan := fans[place(corner)]; len(fan) < maxFan {
				fans[place(corner)] = append(fan, faces[i].Scale(geom.Atan2(a.Cross(b).Length(), a.Dot(b))))
			}
		}
	}
	return func(triangle int, corner geom.Vec3) (sum geom.Vec3) {
		for _, weighted := range fans[place(corner)] {
			if weighted.Normalize().Dot(faces[triangle]) > smoothCosine {
				sum = sum.Add(weighted)
			}
		}
		return sum.Normalize()
	}
}
