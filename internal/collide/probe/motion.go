package probe

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// motion is the path of body b as body a sees it, in the axes that a has at the start. Rates are
// per unit of the sweep's time.
type motion struct {
	offset, move     vec64.Vec // of b's centre of mass from a's
	centerA, centerB geom.Vec3 // each in its shape's frame
	turnA, turnB     geom.Vec3
	angleA, angleB   float32   // the lengths of the turns
	rotation         geom.Quat // b's, at the start
	shape            *solid.Shape

	// The piece of b that is being followed.
	piece *solid.Piece
	arm   geom.Vec3 // from b's centre of mass to the piece's centroid, in b's frame
	child int       // that it belongs to
	inner float32   // that child's inner radius
	reach float32   // of the piece's core from its centroid
	swing float32   // of the core from the line through its centroid along turnB
	orbit float32   // the centroid's speed about b's centre of mass
	spin  float32   // a bound on how fast the core's extent grows in any direction
	drift float32   // a bound on the acceleration that a's turning lends the centroid
	start moment
	// placed is when the pair's mover stands.
	placed struct {
		t        float32
		velocity vec64.Vec
	}
}

// moment is the followed piece at one time, in a's frame.
type moment struct {
	center, velocity vec64.Vec
	rotation         geom.Mat3
}

func (m *motion) set(a, b *Sweep) {
	m.offset = vec64.From(b.From.Position).Sub(vec64.From(a.From.Position))
	m.move = vec64.From(b.Move).Sub(vec64.From(a.Move))
	m.turnA, m.turnB, m.rotation = a.Turn, b.Turn, b.From.Rotation
	if q := a.From.Rotation; q != geom.Identity() {
		toA := vec64.Rotation(q.Inverse())
		m.offset, m.move = toA.MulVec(m.offset), toA.MulVec(m.move)
		m.turnA, m.turnB, m.rotation = q.Unrotate(a.Turn), q.Unrotate(b.Turn), q.Inverse().Mul(m.rotation)
	}
	m.centerA, m.centerB, m.shape = a.LocalCenter, b.LocalCenter, b.Shape
	m.angleA, m.angleB = m.turnA.Length(), m.turnB.Length()
}

// locate takes a point's offset from a's centre of mass, and its velocity, to a's frame at time t.
func (m *motion) locate(t float32, offset, velocity vec64.Vec) (vec64.Vec, vec64.Vec) {
	if m.angleA > 0 {
		back := vec64.Rotation(turned(geom.Identity(), m.turnA, -t))
		offset, velocity = back.MulVec(offset), back.MulVec(velocity.Sub(vec64.From(m.turnA).Cross(offset)))
	}
	return offset.Add(vec64.From(m.centerA)), velocity
}

// at returns the followed piece at time t.
func (m *motion) at(t float32) moment {
	q := turned(m.rotation, m.turnB, t)
	arm := q.Rotate(m.arm)
	offset := m.offset.AddScaled(m.move, float64(t)).Add(vec64.From(arm))
	center, velocity := m.locate(t, offset, m.move.Add(vec64.From(m.turnB.Cross(arm))))
	if m.angleA > 0 {
		q = turned(q, m.turnA, -t)
	}
	return moment{center, velocity, q.Mat3()}
}

// driftOf bounds the Coriolis and centrifugal accelerations, 2ωv + ω²r, of a point that circles
// b's centre of mass at the given distance and speed.
func (m *motion) driftOf(arm, orbit float32) float32 {
	if m.angleA == 0 {
		return 0
	}
	speed := float32(m.move.Length()) + orbit
	distance := float32(max(m.offset.Length(), m.offset.Add(m.move).Length())) + arm
	return float32(m.angleA * (speed + speed + float32(m.angleA*distance)))
}

// path returns a box and a translation of it that cover, until time end, the ball of the given
// radius about b's centre of mass.
func (m *motion) path(radius, end float32) (geom.AABB, geom.Vec3) {
	from, _ := m.locate(0, m.offset, m.move)
	to, _ := m.locate(end, m.offset.AddScaled(m.move, float64(end)), m.move)
	return boxAround(from, splat(radius+bulge(m.driftOf(0, 0), end))), to.Sub(from).Round()
}

// isSlow reports whether a piece of b travels no more than a share of m.inner.
func (m *motion) isSlow(piece *solid.Piece, share float32) bool {
	ball := solid.Envelope{Radius: coreReach(piece) + piece.Radius, Inner: m.inner}
	ball.Center = piece.Center.Sub(m.centerB)
	return share > 0 && isSlow(&ball, m.rotation, m.move.Round(), m.turnB, share)
}

// appendStriking appends the children of b that may strike a. shift runs from b's centre of mass to its shape's.
func (m *motion) appendStriking(dst []int, a *solid.Shape, shift geom.Vec3, safeShare float32) []int {
	// Most children of a long body never come near a's bounds. near holds their arms, if a does not turn.
	near, axes, children := geom.AABB{}.Expand(never), m.rotation.Mat3(), m.shape.Envelopes()
	if m.angleA == 0 {
		from := m.offset.Add(vec64.From(m.centerA))
		travel := float32(m.move.Length()) + float32(m.angleB*(m.shape.Reach()+shift.Length()))
		near = a.LocalBounds().Translate(from.Round().Neg()).Expand(travel + contactMargin + float32(rounding*from.Largest()))
	}
	for i := range children {
		child := &children[i]
		c, r := child.Center.Add(shift), child.Radius
		arm := axes.X.Scale(c.X).AddScaled(axes.Y, c.Y).AddScaled(axes.Z, c.Z)
		if arm.Y-r <= near.Max.Y && arm.Y+r >= near.Min.Y && arm.X-r <= near.Max.X && arm.X+r >= near.Min.X &&
			arm.Z-r <= near.Max.Z && arm.Z+r >= near.Min.Z && m.mayStrike(a, child, arm, safeShare) {
			dst = append(dst, i)
		}
	}
	return dst
}

