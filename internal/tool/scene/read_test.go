package scene

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

const ball = `{"type": "sphere", "radius": 1}`

func withBody(fields string) string { return `{"bodies": [{"shape": ` + ball + `, ` + fields + `}]}` }
func withShape(s string) string     { return `{"bodies": [{"type": "static", "shape": ` + s + `}]}` }

// withPair has the bodies a, and b from step 5, and a joint j between them.
func withPair(joint, actions string) string {
	return `{"bodies": [{"name": "a", "shape": ` + ball + `}, {"name": "b", "spawn": 5, "shape": ` + ball + `}],
		"joints": [{"name": "j", "a": "a", "b": "b", "anchor": [0, 0, 0], ` + joint + `}], "actions": [` + actions + `]}`
}
func withJoint(fields string) string    { return withPair(fields, "") }
func withActions(actions string) string { return withPair(`"type": "fixed"`, actions) }

// withGear has a hinge h, a ball joint s, and a gear.
func withGear(fields string) string {
	return `{"bodies": [{"name": "b", "shape": ` + ball + `}], "joints": [{"type": "gear", ` + fields + `},
		{"name": "h", "type": "hinge", "b": "b", "anchor": [0, 0, 0], "axis": [1, 0, 0]}, {"name": "s", "type": "ball", "b": "b", "anchor": [0, 0, 0]},
		{"name": "r", "type": "slider", "b": "b", "anchor": [0, 0, 0], "axis": [1, 0, 0]}]}`
}

