package shape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestACurveRoundACircleIsARing(t *testing.T) {
	var points []geom.Vec3
	for i := range 12 {
		sin, cos := geom.SinCos(float32(i) * math.Pi / 6)
		points = append(points, geom.V(3*cos, 0, 3*sin))
	}
	ring := rig.Sure(shape.Curve(points, true, 0.1))
	if length := ring.CurveLength(); geom.Abs(length-6*math.Pi) > 0.005 {
		t.Errorf("its length is %v", length)
	}
	for distance := float32(-20); distance < 20; distance += 0.37 {
		at, _ := ring.CurveAt(distance)
		sin, cos := geom.SinCos(distance / 3)
		if at.Position.Sub(geom.V(3*cos, 0, 3*sin)).Length() > 0.005 || at.Rotation.Rotate(geom.V(1, 0, 0)).Sub(geom.V(-sin, 0, cos)).Length() > 0.005 {
			t.Errorf("at %v m it is %v", distance, at)
		}
		if hit, ok := ring.Raycast(at.Position.Add(geom.V(0, 1, 0)), geom.V(0, -1, 0), 2); !ok || geom.Abs(hit.Distance-0.9) > 0.005 {
			t.Errorf("at %v m a ray finds %v", distance, hit)
		}
	}
}

// However uneven its points are, a curve has no leap, in its place or in its axes.
func TestCurvesAreSmooth(t *testing.T) {
	for seed := range uint64(20) {
		r, points := rand.New(rand.NewPCG(seed, 1)), []geom.Vec3{{}}
		for i := range 5 {
			points = append(points, points[i].AddScaled(geom.V(r.Float32(), 2*r.Float32()-1, 2*r.Float32()-1).Normalize(), 1+9*r.Float32()))
		}
		curve := rig.Sure(shape.Curve(points, seed%2 == 0, 0.1))
		const step = 0.002
		last, _ := curve.CurveAt(-1)
		for i := range int((curve.CurveLength() + 2) / step) {
			at, _ := curve.CurveAt(float32(i+1)*step - 1)
			if move, turn := at.Position.Sub(last.Position).Length(), at.Rotation.Mul(last.Rotation.Inverse()).RotationVector().Length(); !(move < 2*step && turn < 0.1) {
				t.Fatalf("seed %d: after %v m it moves %v m and turns %v rad", seed, float32(i)*step-1, move, turn)
			}
			last = at
		}
	}
}
