package manifold

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

type named struct {
	name  string
	shape *solid.Shape
}

func convexShapes(r *rand.Rand) []named {
	offset := geom.Pose{Position: geom.V(0.1, -0.2, 0.05), Rotation: randomRotation(r)}
	moved := must(solid.NewTransformed(box(0.3, 0.5, 0.4), offset))
	return []named{
		{"sphere", sphere(0.4)},
		{"capsule", capsule(0.25, 0.4)},
		{"box", box(0.5, 0.3, 0.7)},
		{"moved box", moved},
		{"sheared box", must(solid.NewScaled(moved, geom.V(1.5, -1, 0.8)))},
		{"box hull", boxHull(0.4, 0.4, 0.4)},
		{"rock", rock(r, 32, 0.7)},
		{"scaled rock", must(solid.NewScaled(rock(r, 20, 0.2), geom.V(3, 3, 3)))},
		{"boulder", rock(r, 200, 1)},
		{"cylinder", cylinder(0.4, 0.5)},
		{"cone", must(solid.NewCone(0.4, 0.5))},
		{"tapered capsule", must(solid.NewTaperedCapsule(0.2, 0.4, 0.3))},
		{"ellipsoid", must(solid.NewScaled(sphere(0.4), geom.V(1, 2, 0.8)))},
	}
}

// checkAgainstOracle compares the last result of p with the true axis.
func checkAgainstOracle(w *Workspace, p *pair, a *solid.Piece) error {
	want := w.oracle(a, p.in.B, p.in.Pose)
	if len(p.out.Manifolds) == 0 {
		if want.gap < margin-1e-4 || p.out.Gap > want.gap+1e-4 {
			return fmt.Errorf("no contact and a gap of %v, want %v", p.out.Gap, want.gap)
		}
		return nil
	}
	m, b := &p.out.Manifolds[0], &w.b
	tolerance := 0.003 + 0.1*geom.Abs(want.gap) // a local search may settle on the second best face
	if len(p.out.Manifolds) != 1 || m.Count < 1 || !(geom.Abs(m.Normal.Length()-1) < 1e-5) || !(geom.Abs(m.least()-want.gap) < tolerance) {
		return fmt.Errorf("got %v, want %v", *m, want)
	}
	// A snapped normal may be a degree off, across the whole of a shape.
	if along := b.Support(m.Normal.Neg()).Sub(a.Support(m.Normal)).Dot(m.Normal); along < want.gap-tolerance-0.035*(p.in.A.Reach()+p.in.B.Reach()) {
		return fmt.Errorf("%v has a gap of %v along its normal, want %v", *m, along, want)
	}
	probe := sphere(1e-6)
	placed := *b
	for _, point := range m.Points[:m.Count] {
		onA := point.Position.AddScaled(m.Normal, -point.Separation)
		offA := w.oracle(a, probe, geom.Pose{Position: onA, Rotation: geom.Identity()}).gap
		offB := w.oracle(&placed, probe, geom.Pose{Position: point.Position, Rotation: geom.Identity()}).gap
		// A point from the middle of a steep capsule belongs to a ball inside it.
		inside, outside := tolerance+point.Separation-want.gap, 0.003+0.02*(a.Radius+m.RadiusB)
		if !m.Flat && m.Count > 1 {
			outside = 0.1 // the ends of lines that cross at a slight angle
		}
		if !(max(offA, offB) < outside && min(offA, offB) > -inside && point.Separation < margin) {
			return fmt.Errorf("%v of %v is %v from A and %v from B", point, *m, offA, offB)
		}
	}
	return nil
}

func TestConvexPairsMatchTheGeneralPath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	shapes := convexShapes(r)
	var w Workspace
	for _, a := range shapes {
		for _, b := range shapes {
			for trial := range trials {
				p := newPair(a.shape, b.shape, false)
				pose := w.poseAtGap(r, a.shape, b.shape, r.Float32()*0.09-0.06)
				if trial%4 == 0 {
					// Aligned, and on a lattice.
					pose = at(float32(r.IntN(9)-4)/5, float32(r.IntN(9)-4)/5, float32(r.IntN(9)-4)/5)
					if w.oracle(a.shape.Piece(), b.shape, pose).gap < -0.1 {
						continue
					}
				}
				for range 3 {
					p.collide(&w, pose)
					if err := checkAgainstOracle(&w, p, a.shape.Piece()); err != nil {
						t.Errorf("%s and %s at %v: %v", a.name, b.name, pose, err)
					}
					pose = turned(pose, convextest.Vec(r), 3*r.Float32())
					pose.Position = pose.Position.AddScaled(convextest.Vec(r), 0.005)
				}
			}
		}
	}
}

const trials = 60

func TestTrianglesMatchTheGeneralPath(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var w Workspace
	for _, b := range convexShapes(r) {
		for range 5 * trials {
			corners := []geom.Vec3{convextest.Vec(r), convextest.Vec(r), convextest.Vec(r)}
			mesh := must(solid.NewMesh(solid.MeshDef{Vertices: corners, Triangles: [][3]int32{{0, 1, 2}}, TwoSided: true}))
			triangle := &mesh.AppendPieces(nil, mesh.LocalBounds())[0]
			pose := geom.Pose{Position: convextest.Vec(r), Rotation: randomRotation(r)}
			x := w.oracle(triangle, b.shape, pose)
			pose.Position = pose.Position.AddScaled(x.normal, r.Float32()*0.09-0.06-x.gap)
			// A body that grazes the triangle's plane is the business of the seam tests.
			w.oracle(triangle, b.shape, pose)
			above := w.b.Support(triangle.Normal.Neg()).Sub(corners[0]).Dot(triangle.Normal)
			below := -w.b.Support(triangle.Normal).Sub(corners[0]).Dot(triangle.Normal)
			if max(above, below) > -maxGraze && geom.Abs(x.normal.Dot(triangle.Normal)) < exactCos {
				continue
			}
			p := newPair(mesh, b.shape, false)
			p.collide(&w, pose)
			if err := checkAgainstOracle(&w, p, triangle); err != nil {
				t.Errorf("triangle %v and %s at %v: %v", corners, b.name, pose, err)
			}
		}
	}
}

