package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

func (c *Catalog) massOf(r components.RigidBody, collider components.Collider) float32 {
	shape, _ := c.Shape(collider.Shape).Mass()
	return cmp.Or(r.Mass, shape.Volume*c.densityOf(collider.Material))
}

func (c *Catalog) densityOf(id components.MaterialID) float32 {
	return cmp.Or(c.Material(id).Density, components.DefaultMaterial().Density)
}

// massRow returns how a moving body answers forces.
func (s *State) massRow(slot int32, r components.RigidBody, innerRadius float32) kernel.Mass {
	if r.Type != components.Dynamic {
		return kernel.Mass{Axes: geom.Identity(), LinearDecay: 1, AngularDecay: 1}
	}
	mass, unit := s.Bodies.Weigh(slot)
	inverse, i, h := 1/mass, unit.Inertia, s.Graph.Tuning.Substep
	row := kernel.Mass{
		InverseMass:    Free(r.Lock).Scale(inverse),
		InverseInertia: geom.V(inverse/i.X, inverse/i.Y, inverse/i.Z),
		Axes:           unit.Axes,
		Turnable:       Free(r.Lock / components.TurnX),
		LinearDecay:    geom.Exp(-r.LinearDamping * h),
		AngularDecay:   geom.Exp(-r.AngularDamping * h),
	}
	if d := s.Bodies.Distributions.Get(slot); d.Inertia != (geom.Vec3{}) {
		i = d.Inertia
		row.InverseInertia, row.Axes = geom.V(1/i.X, 1/i.Y, 1/i.Z), UnitRotation(d.Axes)
	}
	row.GravityScale = GravityScale(&r)
	// A lock takes up the gyroscopic torque.
	if r.Lock&components.AllTurns == 0 {
		row.Euler = geom.V((i.Y-i.Z)/i.X, (i.Z-i.X)/i.Y, (i.X-i.Y)/i.Z)
		// The solver needs factors of at most 1, as every solid has. Scaling all three keeps the energy.
		const rounding = 1.001
		if e := row.Euler.Abs(); max(e.X, e.Y, e.Z) > rounding {
			row.Euler = row.Euler.Scale(1 / max(e.X, e.Y, e.Z))
		}
	}
	row.PerSafeMove = 1 / (body.SafeMoveShare * max(innerRadius, 1e-6))
	return row
}

// GravityScale returns the factor on a body's gravity.
func GravityScale(r *components.RigidBody) float32 {
	if r.NoGravity {
		return 0
	}
	return cmp.Or(r.GravityScale, 1)
}

// Free returns 1 for each of X, Y and Z whose bit is clear.
func Free(lock components.Axes) geom.Vec3 {
	return geom.V(float32(^lock&1), float32(^lock>>1&1), float32(^lock>>2&1))
}

// IsBall reports whether a shape looks the same however it turns about its centre.
func IsBall(shape *solid.Shape) bool {
	p := shape.Piece()
	return shape.IsConvex() && p.Kind == solid.Sphere && p.Radius > 0 && p.Center == shape.Center()
}

func extentRow(shape *solid.Shape) kernel.Extent {
	box := shape.LocalBounds()
	row := kernel.Extent{Center: box.Center().Sub(shape.Center()), Radius: shape.Reach()}
	if shape.IsConvex() {
		row.Rounding = shape.Piece().Radius
	}
	row.Half = box.Expand(-row.Rounding).HalfExtents().Max(geom.Vec3{})
	return row
}

// Turn returns the change of spin that an angular impulse gives a body.
func Turn(mass *kernel.Mass, rotation geom.Quat, impulse geom.Vec3) geom.Vec3 {
	return InverseInertia(mass, rotation).MulVec(impulse)
}

// InverseInertia is the scalar twin of the kernels' worldInverseInertia.
func InverseInertia(mass *kernel.Mass, rotation geom.Quat) geom.Mat3 {
	axes := rotation.Mul(mass.Axes).Mat3()
	w := axes.Mul(geom.Diagonal(mass.InverseInertia)).Mul(axes.Transpose())
	free := mass.Turnable
	if free == geom.V(1, 1, 1) {
		return w
	}
	for axis := range 3 {
		row := geom.V(w.X.At(axis), w.Y.At(axis), w.Z.At(axis))
		if pivot := row.At(axis); free.At(axis) == 0 && pivot > 0 {
			share := row.Scale(-1 / pivot)
			w = w.Add(geom.Mat3{X: row.Scale(share.X), Y: row.Scale(share.Y), Z: row.Scale(share.Z)})
		}
	}
	return geom.Mat3{X: w.X.Mul(free).Scale(free.X), Y: w.Y.Mul(free).Scale(free.Y), Z: w.Z.Mul(free).Scale(free.Z)}
}
