package components

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Transform is where a body's shape stands in the world.
type Transform struct {
	Position geom.Vec3
	// Rotation is normalised when it is read. The zero quaternion stands for no rotation.
	Rotation geom.Quat
}

// Matrix returns the model matrix, 4 × 4 in column-major order. mgl32.Mat4(t.Matrix()) is mathgl's.
func (t Transform) Matrix() [16]float32 { return geom.Pose(t).Matrix() }

// Velocity is how a body's centre of mass moves, in world axes.
type Velocity struct {
	Linear  geom.Vec3 // m/s
	Angular geom.Vec3 // rad/s
}

// RigidBody is how a body answers forces.
type RigidBody struct {
	Type BodyType
	// Lock holds the world axes that a dynamic body may not move along or turn about.
	Lock Axes
	// CCD keeps the body and any other from passing through each other, whichever of them is fast.
	// Without it, a fast body is swept only against static ones.
	CCD bool
	// NoGravity makes the body weightless, whatever its GravityScale.
	NoGravity bool
	// GravityScale multiplies gravity. Zero means 1.
	GravityScale float32
	// Mass is in kg. Zero means the shape's volume times the material's density.
	Mass float32
	// LinearDamping and AngularDamping make a velocity decay as exp(−damping·t).
	LinearDamping, AngularDamping float32
	// NoScan spares the body the search for written components, so that at rest it costs nothing a step.
	// A write to its components then counts only once Physics.Changed is called. Its removal is still noticed.
	NoScan bool
}

// Collider is a body's shape and what it collides with.
type Collider struct {
	Shape    ShapeID
	Material MaterialID
	// Layer has a bit set for each layer that the body is in. Zero means 1.
	Layer uint32
	// Ignore has a bit set for each layer that the body passes through: it is the complement of
	// a collision mask. Two bodies collide when each has a layer that the other does not ignore.
	Ignore uint32
	// Sensor makes the body report overlaps with dynamic and kinematic bodies, and push nothing.
	Sensor bool
}

// ShapeID is a world's handle to a shape. Zero is no shape.
type ShapeID uint32

// MaterialID is a world's handle to a [Material]. Zero is [DefaultMaterial].
type MaterialID = shape.MaterialID

// BodyType says what moves a body.
type BodyType uint8

const (
	// Dynamic bodies are moved by forces and contacts.
	Dynamic BodyType = iota
	// Static bodies do not move, though they can be teleported.
	Static
	// Kinematic bodies move at the velocity that they are given, and nothing slows them.
	Kinematic
)

// String returns "dynamic", "static" or "kinematic".
func (t BodyType) String() string {
	if t > Kinematic {
		return fmt.Sprintf("BodyType(%d)", t)
	}
	return [...]string{"dynamic", "static", "kinematic"}[t]
}

// Axes is a set of directions of motion, in world axes.
type Axes uint8

// The directions that can be locked.
const (
	MoveX Axes = 1 << iota
	MoveY
	MoveZ
	TurnX
	TurnY
	TurnZ

	AllMoves = MoveX | MoveY | MoveZ
	AllTurns = TurnX | TurnY | TurnZ
)
