package engine_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/shape"
)

// chunk is a piece of terrain with a material of its own.
type chunk struct {
	body     engine.BodyID
	shape    components.ShapeID
	material components.MaterialID
}

func (y *yard) streamIn(n int) (c chunk) {
	const side = 32
	c.material = sure(y.AddMaterial(components.Material{Friction: float32(n+1) / 1000}))
	def := shape.HeightfieldDef{CellX: 1, CellZ: 1}
	for range side + 1 {
		def.Heights = append(def.Heights, make([]float32, side+1))
	}
	for range 2 * side * side {
		def.Materials = append(def.Materials, c.material)
	}
	c.shape = sure(y.AddShape(sure(shape.Heightfield(def))))
	c.body = sure(y.Spawn(engine.Body{Transform: at(0, 1, 0), RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: c.shape}}))
	return c
}

func (y *yard) streamOut(c chunk) {
	y.ok(errors.Join(y.RemoveMaterial(c.material), y.RemoveShape(c.shape), y.Remove(c.body)))
}

func (y *yard) saveFile() []byte {
	var file bytes.Buffer
	y.ok(y.Save(&file))
	return file.Bytes()
}

func (y *yard) wantError(err error, words string) {
	if err == nil || !strings.Contains(err.Error(), words) {
		y.tb.Helper()
		y.tb.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestStreamedChunksLeaveNothingBehind(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		y.crate(3, 1.5, 3)
		y.run(1)
		empty := len(y.saveFile())
		var recording bytes.Buffer
		y.ok(y.Record(&recording))
		var shapes []weak.Pointer[shape.Shape]
		for n := range 400 {
			c := y.streamIn(n)
			shapes = append(shapes, weak.Make(y.Shape(c.shape)))
			y.ok(y.Update(30 * time.Millisecond))
			y.streamOut(c)
		}
		y.run(3)
		// A chunk takes 12 KB.
		if size := len(y.saveFile()); size > empty+4000 {
			t.Errorf("the save has %d bytes, and had %d", size, empty)
		}
		runtime.GC()
		kept := 0
		for _, s := range shapes {
			if s.Value() != nil {
				kept++
			}
		}
		// Scratch memory may point at the last that it saw.
		if kept > 2 {
			t.Errorf("%d shapes are kept", kept)
		}
		y.ok(y.StopRecording())
		if report := sure(engine.Replay(context.Background(), &recording, engine.Config{})); report.Difference != nil || report.Hash != sure(y.Hash()) {
			t.Errorf("the replay gives %+v", report)
		}
	})
}

func TestARemovedHandleLastsForThoseWhoHaveIt(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		c := y.streamIn(0)
		crate, box := y.crate(3, 1.5, 3), y.Shape(y.cube)
		late := sure(y.Commands(0).Spawn(engine.Body{Transform: at(6, 1.5, 6), Collider: components.Collider{Shape: y.cube}}))
		y.ok(errors.Join(y.RemoveShape(y.cube), y.RemoveShape(c.shape), y.RemoveMaterial(c.material)))
		y.ok(errors.Join(y.SetRigidBody(crate, components.RigidBody{Mass: 5}), y.Remove(crate)))

		for range 2 {
			_, err := y.Spawn(engine.Body{Collider: components.Collider{Shape: y.cube}})
			y.wantError(err, "RemoveShape")
			_, err = y.Commands(0).Spawn(engine.Body{Collider: components.Collider{Shape: y.cube}})
			y.wantError(err, "RemoveShape")
			y.wantError(y.SetCollider(y.floor, components.Collider{Shape: y.body(y.floor).Collider.Shape, Material: c.material}), "RemoveMaterial")
			_, err = y.AddShape(y.Shape(c.shape))
			y.wantError(err, "material")
			y.wantError(y.RemoveShape(y.cube), "removed already")
			y.wantError(y.RemoveMaterial(0), "material 0")
			y.run(20)
			y.ok(y.Load(bytes.NewReader(y.saveFile())))
			box = y.Shape(y.cube)
		}
		if _, held := y.Material(c.material); !held || y.body(late).Transform.Position.Y < 1.4 {
			t.Errorf("the material is held: %v; the crate is at %v", held, y.body(late).Transform.Position)
		}
		y.ok(errors.Join(y.Remove(late), y.Remove(c.body)))
		y.run(2)
		if _, held := y.Material(c.material); held || y.Shape(y.cube) != nil || y.Shape(c.shape) != nil {
			t.Error("a handle outlasts its last user")
		}
		y.ok(y.Load(bytes.NewReader(y.saveFile())))
		if again := sure(y.AddShape(box)); again <= c.shape {
			t.Errorf("handle %d is given out again", again)
		}
	})
}

func TestRestoreBringsBackWhatWasRemoved(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		var recording bytes.Buffer
		var before, after engine.Snapshot
		c := y.streamIn(0)
		y.crate(3, 2, 3)
		y.ok(errors.Join(y.Record(&recording), y.Snapshot(&before)))
		play := func() uint64 {
			y.run(30)
			y.streamOut(c)
			y.run(30)
			if y.Shape(c.shape) != nil {
				t.Error("the shape is kept")
			}
			return sure(y.Hash())
		}
		first := play()
		y.ok(errors.Join(y.Snapshot(&after), y.Restore(&before)))
		if again := play(); again != first {
			t.Errorf("the hash is %#x, and was %#x", again, first)
		}
		y.ok(errors.Join(y.Restore(&before), y.Restore(&after)))
		y.wantError(y.RemoveShape(c.shape), "removed already")
		y.run(2)
		y.ok(y.StopRecording())
		if report := sure(engine.Replay(context.Background(), &recording, engine.Config{})); report.Difference != nil || y.Shape(c.shape) != nil {
			t.Errorf("the replay gives %+v; the shape is %v", report, y.Shape(c.shape))
		}
	})
}

func TestAPausedWorldFreesWhatIsRemoved(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		twin := newYard(t, engine.Config{})
		var recording bytes.Buffer
		y.ok(y.Record(&recording))
		for _, w := range []*yard{y, twin} {
			crate := w.crate(3, 1.5, 3)
			w.run(1)
			w.SetPaused(w == y)
			c := w.streamIn(0)
			for n := 1; n < 20; n++ {
				old, unused := c, sure(w.AddShape(sure(shape.Sphere(1))))
				w.ok(w.RemoveShape(unused))
				if w.ok(w.Update(0)); w == y && w.Shape(unused) != nil {
					t.Fatalf("frame %d: a shape that nothing had is still held", n)
				}
				c = w.streamIn(n)
				w.streamOut(old)
				w.ok(errors.Join(w.Commands(1).Wake(crate), w.Update(0)))
				if _, held := w.Material(old.material); w == y && (held || w.Shape(old.shape) != nil || w.Shape(c.shape) == nil) {
					t.Fatalf("frame %d: the old chunk is held, or the new one is not", n)
				}
			}
			w.run(10)
		}
		y.ok(y.StopRecording())
		report := sure(engine.Replay(context.Background(), &recording, engine.Config{}))
		if want := sure(twin.Hash()); sure(y.Hash()) != want || report.Hash != want {
			t.Errorf("hash %x, and %x in the replay; want %x", sure(y.Hash()), report.Hash, want)
		}
	})
}
