package persist_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// without returns a file that lacks the frames with a tag.
func without(file []byte, tag string) (rest []byte) {
	starts := append(frameStarts(file), len(file))
	for i, at := range starts[:len(starts)-1] {
		if string(file[at:at+4]) != tag {
			rest = append(rest, file[at:starts[i+1]]...)
		}
	}
	return rest
}

func TestASaveOpensWithoutItsCache(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		floor, sensor := a.Floor(), rig.BodyAt(components.Static, a.Ball, 0.6, 0.5, 0)
		sensor.Collider.Sensor = true
		rig.Sure(a.Spawn(sensor))
		bottom, top, apart := a.Crate(0, 0.5, 0), a.Crate(0, 1.5, 0), a.Crate(5, 0.5, 0)
		a.Settle()
		slider := a.Crate(-20, 0.5, 0)
		a.OK(a.SetVelocity(slider, rig.Heading(0, 0, 9)))
		a.Run(5)
		var saved bytes.Buffer
		a.OK(a.Save(&saved))
		file := saved.Bytes()

		for _, cold := range [][]byte{without(file, "CACH"), withWord(file, framesTagged(file, "CACH")[0]+16, 99)} {
			b := rig.NewArena(a.T, ap.Config{})
			now := rig.Sure(b.Load(bytes.NewReader(cold))).Entity
			b.Same("touches of the floor", len(rig.Sure(b.AppendTouches(nil, now(floor)))), 3)
			b.Run(20)
			b.Same("events", len(b.Log), 0)
			b.Same("sleepers", b.Stats().Asleep, 3)
			b.Same("the top", b.Transform(now(top)), a.Transform(top))
			b.Near("the slider's speed", b.Velocity(now(slider)).Linear.Z, 9-0.6*9.81*25/60, 0.3)

			// The stack is still one island, and still rests on the floor.
			b.OK(b.Wake(now(top)))
			b.Run(1)
			b.Same("asleep", [2]bool{b.Asleep(now(bottom)), b.Asleep(now(apart))}, [2]bool{false, true})
			b.WantEvents(ap.Begin, 0)
			b.WantEvents(ap.Enter, 0)
			b.OK(b.Remove(now(floor)))
			b.Run(1)
			b.WantEvents(ap.End, 3)
			b.Same("sleepers", b.Stats().Asleep, 0)
		}
	})
}

func TestAColdMatchLooksTheSameAndClosesItsTouches(t *testing.T) {
	for seed := range *rig.Seeds {
		m, cold := rig.MatchAfter(t, seed, 70), rig.EmptyMatch(t, seed, ap.Config{Workers: 1})
		rig.Sure(cold.Load(bytes.NewReader(without(m.Saved(), "CACH"))))
		cold.Roster = m.Clone()
		for _, id := range m.Bodies {
			e, _ := m.Entity(id)
			if twin, _ := cold.Entity(id); cold.Transform(twin) != m.Transform(e) || cold.Asleep(twin) != m.Asleep(e) {
				t.Fatalf("seed %d: body %#x is at %v, want %v", seed, id, cold.Transform(twin), m.Transform(e))
			}
		}
		// A second save and load of a cold world is warm again.
		warm := rig.EmptyMatch(t, seed, ap.Config{Workers: 1})
		rig.Sure(warm.Load(bytes.NewReader(cold.Saved())))
		warm.Roster = m.Clone()
		for range 30 {
			warm.Same("outcome", warm.Advance(), cold.Advance())
		}
	}
}

func TestASectionIsNeverSkippedUnread(t *testing.T) {
	file, m := rig.MatchAfter(t, 1, 5).Saved(), rig.EmptyMatch(t, 0, ap.Config{})
	at := framesTagged(file, "CHAR")[0]
	renamed := resealed(slices.Concat(file[:at], []byte("SOFT"), file[at+4:]))
	for want, file := range map[string][]byte{`section "SOFT"`: renamed, "missing": without(file, "SETS"), "invalid": without(file, "JREC")} {
		if _, err := m.Load(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	if empty := rig.EmptyMatch(t, 0, ap.Config{}).Saved(); len(framesTagged(empty, "JONT"))+len(framesTagged(empty, "CHAR")) > 0 {
		t.Error("a world has the section of a feature that it does not use")
	}
}

func TestAnotherVersionFollowsTheKeyframes(t *testing.T) {
	m := rig.MatchAfter(t, 1, 10)
	var recording bytes.Buffer
	m.OK(m.Record(&recording))
	for range 240 {
		m.Advance()
	}
	m.OK(m.StopRecording())
	file, want := recording.Bytes(), rig.Sure(m.Hash())
	if got := rig.Sure(replayed(file)); got != (ap.ReplayReport{Steps: 240, Hash: want}) {
		t.Errorf("the same version gave %+v", got)
	}

	// Without the cache, the replay leaves the recorded course as another version would.
	other := withWord(without(file, "CACH"), 20, 1)
	report := rig.Sure(replayed(other))
	if report.Steps != 240 || report.Keyframes != 2 || report.Restores != 0 || report.Difference == nil || report.Note == "" {
		t.Fatalf("another version gave %+v", report)
	}
	// It ends on a keyframe, so wherever it started from it ends the same.
	gravity := framesTagged(other, "SETS")[0] + 16 + 24
	if weightless := rig.Sure(replayed(withWord(other, gravity, 0))); weightless.Hash != report.Hash {
		t.Errorf("it ends at %x, and from another start at %x", report.Hash, weightless.Hash)
	}
}

func TestKeyframesDoNotAllocate(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoSleep: true})
	a.Floor()
	rig.Sure(a.AddJoint(components.Joint{A: a.Crate(0, 0.5, 0), B: a.Crate(3, 0.5, 0), JointDef: components.JointDef{Type: components.NoCollision}}))
	a.OK(a.Record(io.Discard))
	steps := func() {
		for range 130 {
			a.OK(a.Step())
		}
	}
	a.Same("allocations", testing.AllocsPerRun(2, steps), 0.0)
}

func TestSaveFileWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	m, folder := rig.MatchAfter(t, 1, 1), t.TempDir()
	target, link := filepath.Join(folder, "real"), filepath.Join(folder, "link")
	m.OK(os.WriteFile(target, nil, 0o600))
	m.OK(os.Symlink("real", link))
	m.OK(m.SaveFile(link))
	if mode := rig.Sure(os.Stat(target)).Mode(); mode != 0o600 || rig.Sure(os.Readlink(link)) != "real" || !bytes.Equal(rig.Sure(os.ReadFile(target)), m.Saved()) {
		t.Errorf("the real file has mode %v, or is stale", mode)
	}
}
