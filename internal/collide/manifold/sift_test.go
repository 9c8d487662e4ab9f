package manifold

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// soup returns two-sided triangles that lie anyhow about a point.
func soup(r *rand.Rand, count int32, about geom.Vec3) *solid.Shape {
	def := solid.MeshDef{TwoSided: true}
	for i := range count {
		center := about.AddScaled(convextest.Vec(r), 0.5)
		for range 3 {
			def.Vertices = append(def.Vertices, center.AddScaled(convextest.Vec(r), 0.25))
		}
		def.Triangles = append(def.Triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
	}
	return must(solid.NewMesh(def))
}

// wander moves and turns a pose a little.
func wander(r *rand.Rand, pose geom.Pose) geom.Pose {
	pose = turned(pose, convextest.Vec(r), 3*r.Float32())
	return geom.Pose{Position: pose.Position.AddScaled(convextest.Vec(r), 0.015), Rotation: pose.Rotation.Normalize()}
}

func siftedShapes(r *rand.Rand) map[string]*solid.Shape {
	return map[string]*solid.Shape{
		"box": box(0.3, 0.1, 0.2), "ball": sphere(0.2), "capsule": capsule(0.1, 0.3), "cylinder": cylinder(0.2, 0.2),
		"cone": must(solid.NewCone(0.2, 0.2)), "tapered capsule": must(solid.NewTaperedCapsule(0.05, 0.2, 0.2)),
		"tetrahedron": rock(r, 4, 0.4), "pebble": rock(r, 12, 0.3), "rock": rock(r, 40, 0.3), "boulder": rock(r, 90, 0.3),
		"grown pebble": must(solid.NewScaled(rock(r, 12, 0.03), geom.V(10, 10, 10))), "shrunk rock": must(solid.NewScaled(rock(r, 20, 3), geom.V(0.1, 0.1, 0.1))),
		"ellipsoid": must(solid.NewScaled(sphere(0.1), geom.V(3, 1, 2))),
	}
}

func TestSiftingAgreesWithEPA(t *testing.T) {
	const tolerance = 2e-4
	var w, oracle Workspace
	for name, b := range siftedShapes(rand.New(rand.NewPCG(3, 0))) {
		r := rand.New(rand.NewPCG(4, 0))
		var listed, suspected, overlaps int
		for range 6 {
			about := convextest.Vec(r).Scale(10)
			a, pose := soup(r, 40, about), geom.Pose{Position: about, Rotation: randomRotation(r)}
			p, pieces := newPair(a, b, true), a.AppendPieces(nil, a.LocalBounds())
			for range 25 {
				pose = wander(r, pose)
				p.collide(&w, pose)
				listed, suspected = listed+len(p.children[0].Nearby), suspected+len(w.suspects)
				for i := range pieces {
					want := oracle.oracle(&pieces[i], b, pose).gap
					at := slices.IndexFunc(w.near, func(n nearTriangle) bool { return int64(n.triangle.Leaf[0]) == pieces[i].Leaf })
					switch {
					case p.gap > max(want, 0)+10*tolerance:
						t.Fatalf("%s: the gap is %v, and a triangle is at %v", name, p.gap, want)
					case at < 0:
						if want < margin-tolerance {
							t.Fatalf("%s: a triangle at %v was rejected", name, want)
						}
					case w.near[at].gap > want+10*tolerance:
						t.Fatalf("%s: the bound is %v for a triangle at %v", name, w.near[at].gap, want)
					case w.near[at].hasAxis && want < 0 && want > -margin:
						near := &w.near[at]
						along := oracle.b.Support(near.normal.Neg()).Sub(pieces[i].Support(near.normal)).Dot(near.normal)
						if overlaps++; geom.Abs(near.gap-want) > tolerance || geom.Abs(along-want) > tolerance {
							t.Fatalf("%s: the gap is %v, and %v along its axis, want %v", name, near.gap, along, want)
						}
					}
				}
			}
		}
		if exact := b.Piece().Kind == solid.Box || b.Piece().Kind == solid.Cylinder || b.Piece().Kind == solid.Hull && name != "boulder"; exact && overlaps < 20 {
			t.Errorf("%s: only %d axes were checked", name, overlaps)
		}
		if name != "boulder" && 2*suspected > listed {
			t.Errorf("%s: the planes let %d of %d triangles through", name, suspected, listed)
		}
	}
}

func hilly(x, z float32) float32 {
	sin, _ := geom.SinCos(3 * x)
	_, cos := geom.SinCos(2 * z)
	return float32(0.1 * sin * cos)
}

func TestAChildFindsWhatAColdCallFinds(t *testing.T) {
	deepest := func(found []Manifold) float32 {
		least := float32(margin)
		for i := range found {
			least = min(least, found[i].least())
		}
		return least
	}
	var w Workspace
	ground := grid(40, 0.2, hilly)
	for name, b := range siftedShapes(rand.New(rand.NewPCG(3, 0))) {
		r := rand.New(rand.NewPCG(5, 0))
		warm, lost, pose, touches := newPair(ground, b, true), newPair(ground, b, true), at(-2, 0.5, 0), 0
		for range 300 {
			pose = wander(r, pose)
			pose.Position.X += 0.01
			cold := newPair(ground, b, true)
			cold.children[0].normals = slices.Clone(warm.children[0].normals)
			want, got := deepest(cold.collide(&w, pose)), deepest(warm.collide(&w, pose))
			if geom.Abs(got-want) > 1e-4 {
				t.Fatalf("%s: the least gap is %v, want %v", name, got, want)
			}
			lost.children[0].Nearby = lost.children[0].Nearby[:0]
			if !slices.EqualFunc(lost.collide(&w, pose), warm.found, sameManifold) || lost.gap != warm.gap {
				t.Fatalf("%s: finding its triangles again changed %v to %v", name, warm.found, lost.found)
			}
			if pose.Position.Y -= got; got < margin {
				touches++
			}
		}
		if touches < 100 {
			t.Errorf("%s touched only %d times", name, touches)
		}
	}
}

func sameManifold(a, b Manifold) bool {
	return a.Normal == b.Normal && a.LeafA == b.LeafA && slices.Equal(a.Points[:a.Count], b.Points[:b.Count])
}

func TestDriftBoundsTheCore(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 0))
	var w Workspace
	for range 500 {
		b := must(solid.NewCompound([]solid.Child{{Shape: box(0.1, 1, 0.3), Position: convextest.Vec(r), Rotation: randomRotation(r)}, {Shape: sphere(1)}}))
		p, from := newPair(sphere(1), b, false), geom.Pose{Position: convextest.Vec(r), Rotation: randomRotation(r)}
		p.collide(&w, from)
		to := turned(wander(r, from), convextest.Vec(r), 360*r.Float32()*r.Float32())
		var piece solid.Piece
		b.LeafAt(0, &piece)
		for _, corner := range convextest.Box(geom.Vec3{}, piece.Half).Points {
			corner = piece.ToRoot(corner)
			if moved, bound := to.Apply(corner).Sub(from.Apply(corner)).Length(), p.children[0].drift(&to); moved > bound+1e-5 {
				t.Fatalf("a corner moved %v, beyond the bound of %v", moved, bound)
			}
		}
	}
}

