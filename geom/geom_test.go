package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomVec(r *rand.Rand) Vec3 {
	return V(float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64()))
}

func near(t *testing.T, what string, got, want Vec3) {
	t.Helper()
	if !(got.Sub(want).Length() <= 2e-5*(1+want.Length())) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func TestScalarsMatchPackageMath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		x, y := float32(r.NormFloat64()*15), float32(r.NormFloat64()*15)
		sin, cos := SinCos(x)
		for name, miss := range map[string]float64{
			"sin":   float64(sin) - math.Sin(float64(x)),
			"cos":   float64(cos) - math.Cos(float64(x)),
			"atan2": float64(Atan2(y, x)) - math.Atan2(float64(y), float64(x)),
			"exp":   float64(Exp(x))/math.Exp(float64(x)) - 1,
		} {
			if !(math.Abs(miss) < 2e-7) {
				t.Fatalf("%s at %v, %v is off by %g", name, x, y, miss)
			}
		}
	}
	if Exp(0) != 1 || Exp(-1e30) != 0 || Atan2(0, 0) != 0 {
		t.Error("an exact value is off")
	}
}

func TestRotationsAgree(t *testing.T) {
	near(t, "a quarter turn about Z", AxisAngle(V(0, 0, 2), math.Pi/2).Rotate(V(1, 0, 0)), V(0, 1, 0))
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		axis, angle, v := randomVec(r).Normalize(), 3*r.Float32(), randomVec(r)
		p := Pose{randomVec(r), AxisAngle(axis, angle)}
		q := Pose{randomVec(r), AxisAngle(randomVec(r), 2)}
		near(t, "matrix", p.Rotation.Mat3().MulVec(v), p.Rotation.Rotate(v))
		near(t, "inverse matrix", p.Rotation.Mat3().Inverse().MulVec(v), p.Rotation.Unrotate(v))
		near(t, "product", p.Mul(q).Apply(v), p.Apply(q.Apply(v)))
		near(t, "relative", p.Relative(q).Apply(v), p.Inverse().Apply(q.Apply(v)))
		near(t, "rotation vector", p.Rotation.RotationVector(), axis.Scale(angle))
		near(t, "halfway", Identity().Lerp(p.Rotation, 0.5).Rotate(v), AxisAngle(axis, angle/2).Rotate(v))
		near(t, "between", Between(axis, axis.Perpendicular()).Rotate(axis), axis.Perpendicular())
		near(t, "between opposites", Between(axis, axis.Neg()).Rotate(axis), axis.Neg())
		if at := p.Apply(v); !(AABB{v.Abs().Neg(), v.Abs()}).Transform(p).Expand(1e-5).Contains(AABB{at, at}) {
			t.Fatalf("the transformed box misses its corner %v", at)
		}
	}
}