func TestCoincidentCentresFindAWayOut(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	shapes := convexShapes(r)
	var w Workspace
	for _, a := range shapes {
		for _, b := range shapes {
			got := newPair(a.shape, b.shape, false).collide(&w, at(0, 0, 0))
			if len(got) != 1 {
				t.Fatalf("%s and %s: no contact", a.name, b.name)
			}
			want := w.oracle(a.shape.Piece(), b.shape, at(0, 0, 0))
			if !(geom.Abs(got[0].least()-want.gap) < 0.03 && geom.Abs(got[0].Normal.Length()-1) < 1e-5) {
				t.Errorf("%s and %s: %v, want %v", a.name, b.name, got[0], want)
			}
		}
	}
}

func TestHistoryChangesNothingAndNothingAllocates(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	shapes := convexShapes(r)
	shapes = append(shapes, named{"compound", must(solid.NewCompound([]solid.Child{
		{Shape: shapes[2].shape}, {Shape: shapes[1].shape, Position: geom.V(0.6, 0, 0)},
	}))})
	hills := named{"mesh", grid(8, 0.4, func(x, z float32) float32 { return x * z / 3 })}
	live := func(manifolds []Manifold) []Manifold {
		for i := range manifolds {
			clear(manifolds[i].Points[manifolds[i].Count:])
		}
		return manifolds
	}
	var used Workspace
	for _, a := range append(shapes, hills) {
		for _, b := range shapes {
			pose := geom.Pose{Position: convextest.Vec(r).Scale(0.4), Rotation: randomRotation(r)}
			p, q := newPair(a.shape, b.shape, true), newPair(a.shape, b.shape, true)
			p.cache = Cache{up, [2]uint32{r.Uint32(), r.Uint32()}}
			q.cache = p.cache
			if !slices.Equal(live(p.collide(&used, pose)), live(q.collide(new(Workspace), pose))) || p.cache != q.cache {
				t.Errorf("%s and %s: a used workspace gives %v, a new one %v", a.name, b.name, p.out, q.out)
			}
			if n := testing.AllocsPerRun(2, func() { p.collide(&used, pose) }); n != 0 {
				t.Errorf("%s and %s: %v allocations", a.name, b.name, n)
			}
		}
	}
}

// The seam rules may hide a shallow contact, but never a deep one, and Gap must stay a bound.
func TestSeamRulesHideOnlyShallowContacts(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	bumps := func(height float32) *solid.Shape {
		return grid(12, 0.5, func(_, _ float32) float32 { return height * r.Float32() })
	}
	var w Workspace
	for _, a := range []named{
		{"ripples", bumps(0.02)}, {"hills", bumps(0.15)}, {"crags", bumps(0.6)}, {"closed mesh", boxMesh(1, 1, 1)},
		{"box", box(1, 1, 1)}, {"rock", rock(r, 60, 1.5)}, {"cylinder", cylinder(1, 1)},
	} {
		for _, b := range append(convexShapes(r), named{"marble", sphere(0.05)}) {
			for range trials / 2 {
				pose := geom.Pose{Position: geom.V(2.4*r.Float32()-1.2, 3, 2.4*r.Float32()-1.2), Rotation: randomRotation(r)}
				p := newPair(a.shape, b.shape, true)
				for range 30 {
					const far = 0.3
					gap := float32(far)
					for _, piece := range a.shape.AppendPieces(nil, b.shape.Bounds(pose).Expand(far)) {
						gap = min(gap, w.oracle(&piece, b.shape, pose).gap)
					}
					p.in.Previous = nil
					depth := float32(margin)
					for _, m := range p.collide(&w, pose) {
						depth = min(depth, m.least())
					}
					overstated := len(p.out.Manifolds) == 0 && min(p.out.Gap, far) > max(gap, 0)+1e-4
					hidden, invented := gap < -maxGraze-0.001 && depth > gap+maxGraze+0.001, depth < min(2*gap, 0)-0.01
					if overstated || hidden || invented {
						t.Errorf("%s on %s at %v: depth %v and gap %v, want %v", b.name, a.name, pose, depth, p.out.Gap, gap)
					}
					if gap < -0.01 {
						break
					}
					pose.Position.Y -= max(gap, 0) + 0.01*r.Float32()
				}
			}
		}
	}
}

func TestNonFinitePosesTerminate(t *testing.T) {
	shapes := convexShapes(rand.New(rand.NewPCG(6, 6)))
	var w Workspace
	for _, a := range append(shapes, named{"mesh", grid(2, 1, level)}) {
		for _, b := range shapes {
			for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1)), 1e30} {
				newPair(a.shape, b.shape, true).collide(&w, geom.Pose{Rotation: geom.Quat{X: bad}})
				if got := newPair(a.shape, b.shape, true).collide(&w, at(bad, 0, 0)); len(got) > 0 && bad > 0 {
					t.Errorf("%s and %s at x = %v: %v", a.name, b.name, bad, got)
				}
			}
		}
	}
}