var refusals = map[string]string{
	withGear(`"joints": ["h", "s"], "ratio": 1`):                                                     `joints[0].joints[1]: "s" is a ball joint`,
	withGear(`"joints": ["h", "h"], "ratio": 1`):                                                     "geared to itself",
	withGear(`"joints": ["h", "phantom"], "ratio": 1`):                                               "phantom",
	withGear(`"joints": ["h", "r"], "ratio": 0`):                                                     "joints[0].ratio: got 0",
	withGear(`"joints": ["h", "r"]`):                                                                 `"ratio" is missing`,
	withGear(`"joints": ["h", "r"], "ratio": 1, "b": "b"`):                                           "no bodies of its own",
	withJoint(`"type": "generic", "free": {"w": {}}`):                                                `no field "w"`,
	withJoint(`"type": "generic", "free": {"rx": {"limits": [1, 0]}}`):                               "joints[0].free.rx.limits",
	withJoint(`"type": "pulley", "anchorB": [0, 0, 0]`):                                              `"over" is missing`,
	withJoint(`"type": "pulley", "anchorB": [0, 0, 0], "over": [[0, 1, 0], [1, 1, 0]], "ratio": -1`): "joints[0].ratio: got -1",
	withJoint(`"type": "path", "points": [[0, 0, 0]]`):                                               "joints[0].points: curve: points has 1 entries",
	withJoint(`"type": "ball", "spring": {"hertz": 1, "stiffness": 5}`):                              "and not both",

	withShape(`{"type": "hull", "maxVertices": 3, "points": []}`):                          "maxVertices: got 3, want a whole number from 4",
	withShape(`{"type": "decomposed", "maxPieces": 257, "file": "none.obj"}`):              "maxPieces: got 257, want a whole number from 1 to 256",
	withShape(`{"type": "decomposed", "tolerance": -1, "file": "none.obj"}`):               "tolerance: got -1",
	withShape(`{"type": "decomposed", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 0]]}`): "decompose: all 1 triangles are degenerate",

	"":                         "line 1: the file is empty",
	"[]":                       "line 1: got a list, want an object",
	"{\n\n\"steps\" 5}":        "line 3: not valid JSON",
	"{}\n{}":                   "line 2: not valid JSON",
	`{"gravity": [0, NaN, 0]}`: `at "NaN, 0]}"`,
	`{"gravity": [,]}`:         "not valid JSON",
	"{\n/* , */ ,}":            "line 2: not valid JSON",
	"{}\n/*":                   "line 2: a comment begins with /* and never ends",
	"{}\n/*/":                  "line 2: a comment begins with /* and never ends",
	strings.Repeat("[", 1<<20): "nested deeper than the limit of 128",
	`{"gravity": [0, 1, 0,,]}`: "not valid JSON",
	"{\n/* open":               "line 2: a comment begins with /* and never ends",
	`{"steps": 1/**/0}`:        "not valid JSON",
	strings.Repeat("[", 200) + strings.Repeat("]", 200): "nested deeper than the limit of 128",
	`{"wind": 1, "version": 2}`:                         "version: the file is of version 2",
	"{\n\"stpes\": 1}":                                  `line 2: stpes: a scene has no field "stpes" (did you mean "steps"?)`,
	"{\"steps\": 1,\n\"Steps\": 2}":                     "line 2: Steps: the field is given twice, first on line 1",
	`{"steps": null}`:                                   "steps: got null, want a number",
	`{"steps": "5"}`:                                    `steps: got "5", want a number`,
	`{"steps": 1.5}`:                                    "steps: got 1.5, want a whole number",
	`{"steps": 1e99}`:                                   "steps: got 1e99, want a whole number from 0 to 10000000",
	`{"hz": 0}`:                                         "hz: got 0",
	`{"substeps": 0}`:                                   "substeps: got 0",
	`{"iterations": 0}`:                                 "iterations: got 0",
	`{"sleep": 0}`:                                      "sleep: got 0, want true or false",
	`{"gravity": [0, -9,81, 0]}`:                        "gravity: got a list of 4, want 3 numbers",
	"{\"gravity\": [0,\n1e999, 0]}":                     "line 2: gravity[1]: got 1e999",
	`{"bodies": {}}`:                                    "bodies: got an object, want a list",
	`{"bodies": [null]}`:                                "bodies[0]: got null, want an object",
	`{"bodies": [{}]}`:                                  `bodies[0]: the field "shape" is missing`,
	`{"shapes": {"a": "b", "b": "a"}}`:                  `shapes.b: the shape "a" contains itself`,
	`{"shapes": {"a": "b", "a": "b"}}`:                  "shapes.a: the shape is defined twice",
	`{"shapes": {"a b": {"type": "box"}}}`:              `shapes."a b": the field "halfExtents" is missing`,

	"{\"scene\": {\n\"hz\": 0}}":  "line 2: scene.hz: got 0",
	`{"scene": "level.json"}`:     `scene: got "level.json", want an object`,
	`{"scene": {}, "steps": 1}`:   `steps: a case has no field "steps"`,
	`{"scene": {"scene": {}}}`:    `scene.scene: a scene has no field "scene"`,
	`{"scnee": {}, "expect": []}`: `(did you mean "scene"?)`,
	`{"about": "", "expect": []}`: `the field "scene" is missing`,

	withBody(`"mass": 0`):                "bodies[0].mass: got 0",
	withBody(`"density": 0`):             "bodies[0].density: got 0",
	withBody(`"density": 1e-60`):         "bodies[0].density: got 1e-60",
	withBody(`"density": 1e15`):          "density times volume",
	withBody(`"mass": 1, "density": 1`):  "bodies[0].mass: give either",
	withBody(`"rotation": [0, 0, 0, 0]`): "bodies[0].rotation: a quaternion of length zero",
	withBody(`"rotation": [0, 90, 0]`):   "bodies[0].rotation: got a list of 3, want 4 numbers",
	withBody(`"type": "statik"`):         `bodies[0].type: got "statik" (did you mean "static"?)`,
	withBody(`"lock": ["w"]`):            `bodies[0].lock[0]: got "w", want one of x, y, z, rx, ry, rz`,
	withBody(`"mask": -1`):               "bodies[0].mask: got -1",
	withBody(`"name": ""`):               "bodies[0].name: the name is empty",

	withShape(`"crate"`):                                                         `bodies[0].shape: no shape is named "crate"`,
	withShape(`[{"type": 1}]`):                                                   "bodies[0].shape: got a list",
	withShape(`{"typ": "box"}`):                                                  `(did you mean "type"?)`,
	withShape(`{"type": "sphere", "radius": -1}`):                                "bodies[0].shape.radius: got -1",
	withShape(`{"type": "box", "radius": 1}`):                                    `shape.radius: a box shape has no field "radius"`,
	withShape(`{"type": "sphere", "radius": 1, "scale": [1,0,1]}`):               "shape.scale: ",
	withShape(`{"type": "hull", "points": []}`):                                  "bodies[0].shape: hull",
	withShape(`{"type": "mesh", "file": "none.obj"}`):                            `shape.file: "none.obj": `,
	withShape(`{"type": "mesh", "file": "testdata"}`):                            "not a regular file",
	withShape(`{"type": "mesh", "file": "a", "vertices": []}`):                   "shape.vertices: give either",
	withShape(`{"type": "mesh", "vertices": [[0,0,0]], "triangles": [[0,0,1]]}`): "triangles[0][2]: there is no vertex 1",
	withShape(`{"type": "heightfield", "heights": [[0,0],[0]], "cell": [1,1]}`):  "heights[1]: the row has 1 heights",
	`{"bodies": [{"shape": {"type": "mesh", "file": "testdata/ramp.obj"}}]}`:     "bodies[0].shape: a dynamic body cannot have a mesh",

	withJoint(`"type": "hinge"`):                                       `joints[0]: the field "axis" is missing`,
	withJoint(`"type": "ball", "swing": 1`):                            `joints[0]: the field "axis" is missing`,
	withJoint(`"type": "ball", "axis": [1,0,0], "swing": 45`):          "joints[0].swing: got 45",
	withJoint(`"type": "hinge", "axis": [0,0,0]`):                      "joints[0].axis: an axis of length zero",
	withJoint(`"type": "hinge", "axis": [1,0,0], "limits": [1,0]`):     "joints[0].limits: got [1, 0]",
	withJoint(`"type": "fixed", "limits": [0,1]`):                      `a fixed joint has no field "limits"`,
	withJoint(`"type": "fixed", "breakForce": 0`):                      "joints[0].breakForce: got 0",
	withJoint(`"type": "ball", "spring": {"hertz": 0}`):                "joints[0].spring.hertz: got 0",
	withJoint(`"type": "distance", "anchorB": [1,0,0], "friction": 1`): "joints[0].friction: a distance joint without",

	withActions(`{"step": 1}`):                                                                   `actions[0]: an action needs`,
	withActions(`{"body": "a", "remove": true}`):                                                 `actions[0]: the field "step" is missing`,
	withActions(`{"step": 1, "body": "a"}`):                                                      "actions[0]: the action does nothing",
	withActions(`{"step": 1, "body": "c", "remove": true}`):                                      `actions[0].body: no body is named "c"`,
	withActions(`{"step": 1, "body": "b", "remove": true}`):                                      `"b" is not there at step 1: it is added at step 5`,
	withActions(`{"step": 1, "joint": "j", "remove": true}`):                                     `"j" is not there at step 1`,
	withActions(`{"step": 1, "body": "a", "remove": true}`):                                      "actions[0].remove: joints[0] needs this body at step 5",
	withActions(`{"step": 1, "body": "a", "at": [0,0,0]}`):                                       "actions[0].at: ",
	withActions(`{"step": 1, "body": "a", "target": {}}`):                                        "actions[0].target: only a kinematic body",
	withActions(`{"step": 1, "body": "a", "gravity": [0,0,0]}`):                                  "actions[0].gravity: an action on a body has no field",
	withActions(`{"step": 9, "body": "a", "mask": 1}, {"step": 8, "body": "a", "remove": true}`): "actions[0].body: \"a\" is not there at step 9: actions[1] has removed it",
	withActions(`{"step": 9, "body": "a", "shape": {"type": "sphere", "radius": 1e6}}`):          "actions[0]: ",
}

