package manifold

import "github.com/archipelago-physics/archipelago/geom"

// keep stores the corners of one clipped polygon, which are distinct already.
func (m *Manifold) keep(points []Point, weld float32) {
	if len(points) > len(m.Points) {
		m.reduce(points, weld)
		return
	}
	m.Count = int32(copy(m.Points[:], points))
}

// Span returns a manifold of the four points that best stand for them all, on a piece of some size.
func Span(normal geom.Vec3, points []Point, size float32) Manifold {
	m := Manifold{Normal: normal}
	m.reduce(points, lesser(maxWeld, float32(weldRatio*size)))
	return m
}

// reduce stores at most four of the points, of which there is at least one: the deepest, the one
// farthest from it, and the two that add most area. Points that add less than weld are left out.
func (m *Manifold) reduce(points []Point, weld float32) {
	// On a level patch the deepest point is noise. A slight slope lets a corner win instead.
	slope := geom.V(3.1e-5, 1.9e-5, 1.3e-5)
	base, first, least := points[0].Position, 0, points[0].Separation
	for i := range points {
		if depth := points[i].Separation + points[i].Position.Sub(base).Dot(slope); depth < least {
			first, least = i, depth
		}
	}
	m.Points[0], m.Count = points[first], 1

	base = points[first].Position
	second, lengthSq := -1, float32(16*weld*weld)
	for i := range points {
		if d := points[i].Position.Sub(base).LengthSq(); d > lengthSq {
			second, lengthSq = i, d
		}
	}
	if second < 0 {
		return
	}
	m.add(&points[second])

	line := points[second].Position.Sub(base)
	sideways, slack := m.Normal.Cross(line), float32(weld*geom.Sqrt(lengthSq))
	left, right, leftmost, rightmost := -1, -1, slack, -slack
	for i := range points {
		if d := points[i].Position.Sub(base).Dot(sideways); d > leftmost {
			left, leftmost = i, d
		} else if d < rightmost {
			right, rightmost = i, d
		}
	}
	switch {
	case left >= 0 && right >= 0:
		m.add(&points[left])
		m.add(&points[right])
	case left >= 0:
		m.add(&points[left])
		m.addBeyond(points, m.Normal, weld)
	case right >= 0:
		m.add(&points[right])
		m.addBeyond(points, m.Normal.Neg(), weld)
	default:
		// All in a row, and the deepest may be in its middle.
		end, farthest := -1, float32(-4*slack)
		for i := range points {
			if d := points[i].Position.Sub(base).Dot(line); d < farthest {
				end, farthest = i, d
			}
		}
		if end >= 0 {
			m.add(&points[end])
		}
	}
}

// addBeyond adds the point that most enlarges m's triangle, which is anticlockwise about up and
// has nothing beyond its first side.
func (m *Manifold) addBeyond(points []Point, up geom.Vec3, weld float32) {
	apex := m.Points[2].Position
	outSecond, outThird := apex.Sub(m.Points[1].Position).Cross(up), m.Points[0].Position.Sub(apex).Cross(up)
	best, area := -1, weld*greater(outSecond.Length(), outThird.Length())
	for i := range points {
		offset := points[i].Position.Sub(apex)
		if d := greater(offset.Dot(outSecond), offset.Dot(outThird)); d > area {
			best, area = i, d
		}
	}
	if best >= 0 {
		m.add(&points[best])
	}
}

func (m *Manifold) add(p *Point) {
	m.Points[m.Count] = *p
	m.Count++
}
