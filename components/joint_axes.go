package components

// JointAxes says what a [Generic] joint leaves free. It stands on the entity of the [Joint]. The
// zero value locks everything.
type JointAxes struct {
	// X, Y and Z are the moves of frame B along the axes of frame A, in m.
	X, Y, Z JointAxis
	// RX, RY and RZ are Euler angles from frame A to frame B, in rad. Of two that are free, the axis
	// with the earlier letter is fixed to B and the other to A, as with a wheel that rolls about X
	// and steers about Y. Of three, the one with the least room comes between the others.
	RX, RY, RZ JointAxis
}

// JointAxis is one of six. It is locked unless it is Free, and only then takes the other fields,
// which are those of a [JointDef].
type JointAxis struct {
	Free     bool
	Limit    Limit
	Motor    Motor
	Spring   Spring
	Friction float32
}
