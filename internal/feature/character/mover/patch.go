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

// patch is the pieces of an obstacle about a move. They are gathered once, and serve all its casts.
type patch struct {
	// within holds the places of the capsule's centre from which it may touch the obstacle, and region
	// those that the pieces serve.
	within, region geom.AABB
	first, end     int
	capsule        capsule
	gathered       bool
	// general is set for an obstacle that package probe must deal with, and oneSided if a piece is.
	general, oneSided bool
}

// local takes a place or a direction to an obstacle's axes.
func (o *Obstacle) local(v geom.Vec3) vec64.Vec {
	if !o.isTurned() {
		return vec64.From(v)
	}
	return vec64.From(o.Pose.Rotation.Unrotate(v))
}

func (o *Obstacle) isTurned() bool { return o.Pose.Rotation != geom.Identity() }

// piecesAbout returns the pieces that the capsule may meet while its centre is within a box. It
// reports false for an obstacle that has some there that are not plain, or too many.
func (m *Mover) piecesAbout(obstacle int, way *geom.AABB) ([]piece, bool) {
	p := &m.patches[obstacle]
	if !p.general && (!p.gathered || !p.region.Contains(*way)) {
		if !p.gathered {
			p.region = m.likely
		}
		p.region, p.gathered = p.region.Union(*way), true
		m.gatherPatch(&m.obstacles[obstacle], p)
	}
	return m.pieces[p.first:p.end], !p.general
}

func (m *Mover) gatherPatch(o *Obstacle, p *patch) {
	origin := o.local(o.Pose.Position.Neg())
	p.capsule = capsule{o.local(m.up.Scale(m.tall - m.radius)), float64(m.radius)}
	p.first = len(m.pieces)
	add := func(from *solid.Piece) float32 {
		n := len(m.pieces)
		if p.general = !isPlain(from) || n-p.first == mostPieces; p.general {
			m.pieces = m.pieces[:p.first]
			return solid.Stop
		}
		m.pieces = buffer.Reserve(m.pieces, n+1)[:n+1]
		m.pieces[n].set(from, origin, &p.capsule)
		p.oneSided = p.oneSided || m.pieces[n].oneSided
		return 0
	}
	if o.Shape.IsConvex() {
		add(o.Shape.Piece())
		p.region = p.region.Union(p.within)
	} else {
		box := geom.AABB{Min: p.region.Min.Sub(m.extent), Max: p.region.Max.Add(m.extent)}
		if o.isTurned() {
			box = box.Transform(o.Pose.Inverse())
		} else {
			box = box.Translate(o.Pose.Position.Neg())
		}
		m.search.EachNear(o.Shape, box, add)
	}
	if p.end = len(m.pieces); p.oneSided {
		m.markPassed(m.pieces[p.first:], &p.capsule, o.local(o.Travel))
	}
}

// markPassed marks the one-sided triangles that the capsule straddles at its start, having come from
// behind, and the rest of their surface. They hold it only once its feet are through.
func (m *Mover) markPassed(pieces []piece, c *capsule, start vec64.Vec) {
	const sameSurfaceCos = 0.7
	var through vec64.Vec
	var n nearest
	for i := range pieces {
		if p := &pieces[i]; p.oneSided && (m.Passing || !p.faces(start)) {
			if p.triangle.find(c, start, &n); n.gap < -straddle {
				p.passed, through = true, p.triangle.normal
			}
		}
	}
	for i := 0; i < len(pieces) && m.Passing; i++ {
		p := &pieces[i]
		p.passed = p.passed || p.oneSided && p.leastGap(start) < -straddle && p.triangle.normal.Dot(through) > sameSurfaceCos
	}
}

// isPassing reports whether the capsule is partly through a one-sided triangle, from behind.
func (m *Mover) isPassing(at geom.Vec3) bool {
	var n nearest
	for i := range m.obstacles {
		if m.obstacles[i].Shape.IsConvex() || !m.mayTouch(i, at) {
			continue
		}
		pieces, _ := m.piecesAbout(i, &geom.AABB{Min: at, Max: at})
		place := m.obstacles[i].local(at)
		for k := range pieces {
			if p := &pieces[k]; p.passed || !p.faces(place) {
				if p.triangle.find(&m.patches[i].capsule, place, &n); n.gap < -straddle {
					return true
				}
			}
		}
	}
	return false
}

// castPatch is cast for an obstacle's pieces, into which the skin may sink by depth.
func (m *Mover) castPatch(obstacle int, pieces []piece, from, dir geom.Vec3, depth, limit float32, hit *Touch) (float32, bool) {
	o, c := &m.obstacles[obstacle], &m.patches[obstacle].capsule
	start, along, sunk, reach := o.local(from), o.local(dir), float64(depth), float64(limit)
	var first *piece
	var n, best nearest
	try := func(p *piece) {
		if distance, ok := p.cast(c, start, along, sunk, reach, &n); ok && distance < reach {
			reach, first, best = distance, p, n
		}
	}
	mayMeet := func(p *piece) bool {
		gap := p.leastGap(start) + sunk
		return (gap <= 0 || gap+float64(reach*p.axis.Dot(along)) <= 0) && !p.passed && p.faces(start)
	}
	// The one that it would sink into deepest goes first, since its hit rules out most of the others.
	likeliest, deepest, end := -1, 0.0, start.AddScaled(along, reach)
	for i := 0; i < len(pieces) && len(pieces) > 2; i++ {
		if gap := pieces[i].leastGap(end); gap < deepest && mayMeet(&pieces[i]) {
			likeliest, deepest = i, gap
		}
	}
	if likeliest >= 0 {
		try(&pieces[likeliest])
	}
	for i := range pieces {
		if i != likeliest && mayMeet(&pieces[i]) {
			try(&pieces[i])
		}
	}
	if first != nil {
		*hit = o.touchOf(obstacle, first, &best)
	}
	return float32(reach), first != nil
}

// eachOnPatch is EachContact for an obstacle's pieces.
func (m *Mover) eachOnPatch(obstacle int, pieces []piece, at geom.Vec3, margin float32, visit func(Touch)) {
	o, c := &m.obstacles[obstacle], &m.patches[obstacle].capsule
	place := o.local(at)
	var n nearest
	for i := range pieces {
		if p := &pieces[i]; p.leastGap(place) < float64(margin) && !p.passed && p.faces(place) {
			if p.measure(c, place, &n); n.gap < float64(margin) && !p.isSeam(place, &n) {
				visit(o.touchOf(obstacle, p, &n))
			}
		}
	}
}

func (o *Obstacle) touchOf(index int, p *piece, n *nearest) Touch {
	t := Touch{
		Obstacle: index, Point: n.point.Round(), Normal: n.normal.Round(),
		Gap: float32(n.gap), Part: p.part, Material: p.material, Leaf: p.leaf, onFace: n.edge == onFace,
	}
	if o.isTurned() {
		t.Point, t.Normal = o.Pose.Rotation.Rotate(t.Point), o.Pose.Rotation.Rotate(t.Normal)
	}
	return t
}
