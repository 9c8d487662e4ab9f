package persist_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// frameStarts follows the lengths in a file, as far as they lead to whole frames.
func frameStarts(file []byte) (starts []int) {
	for at := 0; at+16 <= len(file); {
		size := int64(binary.LittleEndian.Uint32(file[at+4:]))
		if size > int64(len(file)-at-16) {
			break
		}
		starts, at = append(starts, at), at+16+int(size)
	}
	return starts
}

// resealed returns a copy of a file with the checksums that its content should have.
func resealed(file []byte) []byte {
	file = slices.Clone(file)
	for _, at := range frameStarts(file) {
		frame := file[at:]
		binary.LittleEndian.PutUint32(frame[8:], crc32.ChecksumIEEE(frame[16:16+binary.LittleEndian.Uint32(frame[4:])]))
		binary.LittleEndian.PutUint32(frame[12:], crc32.ChecksumIEEE(frame[:12]))
	}
	return file
}

func withWord(file []byte, at int, word uint32) []byte {
	file = slices.Clone(file)
	binary.LittleEndian.PutUint32(file[at:], word)
	return resealed(file)
}

func TestLoadGoesOnWithTheSameBits(t *testing.T) {
	for seed := range *rig.Seeds {
		straight := rig.NewMatch(t, seed, ap.Config{Workers: 1, Substeps: 3 + int(seed%2), Hz: 50})
		var loaded *rig.Match
		for step := range 200 {
			if step%29 == int(seed%29) {
				// Into a fresh world and into a used one, by turns.
				if loaded == nil || step%2 == 0 {
					loaded = rig.EmptyMatch(t, seed, ap.Config{Workers: 2, Threaded: step%3 == 0})
				}
				file, before := straight.Saved(), len(loaded.Entities())
				restored := rig.Sure(loaded.Load(bytes.NewReader(file)))
				loaded.Roster = straight.Clone()
				loaded.Same("after Load", loaded.Appearance(), straight.Appearance())
				if len(restored.Removed) != before || len(restored.Replaced) != len(loaded.Entities()) || loaded.StepTime() != straight.StepTime() {
					t.Fatalf("removed %d of %d and made %d of %d", len(restored.Removed), before, len(restored.Replaced), len(loaded.Entities()))
				}
				for _, id := range straight.Bodies {
					old, alive := straight.Entity(id)
					if e, _ := loaded.Entity(id); alive && restored.Replaced[old] != e {
						t.Fatalf("%v is mapped to %v, want %v", old, restored.Replaced[old], e)
					}
				}
			}
			if want := straight.Advance(); loaded != nil {
				loaded.Same("outcome", loaded.Advance(), want)
			}
		}
	}
}

func TestLoadRefusesAndChangesNothing(t *testing.T) {
	file, m, twin := rig.MatchAfter(t, 1, 40).Saved(), rig.MatchAfter(t, 2, 20), rig.MatchAfter(t, 2, 20)
	var s ap.Snapshot
	m.OK(m.Snapshot(&s))
	refused := func(file []byte, why string) {
		t.Helper()
		if _, err := m.Load(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), why) {
			t.Fatalf("got %v, want an error about %q", err, why)
		}
	}
	starts := frameStarts(file)
	for at := 4; at < len(file); at += 1 + at/16 {
		refused(file[:at], "cut short")
		damaged := slices.Clone(file)
		damaged[at] ^= 1 << (at % 8)
		refused(damaged, "damaged")
	}
	refused(nil, "cut short")
	refused(file[:starts[4]], "cut short")
	refused([]byte("{\"bodies\": [], \"steps\": 100}"), "no save")
	refused(matchRecording(t, 1, 1), "is a recording")
	refused(withWord(file, 16, 3), "newer")
	refused(withWord(file, starts[1]+4, math.MaxUint32), "damaged")
	refused(withWord(file, starts[1]+16, math.MaxUint32), "material")
	refused(withWord(file, starts[2]+16, math.Float32bits(float32(math.NaN()))), "Hz is NaN")
	refused(withWord(file, starts[3]+16, math.MaxUint32), "body")
	refused(slices.Concat(file[:framesTagged(file, "BREC")[0]], twin.Saved()[framesTagged(twin.Saved(), "BREC")[0]:]), "invalid")

	m.Same("after refusals", m.Appearance(), twin.Appearance())
	m.Same("after refusals", m.Advance(), twin.Advance())
	rig.Sure(m.Restore(&s))
	rig.Sure(m.Load(bytes.NewReader(file)))
	if _, err := m.Restore(&s); err == nil {
		t.Error("a snapshot from before the load was restored")
	}
}

