package solid

import (
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestSearchVisitsWhatIsListedUntilItIsStopped(t *testing.T) {
	r, total := seeded(11), 0
	s := must(NewCompound(r.level(80)))
	var search Search
	for k := range 300 {
		box, dir := around(r.vec(-8, 8), r.vec(0.2, 3)), r.vec(-3, 3).Scale(float32(k%2))
		want := s.AppendSweptPieces(nil, box, dir.Scale(2))
		var got []Piece
		search.Each(s, box, dir, 2, func(p *Piece) float32 {
			got = append(got, *p)
			return 2
		})
		visits := 0
		search.Each(s, box, dir, 2, func(*Piece) float32 {
			if visits++; visits == 3 {
				return Stop
			}
			return 2
		})
		if total += len(want); !slices.Equal(got, want) || visits != min(len(want), 3) {
			t.Fatalf("%d pieces are listed, %d visited, and %d before a stop at the third", len(want), len(got), visits)
		}
	}
	if total < 1000 {
		t.Errorf("only %d pieces were met", total)
	}
}

func TestEveryPieceHasItsOwnPath(t *testing.T) {
	s := must(NewCompound(seeded(12).level(40)))
	pieces := s.AppendPieces(nil, everywhere)
	slices.SortFunc(pieces, func(a, b Piece) int { return int(a.Leaf - b.Leaf) })
	var previous []int32
	for _, p := range pieces {
		path := s.AppendPath(nil, p.Leaf)
		if path[0] != p.Part || slices.Compare(previous, path) >= 0 {
			t.Fatalf("leaf %d of child %d has the path %v, after %v", p.Leaf, p.Part, path, previous)
		}
		if center := follow(s, path); !nearVec(center, p.Center, 1e-4) {
			t.Fatalf("the path %v leads to %v, want %v", path, center, p.Center)
		}
		previous = path
	}
	for _, leaf := range []int64{-1, s.pieces} {
		if path := s.AppendPath(nil, leaf); path != nil {
			t.Errorf("leaf %d has the path %v", leaf, path)
		}
	}
}

// follow returns the centroid of the piece at the end of a path, by the shape's description.
func follow(s *Shape, path []int32) geom.Vec3 {
	d := s.Describe()
	switch d.Kind {
	case Heightfield:
		d.Mesh = asMesh(d.Heightfield)
		fallthrough
	case Mesh:
		v, c := d.Mesh.Vertices, d.Mesh.Triangles[path[0]]
		return v[c[0]].Add(v[c[1]]).Add(v[c[2]]).Scale(1.0 / 3)
	case Scaled:
		return follow(d.Children[0].Shape, path).Mul(d.Scale)
	case Compound:
		d.Children, path = d.Children[path[0]:], path[1:]
		fallthrough
	case Transformed:
		c := d.Children[0]
		return c.Rotation.Rotate(follow(c.Shape, path)).Add(c.Position)
	}
	return s.Center()
}