var placed = regexp.MustCompile(`^bad\.json: line [1-9]\d*: `)

func TestRefusalsNameThePlaceAndTheCause(t *testing.T) {
	for source, want := range refusals {
		_, err := Parse("bad.json", []byte(source))
		if err == nil || !placed.MatchString(err.Error()) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot  %v\nwant %s", source, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	chain, doubling := `"s0": `+ball, `"s0": `+ball
	for i := 1; i < 200; i++ {
		chain = fmt.Sprintf(`"s%d": "s%d", %s`, i, i-1, chain)
		doubling += fmt.Sprintf(`, "s%d": {"type": "compound", "children": [{"shape": "s%d"}, {"shape": "s%[2]d"}]}`, i, i-1)
	}
	for want, data := range map[string][]byte{
		"nested deeper than the limit": []byte(`{"shapes": {` + chain + `}}`),
		"shapes.s21: compound":         []byte(`{"shapes": {` + doubling + `}}`),
		"larger than the limit":        make([]byte, maxBytes+1),
	} {
		if _, err := Parse("big.json", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	succeed(t, err)
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := sample(t, "everything.json")
	wide := func(order binary.ByteOrder) string {
		data, err := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+clean)))
		succeed(t, err)
		return string(data)
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	folder := filepath.Join(t.TempDir(), "níveis 関")
	succeed(t, os.MkdirAll(filepath.Join(folder, "pièces"), 0o777))
	for _, name := range []string{"ramp.obj", "pièces/rampe é.obj"} {
		succeed(t, os.WriteFile(filepath.Join(folder, name), []byte(sample(t, "ramp.obj")), 0o666))
	}
	want := trajectoryOf(t, "testdata/everything.json", clean)
	for form, source := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16 LE":       wide(binary.LittleEndian),
		"UTF-16 BE":       wide(binary.BigEndian),
		"Latin-1":         replace("é", "\xe9"),
		"escapes":         replace("é", `\u00e9`),
		"CRLF":            replace("\n", "\r\n"),
		"letter case":     replace(`"type"`, `"TYPE"`, `"static"`, `"Static"`, "halfExtents", "HalfExtents", `"rx"`, `"RX"`),
		"whole numbers":   replace(`"steps": 40`, `"steps": 4e1`, `"spawn": 5`, `"spawn": 5.0`, "[[0, 1, 2]]", "[[0.0, 1E0, 2]]"),
		"comments":        "/*/ \" */" + replace("\n", " // it's \"so\", ]\n", ": [", ": /* a\n, */ ["),
		"trailing commas": replace("]", ", ]", "}", ", /**/ }"),
		"a case":          `{"about": "all", "scene": ` + clean + `, "expect": [{"event": "begin", "min": 1}]}`,
		"accented path":   replace("ramp.obj", `pièces\\rampe é.obj`),
	} {
		if got := trajectoryOf(t, filepath.Join(folder, "scène.json"), source); !bytes.Equal(got, want) {
			t.Errorf("%s: the trajectory differs from the clean file's", form)
		}
	}
}

func TestTheManualsExampleRuns(t *testing.T) {
	_, rest, _ := strings.Cut(sample(t, "../../../../docs/scene-files.md"), "```json")
	example, _, _ := strings.Cut(rest, "```")
	if frames := decodeFrames(t, trajectoryOf(t, "example.json", example)); frames[len(frames)-1].Bodies["crate"].Position[0] < 1 {
		t.Errorf("the crate was not kicked: %v", frames[len(frames)-1])
	}
}

// FuzzScene checks that a file is refused with its line, or else plays without an error.
func FuzzScene(f *testing.F) {
	f.Add([]byte(sample(f, "everything.json")))
	for _, source := range softSeeds {
		f.Add([]byte(source))
	}
	for source := range refusals {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whatever path the fuzzer makes up, only one file is opened.
		file, err := parse("bad.json", bytes.NewReader(data), func(string) string { return "testdata/ramp.obj" })
		if err != nil {
			if !placed.MatchString(err.Error()) {
				t.Fatalf("the refusal names no line: %v", err)
			}
			return
		}
		file.Steps, file.Config.Substeps, file.Config.Iterations = min(file.Steps, 8), min(file.Config.Substeps, 8), 1
		decodeFrames(t, play(t, file))
	})
}
