package decompose

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

const (
	leafSize = 4
	// maxLeaves ends a search among triangles whose boxes all overlap. Its answer is then too great.
	maxLeaves = 1024
)

// tree finds the distance to the mesh. Node i has the children 2i and 2i+1, which halve its triangles.
// Unlike the queries of a mesh shape it sees slivers, and stops as soon as the answer is near enough.
type tree struct {
	triangles [][3]geom.Vec3
	boxes     []geom.AABB
	visited   int64 // leaves, by all searches
}

func newTree(p *part) tree {
	t := tree{triangles: make([][3]geom.Vec3, len(p.triangles)), boxes: make([]geom.AABB, len(p.triangles)+2)}
	for i, tri := range p.triangles {
		t.triangles[i] = [3]geom.Vec3{p.vertices[tri.corners[0]], p.vertices[tri.corners[1]], p.vertices[tri.corners[2]]}
	}
	t.build(1, t.triangles)
	return t
}

func (t *tree) build(node int, triangles [][3]geom.Vec3) {
	box, centers := pointset.Bounds(triangles[0][:]), geom.AABB{}
	for i := range triangles {
		own := pointset.Bounds(triangles[i][:])
		center := geom.AABB{Min: own.Center(), Max: own.Center()}
		if box = box.Union(own); i == 0 {
			centers = center
		}
		centers = centers.Union(center)
	}
	if t.boxes[node] = box; len(triangles) <= leafSize {
		return
	}
	axis, extent := 0, centers.HalfExtents()
	for other := range 3 {
		if extent.At(other) > extent.At(axis) {
			axis = other
		}
	}
	key := func(c *[3]geom.Vec3) float32 { return c[0].At(axis) + c[1].At(axis) + c[2].At(axis) }
	slices.SortFunc(triangles, func(a, b [3]geom.Vec3) int {
		if order := cmp.Compare(key(&a), key(&b)); order != 0 {
			return order
		}
		// A total order, so that the result does not hang on how the library sorts.
		return slices.CompareFunc(a[:], b[:], func(u, v geom.Vec3) int {
			return cmp.Or(cmp.Compare(u.X, v.X), cmp.Compare(u.Y, v.Y), cmp.Compare(u.Z, v.Z))
		})
	})
	t.build(2*node, triangles[:len(triangles)/2])
	t.build(2*node+1, triangles[len(triangles)/2:])
}

// query is a search for the triangle nearest to a point, in squares of distances.
type query struct {
	point       vec64.Vec
	best, floor float64
	nearest     *[3]geom.Vec3
	leaves      int // that it may still visit
}

// distance returns that from p to the mesh, up to 3% too great, and the triangle at that distance,
// which is a good guess for a point nearby. Below floor it may return any up to floor.
func (t *tree) distance(p vec64.Vec, floor float64, guess *[3]geom.Vec3) (float64, *[3]geom.Vec3) {
	q := query{point: p, best: math.Inf(1), floor: float64(floor * floor), leaves: maxLeaves}
	if guess != nil {
		q.try(guess)
	}
	if q.best > q.floor {
		t.search(&q, 1, t.triangles)
	}
	return math.Sqrt(q.best), q.nearest
}

func (q *query) try(c *[3]geom.Vec3) {
	corners := vec64.Triangle{vec64.From(c[0]), vec64.From(c[1]), vec64.From(c[2])}
	if sq := corners.DistanceSq(q.point); sq < q.best {
		q.best, q.nearest = sq, c
	}
}

func (t *tree) search(q *query, node int, triangles [][3]geom.Vec3) {
	if len(triangles) <= leafSize {
		for i := range triangles {
			q.try(&triangles[i])
		}
		q.leaves--
		t.visited++
		return
	}
	halves := [2][][3]geom.Vec3{triangles[:len(triangles)/2], triangles[len(triangles)/2:]}
	gaps, first := [2]float32{t.gap(2*node, q.point.Round()), t.gap(2*node+1, q.point.Round())}, 0
	if gaps[1] < gaps[0] {
		first = 1
	}
	for _, side := range [...]int{first, 1 - first} {
		if q.leaves > 0 && q.best > q.floor && float64(gaps[side]) < 0.95*q.best {
			t.search(q, 2*node+side, halves[side])
		}
	}
}

func (t *tree) gap(node int, p geom.Vec3) float32 {
	return p.Max(t.boxes[node].Min).Min(t.boxes[node].Max).Sub(p).LengthSq()
}
