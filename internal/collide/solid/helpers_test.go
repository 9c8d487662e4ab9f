package solid

import (
	"math/rand/v2"

	"github.com/archipelago-physics/archipelago/geom"
)

var everywhere = geom.AABB{}.Expand(1e30)

func must(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

type random struct{ *rand.Rand }

func seeded(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 0))} }

func (r random) between(low, high float32) float32 { return low + (high-low)*r.Float32() }

func (r random) vec(low, high float32) geom.Vec3 {
	return geom.V(r.between(low, high), r.between(low, high), r.between(low, high))
}

func (r random) unit() geom.Vec3 { return r.vec(-1, 1).Normalize() }

func (r random) pose() geom.Pose {
	return geom.Pose{Position: r.vec(-1, 1), Rotation: geom.AxisAngle(r.unit(), r.between(0, 6))}
}

// scale is uneven, and mirrors half the time.
func (r random) scale() geom.Vec3 {
	sign := r.vec(-1, 1)
	return r.vec(0.4, 2).Mul(geom.V(withSign(1, sign.X), withSign(1, sign.Y), withSign(1, sign.Z)))
}

func (r random) points(n int) []geom.Vec3 {
	points := make([]geom.Vec3, n)
	for i := range points {
		points[i] = r.unit().Add(geom.V(0.2, 0.1, 0))
	}
	return points
}

// convex returns a shape of the kind i%7, decorated i/7%4 times.
func (r random) convex(i int) *Shape {
	a, b := r.between(0.3, 1), r.between(0.3, 1)
	s := []*Shape{
		must(NewSphere(a)), must(NewBox(r.vec(0.3, 1))), must(NewCapsule(a, b)), must(NewCylinder(a, b)),
		must(NewHull(r.points(20))), must(NewCone(a, b)), must(NewTaperedCapsule(a, b, r.between(0.36, 1))),
	}[i%7]
	for level := range i / 7 % 4 {
		if (level+i/28)%2 == 0 {
			s = must(NewScaled(s, r.scale()))
		} else {
			s = must(NewTransformed(s, r.pose()))
		}
	}
	return s
}

// terrain returns n×n cells, with flat stretches and gentle and steep slopes.
func (r random) terrain(n int) HeightfieldDef {
	def := HeightfieldDef{CellX: 0.3, CellZ: 0.7, Heights: make([][]float32, n+1), Materials: make([]uint32, 2*n*n)}
	for z := range def.Heights {
		def.Heights[z] = make([]float32, n+1)
		for x := range def.Heights[z] {
			def.Heights[z][x] = r.Float32() * [...]float32{0, 0.03, 1}[(x/3+z/3)%3]
		}
	}
	for i := range def.Materials {
		def.Materials[i] = uint32(i % 7)
	}
	return def
}

// asMesh returns the same triangles with the same numbers.
func asMesh(def HeightfieldDef) MeshDef {
	out, n := MeshDef{Materials: def.Materials, TwoSided: def.TwoSided}, int32(len(def.Heights[0]))
	for z, row := range def.Heights {
		for x, y := range row {
			if i := int32(len(out.Vertices)); x < len(row)-1 && z < len(def.Heights)-1 {
				out.Triangles = append(out.Triangles, [3]int32{i, i + n, i + 1}, [3]int32{i + 1, i + n, i + n + 1})
			}
			out.Vertices = append(out.Vertices, geom.V(float32(x)*def.CellX, y, float32(z)*def.CellZ))
		}
	}
	return out
}

// soup returns a mesh in which no two triangles share an index.
func soup(triangles ...[3]geom.Vec3) MeshDef {
	var def MeshDef
	for i, t := range triangles {
		def.Vertices = append(def.Vertices, t[:]...)
		def.Triangles = append(def.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return def
}

func near(a, b, tolerance float32) bool { return geom.Abs(a-b) <= tolerance }

func nearVec(a, b geom.Vec3, tolerance float32) bool { return a.Sub(b).Length() <= tolerance }

// contains is the oracle for whether a point is inside a convex piece.
func contains(p *Piece, point geom.Vec3) bool {
	v := p.Basis.Inverse().MulVec(point.Sub(p.Position))
	a := v.Abs()
	switch p.Kind {
	case Sphere:
		return v.Length() <= p.Half.X
	case Box:
		return a.Max(p.Half) == p.Half
	case Capsule:
		return geom.V(v.X, max(a.Y-p.Half.Y, 0), v.Z).Length() <= p.Half.X
	case Cylinder:
		return a.Y <= p.Half.Y && geom.V(v.X, 0, v.Z).Length() <= p.Half.X
	case Cone:
		return a.Y <= p.Half.Y && geom.V(v.X, 0, v.Z).Length() <= p.Half.X*(p.Half.Y-v.Y)/(2*p.Half.Y)
	case TaperedCapsule:
		// It is the union of the balls between its ends, and the gap to those is convex.
		gap := func(t float32) float32 {
			return v.Sub(geom.V(0, p.Half.Y*(2*t-1), 0)).Length() - p.Half.X - t*(p.Half.Z-p.Half.X)
		}
		low, high := float32(0), float32(1)
		for range 20 {
			if third := (high - low) / 3; gap(low+third) < gap(high-third) {
				high -= third
			} else {
				low += third
			}
		}
		return gap(low) <= 0
	}
	for _, plane := range p.Hull.Planes {
		if plane.Normal.Dot(v) > plane.Offset {
			return false
		}
	}
	return true
}
