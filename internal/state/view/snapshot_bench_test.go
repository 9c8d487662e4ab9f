package view_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// BenchmarkRollback takes a snapshot of 5,000 awake bodies, runs a step and restores. It reports
// the three times apart, for a pile, a pyramid, and the pile among many static bodies.
func BenchmarkRollback(b *testing.B) {
	for _, scene := range benchmarks.Scenes()[:2] {
		b.Run(scene.Name, func(b *testing.B) { benchmarkRollback(b, rollbackScene(b, scene, false, 0)) })
	}
	for _, noScan := range []bool{false, true} {
		b.Run(fmt.Sprintf("statics=200000/NoScan=%v", noScan), func(b *testing.B) {
			benchmarkRollback(b, rollbackScene(b, benchmarks.Scenes()[0], noScan, 200_000))
		})
	}
}

func rollbackScene(b *testing.B, scene benchmarks.Scene, noScan bool, statics int) *ap.Physics {
	world := ecs.NewWorld()
	scene.Config.NoSleep = true
	p := rig.Sure(ap.New(&world, scene.Config))
	b.Cleanup(func() { _ = p.Close() })
	tile := rig.Sure(p.AddShape(rig.Sure(shape.Box(geom.V(1, 1, 1)))))
	for i := range statics {
		rig.Sure(p.Spawn(ap.Body{
			Transform: rig.MatchAt(float32(i%500*3), -100, float32(i/500*3)),
			RigidBody: components.RigidBody{Type: components.Static, NoScan: noScan}, Collider: components.Collider{Shape: tile},
		}))
	}
	script := rig.Sure(scene.Build(&world, p, scene.Bodies))
	for step := range 200 {
		if script.BeforeStep != nil {
			rig.Sure(0, script.BeforeStep(step))
		}
		rig.Sure(0, p.Step())
	}
	return p
}

func benchmarkRollback(b *testing.B, p *ap.Physics) {
	var s ap.Snapshot
	var spent [3]time.Duration
	parts := [...]func(){
		func() { rig.Sure(0, p.Snapshot(&s)) }, func() { rig.Sure(0, p.Step()) }, func() { rig.Sure(p.Restore(&s)) },
	}
	for _, warm := range parts {
		warm()
	}
	b.ReportAllocs()
	for b.Loop() {
		for i, part := range parts {
			start := time.Now()
			part()
			spent[i] += time.Since(start)
		}
	}
	for i, name := range [...]string{"snapshot-ms", "step-ms", "restore-ms"} {
		b.ReportMetric(spent[i].Seconds()*1000/float64(b.N), name)
	}
	b.ReportMetric(float64(spent[0]+spent[2])/float64(spent[1]), "both/step")
	b.ReportMetric(float64(p.Stats().Pairs), "pairs")
}
