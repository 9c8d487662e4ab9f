package solid

import "github.com/archipelago-physics/archipelago/geom"

// Support returns a point of the shape that lies farthest along dir.
func (s *Shape) Support(dir geom.Vec3) geom.Vec3 { return s.piece.Support(dir) }

// AppendPieces appends the leaves whose bounds meet box, in a fixed order.
func (s *Shape) AppendPieces(dst []Piece, box geom.AABB) []Piece {
	return s.AppendSweptPieces(dst, box, geom.Vec3{})
}

// AppendSweptPieces appends the leaves whose bounds box meets as it moves by move, in a fixed order.
func (s *Shape) AppendSweptPieces(dst []Piece, box geom.AABB, move geom.Vec3) []Piece {
	if s.bounds.Overlaps(box.Union(box.Translate(move))) {
		dst = append(dst, s.piece)
	}
	return dst
}
