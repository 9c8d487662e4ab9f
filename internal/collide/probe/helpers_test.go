package probe

import (
	"math"
	"math/rand/v2"

	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

var (
	up, east = geom.V(0, 1, 0), geom.V(1, 0, 0)
	infinity = float32(math.Inf(1))
)

func must(s *solid.Shape, err error) *solid.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func between(r *rand.Rand, low, high float32) float32 { return low + (high-low)*r.Float32() }

func direction(r *rand.Rand) geom.Vec3 { return convextest.Vec(r).Normalize() }

func rotation(r *rand.Rand) geom.Quat { return geom.AxisAngle(direction(r), between(r, 0, 6)) }

func at(x, y, z float32) geom.Pose {
	return geom.Pose{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func isUnit(v geom.Vec3) bool { return geom.Abs(v.Length()-1) < 1e-5 }

const convexKinds = 8

// randomConvex returns a shape of about the given radius.
func randomConvex(r *rand.Rand, kind int, size float32) *solid.Shape {
	side := func() float32 { return size * between(r, 0.3, 1) }
	switch kind % convexKinds {
	case 0:
		return must(solid.NewSphere(side()))
	case 1:
		return must(solid.NewBox(geom.V(side(), side(), side())))
	case 2:
		return must(solid.NewCapsule(side(), side()))
	case 3:
		return must(solid.NewCylinder(side(), side()))
	case 4:
		points := make([]geom.Vec3, 14)
		for i := range points {
			points[i] = direction(r).Scale(size)
		}
		return must(solid.NewHull(points))
	case 5:
		return must(solid.NewCone(side(), side()))
	case 6:
		return must(solid.NewTaperedCapsule(0.6*side(), 0.6*side(), side()))
	}
	scale := geom.V(-between(r, 0.5, 1), 1, between(r, 0.5, 1))
	return must(solid.NewScaled(randomConvex(r, r.IntN(convexKinds-1), size), scale))
}

// randomSolid returns a convex shape of any kind, or a compound.
func randomSolid(r *rand.Rand, size float32) *solid.Shape {
	if kind := r.IntN(convexKinds + 1); kind < convexKinds {
		return randomConvex(r, kind, size)
	}
	children := make([]solid.Child, 3)
	for i := range children {
		children[i] = solid.Child{
			Shape: randomConvex(r, r.IntN(convexKinds), size/2), Position: direction(r).Scale(size), Rotation: rotation(r),
		}
	}
	return must(solid.NewCompound(children))
}

// randomTarget returns a shape of any kind about the origin, whose triangles are two-sided.
func randomTarget(r *rand.Rand) *solid.Shape {
	switch r.IntN(4) {
	case 0:
		def := solid.MeshDef{TwoSided: true}
		for i := range int32(5) {
			def.Vertices = append(def.Vertices, direction(r), direction(r), direction(r))
			def.Triangles = append(def.Triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
		}
		return must(solid.NewMesh(def))
	case 1:
		heights := make([][]float32, 3)
		for z := range heights {
			heights[z] = []float32{r.Float32(), r.Float32(), r.Float32()}
		}
		field := must(solid.NewHeightfield(solid.HeightfieldDef{Heights: heights, CellX: 1, CellZ: 1, TwoSided: true}))
		return must(solid.NewTransformed(field, geom.Pose{Position: geom.V(-1, -0.5, -1), Rotation: geom.AxisAngle(east, 0.2)}))
	}
	return randomSolid(r, 1)
}

// gridFloor returns a square of cells×cells at y = 0, turned by tilt.
func gridFloor(cells int32, cell float32, tilt geom.Quat) *solid.Shape {
	var def solid.MeshDef
	for z := range cells + 1 {
		for x := range cells + 1 {
			def.Vertices = append(def.Vertices, tilt.Rotate(geom.V(float32(2*x-cells), 0, float32(2*z-cells)).Scale(cell/2)))
			if i := z*(cells+1) + x; x < cells && z < cells {
				def.Triangles = append(def.Triangles, [3]int32{i, i + cells + 1, i + 1}, [3]int32{i + 1, i + cells + 1, i + cells + 2})
			}
		}
	}
	return must(solid.NewMesh(def))
}

// tiledFloor returns flush boxes whose tops are at y = 0, turned by tilt.
func tiledFloor(tilt geom.Quat) *solid.Shape {
	tile := must(solid.NewBox(splat(0.5)))
	var children []solid.Child
	for i := range 144 {
		center := geom.V(float32(i%12)-5.5, -0.5, float32(i/12)-5.5)
		children = append(children, solid.Child{Shape: tile, Position: tilt.Rotate(center), Rotation: tilt})
	}
	return must(solid.NewCompound(children))
}

// room returns a closed cube of triangles that face inwards.
func room(half float32, twoSided bool) *solid.Shape {
	def := solid.MeshDef{TwoSided: twoSided}
	for i, t := range must(solid.NewBox(splat(half))).AppendTriangles(nil) {
		def.Vertices = append(def.Vertices, t[0], t[2], t[1])
		def.Triangles = append(def.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return must(solid.NewMesh(def))
}

// standing returns the pose at which s is gap above the plane y = 0, all turned by tilt.
func standing(s *solid.Shape, q, tilt geom.Quat, x, z, gap float32) geom.Pose {
	lowest := q.Rotate(s.Support(q.Unrotate(up.Neg()))).Y
	return geom.Pose{Position: tilt.Rotate(geom.V(x, gap-lowest, z)), Rotation: tilt.Mul(q)}
}

func sweepFrom(s *solid.Shape, pose geom.Pose, move, turn geom.Vec3) Sweep {
	mass, _ := s.Mass()
	return Sweep{s, mass.Center, geom.Pose{Position: pose.Apply(mass.Center), Rotation: pose.Rotation}, move, turn}
}

func still(s *solid.Shape) Sweep { return sweepFrom(s, at(0, 0, 0), geom.Vec3{}, geom.Vec3{}) }

// relative returns b's shape frame in a's at time t.
func relative(a, b *Sweep, t float32) geom.Pose {
	frame := func(s *Sweep) geom.Pose {
		return s.At(t).Mul(geom.Pose{Position: s.LocalCenter.Neg(), Rotation: geom.Identity()})
	}
	return frame(a).Relative(frame(b))
}

// oracle measures every pair of pieces.
type oracle struct {
	targets, movers []solid.Piece
	a               core
	b               posed
	epa             epa.Workspace
}

type posed struct {
	piece *solid.Piece
	pose  geom.Pose
}

func (p *posed) Support(dir geom.Vec3) geom.Vec3 {
	return p.pose.Apply(p.piece.CoreSupport(p.pose.Rotation.Unrotate(dir)))
}

func newOracle(target, s *solid.Shape) *oracle {
	all := geom.AABB{Min: splat(-1e6), Max: splat(1e6)}
	return &oracle{targets: target.AppendPieces(nil, all), movers: s.AppendPieces(nil, all)}
}

// gap returns the least gap, or limit if that is less.
func (o *oracle) gap(pose geom.Pose, limit float32) float32 {
	for i := range o.targets {
		for k := range o.movers {
			o.a.Piece, o.b = o.targets[i], posed{&o.movers[k], pose}
			radii := o.a.Radius + o.movers[k].Radius
			if found, ok := o.epa.Penetration(&o.a, &o.b, geom.Vec3{}, max(limit+radii, 0)); ok {
				limit = min(limit, -found.Depth-radii)
			}
		}
	}
	return limit
}

// distanceTo returns the signed distance of a point from the target.
func distanceTo(target *solid.Shape, point geom.Vec3) float32 {
	const radius = 0.125
	return newOracle(target, must(solid.NewSphere(radius))).gap(at(point.X, point.Y, point.Z), 1e6) + radius
}
