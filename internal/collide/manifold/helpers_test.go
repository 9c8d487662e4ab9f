package manifold

import (
	"math/rand/v2"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

const margin = 0.02

var up = geom.V(0, 1, 0)

func must(s *solid.Shape, err error) *solid.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func box(x, y, z float32) *solid.Shape       { return must(solid.NewBox(geom.V(x, y, z))) }
func sphere(radius float32) *solid.Shape     { return must(solid.NewSphere(radius)) }
func capsule(radius, h float32) *solid.Shape { return must(solid.NewCapsule(radius, h)) }
func cylinder(radius, h float32) *solid.Shape {
	return must(solid.NewCylinder(radius, h))
}

func boxHull(x, y, z float32) *solid.Shape {
	return must(solid.NewHull(convextest.Box(geom.Vec3{}, geom.V(x, y, z)).Points))
}

// rock returns the hull of points on a sphere.
func rock(r *rand.Rand, points int, radius float32) *solid.Shape {
	var cloud []geom.Vec3
	for range points {
		cloud = append(cloud, convextest.Vec(r).Normalize().Scale(radius))
	}
	return must(solid.NewHull(cloud))
}

// grid returns a mesh of cells × cells squares about the origin.
func grid(cells int, side float32, height func(x, z float32) float32) *solid.Shape {
	var def solid.MeshDef
	row := int32(cells + 1)
	for i := range row * row {
		x, z := (float32(i%row)-float32(cells)/2)*side, (float32(i/row)-float32(cells)/2)*side
		def.Vertices = append(def.Vertices, geom.V(x, height(x, z), z))
		if i%row > 0 && i >= row {
			def.Triangles = append(def.Triangles, [3]int32{i, i - row, i - row - 1}, [3]int32{i, i - row - 1, i - 1})
		}
	}
	return must(solid.NewMesh(def))
}

func level(_, _ float32) float32 { return 0 }

func at(x, y, z float32) geom.Pose {
	return geom.Pose{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func turned(pose geom.Pose, axis geom.Vec3, degrees float32) geom.Pose {
	pose.Rotation = geom.AxisAngle(axis, degrees*0.017453292).Mul(pose.Rotation)
	return pose
}

func randomRotation(r *rand.Rand) geom.Quat {
	v := convextest.Vec(r)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float32(r.NormFloat64())}.Normalize()
}

// oracle returns the axis of two convex shapes by GJK and EPA alone.
func (w *Workspace) oracle(a *solid.Piece, b *solid.Shape, pose geom.Pose) axis {
	var x axis
	w.margin = 1e6
	place(&w.b, b.Piece(), pose.Rotation, pose.Position)
	w.searchGeneral(a, &w.b, geom.Vec3{}, &x)
	return x
}

// poseAtGap returns a random pose of b at about the given gap from a.
func (w *Workspace) poseAtGap(r *rand.Rand, a, b *solid.Shape, gap float32) geom.Pose {
	pose := geom.Pose{Position: convextest.Vec(r).Normalize().Scale(0.7 * (a.Reach() + b.Reach())), Rotation: randomRotation(r)}
	x := w.oracle(a.Piece(), b, pose)
	pose.Position = pose.Position.AddScaled(x.normal, gap-x.gap)
	return pose
}

// pair collides two shapes from call to call, as the engine does.
type pair struct {
	in       Input
	cache    Cache
	children []keptChild
	pools    Pools
	out      Result
	// found and gap are those of all the children.
	found []Manifold
	gap   float32
}

type keptChild struct {
	Child
	normals []geom.Vec3
}

func newPair(a, b *solid.Shape, seams bool) *pair {
	p := &pair{in: Input{A: a, B: b, Margin: margin, Seams: seams}, children: make([]keptChild, b.Leaves())}
	for i := range p.children {
		p.children[i].Leaf = uint32(i)
	}
	return p
}

func (p *pair) collide(w *Workspace, pose geom.Pose) []Manifold {
	p.in.Pose, p.found, p.gap = pose, p.found[:0], Unbounded
	for i := range p.children {
		c := &p.children[i]
		if p.in.Previous = c.normals; p.in.A.IsConvex() && p.in.B.IsConvex() {
			w.Collide(&p.in, &p.cache, &p.out)
		} else {
			w.CollideChild(&p.in, &c.Child, &p.pools, &p.out)
		}
		c.normals = c.normals[:0]
		for _, m := range p.out.Manifolds {
			c.normals = append(c.normals, m.Normal)
		}
		c.normals = slices.Compact(c.normals)
		p.found, p.gap = append(p.found, p.out.Manifolds...), min(p.gap, p.out.Gap)
	}
	return p.found
}
