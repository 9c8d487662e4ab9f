package components

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/geom"
)

// Joint ties body B to body A, or to the world if A is the zero entity. It may stand on an entity
// of its own or on any other.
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
// between the frames for a distance joint. For a hinge or a ball, a force below is a torque.
type JointDef struct {
	Type JointType
	// Collide lets the two bodies collide with each other.
	Collide bool
	// FrameA and FrameB are relative to each body's Transform, or to the world.
	FrameA, FrameB Transform
	// Limit bounds the coordinate. A distance joint is rigid with Min = Max, and a rope with Min = 0.
	Limit Limit
	// Swing bounds the angle between a ball joint's two X axes, from 0 to π. Its Min must be 0.
	Swing Limit
	// Motor drives a hinge, slider or distance joint at a speed.
	Motor Motor
	// Spring drives the joint towards a position.
	Spring Spring
	// Friction is the force that it takes to move the joint.
	Friction float32
	// BreakForce in N and BreakTorque in N·m break the joint when its mean load over a step
	// exceeds them. Zero means never.
	BreakForce, BreakTorque float32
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
// Hertz is zero.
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
)

// String returns the type as scene files spell it, such as "hinge".
func (t JointType) String() string {
	if t > NoCollision {
		return fmt.Sprintf("JointType(%d)", t)
	}
	return [...]string{"fixed", "ball", "hinge", "slider", "distance", "no-collision"}[t]
}
