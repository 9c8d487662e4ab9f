package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// maxClipped exceeds a clipped polygon: each side of one face adds at most a corner to the other.
const maxClipped = 4 * solid.MaxFacePoints

// clipPolygon writes the part of a polygon where normal·p ≤ offset, and returns its size. A corner
// within slack of the plane counts as on it, so that flush sides do not split into near twins.
func clipPolygon(to *[maxClipped]geom.Vec3, polygon []geom.Vec3, normal geom.Vec3, offset, slack float32) int {
	if len(polygon) == 0 {
		return 0
	}
	// The index wraps rather than overflows, should rounding make the polygon cross the plane often.
	var count uint
	last := polygon[len(polygon)-1]
	lastOut := normal.Dot(last) - offset
	for _, p := range polygon {
		// Both points are written, and kept by counting: which side a corner is on cannot be predicted.
		out := normal.Dot(p) - offset
		to[count%maxClipped] = last.AddScaled(p.Sub(last), lastOut/(lastOut-out))
		count += oneIf(out > slack)&oneIf(lastOut < -slack) | oneIf(lastOut > slack)&oneIf(out < -slack)
		to[count%maxClipped] = p
		count += 1 - oneIf(out > slack)
		last, lastOut = p, out
	}
	return int(min(count, maxClipped))
}

func oneIf(condition bool) uint {
	if condition {
		return 1
	}
	return 0
}

// clipSegment narrows a segment, or a point, to where normal·p ≤ offset. It returns what is left.
func clipSegment(ends []geom.Vec3, normal geom.Vec3, offset, slack float32) []geom.Vec3 {
	first, last := &ends[0], &ends[len(ends)-1]
	outFirst, outLast := normal.Dot(*first)-offset, normal.Dot(*last)-offset
	if outFirst > outLast {
		first, last, outFirst, outLast = last, first, outLast, outFirst
	}
	switch {
	case outFirst > slack:
		return nil
	case outLast <= slack:
		return ends
	case outFirst >= -slack:
		ends[0] = *first
		return ends[:1]
	}
	*last = first.AddScaled(last.Sub(*first), outFirst/(outFirst-outLast))
	return ends
}

// clipToFace returns the part of incident that lies over the polygon face, looking along the unit
// vector up. It may overwrite a segment or a point.
func (w *Workspace) clipToFace(face []geom.Vec3, up geom.Vec3, incident []geom.Vec3) []geom.Vec3 {
	polygon, spare := len(incident) > 2, 0
	last := face[len(face)-1]
	for _, corner := range face {
		outward := corner.Sub(last).Cross(up)
		offset, slack := outward.Dot(corner), float32(w.weld*outward.Length())
		if polygon {
			to := &w.polygons[spare&1]
			incident = to[:clipPolygon(to, incident, outward, offset, slack)]
			spare++
		} else {
			incident = clipSegment(incident, outward, offset, slack)
		}
		if len(incident) == 0 {
			break
		}
		last = corner
	}
	return incident
}

// overFace returns the near points of incident over face, whose Normal is within steepCos of up.
// radius rounds the incident piece. isB says that the face is B's, so that up points from B to A.
func (w *Workspace) overFace(face, incident *solid.Face, up geom.Vec3, radius float32, isB bool) []Point {
	points, slope := w.clipped[:0], 1/face.Normal.Dot(up)
	for _, p := range w.clipToFace(face.Points[:face.Count], up, incident.Points[:incident.Count]) {
		height := float32(p.Sub(face.Points[0]).Dot(face.Normal) * slope)
		if height-radius < w.margin {
			drop := radius
			if isB {
				drop = height
			}
			points = append(points, Point{p.AddScaled(up, -drop), height - radius})
		}
	}
	return points
}

// alongSegments returns the near ends of the stretch over which b runs beside a, or nothing if the
// two are not nearly parallel.
func (w *Workspace) alongSegments(a, b *segment, normal geom.Vec3, radiusA, radiusB float32) []Point {
	lengthSq, along := a.along.LengthSq(), a.along.Dot(b.along)
	if !(along*along > parallelCos*parallelCos*lengthSq*b.along.LengthSq()) {
		return nil
	}
	start := a.from.Sub(b.from).Dot(a.along)
	first, last := clamp(start/along, 0, 1), clamp((start+lengthSq)/along, 0, 1)
	if span := float32((last - first) * along); span*span <= w.weld*w.weld*lengthSq {
		return nil
	}
	points, radii := w.clipped[:0], radiusA+radiusB
	for _, t := range [2]float32{first, last} {
		p := b.from.AddScaled(b.along, t)
		offset := p.Sub(a.nearest(p))
		// Lines that cross at a slight angle drift apart sideways, where their sides curve away.
		height := offset.Dot(normal)
		height += offset.AddScaled(normal, -height).LengthSq() / (2 * greater(radii, w.size))
		if height-radii < w.margin {
			points = append(points, Point{p.AddScaled(normal, -radiusB), height - radii})
		}
	}
	return points
}
