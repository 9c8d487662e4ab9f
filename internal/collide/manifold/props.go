package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// A flat or slender ellipsoid whose centre is at a height h rocks at √(5g/h) rad/s. Below mostProppedHeight,
// in m, that is too fast for one point that moves once a step, so four more points of its surface prop it.
const (
	mostProppedHeight = 0.02
	mostProppedShare  = 0.3 // of its longest radius
	// On the ball of which it is the image, the props lie 12° from the lowest point.
	propCos, propSin = 0.978148, 0.207912
)

// incidentFace is supportingFace for a piece that lies on a face.
func incidentFace(p *solid.Piece, dir geom.Vec3, out *solid.Face) {
	if supportingFace(p, dir, out); p.Kind != solid.Sphere || p.Placement != solid.Skewed {
		return
	}
	pole := p.LocalDirection(dir)
	longest, _ := largest(geom.V(p.Basis.X.LengthSq(), p.Basis.Y.LengthSq(), p.Basis.Z.LengthSq()))
	long := column(&p.Basis, longest)
	if height := pole.Length(); !(height*p.Half.X < mostProppedHeight && height < mostProppedShare*long.Length()) {
		return
	}
	pole, long = pole.Normalize(), p.LocalDirection(long)
	u := long.AddScaled(pole, -long.Dot(pole)).Normalize()
	v := pole.Cross(u)
	for i, around := range [4]geom.Vec3{u, v, u.Neg(), v.Neg()} {
		out.Points[i] = p.ToRoot(pole.Scale(propCos).AddScaled(around, propSin).Scale(p.Half.X))
	}
	out.Count = 4
}
