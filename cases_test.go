package archipelago_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/internal/tool/scene"
	"github.com/archipelago-physics/archipelago/simd"
)

// physicsCase is a file of testdata/cases. docs/scene-files.md gives the rules.
type physicsCase struct {
	About   string
	Scene   json.RawMessage
	Expect  []caseExpectation
	Refused string
}

type caseExpectation struct {
	Body, Value, To, Of string
	Event               string
	A, B                *string
	Min, Max            *float64
	Steps               *[2]int
}

// caseFrame is a line of a trajectory.
type caseFrame struct {
	Step   int
	Bodies map[string]*caseBody
	Events []struct{ Type, A, B string }
}

type caseBody struct {
	Position, Rotation, Velocity, AngularVelocity []float64
	Asleep                                        bool
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d cases: %v", len(files), err)
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file))+"/"+strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var c physicsCase
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&c); err != nil {
				t.Fatal(err)
			}
			t.Log(c.About)
			c.check(t)
		})
	}
}

func (c *physicsCase) check(t *testing.T) {
	file, err := scene.Parse("scene.json", c.Scene)
	if c.Refused != "" {
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(c.Refused)) {
			t.Errorf("got %v, want a refusal that names %q", err, c.Refused)
		}
		return
	}
	if err != nil || len(c.Expect) == 0 {
		t.Fatalf("%d expectations, and the error %v", len(c.Expect), err)
	}
	want, wantHash := playCase(t, file, func(c *archipelago.Config) { c.Workers = 1 })
	var frames []caseFrame
	for line := range bytes.Lines(want) {
		frames = append(frames, caseFrame{})
		if err := json.Unmarshal(line, &frames[len(frames)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if len(frames) != file.Steps+1 {
		t.Fatalf("the trajectory has %d lines for %d steps", len(frames), file.Steps)
	}
	for _, e := range c.Expect {
		if err := e.check(frames); err != nil {
			t.Error(err)
		}
	}
	if testing.Short() {
		return
	}
	got, hash := playCase(t, file, func(c *archipelago.Config) { c.Workers, c.Backend, c.Threaded = 3, simd.Portable, true })
	if hash != wantHash || !bytes.Equal(got, want) {
		t.Errorf("threaded on 3 portable workers, the hash is %x and not %x, or the trajectory differs", hash, wantHash)
	}
}

// savesAndLoads wants a world's save to open, with the same hash.
func savesAndLoads(p *archipelago.Physics) error {
	var saved bytes.Buffer
	world := ecs.NewWorld()
	twin := rig.Sure(archipelago.New(&world, archipelago.Config{Workers: 1}))
	defer func() { _ = twin.Close() }()
	if err := p.Save(&saved); err != nil {
		return err
	}
	if _, err := twin.Load(&saved); err != nil || rig.Sure(twin.Hash()) == rig.Sure(p.Hash()) {
		return err
	}
	return errors.New("the loaded world has another hash")
}

func playCase(t *testing.T, file *scene.File, configure func(*archipelago.Config)) (trajectory []byte, hash uint64) {
	t.Helper()
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	world, config := ecs.NewWorld(), file.Config
	configure(&config)
	p, err := archipelago.New(&world, config)
	succeed(err)
	defer func() { succeed(p.Close()) }()
	run, err := file.Start(p)
	succeed(err)
	var out bytes.Buffer
	lines := scene.NewTrajectory(&out, &world, p, run.Name)
	lines.Watched = run.Watched
	succeed(lines.WriteLine())
	for step := range file.Steps {
		succeed(run.BeforeStep(step))
		if succeed(p.Step()); step == file.Steps/2 && !config.Threaded {
			succeed(savesAndLoads(p))
		}
		succeed(lines.WriteLine())
	}
	hash, err = p.Hash()
	succeed(err)
	return out.Bytes(), hash
}

func (e *caseExpectation) check(frames []caseFrame) error {
	window := frames
	if e.Steps != nil {
		window = frames[min(e.Steps[0], len(frames)):min(e.Steps[1]+1, len(frames))]
	}
	if e.Event != "" {
		return e.checkEvents(window)
	}
	series := map[string][]caseReading{}
	first := map[string]*caseBody{}
	for _, frame := range slices.Backward(frames) {
		for name, body := range frame.Bodies {
			first[name] = body
		}
	}
	for name := range first {
		if !caseGlob(&e.Body, name) {
			continue
		}
		for _, frame := range window {
			if body := frame.Bodies[name]; body != nil {
				series[name] = append(series[name], caseReading{e.measure(body, first[name], frame.Bodies[e.To]), frame.Step})
			}
		}
	}
	if len(series) == 0 {
		return fmt.Errorf("no body %s in steps %v", e.Body, e.Steps)
	}
	for _, name := range slices.Sorted(maps.Keys(series)) {
		for _, r := range e.extreme(series[name]) {
			if err := e.bound(r.value); err != nil {
				return fmt.Errorf("%s.%s at step %d: %w", name, e.Value, r.step, err)
			}
		}
	}
	return nil
}

type caseReading struct {
	value float64
	step  int
}

// extreme returns the readings that must hold.
func (e *caseExpectation) extreme(all []caseReading) []caseReading {
	byValue := func(a, b caseReading) int { return cmp.Compare(a.value, b.value) }
	switch e.Of {
	case "max":
		return []caseReading{slices.MaxFunc(all, byValue)}
	case "min":
		return []caseReading{slices.MinFunc(all, byValue)}
	}
	return all
}

func (e *caseExpectation) bound(value float64) error {
	least, most := *cmp.Or(e.Min, new(math.Inf(-1))), *cmp.Or(e.Max, new(math.Inf(1)))
	if value >= least && value <= most && (e.Min != nil || e.Max != nil) {
		return nil
	}
	return fmt.Errorf("got %.5g, want %v to %v", value, least, most)
}

func (e *caseExpectation) checkEvents(window []caseFrame) error {
	count := 0
	for _, frame := range window {
		for _, event := range frame.Events {
			if event.Type == e.Event && (caseGlob(e.A, event.A) && caseGlob(e.B, event.B) || caseGlob(e.A, event.B) && caseGlob(e.B, event.A)) {
				count++
			}
		}
	}
	if err := e.bound(float64(count)); err != nil {
		return fmt.Errorf("%s events of %s and %s: %w", e.Event, *cmp.Or(e.A, new("*")), *cmp.Or(e.B, new("*")), err)
	}
	return nil
}

// caseGlob matches every name if there is no pattern.
func caseGlob(pattern *string, name string) bool {
	if pattern == nil {
		return true
	}
	matches, err := path.Match(*pattern, name)
	if err != nil {
		panic(fmt.Sprintf("the pattern %q: %v", *pattern, err))
	}
	return matches
}

// measure returns NaN, which fails every bound, for a value that it cannot give.
func (e *caseExpectation) measure(body, first, to *caseBody) float64 {
	if i := slices.Index([]string{"x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"}, e.Value); i >= 0 {
		return [][]float64{body.Position, body.Velocity, body.AngularVelocity}[i/3][i%3]
	}
	length := func(v []float64) float64 { return caseDistance(v, v, 0) }
	switch {
	case e.Value == "speed":
		return length(body.Velocity)
	case e.Value == "spin":
		return length(body.AngularVelocity)
	case e.Value == "asleep" && body.Asleep:
		return 1
	case e.Value == "asleep":
		return 0
	case e.Value == "moved":
		return caseDistance(body.Position, first.Position, 1)
	case e.Value == "distance" && to != nil:
		return caseDistance(body.Position, to.Position, 1)
	case e.Value == "turned":
		p, q := body.Rotation, first.Rotation
		scale := length(p) / length(q)
		chord := min(caseDistance(p, q, scale), caseDistance(p, q, -scale)) / length(p)
		return 4 * math.Asin(chord/2)
	}
	return math.NaN()
}

// caseDistance returns the length of a − scale·b.
func caseDistance(a, b []float64, scale float64) (length float64) {
	for i := range a {
		length = math.Hypot(length, a[i]-float64(scale*b[i]))
	}
	return length
}

// The rules must be able to fail, or every case would hold.
func TestCaseRules(t *testing.T) {
	const trajectory = `[
	{"step":0,"bodies":{"a":{"position":[0,1,0],"rotation":[0,0,0,1],"velocity":[3,4,0],"angularVelocity":[0,0,0]}}},
	{"step":1,"bodies":{"a":{"position":[0,3,0],"rotation":[0,-0.70710678,0,-0.70710678],"velocity":[0,0,0],"angularVelocity":[0,0,2],"asleep":true},
	"b":{"position":[4,0,0]}},"events":[{"type":"begin","a":"b","b":"a"}]}]`
	var frames []caseFrame
	if err := json.Unmarshal([]byte(trajectory), &frames); err != nil {
		t.Fatal(err)
	}
	for rule, holds := range map[string]bool{
		`{"body":"a","value":"y","min":1,"max":3}`:                               true,
		`{"body":"a","value":"y","min":2}`:                                       false,
		`{"body":"a","value":"y","of":"max","min":2}`:                            true,
		`{"body":"a","value":"y","of":"min","min":2}`:                            false,
		`{"body":"a","value":"speed","steps":[0,0],"min":5,"max":5}`:             true,
		`{"body":"a","value":"wz","steps":[1,1],"min":2,"max":2}`:                true,
		`{"body":"a","value":"asleep","min":1}`:                                  false,
		`{"body":"a","value":"moved","steps":[1,1],"min":2,"max":2}`:             true,
		`{"body":"a","value":"turned","steps":[1,1],"min":1.5707,"max":1.5709}`:  true,
		`{"body":"a","value":"distance","to":"b","steps":[1,1],"min":5,"max":5}`: true,
		`{"body":"*","value":"x","max":3}`:                                       false,
		`{"body":"c*","value":"x","max":3}`:                                      false,
		`{"body":"a","value":"height","max":3}`:                                  false,
		`{"event":"begin","a":"a","b":"b","min":1,"max":1}`:                      true,
		`{"event":"begin","a":"a","b":"","min":1}`:                               false,
		`{"event":"begin","steps":[0,0],"min":1}`:                                false,
	} {
		var e caseExpectation
		if err := json.Unmarshal([]byte(rule), &e); err != nil {
			t.Fatal(err)
		}
		if err := e.check(frames); (err == nil) != holds {
			t.Errorf("%s: got %v, want holds = %v", rule, err, holds)
		}
	}
}
