package solid

import (
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

// level returns children of every kind: convex, decorated, surfaces and compounds.
func (r random) level(n int) []Child {
	children := make([]Child, n)
	for i := range children {
		s, pose := r.convex(i), r.pose()
		switch i % 13 {
		case 10:
			def := asMesh(r.terrain(4))
			def.Triangles[3], def.Triangles[7] = def.Triangles[20], [3]int32{1, 1, 2}
			s = must(NewScaled(must(NewMesh(def)), r.scale()))
		case 11:
			s = must(NewHeightfield(r.terrain(5)))
		case 12:
			s = must(NewScaled(must(NewCompound(r.level(12))), r.scale().Scale(0.3)))
		}
		children[i] = Child{s, pose.Position.Scale(8), pose.Rotation}
	}
	return children
}

func TestCompoundMatchesItsChildren(t *testing.T) {
	r, hits := seeded(7), 0
	children := r.level(80)
	s := must(NewCompound(children))
	if _, ok := s.Mass(); ok || s.InnerRadius() != 0 || s.IsConvex() {
		t.Error("a compound that holds meshes passes for a solid")
	}
	all := s.AppendPieces(nil, everywhere)
	for _, p := range all {
		dir := r.unit()
		if point := p.Support(dir); !s.LocalBounds().Contains(geom.AABB{Min: point, Max: point}) ||
			point.Length() > s.Reach()+1e-4 || point.Sub(s.Support(dir)).Dot(dir) > 1e-4 {
			t.Fatalf("child %d reaches %v, outside the compound", p.Part, point)
		}
	}
	for k := range 600 {
		origin, dir := r.vec(-9, 9), r.unit()
		want := RayHit{Distance: 30, Part: -1}
		for i, c := range children {
			pose := geom.Pose{Position: c.Position, Rotation: c.Rotation}
			if hit, ok := c.Shape.Ray(pose.Unapply(origin), c.Rotation.Unrotate(dir), want.Distance); ok {
				want = RayHit{hit.Distance, c.Rotation.Rotate(hit.Normal), int32(i), hit.Material, 0}
			}
		}
		got, ok := s.Ray(origin, dir, 30)
		if ok != (want.Part >= 0) || ok && (got.Part != want.Part || got.Material != want.Material ||
			!near(got.Distance, want.Distance, 1e-3) || !nearVec(got.Normal, want.Normal, 1e-3)) {
			t.Fatalf("the ray gave %+v, want %+v", got, want)
		}
		if ok {
			hits++
		}
		box, move := around(origin, r.vec(0.2, 2)), r.vec(-6, 6).Scale(float32(k%2))
		found := s.AppendSweptPieces(nil, box, move)
		for _, p := range all {
			point, listed := p.Support(origin.Sub(p.Center)), slices.Contains(found, p)
			if !listed && sweepMeets(box, move, geom.AABB{Min: point, Max: point}) || listed && !sweepMeets(box, move, p.Bounds()) {
				t.Fatalf("a piece of child %d is listed: %v, wrongly", p.Part, listed)
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d rays hit", hits)
	}
}

func rebuild(s *Shape) *Shape {
	d := s.Describe()
	for i := range d.Children {
		d.Children[i].Shape = rebuild(d.Children[i].Shape)
	}
	return must(Build(d))
}

func TestDescribeAndBuildGiveTheSameBits(t *testing.T) {
	r := seeded(8)
	children := r.level(40)
	for i, c := range append(children, Child{Shape: must(NewCompound(children[:9]))}) {
		a, b := c.Shape, rebuild(c.Shape)
		if a.kind != b.kind || a.mass != b.mass || a.bounds != b.bounds || a.reach != b.reach || a.innerRadius != b.innerRadius ||
			!slices.Equal(a.AppendTriangles(nil), b.AppendTriangles(nil)) ||
			!slices.EqualFunc(a.AppendPieces(nil, everywhere), b.AppendPieces(nil, everywhere), func(p, q Piece) bool {
				p.Hull = q.Hull
				return p == q
			}) {
			t.Errorf("shape %d, of kind %d, changed", i, a.kind)
		}
	}
	for _, d := range []Description{{Kind: Triangle}, {Kind: Scaled}, {Kind: Transformed}} {
		if _, err := Build(d); err == nil {
			t.Errorf("%+v was built", d)
		}
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	r := seeded(9)
	s := must(NewCompound(r.level(40)))
	pieces := s.AppendPieces(nil, everywhere)
	var face Face
	if n := testing.AllocsPerRun(20, func() {
		dir := r.unit()
		s.Ray(r.vec(-8, 8), dir, 30)
		s.Bounds(r.pose())
		s.Support(dir)
		pieces = s.AppendSweptPieces(pieces[:0], geom.AABB{}.Expand(5), dir)
		pieces = s.AppendPieces(pieces[:0], everywhere)
		for i := range pieces {
			pieces[i].Face(dir, &face)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
