package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// rayView shears space so that a ray becomes the z axis. Each vertex then has one image whatever
// triangle it is in, and each edge one side test, so no ray slips between neighbours. The method
// is Woop, Benthin and Wald's watertight intersection.
type rayView struct {
	ray
	x, y, z vec64.Vec // the rows of the shear; z measures t
}

func newRayView(r ray) rayView {
	d := r.dir
	switch d.Largest() {
	case math.Abs(d.X):
		return rayView{r, vec64.Vec{X: -d.Y / d.X, Y: 1}, vec64.Vec{X: -d.Z / d.X, Z: 1}, vec64.Vec{X: 1 / d.X}}
	case math.Abs(d.Y):
		return rayView{r, vec64.Vec{Y: -d.Z / d.Y, Z: 1}, vec64.Vec{Y: -d.X / d.Y, X: 1}, vec64.Vec{Y: 1 / d.Y}}
	}
	return rayView{r, vec64.Vec{Z: -d.X / d.Z, X: 1}, vec64.Vec{Z: -d.Y / d.Z, Y: 1}, vec64.Vec{Z: 1 / d.Z}}
}

// cast returns where the ray meets a triangle, edges included, and the normal of the side it meets.
func (v *rayView) cast(corners *[3]geom.Vec3, twoSided bool) (t float64, normal vec64.Vec, ok bool) {
	const edgeOn = 1e-12 // below this sine the ray lies in the plane, and the side tests are noise
	a := vec64.From(corners[0]).Sub(v.origin)
	b := vec64.From(corners[1]).Sub(v.origin)
	c := vec64.From(corners[2]).Sub(v.origin)
	weights := vec64.Vec{X: v.x.Dot(a), Y: v.x.Dot(b), Z: v.x.Dot(c)}.Cross(
		vec64.Vec{X: v.y.Dot(a), Y: v.y.Dot(b), Z: v.y.Dot(c)})
	if (weights.X < 0 || weights.Y < 0 || weights.Z < 0) && (weights.X > 0 || weights.Y > 0 || weights.Z > 0) {
		return 0, normal, false
	}
	normal = area(corners)
	approach := -normal.Dot(v.dir)
	if approach < 0 && twoSided {
		normal, approach = normal.Scale(-1), -approach
	}
	if approach <= edgeOn*normal.Largest()*v.dir.Largest() || weights == (vec64.Vec{}) {
		return 0, normal, false
	}
	// The plane says exactly whether the ray starts behind it; the weights keep a grazing hit
	// within the triangle.
	depth := normal.Dot(a)
	if depth >= 0 {
		return 0, normal, depth == 0
	}
	t = weights.Dot(vec64.Vec{X: v.z.Dot(a), Y: v.z.Dot(b), Z: v.z.Dot(c)}) / (weights.X + weights.Y + weights.Z)
	return max(t, 0), normal, true
}
