package scene

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, file *File, out io.Writer) (*Run, *Trajectory) {
	t.Helper()
	world, config := ecs.NewWorld(), file.Config
	config.Workers = 1
	p, err := archipelago.New(&world, config)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, p.Close()) })
	run, err := file.Start(p)
	succeed(t, err)
	return run, NewTrajectory(out, &world, p, run.Name)
}

func play(t *testing.T, file *File) []byte {
	t.Helper()
	var out bytes.Buffer
	run, lines := start(t, file, &out)
	succeed(t, lines.WriteLine())
	for step := range file.Steps {
		succeed(t, run.BeforeStep(step))
		succeed(t, run.physics.Step())
		succeed(t, lines.WriteLine())
	}
	return out.Bytes()
}

func trajectoryOf(t *testing.T, path, source string) []byte {
	t.Helper()
	file, err := Parse(path, []byte(source))
	succeed(t, err)
	return play(t, file)
}

type event struct{ Type, A, B string }

type frame struct {
	Bodies map[string]struct {
		Position, Velocity, AngularVelocity [3]float64
		Rotation                            [4]float64
	}
	Events []event
}

func decodeFrames(t *testing.T, trajectory []byte) (frames []frame) {
	t.Helper()
	for line := range bytes.Lines(trajectory) {
		frames = append(frames, frame{})
		succeed(t, json.Unmarshal(line, &frames[len(frames)-1]))
	}
	return frames
}

func near(t *testing.T, what string, got [3]float64, x, y, z float64) {
	t.Helper()
	if math.Abs(got[0]-x)+math.Abs(got[1]-y)+math.Abs(got[2]-z) > 0.02 {
		t.Errorf("%s is %v, want [%v %v %v]", what, got, x, y, z)
	}
}

func TestFieldsReachTheAPI(t *testing.T) {
	file, err := Load("testdata/everything.json")
	succeed(t, err)
	shot, spring := file.bodies[7], file.joints[2]
	for _, c := range [][2]any{
		{shot.RigidBody, components.RigidBody{CCD: true, GravityScale: 0.5}},
		{shot.Collider, components.Collider{Layer: 2, Ignore: ^uint32(3)}},
		{shot.material, components.Material{Friction: 0.6, Density: 1000, Restitution: 0.5, RestitutionRule: components.CombineAverage}},
		{file.bodies[1].material.SurfaceVelocity, geom.V(0, 0, 1)},
		{file.bodies[1].RigidBody.NoScan, true},
		{file.bodies[3].material, components.Material{Friction: 0.4, Density: 500, FrictionRule: components.CombineMin}},
		{file.bodies[5].material.RollingResistance, float32(0.1)},
		{file.bodies[6].RigidBody.Lock, components.MoveZ | components.TurnX},
		{spring.def.Spring, components.Spring{Hertz: 1, DampingRatio: 0.5, Target: 3, MaxForce: 50}},
		{spring.spawn, 5},
		{file.joints[1].def.Friction, float32(1)},
		{file.joints[4].def.Type, components.NoCollision},
		{len(file.Inputs), 2},
	} {
		if c[0] != c[1] {
			t.Errorf("got %+v, want %+v", c[0], c[1])
		}
	}
}

func TestActionsChangeOnlyWhatTheyName(t *testing.T) {
	frames := decodeFrames(t, trajectoryOf(t, "a.json", `{"steps": 4, "gravity": [0, 0, 0], "shapes": {"s": `+ball+`}, "bodies": [
		{"name": "moved", "shape": "s", "rotation": [0, 1, 0, 0]},
		{"name": "sped", "shape": "s", "position": [10, 0, 0], "angularVelocity": [0, 2, 0]},
		{"name": "pushed", "shape": "s", "position": [20, 0, 0], "mass": 1},
		{"name": "led", "shape": "s", "position": [30, 0, 0], "type": "kinematic"}], "actions": [
		{"step": 2, "body": "sped", "velocity": [1, 0, 0]}, {"step": 2, "body": "sped", "velocity": [3, 0, 0]},
		{"step": 1, "body": "moved", "position": [0, 5, 0]},
		{"step": 0, "body": "pushed", "force": [60, 0, 0], "torque": [0, 0, 24]},
		{"step": 0, "body": "led", "target": {"position": [30, 0.1, 0]}}]}`))
	near(t, "the position before the action", frames[1].Bodies["moved"].Position, 0, 0, 0)
	near(t, "the position after it", frames[2].Bodies["moved"].Position, 0, 5, 0)
	last := frames[4].Bodies
	near(t, "the rotation", [3]float64(new(last["moved"].Rotation)[:3]), 0, 1, 0)
	near(t, "the later velocity", last["sped"].Velocity, 3, 0, 0)
	near(t, "the kept spin", last["sped"].AngularVelocity, 0, 2, 0)
	near(t, "the velocity from a force", last["pushed"].Velocity, 1, 0, 0)
	near(t, "the spin from a torque", last["pushed"].AngularVelocity, 0, 0, 1)
	near(t, "the position after a target", last["led"].Position, 30, 0.1, 0)
}

