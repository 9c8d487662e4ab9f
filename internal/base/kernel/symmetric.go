package kernel

import "github.com/archipelago-physics/archipelago/geom"

// Times returns the matrix's product with v.
func (s *Symmetric) Times(v geom.Vec3) geom.Vec3 {
	d, o := s.Diagonal, s.Off
	return geom.V(geom.V(d.X, o.Z, o.Y).Dot(v), geom.V(o.Z, d.Y, o.X).Dot(v), geom.V(o.Y, o.X, d.Z).Dot(v))
}
