package benchmarks

import (
	"flag"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/simd"
)

var full = flag.Bool("full", false, "run the quality checks at the scenes' full sizes, which takes minutes")

// small is a size at which a scene that can be resized runs in a moment.
const small = 110

// smallSize is small, but for a scene whose every body is large.
func (s Scene) smallSize() int {
	if s.Name == "cloth" {
		return 2
	}
	return small
}

func TestQualityChecks(t *testing.T) {
	for _, s := range Scenes() {
		t.Run(s.Name, func(t *testing.T) {
			if !*full && s.Name == "trees25" {
				t.Skip("it is trees100 on a mesh that takes seconds to build")
			}
			if !*full && s.Bodies == 0 {
				r := s.on(1).start(t, 0)
				r.step(2)
				if measured, _ := r.script.Check(); measured == "" || r.Stats().Awake < forest {
					t.Errorf("%d bodies are awake, and the check says %q", r.Stats().Awake, measured)
				}
				return
			}
			bodies := s.smallSize()
			if *full {
				bodies = 0
			}
			r := s.on(1).start(t, bodies)
			r.step(r.script.CheckAt)
			measured, err := r.script.Check()
			if t.Log(measured); err != nil {
				t.Error(err)
			}
		})
	}
}

var movable = archipelago.Filter{SkipStatic: true, SkipKinematic: true}

// each visits the bodies that pass the filter.
func (r *run) each(filter archipelago.Filter, visit func(archipelago.QueryHit)) {
	everything, err := shape.Sphere(1000)
	r.must(err)
	hits, err := r.Overlap(nil, everything, components.Transform{}, filter)
	r.must(err)
	for _, hit := range hits {
		visit(hit)
	}
}

// wreck moves the bodies that pass the filter far below the ground.
func (r *run) wreck(filter archipelago.Filter) {
	r.each(filter, func(hit archipelago.QueryHit) {
		at := r.Transform(hit.Entity)
		at.Position.Y -= 100
		r.must(r.Teleport(hit.Entity, at))
	})
}

func TestChecksNoticeAWreck(t *testing.T) {
	for _, s := range Scenes() {
		if s.Bodies == 0 {
			continue
		}
		r := s.on(1).start(t, s.smallSize())
		r.step(6)
		r.wreck(movable)
		r.step(1)
		if measured, err := r.script.Check(); err == nil {
			t.Errorf("%s passes with its bodies under the floor: %s", s.Name, measured)
		}
	}
}

func TestPeerScenesHaveTheirPeersCounts(t *testing.T) {
	for name, want := range map[string]archipelago.Stats{
		"large_pyramid":  {Awake: 5050, Static: 1},
		"many_pyramids":  {Awake: 10_780, Static: 1},
		"joint_grid":     {Awake: 9900, Static: 100, Joints: 19_800 - 99},
		"washer":         {Awake: 8000, Static: 1, Kinematic: 1},
		"convex_pile":    {Awake: 5120, Static: 1},
		"junkyard":       {Awake: 10_584, Static: 5, Kinematic: 1},
		"trees100":       {Awake: 50, Static: 1},
		"high_speed":     {Awake: 5000, Static: 6},
		"characters":     {Awake: 100, Static: 21, Kinematic: 100},
		"wide_pyramid":   {Awake: 1240, Static: 1},
		"convex_vs_mesh": {Awake: 1764, Static: 1},
	} {
		r := named(name).on(1).start(t, 0)
		r.step(1)
		if got := r.Stats(); got.Awake != want.Awake || got.Static != want.Static || got.Kinematic != want.Kinematic || got.Joints != want.Joints {
			t.Errorf("%s has %+v", name, got)
		}
		r.close()
	}
}

func TestSizes(t *testing.T) {
	for _, s := range Scenes() {
		if _, err := s.Build(nil, nil, -1); err == nil || !strings.Contains(err.Error(), "bodies is -1") {
			t.Errorf("%s: a negative size gave %v", s.Name, err)
		}
		for bodies := 1; bodies <= 3 && s.Bodies > 0; bodies++ {
			r := s.on(1).start(t, bodies)
			r.step(6)
			if measured, _ := r.script.Check(); measured == "" {
				t.Errorf("%s of %d measured nothing", s.Name, bodies)
			}
		}
	}
}

func TestOneHash(t *testing.T) {
	for _, c := range []struct {
		scene                 string
		bodies, steps, island int
	}{
		{"pile", 100, 90, 0}, {"churn", 100, 90, 0}, {"ragdolls", 66, 90, 0}, {"bullets", 100, 20, 0},
		{"high_speed", 300, 20, 0}, {"chains", 300, 30, 0},
		// All workers share an island of over 640 bodies.
		{"large_pyramid", 700, 8, 641}, {"joint_grid", 729, 8, 641},
	} {
		t.Run(c.scene, func(t *testing.T) {
			var want uint64
			for i, v := range []archipelago.Config{
				{Workers: 1}, {Workers: 2}, {Workers: 7},
				{Workers: 1, Backend: simd.Portable}, {Workers: 2, Threaded: true},
			} {
				s := named(c.scene).on(v.Workers)
				s.Config.Backend, s.Config.Threaded = v.Backend, v.Threaded
				r := s.start(t, c.bodies)
				r.step(c.steps)
				if i == 0 {
					want = r.hash()
				}
				if got := r.hash(); got != want || r.Stats().LargestIsland < c.island {
					t.Errorf("%+v: hash %x, want %x; the largest island has %d bodies", v, got, want, r.Stats().LargestIsland)
				}
				r.close()
			}
		})
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	for _, s := range Scenes() {
		if s.Bodies == 0 {
			continue
		}
		s.Config.Threaded = s.Name == "pile"
		r := s.on(2).start(t, s.smallSize())
		r.step(min(s.Steps, 150))
		if n := testing.AllocsPerRun(10, func() { r.step(3) }); n != 0 {
			t.Errorf("%s allocates %v times in three steps", s.Name, n)
		}
		r.close()
	}
}

func TestWakingInBulkGivesTheSameBitsAsOneByOne(t *testing.T) {
	var hashes []uint64
	for _, wake := range []func(*run){(*run).wakeAll, (*run).wakeEach} {
		r := named("sleepers").start(t, 2000)
		r.doze()
		wake(r)
		if r.step(1); r.Stats().Awake < 2000 || len(r.Events()) < 2000 {
			t.Fatalf("%d bodies are awake, with %d events", r.Stats().Awake, len(r.Events()))
		}
		r.step(5)
		hashes = append(hashes, r.hash())
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the hashes are %x", hashes)
	}
}
