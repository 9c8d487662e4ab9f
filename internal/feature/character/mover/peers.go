package mover

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// PeerGap returns the gap between a skinned capsule at the origin and another character's capsule.
func PeerGap(skinned *solid.Shape, up geom.Vec3, peer *solid.Shape, pose geom.Pose) float32 {
	half := vec64.From(up.Scale(skinned.Piece().Half.Y))
	bottom, top := peer.Piece().Segment()
	from := vec64.From(pose.Apply(bottom))
	a, b := nearestPoints(half.Scale(-1), half.Scale(2), from, vec64.From(pose.Apply(top)).Sub(from))
	return float32(b.Sub(a).Length()) - skinned.Piece().Radius - peer.Piece().Radius
}

// parting returns the level move that takes the capsule out of its peers, each of which does its
// half. It marks those that no longer block it.
func (m *Mover) parting() (push geom.Vec3) {
	if m.Heaped {
		return m.Scatter
	}
	for i := range m.obstacles {
		o := &m.obstacles[i]
		if o.Role != Peer || !m.mayTouch(i, geom.Vec3{}) {
			continue
		}
		gap := PeerGap(m.Capsule, m.up, o.Shape, o.Pose)
		if gap < -straddle {
			o.Role = Absent
		}
		if gap < -clearance {
			away := m.level(o.Pose.Apply(o.Shape.Center()).Neg())
			if away.Length() < tolerance {
				away = m.Scatter
			}
			push = push.AddScaled(away.Normalize(), (clearance-gap)/2)
		}
	}
	if length := push.Length(); length > m.Parting {
		return push.Scale(m.Parting / length)
	}
	return push
}

// part makes that move. It may lead into other peers, which then give way in their turn.
func (m *Mover) part(at, push geom.Vec3) geom.Vec3 {
	var walls [maxSlides]Touch
	m.amongPeers = true
	at, _ = m.walk(at, push, walls[:0])
	m.amongPeers = false
	return at
}
