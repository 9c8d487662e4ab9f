package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/obj"
)

const tetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

func TestAnOBJFileIsReadAndBuiltOnce(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	// The twin differs in nothing but its content.
	for name, text := range map[string]string{"a.obj": tetrahedron, "twin.obj": strings.Replace(tetrahedron, "v 1", "v 2", 1)} {
		succeed(t, os.WriteFile(name, []byte(text), 0o666))
		succeed(t, os.Chtimes(name, time.Time{}, time.Unix(1e9, 0)))
	}
	succeed(t, os.Link("a.obj", "link.obj"))
	uses := []string{`"type": "mesh"`, `"type": "mesh", "twoSided": true`, `"type": "hull"`,
		`"type": "hull", "maxVertices": 4`, `"type": "decomposed"`, `"type": "decomposed", "maxPieces": 1`}
	var bodies []string
	for _, path := range []string{"a.obj", "a.obj", "./a.obj", filepath.Join(folder, "a.obj"), "link.obj", "twin.obj"} {
		for _, use := range uses {
			bodies = append(bodies, fmt.Sprintf(`{"type": "static", "shape": {%s, "file": %q}}`, use, path))
		}
	}
	file, err := Parse("level.json", []byte(`{"bodies": [`+strings.Join(bodies, ",")+`]}`))
	succeed(t, err)
	if want := []string{"level.json", "a.obj", "twin.obj"}; !slices.Equal(file.Inputs, want) {
		t.Errorf("read %q, want %q", file.Inputs, want)
	}
	for i, b := range file.bodies {
		want := i % len(uses)
		if strings.Contains(bodies[i], "twin") {
			want = i
		}
		if got := slices.IndexFunc(file.bodies, func(other body) bool { return other.shape == b.shape }); got != want {
			t.Errorf("%s has the shape of bodies[%d], want that of bodies[%d]", bodies[i], got, want)
		}
	}
}

func TestAnOBJFileOverTheLimitIsRefusedUnread(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, os.WriteFile("big.obj", []byte(tetrahedron), 0o666))
	succeed(t, os.Truncate("big.obj", obj.MaxBytes+1))
	var err error
	used := allocated(func() { _, err = Parse("level.json", []byte(withShape(`{"type": "mesh", "file": "big.obj"}`))) })
	if err == nil || !strings.Contains(err.Error(), `"big.obj": obj: the file is larger than the limit`) || used > 1<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, used)
	}
}
