package archipelago_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/internal/tool/scene"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/simd"
)

var (
	updateHashes = flag.Bool("update", false, "rewrite "+goldenHashes+", after a change of the simulation's results")
)

const (
	goldenHashes   = "testdata/hashes.txt"
	releasedHashes = "testdata/hashes-released.txt"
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

// goldenRun returns a line for every 50 steps of some matches and one for each scene of the other features, and counts the kinds of event.
func goldenRun(t *testing.T, config ap.Config, scramble bool, seen map[string]int) string {
	var lines strings.Builder
	for seed := range uint64(3) {
		m, history := rig.EmptyMatch(t, seed, config), fnv.New64a()
		if scramble {
			scrambleEntities(&m.World)
		}
		m.Build()
		for step := 1; step <= 150; step++ {
			_, _ = io.WriteString(history, m.Advance())
			for _, e := range m.Events() {
				seen[e.Kind.String()]++
			}
			seen["sweep"] += m.Stats().Swept
			if step%50 == 0 {
				fmt.Fprintf(&lines, "match %d step %3d state %016x history %016x\n", seed, step, rig.Sure(m.Hash()), history.Sum64())
			}
		}
	}
	for _, name := range []string{"everything", "heap"} {
		file := rig.Sure(scene.Load("testdata/" + name + ".json"))
		trajectory, hash := playCase(t, file, func(c *ap.Config) { c.Workers, c.Backend, c.Threaded = config.Workers, config.Backend, config.Threaded })
		fmt.Fprintf(&lines, "%s step %d state %016x history %08x\n", name, file.Steps, hash, crc32.ChecksumIEEE(trajectory))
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
	want := strings.ReplaceAll(string(rig.Sure(os.ReadFile(goldenHashes))), "\r", "")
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
	read := func(path string) string { return strings.ReplaceAll(string(rig.Sure(os.ReadFile(path))), "\r", "") }
	head, released, _ := strings.Cut(read(releasedHashes), "\n")
	version := rig.Sure(strconv.Atoi(strings.TrimPrefix(head, "version ")))
	if sim.Version < version || sim.Version == version && read(goldenHashes) != released {
		t.Errorf("version %d of the simulation was released with other hashes: raise sim.Version from %d", version, sim.Version)
	}
}
