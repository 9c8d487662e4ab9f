package components_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestMatrixIsMathgls(t *testing.T) {
	axis := mgl32.Vec3{1, -2, 3}.Normalize()
	q, shift := geom.AxisAngle(geom.V(axis.Elem()), 2), mgl32.Translate3D(4, 5, 6)
	turned := shift.Mul4(mgl32.HomogRotate3D(2, axis))
	for rotation, want := range map[geom.Quat]mgl32.Mat4{{}: shift, q: turned, {X: 3 * q.X, Y: 3 * q.Y, Z: 3 * q.Z, W: 3 * q.W}: turned} {
		got := mgl32.Mat4(components.Transform{Position: geom.V(4, 5, 6), Rotation: rotation}.Matrix())
		if !got.ApproxFuncEqual(want, func(a, b float32) bool { return geom.Abs(a-b) < 1e-6 }) {
			t.Errorf("for %v got\n%vwant\n%v", rotation, got, want)
		}
	}
}
