package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// tracker is the simplex of refine. Its target is always outside B − A, so unlike that of package
// simplex it never needs a tetrahedron, and it knows its corners by name.
type tracker struct {
	corners [4]corner
	count   int
	target  vec64.Vec

	// The point nearest the target: its offset from it, the corners that carry it and their weights.
	offset   vec64.Vec
	lengthSq float64
	carriers [3]uint8
	carried  int
	weights  [3]float64
}

// A cache holds up to three corners of each piece at ten bits each, and their number.
const (
	indexBits = 10
	indexMask = 1<<indexBits - 1
)

func cachedCorners(cache *Cache) int { return int(cache.Features[0] >> (3 * indexBits)) }

func (t *tracker) remember(cache *Cache) {
	var a, b uint32
	for _, c := range t.corners[:t.count] {
		a, b = a<<indexBits|c.a&indexMask, b<<indexBits|c.b&indexMask
	}
	cache.Features = [2]uint32{a | uint32(t.count)<<(3*indexBits), b}
}

func (t *tracker) recall(a, b *solid.Piece, cache *Cache) {
	indicesA, indicesB := cache.Features[0], cache.Features[1]
	t.count = cachedCorners(cache)
	for i := range t.count {
		t.corners[i].set(a, b, indicesA&indexMask, indicesB&indexMask)
		indicesA, indicesB = indicesA>>indexBits, indicesB>>indexBits
	}
}

// faceNormal returns the normal of the three corners if it is near guess, and otherwise guess.
func (t *tracker) faceNormal(guess vec64.Vec) (vec64.Vec, bool) {
	a := t.corners[0].at
	normal := t.corners[1].at.Sub(a).Cross(t.corners[2].at.Sub(a))
	length, along := normal.Length(), normal.Dot(guess)
	if !(math.Abs(along) > cornerCos*length) {
		return guess, false
	}
	return normal.Scale(math.Copysign(1/length, along)), true
}

func (t *tracker) holds(c *corner) bool {
	for i := range t.count {
		if t.corners[i].a == c.a && t.corners[i].b == c.b {
			return true
		}
	}
	return false
}

// chase adds a corner, if there is one, keeps the corners that carry the point nearest to target,
// and returns the direction from target to that point.
func (t *tracker) chase(target vec64.Vec, c *corner) vec64.Vec {
	if c != nil && !t.holds(c) {
		t.corners[t.count] = *c
		t.count++
	}
	t.target, t.lengthSq = target, math.MaxFloat64
	t.carriers[0], t.carried = 0, 1
	switch t.count {
	case 1:
		t.offset, t.weights[0] = t.corners[0].at.Sub(target), 1
	case 2:
		t.trySegment(0, 1)
	case 3:
		t.tryTriangle(0, 1, 2)
	default:
		t.tryTetrahedron()
	}
	// Carriers are in rising order, so none is overwritten before it is read.
	for i, from := range t.carriers[:t.carried] {
		t.corners[i] = t.corners[from&3]
	}
	t.count = t.carried
	return t.offset.Unit()
}

func (t *tracker) trySegment(i, j uint8) {
	a := t.corners[i&3].at.Sub(t.target)
	edge := t.corners[j&3].at.Sub(t.corners[i&3].at)
	along, lengthSq := -a.Dot(edge), edge.Dot(edge)
	carried, weight := 1, 0.0
	switch {
	case along <= 0:
	case along >= lengthSq:
		a, i = a.AddScaled(edge, 1), j
	default:
		carried, weight = 2, along/lengthSq
		a = a.AddScaled(edge, weight)
	}
	if distanceSq := a.Dot(a); distanceSq < t.lengthSq {
		t.offset, t.lengthSq, t.carried = a, distanceSq, carried
		t.carriers[0], t.carriers[1], t.weights[0], t.weights[1] = i, j, 1-weight, weight
	}
}

func (t *tracker) tryTriangle(i, j, k uint8) {
	a := t.corners[i&3].at
	ab, ac := t.corners[j&3].at.Sub(a), t.corners[k&3].at.Sub(a)
	a = a.Sub(t.target)
	normal := ab.Cross(ac)
	areaSq, across := normal.Dot(normal), a.Cross(normal)
	wb, wc := ac.Dot(across), -ab.Dot(across)
	wa := areaSq - wb - wc
	if wa > 0 && wb > 0 && wc > 0 {
		inverse, height := 1/areaSq, normal.Dot(a)
		if distanceSq := height * height * inverse; distanceSq < t.lengthSq {
			t.offset, t.lengthSq, t.carried = normal.Scale(height*inverse), distanceSq, 3
			t.carriers[0], t.carriers[1], t.carriers[2] = i, j, k
			t.weights[0], t.weights[1], t.weights[2] = wa*inverse, wb*inverse, wc*inverse
		}
		return
	}
	if wa <= 0 {
		t.trySegment(j, k)
	}
	if wb <= 0 {
		t.trySegment(i, k)
	}
	if wc <= 0 {
		t.trySegment(i, j)
	}
}

// tryTetrahedron tries the faces that the target can see.
func (t *tracker) tryTetrahedron() {
	d := t.corners[3].at
	da, db, dc, to := t.corners[0].at.Sub(d), t.corners[1].at.Sub(d), t.corners[2].at.Sub(d), t.target.Sub(d)
	normal, across := da.Cross(db), dc.Cross(to)
	volume := normal.Dot(dc)
	// The target's barycentric weights, times the volume squared.
	wa, wb, wc := float64(db.Dot(across)*volume), float64(-da.Dot(across)*volume), float64(normal.Dot(to)*volume)
	if wa <= 0 {
		t.tryTriangle(1, 2, 3)
	}
	if wb <= 0 {
		t.tryTriangle(0, 2, 3)
	}
	if wc <= 0 {
		t.tryTriangle(0, 1, 3)
	}
	if wa+wb+wc >= volume*volume {
		t.tryTriangle(0, 1, 2)
	}
}

// covers reports whether a point in the plane of the three corners lies between them, and if so
// makes the weights that point's.
func (t *tracker) covers(point vec64.Vec) bool {
	a := t.corners[0].at
	ab, ac := t.corners[1].at.Sub(a), t.corners[2].at.Sub(a)
	normal := ab.Cross(ac)
	across := a.Sub(point).Cross(normal).Scale(1 / normal.Dot(normal))
	wb, wc := ac.Dot(across), -ab.Dot(across)
	if !(wb >= 0 && wc >= 0 && wb+wc <= 1) {
		return false
	}
	t.weights = [3]float64{1 - wb - wc, wb, wc}
	return true
}

// pointOfB returns the point of b that the weights describe.
func (t *tracker) pointOfB(b *solid.Piece) geom.Vec3 {
	var sum vec64.Vec
	for i := range t.count {
		sum = sum.AddScaled(vec64.From(cornerOf(b, t.corners[i].b)), t.weights[i])
	}
	return sum.Round()
}