func TestSaveFileReplacesWholeOrNotAtAll(t *testing.T) {
	m, folder := rig.MatchAfter(t, 1, 10), t.TempDir()
	path := filepath.Join(folder, "wörld.save")
	m.OK(m.SaveFile(path))
	want := rig.Sure(m.Hash())
	if err := m.SaveFile(filepath.Join(folder, "absent", "x")); err == nil {
		t.Error("saved into a folder that does not exist")
	}
	m.OK(m.Close())
	if err := m.SaveFile(path); err == nil {
		t.Error("saved a closed world")
	}
	loaded := rig.EmptyMatch(t, 1, ap.Config{})
	rig.Sure(loaded.LoadFile(path))
	if got, files := rig.Sure(loaded.Hash()), rig.Sure(os.ReadDir(folder)); got != want || len(files) != 1 {
		t.Errorf("hash %x, want %x; files %v, want one", got, want, files)
	}
}

// trySave loads a file, and if that works, uses the world.
func trySave(tb testing.TB, file []byte) (loaded bool) {
	m := rig.EmptyMatch(tb, 0, ap.Config{Workers: 1})
	defer func() { _ = m.Close() }()
	if _, err := m.Load(bytes.NewReader(file)); err != nil {
		if len(m.Entities()) > 0 {
			tb.Fatalf("the load failed with %v and left entities", err)
		}
		return false
	}
	var s ap.Snapshot
	m.OK(m.Snapshot(&s))
	for range 3 {
		_ = m.Step()
		rig.Sure(m.Raycast(ap.Ray{Origin: geom.V(1, 5, 1), Direction: geom.V(0, -1, 0)}, ap.Filter{}))
	}
	rig.Sure(m.Restore(&s))
	_ = m.SetGravity(geom.V(0, -1, 0))
	for i, e := range m.Entities() {
		if i%3 == 0 {
			_ = m.Remove(e)
		} else if i%7 == 0 {
			_ = m.SetRigidBody(e, components.RigidBody{})
		}
	}
	_ = m.Step()
	return true
}

// withOddWord puts a telling value somewhere in a file.
func withOddWord(r *rand.Rand, file []byte) []byte {
	words := []uint32{0, 1, 2, 3, 1 << 24, math.MaxUint32, math.MaxInt32}
	for _, v := range []float32{1e-30, -1, 1e6, -9e8, 9e11, 9e29, -9e29, 3e38} {
		words = append(words, math.Float32bits(v))
	}
	at := r.IntN(len(file) - 4)
	if r.IntN(3) == 0 {
		return withWord(file, at, binary.LittleEndian.Uint32(file[at:])^1<<r.IntN(8))
	}
	return withWord(file, at, words[r.IntN(len(words))])
}

func TestLoadedWorldsAreSafeToStep(t *testing.T) {
	for seed := range *rig.Seeds {
		file, r, loaded := rig.MatchAfter(t, seed, 60).Saved(), rand.New(rand.NewPCG(seed, 1)), 0
		const tries = 60
		for range tries {
			if trySave(t, withOddWord(r, file)) {
				loaded++
			}
		}
		if loaded == 0 || loaded == tries {
			t.Errorf("%d of %d altered saves loaded: want some of them", loaded, tries)
		}
	}
}

func FuzzSave(f *testing.F) {
	f.Add(rig.MatchAfter(f, 1, 0).Saved())
	f.Add(rig.MatchAfter(f, 2, 45).Saved())
	f.Fuzz(func(t *testing.T, file []byte) { trySave(t, resealed(file)) })
}
