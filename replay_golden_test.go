package archipelago_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/simd"
)

var (
	updateHashes = flag.Bool("update", false, "rewrite "+goldenHashes+", after a change of the simulation's results")
)

const (
	goldenHashes    = "testdata/hashes.txt"
	releasedHashes  = "testdata/hashes-released.txt"
	goldenSave      = "testdata/format1.save"
	goldenRecording = "testdata/format1.rec"
)

// scrambleEntities makes arche hand out numbers in another order, and with other generations.
func scrambleEntities(w *ecs.World) {
	var entities []ecs.Entity
	for range 101 {
		entities = append(entities, w.NewEntity())
	}
	for i := range entities {
		w.RemoveEntity(entities[i*37%len(entities)])
	}
}

// goldenRun returns a line for every 50 steps of some matches, and counts the kinds of event.
func goldenRun(t *testing.T, config ap.Config, scramble bool, seen map[string]int) string {
	var lines strings.Builder
	for seed := range uint64(3) {
		m, history := emptyMatch(t, seed, config), fnv.New64a()
		if scramble {
			scrambleEntities(&m.world)
		}
		m.build()
		for step := 1; step <= 150; step++ {
			_, _ = io.WriteString(history, m.advance())
			for _, e := range m.Events() {
				seen[e.Kind.String()]++
			}
			seen["sweep"] += m.Stats().Swept
			if step%50 == 0 {
				fmt.Fprintf(&lines, "match %d step %3d state %016x history %016x\n", seed, step, sure(m.Hash()), history.Sum64())
			}
		}
	}
	return lines.String()
}

func TestGoldenHashes(t *testing.T) {
	seen := map[string]int{}
	if *updateHashes {
		if err := os.WriteFile(goldenHashes, []byte(goldenRun(t, ap.Config{}, false, seen)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.ReplaceAll(string(sure(os.ReadFile(goldenHashes))), "\r", "")
	var first string
	for i, config := range []ap.Config{{Workers: 1}, {Workers: 2, Backend: simd.Portable}, {Workers: 5, Threaded: true}} {
		got := goldenRun(t, config, i > 0, seen)
		if i == 0 {
			first = got
		} else if got != first {
			t.Errorf("%+v with scrambled entities gives\n%sand one worker gives\n%s", config, got, first)
		}
	}
	if first != want {
		t.Errorf("got\n%swant\n%sIf the results were meant to change, raise sim.Version and run: go test -run Golden . -update", first, want)
	}
	for _, what := range []string{"begin", "end", "hit", "enter", "exit", "sleep", "wake", "break", "lost", "sweep"} {
		if seen[what] == 0 {
			t.Errorf("the matches have no %s", what)
		}
	}
}

// A release copies the golden hashes, under its simulation's version, to releasedHashes.
func TestGoldenHashesChangeOnlyWithTheVersion(t *testing.T) {
	read := func(path string) string { return strings.ReplaceAll(string(sure(os.ReadFile(path))), "\r", "") }
	head, released, _ := strings.Cut(read(releasedHashes), "\n")
	version := sure(strconv.Atoi(strings.TrimPrefix(head, "version ")))
	if sim.Version < version || sim.Version == version && read(goldenHashes) != released {
		t.Errorf("version %d of the simulation was released with other hashes: raise sim.Version from %d", version, sim.Version)
	}
}

// The files of format 1 hold a match at step 60. They are checked for their content, and not for
// bits, which a later simulation computes otherwise.
func TestGoldenFormat1(t *testing.T) {
	m, built := emptyMatch(t, 0, ap.Config{Hz: 30}), newMatch(t, 0, ap.Config{})
	restored := sure(m.LoadFile(goldenSave))
	if m.Steps() != 60 || m.StepTime() != built.StepTime() || len(restored.Replaced) < 25 {
		t.Errorf("step %d of %v, with %d entities", m.Steps(), m.StepTime(), len(restored.Replaced))
	}
	for id := matchSphere; id <= matchField; id++ {
		if !slices.Equal(m.Shape(id).Triangles(), built.Shape(id).Triangles()) {
			t.Errorf("shape %d is not the one that was saved", id)
		}
	}
	if material, _ := m.Material(2); material.Friction != 0.9 || material.SurfaceVelocity.X != 0.5 {
		t.Errorf("material 2 is %+v", material)
	}
	top, _ := m.Entity(built.bodies[matchFixtures-1])
	if y := m.Transform(top).Position.Y; y < 1.2 || y > 1.3 || len(sure(m.AppendTouches(nil, top))) != 1 {
		t.Errorf("the top of the stack is at %v, or touches nothing", m.Transform(top))
	}
	m.ok(m.Step())
	walker, _ := m.Entity(built.bodies[matchWalker])
	if stats := m.Stats(); m.Velocity(top).Linear.Y < 1 || stats.Joints == 0 || stats.Contacts == 0 || m.Jump(walker, 1) != nil {
		t.Errorf("the queued impulse gave %v, or there is no character; %+v", m.Velocity(top), stats)
	}

	if report := sure(replayed(sure(os.ReadFile(goldenRecording)))); report.Steps != 200 || report.Restores != 1 || report.Cut {
		t.Errorf("the recording gave %+v", report)
	}
}
