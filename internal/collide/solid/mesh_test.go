package solid

import (
	"cmp"
	"math/bits"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

func byPart(pieces []Piece) []Piece {
	slices.SortStableFunc(pieces, func(a, b Piece) int { return cmp.Compare(a.Part, b.Part) })
	return pieces
}

// bruteRay is the oracle: the ray against each triangle's plane and three edges.
func bruteRay(def MeshDef, origin, dir geom.Vec3) (best RayHit, found bool) {
	r := ray{vec64.From(origin), vec64.From(dir)}
	for i, t := range def.Triangles {
		c := [3]geom.Vec3{def.Vertices[t[0]], def.Vertices[t[1]], def.Vertices[t[2]]}
		n := area(&c).Normalize()
		d := n.Dot(vec64.From(c[0]).Sub(r.origin)) / n.Dot(r.dir)
		inside := d >= 0 && (def.TwoSided || n.Dot(r.dir) < 0)
		for k := range c {
			inside = inside && vec64.From(c[(k+1)%3].Sub(c[k])).Cross(r.at(d).Sub(vec64.From(c[k]))).Dot(n) >= 0
		}
		if inside && (!found || float32(d) < best.Distance) {
			normal := n.Scale(-n.Dot(r.dir)).Normalize().Round()
			best, found = RayHit{float32(d), normal, int32(i), int32(def.Materials[i]), int64(i)}, true
		}
	}
	return best, found
}

// sweepMeets is the oracle for a moving box.
func sweepMeets(box geom.AABB, move geom.Vec3, target geom.AABB) bool {
	first, last := float32(0), float32(1)
	for axis := range 3 {
		a, b := (target.Min.At(axis)-box.Max.At(axis))/move.At(axis), (target.Max.At(axis)-box.Min.At(axis))/move.At(axis)
		first, last = max(first, min(a, b)), min(last, max(a, b))
	}
	return first <= last
}

func TestSurfacesMatchAllTrianglesScaledBeforehand(t *testing.T) {
	r, hits := seeded(4), 0
	for round := range 24 {
		field, scale := r.terrain(5+round/2*3%17), geom.V(1, 1, 1)
		field.TwoSided = round%3 == 0
		if round >= 6 {
			scale = r.scale().Mul(geom.V(1, float32(1+round%2*9), 1))
		}
		baked := asMesh(field)
		for i, v := range baked.Vertices {
			baked.Vertices[i] = v.Mul(scale)
		}
		for i, c := range baked.Triangles {
			if scale.X*scale.Y*scale.Z < 0 {
				baked.Triangles[i] = [3]int32{c[0], c[2], c[1]}
			}
		}
		reference := must(NewMesh(baked))
		all, bounds := byPart(reference.AppendPieces(nil, everywhere)), reference.LocalBounds()
		if len(all) != len(baked.Triangles) {
			t.Fatalf("round %d: %d pieces of %d triangles", round, len(all), len(baked.Triangles))
		}
		inside := func() geom.Vec3 { return bounds.Center().Add(r.vec(-1.1, 1.1).Mul(bounds.HalfExtents())) }
		for _, s := range []*Shape{must(NewMesh(asMesh(field))), must(NewHeightfield(field))} {
			s = must(NewScaled(s, scale))
			for k := range 40 {
				origin, dir := inside(), r.unit()
				got, ok := s.Ray(origin, dir, 1000)
				want, found := bruteRay(baked, origin, dir)
				if ok != found || got.Part != want.Part || got.Leaf != want.Leaf || got.Material != want.Material ||
					!near(got.Distance, want.Distance, 1e-3) || !nearVec(got.Normal, want.Normal, 1e-4) {
					t.Fatalf("round %d: the ray gave %+v, want %+v", round, got, want)
				}
				if ok {
					hits++
				}
				box, move := around(origin, r.vec(0.1, 1)), r.vec(-4, 4).Scale(float32(k%2))
				if k == 0 {
					box = everywhere
				}
				expected := slices.DeleteFunc(slices.Clone(all), func(p Piece) bool { return !sweepMeets(box, move, p.Bounds()) })
				if !slices.EqualFunc(byPart(s.AppendSweptPieces(nil, box, move)), expected, func(a, b Piece) bool {
					alike := nearVec(a.Normal, b.Normal, 1e-4)
					a.Normal = b.Normal
					return alike && a == b
				}) {
					t.Fatalf("round %d: the pieces in %v moving by %v differ", round, box, move)
				}
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestRaysAreWatertight(t *testing.T) {
	r := seeded(5)
	field := r.terrain(12)
	def := asMesh(field)
	for _, s := range []*Shape{must(NewMesh(def)), must(NewHeightfield(field))} {
		for _, c := range def.Triangles {
			for k := range c {
				for _, share := range []float32{0, 0.5} {
					target := def.Vertices[c[k]].Lerp(def.Vertices[c[(k+1)%3]], share)
					if hit, ok := s.Ray(geom.V(target.X, 9, target.Z), geom.V(0, -1, 0), 20); !ok || !near(hit.Distance, 9-target.Y, 1e-4) {
						t.Fatalf("kind %d: a ray down to %v gave %+v, %v", s.kind, target, hit, ok)
					}
				}
			}
		}
	}
	ball := must(NewSphere(3)).AppendTriangles(nil)
	closed := soup(ball...)
	closed.TwoSided = true
	s := must(NewMesh(closed))
	for _, c := range ball {
		for k := range 20 {
			origin, target := r.vec(-1, 1).Scale(float32(k%4/3)), c[k%3].Lerp(c[(k+1)%3], float32(k%2)/2)
			if _, ok := s.Ray(origin, target.Sub(origin).Normalize(), 20); !ok {
				t.Fatalf("a ray from %v escaped at %v", origin, target)
			}
		}
	}
}

func TestActiveEdges(t *testing.T) {
	type tri = [3]geom.Vec3
	v := geom.V
	left := tri{v(0, 0, 0), v(-1, 0, 0), v(0, 0, 1)}
	right := func(y float32) tri { return tri{v(0, 0, 0), v(0, 0, 1), v(1, y, 0)} }
	halves := func(x float32) []tri {
		return []tri{left, {v(0, 0, 0), v(x, 0, 0.5), v(1, 0, 0)}, {v(x, 0, 0.5), v(0, 0, 1), v(1, 0, 0)}}
	}
	cube := must(NewBox(v(1, 1, 1)))
	pair := must(NewCompound([]Child{{Shape: cube}, {Shape: cube, Position: v(2, 0, 0)}}))
	for name, c := range map[string]struct {
		triangles           []tri
		twoSided            bool
		pieces, front, back int
	}{
		"flat":        {[]tri{left, right(0)}, true, 2, 4, 4},
		"gentle":      {[]tri{left, right(-0.03)}, true, 2, 4, 4},
		"ridge":       {[]tri{left, right(-0.1)}, true, 2, 6, 4},
		"valley":      {[]tri{left, right(0.1)}, true, 2, 4, 6},
		"one-sided":   {[]tri{left, right(5)}, false, 2, 4, 0},
		"cube":        {cube.AppendTriangles(nil), false, 12, 24, 0},
		"T-junction":  {halves(0), false, 3, 4, 0},
		"sliver":      {append(halves(1e-6), tri{v(0, 0, 0), v(0, 0, 1), v(1e-6, 0, 0.5)}), false, 3, 4, 0},
		"repeats":     {[]tri{left, {left[1], left[2], left[0]}, right(0), {}, {left[0], left[1], left[1]}}, false, 2, 4, 0},
		"both faces":  {[]tri{left, {left[0], left[2], left[1]}}, false, 2, 6, 0},
		"flush cubes": {pair.AppendTriangles(nil), false, 24, 40, 0},
	} {
		def := soup(c.triangles...)
		def.TwoSided = c.twoSided
		s := must(NewMesh(def))
		for _, s := range []*Shape{s, must(NewScaled(s, v(-2, 2, 2))), must(NewTransformed(s, seeded(6).pose()))} {
			pieces, front, back := s.AppendPieces(nil, everywhere), 0, 0
			for _, p := range pieces {
				front, back = front+bits.OnesCount8(p.ActiveEdges), back+bits.OnesCount8(p.ActiveBack)
			}
			if len(pieces) != c.pieces || front != c.front || back != c.back {
				t.Errorf("%s: %d pieces, %d and %d active; want %d, %d and %d", name, len(pieces), front, back, c.pieces, c.front, c.back)
			}
		}
	}
}

func TestManyThinTrianglesAreASurface(t *testing.T) {
	const n = 100
	var fan [][3]geom.Vec3
	for i := range n {
		fan = append(fan, [3]geom.Vec3{{}, geom.V(float32(i)*1e-5, 0, 1), geom.V(float32(i+1)*1e-5, 0, 1)})
	}
	fan = append(fan, [3]geom.Vec3{{}, geom.V(-1, 0, 1), geom.V(0, 0, 1)})
	if got := len(must(NewMesh(soup(fan...))).AppendPieces(nil, everywhere)); got != n+1 {
		t.Errorf("%d pieces, want %d", got, n+1)
	}
}
