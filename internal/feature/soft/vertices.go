package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// AppendVertices appends the game's vertices, a share of the way from Before to Points, under a pose.
func (r *Record) AppendVertices(dst []components.SoftVertex, pose geom.Pose, share float32) []components.SoftVertex {
	first := len(dst)
	dst = slices.Grow(dst, len(r.Vertices))[:first+len(r.Vertices)]
	all, axes := dst[first:], pose.Rotation.Mat3()
	// Until the end they are about the body's origin, where they are precise enough for normals.
	for particle, vertex := range r.VertexOf {
		point := r.Points[particle]
		if share < 1 {
			point = r.Before[particle].Lerp(point, share)
		}
		all[vertex] = components.SoftVertex{Position: axes.MulVec(point)}
	}
	for i := range r.Faces {
		if f := &r.Faces[i]; !f.Twin && !r.Torn.Has(i) {
			facing := r.Facing(all[r.VertexOf[f.Ends[0]]].Position, all[r.VertexOf[f.Ends[1]]].Position, all[r.VertexOf[f.Ends[2]]].Position)
			for _, end := range f.Corners() {
				all[r.VertexOf[end]].Normal = all[r.VertexOf[end]].Normal.Add(facing)
			}
		}
	}
	for vertex, particle := range r.ParticleOf {
		switch v := &all[vertex]; {
		case particle < 0:
			*v = components.SoftVertex{Position: pose.Apply(r.Vertices[vertex])}
		case int(r.VertexOf[particle]) == vertex:
			v.Position, v.Normal = v.Position.Add(pose.Position), v.Normal.Normalize()
		default:
			*v = all[r.VertexOf[particle]]
		}
	}
	return dst
}

// Vertex returns where one is in the frame of the shape, and where it was one step earlier.
func (r *Record) Vertex(vertex int) (now, before geom.Vec3) {
	if particle := r.ParticleOf[vertex]; particle >= 0 {
		return r.Points[particle], r.Before[particle]
	}
	return r.Vertices[vertex], r.Vertices[vertex]
}
