package softshape

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// Bits is a set of numbers. An empty one holds none, whatever is asked.
type Bits []uint64

// Has reports whether a number is in the set.
func (b Bits) Has(i int) bool { return i/64 < len(b) && b[i/64]>>(i%64)&1 != 0 }

// Add puts one in. There must be room for it.
func (b Bits) Add(i int) { b[i/64] |= 1 << (i % 64) }

// Form is a model as it is bent now.
type Form struct {
	*Model
	// Points are the particles, in the frame of the shape.
	Points []geom.Vec3
	// Torn holds the faces that are gone.
	Torn Bits
}

// Corners returns where a face's ends are.
func (f *Form) Corners(face int) [3]geom.Vec3 {
	ends := &f.Faces[face].Ends
	return [3]geom.Vec3{f.Points[ends[0]], f.Points[ends[1]], f.Points[ends[2]]}
}

// AppendFaces appends the faces by Part, as the game's vertices. One that is torn has shrunk to a point.
func (f *Form) AppendFaces(dst [][3]int32) [][3]int32 {
	first := len(dst)
	dst = slices.Grow(dst, len(f.Faces))[:first+len(f.Faces)]
	for i, face := range f.Faces {
		t := [3]int32{f.VertexOf[face.Ends[0]], f.VertexOf[face.Ends[1]], f.VertexOf[face.Ends[2]]}
		switch f.Kind {
		case Rope:
			t = [3]int32{face.Part, face.Part + 1, face.Part + 1}
		case Cloth:
			t = f.Triangles[face.Part]
		}
		if f.Torn.Has(i) {
			t = [3]int32{t[0], t[0], t[0]}
		}
		dst[first+int(face.Part)] = t
	}
	return dst
}

// Facing returns twice a triangle's area along its normal, or the run of a rope's segment.
func (m *Model) Facing(a, b, c geom.Vec3) geom.Vec3 {
	if m.Kind == Rope {
		return b.Sub(a)
	}
	return b.Sub(a).Cross(c.Sub(a))
}

// Corners returns the distinct ends of a face.
func (f *Face) Corners() []int32 {
	if f.Ends[1] == f.Ends[2] {
		return f.Ends[:2]
	}
	return f.Ends[:]
}
