package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// ball is along X, Y and Z. Its second node has the limits of twist and swing, and a spring and
// friction have a node each.
type ball struct{ plain }

const twistDrive, swingDrive = 0, 1

func (ball) shape(row *kernel.Joint, _ *graph.Linkage) shape {
	s := shape{nodes: 2, drives: 2}
	for _, has := range [...]bool{row.Drive.Spring.Scale > 0, row.Drive.Friction > 0} {
		if has {
			s = shape{s.nodes + 1, s.drives + 3}
		}
	}
	return s
}

// drives returns those of the spring and of friction: three of each, or none.
func (ball) drives(j *joint) (spring, friction []drive) {
	if j.row.Drive.Spring.Scale > 0 {
		return j.drives[2:5], j.drives[5:]
	}
	return nil, j.drives[2:]
}

func (k ball) place(j *joint) {
	// The twist runs on across ±π only near the limits: at a swing of π it can jump by a whole
	// turn, which they must not wind back.
	const overshoot, nearlyOpposed = 1, 0.1
	def, a, b := &j.row.Drive, axisOf(j.frameA), axisOf(j.frameB)
	if j.coordinate = j.angle(); max(j.coordinate-float64(def.Upper), float64(def.Lower)-j.coordinate) >= overshoot {
		j.coordinate = j.wrappedAngle()
	}
	j.nodes[0].pin(j.armA, j.armB)
	j.nodes[1].about(a.Add(b).Scale(1/max(1+a.Dot(b), nearlyOpposed)), b.Cross(a).Normalize(), vec{})
	if _, friction := k.drives(j); len(friction) > 0 {
		if n := &j.nodes[len(j.nodes)-1]; n.lambda != (vec{}) {
			k.steerFriction(j, friction, n.torqueA.Combine(n.lambda))
		}
	}
}

func (k ball) load(j *joint) {
	def, stored, limits := &j.row.Drive, &j.row.Free, &j.nodes[1]
	j.loadLocked(1)
	limits.slack = 0b100
	axis(j.drives).loadLimit(limits, 0, def, stored)
	j.drives[swingDrive].start(limits, 1)
	j.drives[swingDrive].startLimit(float64(stored.SwingLimit), false)
	for i := range j.drives[2:] {
		j.drives[2+i].start(&j.nodes[2+i/3], i%3)
	}
	spring, friction := k.drives(j)
	if len(spring) > 0 {
		k.loadSpring(j, spring)
	}
	if len(friction) > 0 {
		k.steerFriction(j, friction, vec64.From(stored.Friction))
	}
}

func (ball) steerFriction(j *joint, d []drive, torque vec) {
	slip := j.b.likelyTurn.Sub(j.a.likelyTurn)
	u := torque.Unit()
	if torque == (vec{}) {
		u = slip.Unit()
	}
	v, w := tangents(u)
	d[0].node.about(u, v, w)
	steer(d, torque.Length(), float64(j.row.Drive.Friction), slip.Length())
}

// springError is the rotation vector from the spring's target to frame B.
func (ball) springError(j *joint) vec {
	return vec64.From(j.frameB.Mul(j.frameA.Mul(j.row.Drive.TargetRotation).Inverse()).RotationVector())
}

// loadSpring sets the spring's rows for the step. They are the principal axes of the joint's
// mobility, or, if the spring is at its cap, one row along the torque that it asks for.
func (k ball) loadSpring(j *joint, d []drive) {
	def, n := &j.row.Drive, d[0].node
	n.aboutWorld()
	s := freeMobility(n, j.nodes[:1])
	mobility, turn := vec64.Mat{X: s[0], Y: s[1], Z: s[2]}.Eigen()
	var axes block
	setAxes(&axes, turn)
	mobility = mobility.Add(splat(float64(mobility.Largest() * driveGive)))
	own := splat(float64(def.SpringCompliance))
	n.compliance, mobility = mobility.Scale(springCompliance(def)).Add(own), mobility.Add(own)

	torque, limit := vec64.From(j.row.Free.Spring), float64(def.SpringForce)
	across := limit
	if torque.Length() >= limit*(1-1e-6) && mobility.Largest() > 0 {
		off := axes.Times(j.a.likelyTurn.Sub(j.b.likelyTurn).AddScaled(k.springError(j), -float64(def.Spring.Bias)))
		asked := vec{X: off.X / mobility.X, Y: off.Y / mobility.Y, Z: off.Z / mobility.Z}.Unit()
		n.compliance, across = splat(n.compliance.Dot(asked.Mul(asked))), 0
		axes[0] = axes.Combine(asked)
		axes[1], axes[2] = tangents(axes[0])
	}
	n.about(axes[0], axes[1], axes[2])
	torque = axes.Times(torque)
	d[0].setCapped(torque.X, limit)
	d[1].setCapped(torque.Y, across)
	d[2].setCapped(torque.Z, across)
}

func (k ball) aim(j *joint) {
	j.closeGap()
	k.aimLimits(j, bias)
	if spring, _ := k.drives(j); len(spring) > 0 {
		move := spring[0].node.torqueA.Times(k.springError(j)).Scale(-float64(j.row.Drive.Spring.Bias))
		for i := range spring {
			spring[i].aim(move.At(i), move.At(i))
		}
	}
}

// bear adds the stiffness of the torque too, since the axis of a limit moves with both bodies.
func (ball) bear(j *joint) {
	j.bearArms(&j.leverA)
	j.bearTorque()
}

func (j *joint) bearTorque() {
	k := splat(j.twist.Length())
	j.a.stiffness, j.b.stiffness = j.a.stiffness.Add(k), j.b.stiffness.Add(k)
}

func (k ball) hold(j *joint) { k.aimLimits(j, 0) }

func (k ball) aimLimits(j *joint, bias float64) {
	def := &j.row.Drive
	axis(j.drives[:1]).aim(def, j.coordinate, bias, 0)
	q := j.frameA.Inverse().Mul(j.frameB)
	swing := float64(2 * geom.Atan2(geom.V(q.Y, q.Z, 0).Length(), geom.V(q.X, q.W, 0).Length()))
	j.drives[swingDrive].aim(-allowedMove(float64(def.Swing)-swing, bias), far)
	_, friction := k.drives(j)
	for i := range friction {
		friction[i].aim(0, 0)
	}
}

func (k ball) store(j *joint) {
	torqueOf := func(d []drive) geom.Vec3 {
		if len(d) == 0 {
			return geom.Vec3{}
		}
		return narrowVec(d[0].node.torqueA.Combine(d[0].node.lambda))
	}
	j.storeLocked(3)
	j.row.Coordinate = float32(j.coordinate)
	to := &j.row.Free
	spring, friction := k.drives(j)
	to.Limit, to.SwingLimit = narrow(*j.drives[twistDrive].lambda()), narrow(*j.drives[swingDrive].lambda())
	to.Spring, to.Friction = torqueOf(spring), torqueOf(friction)
}
