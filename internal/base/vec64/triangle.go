package vec64

// Triangle is three corners, counter-clockwise from the front.
type Triangle [3]Vec

// Normal returns the normal at a length of twice the area.
func (t *Triangle) Normal() Vec { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

// Center returns the centroid.
func (t *Triangle) Center() Vec { return t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3) }

// DistanceSq returns the square of the distance from p to the triangle, which may have no area.
func (t *Triangle) DistanceSq(p Vec) float64 {
	normal, least := t.Normal(), -1.0
	for i, from := range t {
		edge, d := t[(i+1)%3].Sub(from), p.Sub(from)
		if edge.Cross(d).Dot(normal) > 0 {
			continue
		}
		if along := d.Dot(edge); along > 0 {
			d = d.AddScaled(edge, -min(along/edge.Dot(edge), 1))
		}
		if sq := d.Dot(d); least < 0 || sq < least {
			least = sq
		}
	}
	if least >= 0 {
		return least
	}
	height := p.Sub(t[0]).Dot(normal)
	return height * height / normal.Dot(normal)
}
