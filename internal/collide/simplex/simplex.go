package simplex

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Simplex is a point, segment, triangle or tetrahedron within B − A.
type Simplex struct {
	Vertices [4]Vertex
	Count    int
	Nearest  vec64.Vec // the point nearest the origin, as of the last Reduce
	weights  [4]float64
}

// Push adds a vertex and reports whether it is new. The simplex must have room.
func (s *Simplex) Push(v *Vertex) bool {
	for i := range s.Count {
		if s.Vertices[i].W == v.W {
			return false
		}
	}
	s.Vertices[s.Count] = *v
	s.Count++
	return true
}

// Points returns the points of A and B whose difference is Nearest.
func (s *Simplex) Points() (a, b vec64.Vec) {
	for i := range s.Count {
		a = a.AddScaled(vec64.From(s.Vertices[i].A), s.weights[i])
		b = b.AddScaled(vec64.From(s.Vertices[i].B), s.weights[i])
	}
	return a, b
}

// blend is a point of the simplex with its barycentric weights.
type blend struct {
	point    vec64.Vec
	lengthSq float64
	weights  [4]float64
}

// Reduce finds Nearest and drops the vertices that do not carry it. Four vertices remain only if
// they enclose the origin.
func (s *Simplex) Reduce() {
	best := blend{point: s.Vertices[0].W, lengthSq: math.MaxFloat64, weights: [4]float64{1}}
	switch s.Count {
	case 2:
		s.trySegment(&best, 0, 1)
	case 3:
		s.tryTriangle(&best, 0, 1, 2)
	case 4:
		s.tryTetrahedron(&best)
	}
	kept := 0
	for i := range s.Count {
		if best.weights[i] > 0 {
			s.Vertices[kept], s.weights[kept] = s.Vertices[i], best.weights[i]
			kept++
		}
	}
	s.Count, s.Nearest = kept, best.point
}

// offer takes point if it is the nearest so far, and leaves its weights for the caller to fill.
func (b *blend) offer(point vec64.Vec) bool {
	lengthSq := point.Dot(point)
	if !(lengthSq < b.lengthSq) {
		return false
	}
	b.point, b.lengthSq, b.weights = point, lengthSq, [4]float64{}
	return true
}

func (s *Simplex) trySegment(best *blend, i, j int) {
	a, b := s.Vertices[i].W, s.Vertices[j].W
	edge := b.Sub(a)
	wa, wb := b.Dot(edge), -a.Dot(edge)
	switch {
	case wb <= 0:
		if best.offer(a) {
			best.weights[i] = 1
		}
	case wa <= 0:
		if best.offer(b) {
			best.weights[j] = 1
		}
	default:
		t := wb / (wa + wb)
		if best.offer(a.AddScaled(edge, t)) {
			best.weights[i], best.weights[j] = 1-t, t
		}
	}
}

// flatSq is the squared sine of the angle under which a simplex counts as collapsed.
const flatSq = 1e-24

func (s *Simplex) tryTriangle(best *blend, i, j, k int) {
	a, b, c := s.Vertices[i].W, s.Vertices[j].W, s.Vertices[k].W
	ab, ac := b.Sub(a), c.Sub(a)
	normal := ab.Cross(ac)
	areaSq := normal.Dot(normal)
	across := a.Cross(normal)
	wb, wc := ac.Dot(across), -ab.Dot(across)
	wa := areaSq - wb - wc
	flat := areaSq <= flatSq*ab.Dot(ab)*ac.Dot(ac)
	if wa > 0 && wb > 0 && wc > 0 && !flat {
		// Along the normal, rather than by the weights, so that a tiny distance keeps its direction.
		inverse := 1 / areaSq
		if best.offer(normal.Scale(normal.Dot(a) * inverse)) {
			best.weights[i], best.weights[j], best.weights[k] = wa*inverse, wb*inverse, wc*inverse
		}
		return
	}
	if wa <= 0 || flat {
		s.trySegment(best, j, k)
	}
	if wb <= 0 || flat {
		s.trySegment(best, i, k)
	}
	if wc <= 0 || flat {
		s.trySegment(best, i, j)
	}
}

func (s *Simplex) tryTetrahedron(best *blend) {
	a := s.Vertices[0].W
	ab, ac, ad := s.Vertices[1].W.Sub(a), s.Vertices[2].W.Sub(a), s.Vertices[3].W.Sub(a)
	normal := ab.Cross(ac)
	volume := normal.Dot(ad)
	var wa, wb, wc, wd float64
	if volume*volume > flatSq*ab.Dot(ab)*ac.Dot(ac)*ad.Dot(ad) {
		inverse, across := 1/volume, a.Cross(ad)
		wb, wc = float64(ac.Dot(across)*inverse), float64(-ab.Dot(across)*inverse)
		wd = float64(-normal.Dot(a) * inverse)
		wa = 1 - wb - wc - wd
	}
	if wa > 0 && wb > 0 && wc > 0 && wd > 0 {
		best.point, best.weights = vec64.Vec{}, [4]float64{wa, wb, wc, wd}
		return
	}
	if wa <= 0 {
		s.tryTriangle(best, 1, 2, 3)
	}
	if wb <= 0 {
		s.tryTriangle(best, 0, 2, 3)
	}
	if wc <= 0 {
		s.tryTriangle(best, 0, 1, 3)
	}
	if wd <= 0 {
		s.tryTriangle(best, 0, 1, 2)
	}
}
