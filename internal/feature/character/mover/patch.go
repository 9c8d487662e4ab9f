package mover

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

const (
	// mostPieces is how many pieces of one obstacle a move may hold at once.
	mostPieces = 1024
	// straddle is the overlap, in m, beyond which a capsule is partly through a one-sided triangle.
	straddle = 3 * Skin
)

// patch is the triangles of an obstacle about a move. They are gathered once, and serve all its casts.
type patch struct {
	// region holds the places of the capsule's centre that they serve.
	region     geom.AABB
	first, end int
	capsule    capsule
	gathered   bool
	// general is set for an obstacle that package probe must deal with.
	general bool
}

// local takes a place or a direction to an obstacle's axes.
func (o *Obstacle) local(v geom.Vec3) vec64.Vec { return vec64.From(o.Pose.Rotation.Unrotate(v)) }

// trianglesAbout returns the triangles that the capsule may meet while its centre is within a box.
// It reports false for an obstacle that has other pieces there, or too many.
func (m *Mover) trianglesAbout(obstacle int, way geom.AABB) ([]triangle, bool) {
	p := &m.patches[obstacle]
	if !p.general && (!p.gathered || !p.region.Contains(way)) {
		if !p.gathered {
			p.region = m.likely
		}
		p.region, p.gathered = p.region.Union(way), true
		m.gatherPatch(&m.obstacles[obstacle], p)
	}
	return m.triangles[p.first:p.end], !p.general
}

func (m *Mover) gatherPatch(o *Obstacle, p *patch) {
	frame := o.Pose.Inverse()
	box := geom.AABB{Min: p.region.Min.Sub(m.extent), Max: p.region.Max.Add(m.extent)}.Transform(frame)
	origin := vec64.From(frame.Position)
	p.capsule = capsule{o.local(m.up.Scale(m.tall - m.radius)), float64(m.radius)}
	p.first = len(m.triangles)
	m.search.Each(o.Shape, box, geom.Vec3{}, 0, func(piece *solid.Piece) float32 {
		n := len(m.triangles)
		if p.general = piece.Kind != solid.Triangle || n-p.first == mostPieces; p.general {
			m.triangles = m.triangles[:p.first]
			return solid.Stop
		}
		m.triangles = buffer.Reserve(m.triangles, n+1)[:n+1]
		m.triangles[n].set(piece, origin, &p.capsule)
		return 0
	})
	p.end = len(m.triangles)
	m.markPassed(m.triangles[p.first:], &p.capsule, o.local(o.Travel))
}

// markPassed marks the one-sided triangles that the capsule straddles at its start, having come from
// behind, and the rest of their surface. They hold it only once its feet are through.
func (m *Mover) markPassed(triangles []triangle, c *capsule, start vec64.Vec) {
	const sameSurfaceCos = 0.7
	var through vec64.Vec
	var n nearest
	for i := range triangles {
		if t := &triangles[i]; !t.twoSided && (m.Passing || !t.faces(start)) {
			if t.find(c, start, &n); n.gap < -straddle {
				t.passed, through = true, t.normal
			}
		}
	}
	for i := 0; i < len(triangles) && m.Passing; i++ {
		t := &triangles[i]
		t.passed = t.passed || !t.twoSided && t.leastGap(start) < -straddle && t.normal.Dot(through) > sameSurfaceCos
	}
}

// isPassing reports whether the capsule is partly through a one-sided triangle, from behind.
func (m *Mover) isPassing(at geom.Vec3) bool {
	var n nearest
	for i := range m.obstacles {
		if m.patches[i].general || !m.mayTouch(i, at) {
			continue
		}
		triangles, _ := m.trianglesAbout(i, geom.AABB{Min: at, Max: at})
		p := m.obstacles[i].local(at)
		for k := range triangles {
			if t := &triangles[k]; t.passed || !t.faces(p) {
				if t.find(&m.patches[i].capsule, p, &n); n.gap < -straddle {
					return true
				}
			}
		}
	}
	return false
}

// castPatch is cast for an obstacle's triangles.
func (m *Mover) castPatch(obstacle int, triangles []triangle, from, dir geom.Vec3, limit float32, hit *Touch) (float32, bool) {
	o, c := &m.obstacles[obstacle], &m.patches[obstacle].capsule
	p, d, reach := o.local(from), o.local(dir), float64(limit)
	var first *triangle
	var n, best nearest
	for i := range triangles {
		t := &triangles[i]
		if gap := t.leastGap(p); t.passed || gap > 0 && gap+float64(reach*t.axis.Dot(d)) > 0 || !t.faces(p) {
			continue
		}
		if distance, ok := t.cast(c, p, d, reach, &n); ok && distance < reach {
			reach, first, best = distance, t, n
		}
	}
	if first != nil {
		*hit = o.touchOf(obstacle, first, &best)
	}
	return float32(reach), first != nil
}

// eachOnPatch is eachContact for an obstacle's triangles.
func (m *Mover) eachOnPatch(obstacle int, triangles []triangle, at geom.Vec3, margin float32, visit func(Touch)) {
	o, c := &m.obstacles[obstacle], &m.patches[obstacle].capsule
	p := o.local(at)
	var n nearest
	for i := range triangles {
		if t := &triangles[i]; !t.passed && t.leastGap(p) < float64(margin) && t.faces(p) {
			if t.measure(c, p, &n); n.gap < float64(margin) && !t.isSeam(&n) {
				visit(o.touchOf(obstacle, t, &n))
			}
		}
	}
}

func (o *Obstacle) touchOf(index int, t *triangle, n *nearest) Touch {
	return Touch{
		Obstacle: index, Point: o.Pose.Rotation.Rotate(n.point.Round()), Normal: o.Pose.Rotation.Rotate(n.normal.Round()),
		Gap: float32(n.gap), Part: t.part, Material: t.material, Leaf: t.leaf, onFace: n.edge == inside,
	}
}