func TestZeroMeansZero(t *testing.T) {
	frames := decodeFrames(t, trajectoryOf(t, "a.json", `{"steps": 60, "shapes": {"s": `+ball+`}, "bodies": [
		{"shape": {"type": "box", "halfExtents": [50, 1, 50]}, "type": "static", "position": [0, -2, 0]},
		{"name": "weightless", "shape": "s", "position": [0, 5, 0], "gravityScale": 0},
		{"name": "in no layer", "shape": "s", "position": [5, 0, 0], "layer": 0},
		{"name": "back in one", "shape": "s", "position": [10, 0, 0], "layer": 0}],
		"actions": [{"step": 0, "body": "back in one", "layer": 1}]}`))
	last := frames[60].Bodies
	near(t, "the weightless body", last["weightless"].Position, 0, 5, 0)
	near(t, "the velocity of the body in no layer", last["in no layer"].Velocity, 0, -9.81, 0)
	near(t, "the body that got a layer", last["back in one"].Position, 10, 0, 0)
}

func TestJointWaitsForItsBodies(t *testing.T) {
	frames := decodeFrames(t, trajectoryOf(t, "a.json", `{"steps": 30, "bodies": [{"name": "late", "spawn": 10, "shape": `+ball+`}],
		"joints": [{"type": "distance", "b": "late", "anchor": [0, 3, 0], "anchorB": [0, 1, 0]}]}`))
	if len(frames[10].Bodies) != 0 || len(frames[11].Bodies) != 1 {
		t.Errorf("lines 10 and 11 have %v and %v", frames[10].Bodies, frames[11].Bodies)
	}
	near(t, "the hanging body", frames[30].Bodies["late"].Position, 0, 0, 0)
}

func TestEventsKeepAnyName(t *testing.T) {
	const name, quoted = "a\"\\\n//é", `"a\"\\\n//é"`
	var events []event
	for _, f := range decodeFrames(t, trajectoryOf(t, "a.json", `{"steps": 20, "bodies": [
		{"type": "static", "shape": `+ball+`}, {"name": `+quoted+`, "position": [0, 2, 0], "shape": `+ball+`},
		{"name": "load", "position": [9, 0, 0], "shape": `+ball+`}],
		"joints": [{"name": "thread", "type": "fixed", "b": "load", "anchor": [9, 0, 0], "breakForce": 1}],
		"actions": [{"step": 10, "body": `+quoted+`, "remove": true}, {"step": 12, "joint": "thread", "remove": true}]}`)) {
		for _, e := range f.Events {
			events = append(events, event{Type: e.Type, A: e.A + e.B})
		}
	}
	for _, want := range []event{{Type: "begin", A: name}, {Type: "end", A: name}, {Type: "break", A: "thread"}} {
		if len(events) != 3 || !slices.Contains(events, want) {
			t.Errorf("got %q, want three events and among them %q", events, want)
		}
	}
}

func TestPlayingDoesNotAllocate(t *testing.T) {
	file, err := Load("testdata/everything.json")
	succeed(t, err)
	run, lines := start(t, file, io.Discard)
	succeed(t, run.physics.Step())
	if n := testing.AllocsPerRun(10, func() { succeed(t, run.BeforeStep(1)); succeed(t, lines.WriteLine()) }); n != 0 {
		t.Errorf("%v allocations a step", n)
	}
}