func TestLanesFindTheSameStaleChildren(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 0))
	for count := 1; count < 30; count++ {
		pose, children := geom.Pose{Position: convextest.Vec(r), Rotation: randomRotation(r)}, make([]Child, count)
		var want []int32
		wantLeast := float32(Unbounded)
		for i := range children {
			c, last := &children[i], wander(r, pose)
			c.Center, c.Half, c.Reach, c.Budget = convextest.Vec(r), convextest.Vec(r).Abs(), 2*r.Float32(), 0.2*r.Float32()
			c.At, c.Rotation = last.Apply(c.Center), last.Rotation
			if left := c.Budget - c.drift(&pose); left < 0 {
				want = append(want, int32(i))
			} else {
				wantLeast = min(wantLeast, left)
			}
		}
		if got, least := AppendStale(nil, children, &pose); !slices.Equal(got, want) || geom.Abs(least-wantLeast) > 1e-5 {
			t.Errorf("got %v with %v left, want %v with %v", got, least, want, wantLeast)
		}
	}
}

func TestWorkUnderASlabIsLinear(t *testing.T) {
	ripples := func(x, z float32) float32 { return float32(0.1 * hilly(x, z)) }
	bricks := func(cells int) *solid.Shape {
		var floor []tile
		for i := range cells * cells {
			floor = append(floor, tile{box(0.5, 0.5, 0.5), geom.V(float32(i%cells-cells/2), -0.5, float32(i/cells-cells/2))})
		}
		return joined(floor)[0].shape
	}
	for name, ground := range map[string]*solid.Shape{"flat": grid(90, 1, level), "rippled": grid(90, 1, ripples), "bricks": bricks(90)} {
		var each []float64
		for _, half := range []float32{10, 40} {
			var w Workspace
			p := newPair(ground, box(half, 0.5, half), true)
			p.collide(&w, at(0.3, 0.499, 0.2))
			if w.comparisons = 0; len(p.collide(&w, at(0.38, 0.499, 0.2))) == 0 || w.comparisons == 0 {
				t.Fatalf("%s: no contact", name)
			}
			each = append(each, float64(w.comparisons)/float64(4*half*half))
		}
		if each[1] > 1.25*each[0] {
			t.Errorf("%s: %.1f comparisons a square metre at 20 m wide, and %.1f at 80 m", name, each[0], each[1])
		}
	}
}
