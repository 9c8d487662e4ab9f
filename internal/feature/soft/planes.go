package soft

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// mostPlanes is how many a particle keeps of the bodies that it cannot move.
const mostPlanes = len(kernel.ProbeLanes{}.Planes)

func (s *surveyor) beginProbes() {
	s.aim.Step, s.aim.Radius = s.step, s.Model.Radius
	s.table.kernels.BeginProbes(s.probes[:], s.links[s.first/runSize:], &s.aim)
}

// probe offers the run a piece, if a kernel can, and returns the particles that are left.
func (s *surveyor) probe(piece *solid.Piece, friction float32) (left uint64) {
	o, kernels := s.obstacle, s.table.kernels
	s.aim.Margin, s.aim.Reach, s.aim.Friction, s.aim.Obstacle = s.margin, s.reach, friction, float32(s.number)
	switch {
	case !o.still || o.yields || o.holds || o.sensor || o.oneWay != geom.Vec3{}:
		return math.MaxUint64
	case piece.Kind == solid.Triangle:
		t := &s.triangle
		t.Normal, t.TwoSided = o.axes.MulVec(piece.Normal), one(piece.TwoSided)
		for i := range t.Corners {
			t.Corners[i] = o.axes.MulVec(piece.Corners[i]).Add(o.pose.Position)
			t.Ridges[i], t.BackRidges[i] = float32(piece.ActiveEdges>>i&1), float32(piece.ActiveBack>>i&1)
		}
		kernels.ProbeTriangle(s.probes[:], &s.aim, t)
	case piece.Kind <= solid.Capsule && piece.Placement != solid.Skewed:
		axes, half, middle := o.axes.Mul(piece.Basis), piece.Half, piece.LocalDirection(piece.Position)
		if piece.Kind != solid.Box {
			half = geom.V(0, half.Y*one(piece.Kind == solid.Capsule), 0)
		}
		origin := axes.Transpose().MulVec(o.pose.Position)
		s.box = kernel.ProbedBox{Axes: [3]geom.Vec3{axes.X, axes.Y, axes.Z}, Low: middle.Sub(half).Add(origin), High: middle.Add(half).Add(origin), Rounding: piece.Radius}
		kernels.ProbeBox(s.probes[:], &s.aim, &s.box)
	default:
		return math.MaxUint64
	}
	for i := range s.probes[0].Of {
		left |= uint64(s.probes[0].Of[i].Crossing) << (i * kernel.Width)
	}
	return left
}

// offer is the kernels' for one particle: it keeps the nearest planes, and of two that are alike the nearer.
func (s *surveyor) offer(particle int, at *nearest, friction float32) {
	const alike = 0.98
	planes, lane := &s.probes[0].Of[particle%runSize/kernel.Width].Planes, particle%kernel.Width
	rival := &planes[0]
	for i := range planes {
		if old := &planes[i]; old.Normal.At(lane).Dot(at.normal) > alike {
			rival = old
			break
		} else if old.Rank[lane] > rival.Rank[lane] {
			rival = old
		}
	}
	if at.distance < rival.Rank[lane] {
		rival.Normal.Set(lane, at.normal)
		rival.Gap[lane], rival.Rank[lane], rival.Friction[lane], rival.Obstacle[lane] = at.height-s.Model.Radius, at.distance, friction, float32(s.number)
	}
}

// packPlanes keeps the run's batches that have any. The first planes come first, so that neighbours in the
// list seldom wait for each other.
func (s *surveyor) packPlanes() {
	p := s.patch
	for rank := range mostPlanes {
		for i := range s.probes[0].Of {
			found, first := &s.probes[0].Of[i].Planes[rank], s.first+i*kernel.Width
			if least(&found.Rank) == far {
				continue
			}
			p.planes, p.sources = p.planes[:len(p.planes)+1], append(p.sources, source{first, found.Obstacle})
			batch := &p.planes[len(p.planes)-1]
			batch.Row, batch.Normal, batch.Travel = s.particles[first/runSize].Of[i].Row, found.Normal, kernel.Vec3Lanes{}
			batch.Gap, batch.Friction = found.Gap, found.Friction
			for lane, gap := range &found.Gap {
				if gap == far {
					continue
				}
				o := &s.obstacles[int(found.Obstacle[lane])]
				if s.meet(int(found.Obstacle[lane]), gap); !o.still {
					normal := found.Normal.At(lane)
					batch.Travel.Set(lane, o.travelAt(s.Particles[first+lane].Position).Add(o.belt.AddScaled(normal, -normal.Dot(o.belt))))
				}
			}
		}
	}
}

// preparePlanes follows the pins, which no plane may move.
func (b *Body) preparePlanes(first, end int) {
	for i := first; i < end; i++ {
		b.table.kernels.ForgivePlanes(b.patches[i].planes, &b.forgiving)
	}
}

// tallyPlanes has work only where a touch may have begun.
func (b *Body) tallyPlanes(p *patch) {
	open := false
	for i, m := range p.meetings {
		open = open || m != apart && (!b.obstacles[i].began || b.obstacles[i].meeting != touched)
	}
	for i := 0; i < len(p.planes) && open; i++ {
		batch, from := &p.planes[i], &p.sources[i]
		for lane, pushed := range &batch.Pushed {
			if pushed > 0 {
				particle, normal := &b.Particles[from.first+lane], batch.Normal.At(lane)
				speed := normal.Dot(batch.Travel.At(lane).Scale(b.table.settings.Hz).Sub(particle.Velocity))
				point := particle.Position.AddScaled(normal, -batch.Gap[lane]-b.Model.Radius)
				b.obstacles[int(from.obstacles[lane])].press(pushed/b.rows[from.first+lane].InverseMass, hit{point, normal, speed})
			}
		}
	}
}
