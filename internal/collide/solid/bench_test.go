package solid

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkMeshBuild(b *testing.B) {
	for _, side := range []int{224, 708} {
		welded := asMesh(seeded(1).terrain(side))
		triangles := must(NewMesh(welded)).AppendTriangles(nil)
		seeded(2).Shuffle(len(triangles), func(i, j int) { triangles[i], triangles[j] = triangles[j], triangles[i] })
		for i, def := range []MeshDef{welded, soup(triangles...)} {
			b.Run(fmt.Sprint([]string{"indexed/", "shuffled-unwelded/"}[i], len(def.Triangles)), func(b *testing.B) {
				var s *Shape
				before := liveBytes()
				for b.Loop() {
					s = must(NewMesh(def))
				}
				b.ReportMetric((liveBytes()-before)/float64(len(def.Triangles)), "B/triangle")
				runtime.KeepAlive(s)
				runtime.KeepAlive(def)
			})
		}
	}
}

func BenchmarkHeightfieldBuild(b *testing.B) {
	def := seeded(1).terrain(708)
	def.Materials = nil
	var s *Shape
	before := liveBytes()
	for b.Loop() {
		s = must(NewHeightfield(def))
	}
	b.ReportMetric((liveBytes()-before)/float64(s.pieces), "B/triangle")
	runtime.KeepAlive(def)
}

func BenchmarkSurface(b *testing.B) {
	r := seeded(1)
	field := r.terrain(224)
	spot := func() geom.Vec3 { return geom.V(r.between(0, 67), 0.5, r.between(0, 156)) }
	for i, s := range []*Shape{must(NewMesh(asMesh(field))), must(NewHeightfield(field))} {
		name := []string{"mesh", "heightfield"}[i]
		b.Run(name+"/ray", func(b *testing.B) {
			for b.Loop() {
				s.Ray(spot().Add(geom.V(0, 5, 0)), geom.V(0.6, -0.8, 0), 100)
			}
		})
		b.Run(name+"/pieces", func(b *testing.B) {
			var pieces []Piece
			total := 0
			for b.Loop() {
				pieces = s.AppendPieces(pieces[:0], around(spot(), geom.V(0.5, 0.5, 0.5)))
				total += len(pieces)
			}
			b.ReportMetric(float64(total)/float64(b.N), "pieces")
		})
	}
}

func BenchmarkConvex(b *testing.B) {
	r := seeded(1)
	dirs, pose := [1 << 12]geom.Vec3(r.points(1<<12)), r.pose()
	for i, name := range []string{"sphere", "box", "capsule", "cylinder", "hull"} {
		s := r.convex(i)
		var face Face
		b.Run(name+"/support", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				s.Piece().CoreSupport(dirs[i%len(dirs)])
			}
		})
		b.Run(name+"/face", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				s.Piece().Face(dirs[i%len(dirs)], &face)
			}
		})
		b.Run(name+"/bounds", func(b *testing.B) {
			for b.Loop() {
				s.Bounds(pose)
			}
		})
	}
}
