package components

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/geom"
)

// Joint ties body B to body A, or to the world if A is the zero entity. It may stand on an entity
// of its own or on any other. For a [Gear], A and B are the entities of the two joints that it couples.
type Joint struct {
	A, B ecs.Entity
	JointDef
	// Broken is set when the joint breaks or loses one of its bodies. A broken joint does nothing;
	// clear the flag to mend it.
	Broken bool
}

// JointDef is everything about a joint except which bodies it joins.
//
// A joint has a frame on each body, and its coordinate is B's frame relative to A's: the angle
// about the X axis for a hinge or a ball, the offset along it for a slider, and the distance
// between the frames for a distance joint. It is the length of the rope for a pulley, and the distance
// along the curve for a path. For a hinge or a ball, a force below is a torque.
type JointDef struct {
	Type JointType
	// Collide lets the two bodies collide with each other.
	Collide bool
	// Follow makes B turn with a path, from how it is turned when the joint is made.
	Follow bool
	// FrameA and FrameB are relative to each body's Transform, or to the world.
	FrameA, FrameB Transform
	// Limit bounds the coordinate. A distance joint is rigid with Min = Max, and a rope with Min = 0.
	Limit Limit
	// Swing bounds the angle between a ball joint's two X axes, from 0 to π. Its Min must be 0.
	Swing Limit
	// Motor drives a hinge, slider, distance joint or path at a speed.
	Motor Motor
	// Spring drives the joint towards a position.
	Spring Spring
	// Friction is the force that it takes to move the joint.
	Friction float32
	// BreakForce in N and BreakTorque in N·m break the joint when its mean load over a step
	// exceeds them. Zero means never.
	BreakForce, BreakTorque float32
	// Ratio is how far a gear's second joint moves for a unit of its first. For a pulley it multiplies
	// the length on B's side, and zero means 1.
	Ratio float32
	// Over are the points of the world from which a pulley's rope leads to A and to B.
	Over [2]geom.Vec3
	// Curve is a path's: a shape that shape.Curve made, placed at FrameA.
	Curve ShapeID
}

// Limit is a range that a joint stays within.
type Limit struct {
	Enabled  bool
	Min, Max float32
}

// Motor drives a joint's coordinate at Speed with at most MaxForce. It is off while MaxForce is zero.
type Motor struct {
	Speed, MaxForce float32
}

// Spring pulls a joint towards a target; with a MaxForce it is a position motor. It is off while
// Hertz, Stiffness and Damping are zero.
type Spring struct {
	// Hertz is the frequency of free swinging, whatever the masses. A DampingRatio of 1 just
	// stops the overshoot.
	Hertz, DampingRatio float32
	// MaxForce caps the pull. Zero means no cap.
	MaxForce float32
	// Target is the coordinate at rest.
	Target float32
	// TargetRotation takes the place of Target for a ball joint: frame B as seen from frame A.
	TargetRotation geom.Quat
	// Stiffness in N/m and Damping in N·s/m, or N·m/rad and N·m·s/rad, take the place of Hertz and
	// DampingRatio. Such a spring gives the same force whatever the masses.
	Stiffness, Damping float32
}

// JointType says which motions a joint leaves free.
type JointType uint8

const (
	// Fixed leaves none.
	Fixed JointType = iota
	// Ball leaves all turns about the frames' common origin.
	Ball
	// Hinge leaves the turn about X.
	Hinge
	// Slider leaves the move along X.
	Slider
	// Distance leaves all motion, except as its Limit, Motor or Spring govern the distance.
	Distance
	// NoCollision holds nothing. It only keeps its two bodies from colliding.
	NoCollision
	// Generic leaves what its [JointAxes] say.
	Generic
	// Gear couples two hinges or sliders: the second moves Ratio times as far as the first.
	Gear
	// Pulley is a rope from A over two fixed points to B. Without a Limit it is as long as when it was made.
	Pulley
	// Path leaves the move along a Curve, and all turns unless it has Follow.
	Path
)

// String returns the type as scene files spell it, such as "hinge".
func (t JointType) String() string {
	if t > Path {
		return fmt.Sprintf("JointType(%d)", t)
	}
	return [...]string{"fixed", "ball", "hinge", "slider", "distance", "no-collision", "generic", "gear", "pulley", "path"}[t]
}
