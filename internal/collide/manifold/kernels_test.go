package manifold

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/simd"
)

func bestKernels(t *testing.T) *kernel.Table {
	t.Helper()
	table, err := simd.Load(simd.Auto)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func inEveryLane[T any](row *T) (rows [kernel.Width]*T) {
	for i := range rows {
		rows[i] = row
	}
	return rows
}

func side(r *rand.Rand) float32 { return 0.2 + r.Float32() }

func anyBox(r *rand.Rand) *solid.Shape  { return box(side(r), side(r), side(r)) }
func anyBall(r *rand.Rand) *solid.Shape { return sphere(side(r)) }

func anyRound(r *rand.Rand) *solid.Shape {
	if r.IntN(3) == 0 {
		return anyBall(r)
	}
	return capsule(side(r), side(r))
}

// stacked returns a pose of b on top of a, level or nearly so, and flush with a's sides or not.
func stacked(r *rand.Rand, a, b *solid.Shape) geom.Pose {
	topA, topB := a.LocalBounds().Max, b.LocalBounds().Max
	pose := at(topA.X-topB.X, topA.Y+topB.Y-0.001, topA.Z-topB.Z)
	if r.IntN(2) == 0 {
		pose = turned(at(topA.X*r.Float32(), pose.Position.Y, topA.Z*r.Float32()), up, 90*r.Float32())
	}
	return turned(pose, convextest.Vec(r), float32(r.IntN(3))*r.Float32()*0.3)
}

// spreadOf returns the greatest area, and the greatest length, that some of the points span.
func spreadOf(points []geom.Vec3) (area, length float32) {
	for _, a := range points {
		for _, b := range points {
			length = max(length, a.Sub(b).Length())
			for _, c := range points {
				for _, d := range points {
					area = max(area, a.Sub(b).Cross(c.Sub(d)).Length()/2)
				}
			}
		}
	}
	return area, length
}

func TestKernelsAgreeWithCollide(t *testing.T) {
	table, limits := bestKernels(t), Tolerances(margin, margin/2)
	for _, c := range []struct {
		name   string
		kernel func([]kernel.CollideBatch, *kernel.Tolerances)
		a, b   func(*rand.Rand) *solid.Shape
	}{
		{"boxes", table.CollideBoxes, anyBox, anyBox},
		{"box and ball", table.CollideBoxBall, anyBox, anyBall},
		{"round", table.CollideRound, anyRound, anyRound},
	} {
		t.Run(c.name, func(t *testing.T) {
			const trials = 6000
			r, sure := rand.New(rand.NewPCG(11, 0)), 0
			var w Workspace
			for trial := range trials {
				a, b := c.a(r), c.b(r)
				pose := w.poseAtGap(r, a, b, 0.06*r.Float32()-0.035)
				if trial%4 == 0 {
					pose = stacked(r, a, b)
				}
				batches := []kernel.CollideBatch{{
					CachedPose: inEveryLane(&kernel.CachedPose{Position: pose.Position, Rotation: pose.Rotation}),
					ExtentA:    inEveryLane(a.Extent()), ExtentB: inEveryLane(b.Extent()),
				}}
				if c.kernel(batches, &limits); batches[0].Sure != 0 {
					sure++
					requireTwins(t, &w, &batches[0], newPair(a, b, false), pose)
				}
			}
			if sure < trials*2/3 {
				t.Errorf("sure of only %d pairs in %d", sure, trials)
			}
		})
	}
}

// requireTwins compares the first lane of a batch with what Collide finds.
func requireTwins(t *testing.T, w *Workspace, got *kernel.CollideBatch, p *pair, pose geom.Pose) {
	t.Helper()
	const tolerance = 4 * maxBias
	found, count := p.collide(w, pose), int(got.Count[0])
	if len(found) == 0 || count == 0 {
		if count > 0 && got.Gap[0] < margin-tolerance || len(found) > 0 && found[0].least() < margin-tolerance {
			t.Fatalf("at %v: %d points at gap %v, want %+v", pose, count, got.Gap[0], found)
		}
		return
	}
	want, normal, least := &found[0], got.Normal.At(0), float32(margin)
	for i := range count {
		least = min(least, got.Points[i].Separation[0])
	}
	// Next to a corner, normals that are some degrees apart part the pair equally well.
	place(&w.b, p.in.B.Piece(), pose.Rotation, pose.Position)
	parts := w.b.Support(normal.Neg()).Sub(p.in.A.Support(normal)).Dot(normal) >= want.least()-maxWeld
	if normal.Dot(want.Normal) < snapCos && !parts || got.Radius[0] != want.RadiusB || (got.Flat != 0) != want.Flat ||
		geom.Abs(least-want.least()) > tolerance {
		t.Fatalf("at %v: normal %v, flat %b, separation %v, want %+v", pose, normal, got.Flat, least, want)
	}
	var points, wanted []geom.Vec3
	dot := sphere(0.001)
	for i := range count {
		onB := got.Points[i].Position.At(0)
		onA := onB.AddScaled(normal, -got.Points[i].Separation[0])
		offA := w.oracle(p.in.A.Piece(), dot, geom.Pose{Position: onA, Rotation: geom.Identity()}).gap + 0.001
		offB := w.oracle(p.in.B.Piece(), dot, pose.Relative(geom.Pose{Position: onB, Rotation: geom.Identity()})).gap + 0.001
		if onB.Sub(want.Points[0].Position).Length() > 1e-4 && max(geom.Abs(offA), geom.Abs(offB)) > tolerance {
			t.Fatalf("at %v: point %d is %v from A's surface and %v from B's", pose, i, offA, offB)
		}
		points = append(points, onB)
	}
	for _, point := range want.Points[:want.Count] {
		wanted = append(wanted, point.Position)
	}
	area, length := spreadOf(points)
	if wantArea, wantLength := spreadOf(wanted); area < 0.8*wantArea-tolerance || length < 0.8*wantLength-4*maxWeld {
		t.Fatalf("at %v: points %v span less than %v", pose, points, wanted)
	}
}

func TestSieveNeverOverstatesTheGap(t *testing.T) {
	table, limits := bestKernels(t), Tolerances(margin, margin/2)
	r, apart := rand.New(rand.NewPCG(12, 0)), 0
	shapes := []*solid.Shape{
		anyBox(r), anyBox(r), anyBall(r), capsule(0.3, 0.7), cylinder(0.5, 0.2), rock(r, 6, 1), rock(r, 30, 0.5),
		must(solid.NewTransformed(capsule(0.2, 0.5), turned(at(1, 0.5, 0), geom.V(1, 2, 3), 40))),
		must(solid.NewScaled(sphere(0.5), geom.V(1, 2, 0.5))),
	}
	const trials = 6000
	var w Workspace
	for range trials {
		a, b := shapes[r.IntN(len(shapes))], shapes[r.IntN(len(shapes))]
		pose := w.poseAtGap(r, a, b, 0.5*r.Float32()-0.05)
		gap := w.oracle(a.Piece(), b, pose).gap

		world := geom.Pose{Position: convextest.Vec(r), Rotation: randomRotation(r)}
		center := pose.Position.Add(pose.Rotation.Rotate(b.Center())).Sub(a.Center())
		fatA, fatB := geom.AABB{Max: geom.V(1, 1, 1)}, geom.AABB{Max: geom.V(1, 1, 1)}.Translate(convextest.Vec(r))
		var cached kernel.CachedPose
		batches := []kernel.CullBatch{{
			CachedPose: inEveryLane(&cached),
			PoseA:      inEveryLane(&kernel.Pose{Position: world.Position, Rotation: world.Rotation}),
			PoseB:      inEveryLane(&kernel.Pose{Position: world.Position.Add(world.Rotation.Rotate(center)), Rotation: world.Rotation.Mul(pose.Rotation)}),
			FatA:       inEveryLane(&kernel.FatBounds{Min: fatA.Min, Max: fatA.Max}), ExtentA: inEveryLane(a.Extent()),
			FatB: inEveryLane(&kernel.FatBounds{Min: fatB.Min, Max: fatB.Max}), ExtentB: inEveryLane(b.Extent()),
		}}
		table.CullPairs(batches, &limits)

		const rounding = 1e-4
		switch got := &batches[0]; {
		case (got.Parted == 0) != fatA.Overlaps(fatB):
			t.Fatalf("parted is %b for %v and %v", got.Parted, fatA, fatB)
		case cached.Position.Sub(center).Length() > rounding || geom.Abs(cached.Rotation.Dot(pose.Rotation)) < 1-rounding:
			t.Fatalf("kept %+v, want %v and %v", cached, center, pose.Rotation)
		case got.Apart == 0:
		case gap < margin-rounding || cached.Budget > gap-margin/2+rounding:
			t.Fatalf("at %v: apart with a budget of %v, but the gap is %v", pose, cached.Budget, gap)
		default:
			apart++
		}
	}
	if apart < trials/3 {
		t.Errorf("only %d pairs in %d were found apart", apart, trials)
	}
}
