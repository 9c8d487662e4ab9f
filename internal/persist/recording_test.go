package persist_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/shape"
)

func matchRecording(tb testing.TB, seed uint64, steps int) []byte {
	m := rig.MatchAfter(tb, seed, 10)
	var file bytes.Buffer
	m.OK(m.Record(&file))
	for range steps {
		m.Advance()
	}
	m.OK(m.StopRecording())
	return file.Bytes()
}

func replayed(file []byte) (ap.ReplayReport, error) {
	return ap.Replay(context.Background(), bytes.NewReader(file), ap.Config{Workers: 1})
}

func framesTagged(file []byte, tag string) []int {
	return slices.DeleteFunc(frameStarts(file), func(at int) bool { return string(file[at:at+4]) != tag })
}

func TestReplayMatchesAGameThatRollsBack(t *testing.T) {
	for seed := range *rig.Seeds {
		m, path := rig.NewMatch(t, seed, ap.Config{Threaded: seed%2 == 1}), filepath.Join(t.TempDir(), "match")
		for range 7 * (seed % 5) {
			m.Advance()
		}
		m.OK(m.RecordFile(path))
		var c rig.Checkpoint
		for step := range 120 {
			switch step % 40 {
			case 10:
				m.Checkpoint(&c)
			case 20:
				m.Rewind(&c)
			case 30:
				shape := rig.Sure(m.AddShape(rig.Sure(shape.Compound([]shape.Child{{Shape: m.Shape(rig.MatchHull)}}))))
				material := rig.Sure(m.AddMaterial(components.Material{Density: float32(step)}))
				m.Add(ap.Body{Transform: rig.MatchAt(0, 1, 0), Collider: components.Collider{Shape: shape, Material: material}})
			}
			m.Advance()
		}
		want := ap.ReplayReport{Steps: 120, Restores: 3, Hash: rig.Sure(m.Hash())}
		m.OK(m.Close())
		if got := rig.Sure(replayed(rig.Sure(os.ReadFile(path)))); got != want {
			t.Errorf("seed %d: got %+v, %+v; want %+v", seed, got, got.Difference, want)
		}
	}
}

func TestReplayNamesTheFirstDifference(t *testing.T) {
	file := matchRecording(t, 1, 20)
	hashes := framesTagged(file, "HASH")
	report := rig.Sure(replayed(withWord(withWord(file, hashes[5]+16, 0), hashes[9]+16, 0)))
	if d := report.Difference; d == nil || d.Step != 15 || d.Recorded == d.Played || report.Steps != 20 || report.Note != "" {
		t.Errorf("got %+v, %+v; want a difference at step 15", report, d)
	}
	if report := rig.Sure(replayed(withWord(file, 20, 0))); !strings.Contains(report.Note, "version 0") || report.Steps != 20 {
		t.Errorf("got %+v, want a note about the older simulation", report)
	}
}

func TestReplayPlaysUpToACut(t *testing.T) {
	file := matchRecording(t, 1, 6)
	inputs, hashes := framesTagged(file, "STEP"), framesTagged(file, "HASH")
	for at := inputs[0]; at < len(file); at += 7 {
		whole, _ := slices.BinarySearch(hashes, at+1)
		if report, err := replayed(file[:at]); err != nil || !report.Cut || report.Steps != whole || report.Difference != nil {
			t.Fatalf("cut at %d: got %+v, %v; want %d steps", at, report, err, whole)
		}
	}
	if report, err := replayed(slices.Concat(file[:inputs[3]], make([]byte, 4096))); err != nil || !report.Cut || report.Steps != 3 {
		t.Errorf("with a tail of zeros: got %+v, %v", report, err)
	}
}

func TestReplayRefuses(t *testing.T) {
	file := matchRecording(t, 1, 6)
	inputs := framesTagged(file, "STEP")
	damaged := slices.Clone(file)
	damaged[inputs[4]+6] ^= 1
	for why, file := range map[string][]byte{
		"cut short": file[:inputs[0]-1], "damaged": damaged, "newer": withWord(file, 16, 7), "is a save": rig.MatchAfter(t, 1, 0).Saved(),
		"out of place": slices.Concat(file[:24], file[inputs[0]:]),
	} {
		if _, err := replayed(file); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want an error about %q", err, why)
		}
	}
	if report, _ := replayed(damaged); report.Steps != 4 {
		t.Errorf("%d steps were played before the damage, want 4", report.Steps)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := ap.Replay(ctx, bytes.NewReader(file), ap.Config{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

// fullDisk takes a number of writes.
type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room--; d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestRecordingReportsItsFailures(t *testing.T) {
	m, twin := rig.MatchAfter(t, 1, 0), rig.MatchAfter(t, 1, 0)
	if !errors.Is(m.Record(&fullDisk{1}), io.ErrShortWrite) || !errors.Is(m.Save(&fullDisk{2}), io.ErrShortWrite) {
		t.Error("a failed write was not reported")
	}
	m.OK(m.Record(&fullDisk{6}))
	if _, err := m.Load(bytes.NewReader(twin.Saved())); err == nil || m.Record(io.Discard) == nil {
		t.Error("a load or a second recording was allowed during a recording")
	}
	for range 5 {
		m.Same("with a full disk", m.Advance(), twin.Advance())
	}
	if err := m.StopRecording(); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestRecordingDoesNotAllocate(t *testing.T) {
	m := rig.MatchAfter(t, 1, 0)
	m.OK(m.Record(io.Discard))
	e, _ := m.Entity(m.Bodies[rig.MatchFixtures])
	step := func() { m.OK(m.Wake(e)); m.OK(m.Step()) }
	for range 100 {
		step()
	}
	if allocations := testing.AllocsPerRun(15, step); allocations != 0 {
		t.Errorf("%v allocations in a recorded step", allocations)
	}
}

func TestAlteredRecordingsAreSafeToPlay(t *testing.T) {
	for seed := range *rig.Seeds {
		file, r := matchRecording(t, seed, 12), rand.New(rand.NewPCG(seed, 2))
		first, differed := framesTagged(file, "STEP")[0], 0
		for range 40 {
			if report, err := replayed(slices.Concat(file[:first], withOddWord(r, file[first:]))); err != nil || report.Difference != nil {
				differed++
			}
		}
		if differed == 0 {
			t.Error("no alteration was noticed")
		}
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(matchRecording(f, 1, 3))
	f.Add(matchRecording(f, 2, 12))
	f.Fuzz(func(t *testing.T, file []byte) {
		file = resealed(file)
		if report, _ := replayed(file); report.Steps > len(framesTagged(file, "STEP")) {
			t.Errorf("%d steps were played, more than the file has", report.Steps)
		}
	})
}