// mayStrike reports whether a child of b, whose centre is at arm, comes near a and is not slow.
func (m *motion) mayStrike(a *solid.Shape, child *solid.Envelope, arm geom.Vec3, safeShare float32) bool {
	orbit := m.turnB.Cross(arm)
	speed, travel := orbit.Length(), m.move.Round().Add(orbit).Length()
	if travel+float32(m.angleB*(child.Radius+speed)) <= safeShare*child.Inner && safeShare > 0 {
		return false
	}
	from, velocity := m.locate(0, m.offset.Add(vec64.From(arm)), m.move.Add(vec64.From(orbit)))
	// The centre strays from its tangent by at most half its acceleration.
	stray := float32(m.angleB * speed)
	if m.angleA > 0 {
		stray += m.driftOf(arm.Length(), speed)
	}
	return a.MayMeet(boxAround(from.AddScaled(velocity, 0.5), splat(child.Radius+float32(stray/2)+clearance).AddScaled(velocity.Round().Abs(), 0.5)))
}

// bulge bounds how far a path with the given acceleration strays from its chord.
func bulge(acceleration, duration float32) float32 {
	return float32(acceleration * duration * duration / 8)
}

// follow chooses a piece of b, and places it in p at time 0.
func (m *motion) follow(piece *solid.Piece, p *pair) {
	m.piece, m.arm, m.reach = piece, piece.Center.Sub(m.centerB), coreReach(piece)
	if m.shape.IsConvex() {
		m.reach = min(m.reach, max(m.shape.Reach()-piece.Radius, 0))
	}
	m.start = m.at(0)
	p.placeMover(piece, m.start.center, &m.start.rotation)
	m.placed.t, m.placed.velocity = 0, m.start.velocity
	m.orbit = m.turnB.Cross(m.rotation.Rotate(m.arm)).Length()
	m.drift = m.driftOf(m.arm.Length(), m.orbit)

	m.swing = m.reach
	if m.angleB > 0 && m.reach > 0 {
		extent := func(dir geom.Vec3) float32 {
			return max(p.b.CoreSupport(dir).Sub(p.b.Center).Dot(dir), p.b.Center.Sub(p.b.CoreSupport(dir.Neg())).Dot(dir))
		}
		if axis := m.turnB.Normalize(); axis != (geom.Vec3{}) {
			across := axis.Perpendicular()
			m.swing = min(m.reach, geom.V(extent(across), extent(axis.Cross(across)), 0).Length())
		}
	}
	own := float32(m.angleB * m.swing)
	if (piece.Kind == solid.Cylinder || piece.Kind == solid.Capsule || piece.IsTapered()) && piece.Placement != solid.Skewed {
		// Turning about its own axis leaves a wheel where it is.
		own = min(own, float32(m.turnB.Cross(p.b.Basis.Y).Length()*m.reach))
	}
	m.spin = min(own+float32(m.angleA*m.reach), float32(m.turnB.Sub(m.turnA).Length()*m.reach))
}

// coreReach bounds the distance of a piece's core from its centroid.
func coreReach(p *solid.Piece) float32 {
	if p.Placement != solid.Skewed {
		switch p.Kind {
		case solid.Sphere:
			return 0
		case solid.Capsule:
			return p.Half.Y
		case solid.Cylinder:
			return geom.V(p.Half.X, p.Half.Y, 0).Length()
		case solid.Box:
			return p.Half.Length()
		}
	}
	box := p.Bounds()
	return box.Max.Sub(p.Center).Max(p.Center.Sub(box.Min)).Length()
}

// piecePath is like path, for the followed piece and a margin around it. p holds it at time 0.
func (m *motion) piecePath(p *pair, margin, end float32) (geom.AABB, geom.Vec3) {
	radius := m.reach + m.piece.Radius + margin
	stray := bulge(float32(m.angleB*m.orbit)+m.drift, end)
	if arm := m.arm.Length(); m.orbit > 0 && stray > arm+bulge(m.drift, end) {
		return m.path(arm+radius, end)
	}
	box, ball := p.moverBounds(margin+float32(m.spin*end)), boxAround(m.start.center, splat(radius))
	box = geom.AABB{Min: box.Min.Max(ball.Min), Max: box.Max.Min(ball.Max)}
	if m.angleA == 0 && m.arm == (geom.Vec3{}) {
		return box.Expand(stray), m.move.Scale(float64(end)).Round()
	}
	return box.Expand(stray), m.at(end).center.Sub(m.start.center).Round()
}

// rates bounds, along a unit axis fixed in a, how fast the core's extent grows and how fast the
// centroid accelerates.
func (m *motion) rates(axis geom.Vec3) (spin, acceleration float32) {
	if m.angleA > 0 {
		return m.spin, float32(m.angleB*m.orbit) + m.drift
	}
	tilt := axis.Cross(m.turnB).Length()
	return min(m.spin, float32(tilt*m.swing)), float32(tilt * m.orbit)
}

// timeToCover returns the time t at which speed·t + acceleration·t²/2 rises through distance ≥ 0.
func timeToCover(distance, speed, acceleration float32) float32 {
	d, v, a := float64(distance), float64(speed), float64(acceleration)
	root := math.Sqrt(float64(v*v) + float64((a+a)*d))
	switch {
	case v > 0:
		return float32(min((d+d)/(v+root), forever))
	case a > 0:
		return float32(min((root-v)/a, forever))
	}
	return forever
}

// forever is a time that outlasts any sweep.
const forever = 2
