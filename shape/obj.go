package shape

import (
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/tool/obj"
)

// ReadOBJ reads the geometry of a Wavefront OBJ file. Pass the result to [Mesh], or its Vertices to
// [Hull]. All objects and groups are joined, and a face of n corners, convex or not, becomes n−2
// triangles in the file's order. Normals, texture coordinates, colours and materials are ignored.
// An error gives the line and the cause.
func ReadOBJ(r io.Reader) (MeshDef, error) {
	vertices, triangles, err := obj.Read(r)
	if err != nil {
		return MeshDef{}, fmt.Errorf("obj: %w", err)
	}
	return MeshDef{Vertices: vertices, Triangles: triangles}, nil
}
