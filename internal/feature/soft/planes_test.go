package soft

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/simd"
)

func TestTheKernelsFindThePlanesOfTheirScalarTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.V(r.Float32(), r.Float32(), r.Float32()).Scale(2).Sub(geom.V(1, 1, 1)) }
	kernels, err := simd.Load(simd.Auto)
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for trial := range 400 {
		piece := solid.Piece{Kind: solid.Kind(trial % 3), Placement: solid.Rigid, Half: point().Abs(), Basis: geom.AxisAngle(point(), 1).Mat3(), Position: point()}
		if piece.Kind != solid.Box {
			piece.Radius = piece.Half.X
		}
		if c := [3]geom.Vec3{point(), point(), point()}; trial%2 == 0 {
			piece = solid.Piece{
				Kind: solid.Triangle, Corners: c, Normal: c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Normalize(),
				ActiveEdges: uint8(7 * r.IntN(2)), ActiveBack: uint8(7 * r.IntN(2)), TwoSided: trial%4 == 0,
			}
		}
		o := obstacle{still: true, axes: geom.AxisAngle(point(), 2).Mat3()}
		o.pose.Position = point()
		s := surveyor{Body: &Body{table: &Bodies{kernels: kernels}}, obstacle: &o, margin: 9, reach: 9}
		s.Model, s.aim.Radius = &softshape.Model{}, 0.01
		for i := range runSize {
			probe, lane := &s.probes[0].Of[i/kernel.Width], i%kernel.Width
			probe.Position.Set(lane, point())
			for j := range probe.Planes {
				probe.Planes[j].Rank[lane] = far
			}
		}
		s.probe(&piece, 0)
		for i := range runSize {
			probe, lane := &s.probes[0].Of[i/kernel.Width], i%kernel.Width
			want := s.convex.measureOf(&piece)(&s.convex, o.axes.Transpose().MulVec(probe.Position.At(lane).Sub(o.pose.Position)), far)
			got := nearest{probe.Planes[0].Normal.At(lane), probe.Planes[0].Gap[lane] + 0.01, probe.Planes[0].Rank[lane]}
			if got.distance == far && want.distance == far {
				continue
			}
			if found++; got.normal.Sub(o.axes.MulVec(want.normal)).Length() > 1e-3 || geom.Abs(got.height-want.height)+geom.Abs(got.distance-want.distance) > 1e-4 {
				t.Fatalf("trial %d, %+v: got %+v, want %+v", trial, piece, got, want)
			}
		}
	}
	if found < 8000 {
		t.Errorf("only %d planes were compared", found)
	}
}
