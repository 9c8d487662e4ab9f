package obj

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

const square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

var spellings = map[string]string{
	"plain":     square + "f 1 2 3 4",
	"forms":     square + "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4/\n",
	"negative":  square + "f -4 -3/-1 -2//-1 -1\n",
	"forward":   "f 1 2 3 4\n" + square,
	"groups":    "mtllib a b.mtl\no Würfel\n" + square + "g a b\nusemtl m\ns off\nl 1 2\nf 1 2 3 4 # top\n",
	"continued": square + "f 1 2 \\\n 3\\ \n4\n",
	"backslash": "# C:\\art\\\nv 0 0 0\nmtllib C:\\art\\\n" + square[8:] + "f 1 2 3 4\n",
	"windows":   "\ufeff" + strings.ReplaceAll(square+"f 1 2 3 4\n", "\n", "\r\n") + "\x1a",
	"utf-16":    strings.Join(strings.Split(square+"f 1 2 3 4\n", ""), "\x00") + "\x00",
	"comments":  "v 0 0 0#1.#INF\nv 1.0 0 0 # 1.#IND\nv 1 1 0 1.#Index\nv 0 1 0.#INF\nf 1 2 3 4#top\n",
	"normals":   square + "vn -1.#IND00 nan 0\nvt 1.#QNAN0 \\\n 0\nf 1 2 3 4\n",
	"latin-1":   "o caf\xe9\n" + square + "f 1 2 3 4\n",
	"numbers":   "V\t0. -0 .0 1\n  v 1e0 0 0 0.5 0.5 0.5\nv +1.0 10E-1 0 1 1 1 1\nv\u00a00 1 1e-60\nF 1 2 3 4\n",
}

func TestSpellingsOfASquareAgree(t *testing.T) {
	for name, text := range spellings {
		vertices, triangles, err := Read(strings.NewReader(text))
		if err != nil || !slices.Equal(vertices, []geom.Vec3{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}) ||
			!slices.Equal(triangles, [][3]int32{{0, 1, 2}, {0, 2, 3}}) {
			t.Errorf("%s: %v, %v, %v", name, vertices, triangles, err)
		}
	}
}

func TestBrokenLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"v 1,5 2,5 3,5": "comma", "v 1,2,3": "comma", "v 1 2": "2 numbers", "v 1 2 3 4 5": "5 numbers",
		"v nan 0 0": "finite", "v 1e39 0 0": "finite", "v 0x1p2 0 0": "decimal", "v 1e9 0 0": "limit",
		"v 0 0 0 red 0 0": "decimal", "v 0 0 0 0,5 0 0": "comma",
		"v1 2 3": "unknown", "solid cube": "unknown", "surf 0 1 0 1 1 2 3 4": "free-form",
		"f 1 2": "2 corners", "f 0 1 2": "index 0", "f 1 2 5": "index 5", "f 1 2 -5": "index -5",
		"f 1 2 3.0": "corner", "f 1 2 3/x": "corner", "f 1 2 3/1/1/1": "corner", "f 1 2 99999999999": "corner",
		"f 1 2 \\\n x": "corner", "f 1 2 4 3 5\nv 0.5 -3 0": "crosses",
		"f" + strings.Repeat(" 1", MaxCorners+1): "limit",
	} {
		_, _, err := Read(strings.NewReader(square + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 5: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v, want line 5 and %q", line, err, want)
		}
	}
	if _, _, err := Read(strings.NewReader("# nothing\n")); err == nil {
		t.Error("an empty file was accepted")
	}
	if _, _, err := read(strings.NewReader(square), int64(len(square)-1)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a file over the limit gave %v", err)
	}
}

// checkPolygon expects triangles that all face the polygon's way and add up to its area, from
// whichever corner it starts.
func checkPolygon(t *testing.T, outline []geom.Vec3, rotation geom.Quat) {
	t.Helper()
	var want float32
	for i, p := range outline {
		want += p.Cross(outline[(i+1)%len(outline)]).Z
	}
	for start := range outline {
		var text, face strings.Builder
		for i := range outline {
			p := rotation.Rotate(outline[(start+i)%len(outline)])
			fmt.Fprintln(&text, "v", p.X, p.Y, p.Z)
			fmt.Fprint(&face, " ", i+1)
		}
		v, triangles, err := Read(strings.NewReader(text.String() + "f" + face.String()))
		if err != nil || len(triangles) != len(outline)-2 {
			t.Fatalf("%v from %d: %d triangles, %v", outline, start, len(triangles), err)
		}
		var got float32
		for _, c := range triangles {
			area := rotation.Unrotate(v[c[1]].Sub(v[c[0]]).Cross(v[c[2]].Sub(v[c[0]]))).Z
			if got += geom.Abs(area); area < -1e-4 {
				t.Fatalf("%v from %d: triangle %v is reversed", outline, start, c)
			}
		}
		if geom.Abs(got-want) > 1e-4*want {
			t.Fatalf("%v from %d: area %v, want %v", outline, start, got/2, want/2)
		}
	}
}

func TestConcavePolygonsKeepTheirArea(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	turned := func() geom.Quat {
		return geom.AxisAngle(geom.V(rng.Float32()-0.5, rng.Float32()-0.5, rng.Float32()-0.5), 6*rng.Float32())
	}
	for range 100 {
		star := make([]geom.Vec3, 4+rng.IntN(25))
		for i := range star {
			sin, cos := geom.SinCos(2 * math.Pi * (float32(i) + 0.9*rng.Float32()) / float32(len(star)))
			star[i] = geom.V(cos, sin, 0).Scale(0.1 + rng.Float32())
		}
		checkPolygon(t, star, turned())
	}
	for _, xy := range [][]float32{
		{0, 0, 1, 0, 2, 0, 3, 0, 3, 2, 2, 2, 2, 1, 1, 1, 1, 2, 0, 2, 0, 1}, // a U with corners along its sides
		{0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1},       // a wall with a window
		{0, 0, 2, 0, 2, 0, 2, 2, 1, 1, 0, 2, 0, 0},                         // repeated corners
	} {
		var outline []geom.Vec3
		for p := range slices.Chunk(xy, 2) {
			outline = append(outline, geom.V(p[0], p[1], 0))
		}
		checkPolygon(t, outline, geom.Identity())
		for range 30 {
			checkPolygon(t, outline, turned())
		}
	}
}

func FuzzOBJ(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Add([]byte(square + "v 0.5 0.2 0\nf 1 2 3 5 4\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		vertices, triangles, err := Read(bytes.NewReader(data))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") && !strings.Contains(err.Error(), "no vertices") {
				t.Fatalf("no line in %q", err)
			}
			return
		}
		for _, c := range triangles {
			if slices.Min(c[:]) < 0 || int(slices.Max(c[:])) >= len(vertices) {
				t.Fatalf("triangle %v with %d vertices", c, len(vertices))
			}
		}
		if slices.ContainsFunc(vertices, func(v geom.Vec3) bool { return !v.IsFinite() }) {
			t.Fatal("a vertex is not finite")
		}
	})
}
