package obj

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Such files take hundreds of megabytes, so the parser starts as if it had read one.
func TestAFullMeshRefusesMore(t *testing.T) {
	for statement, p := range map[string]*parser{
		"v 0 0 0": {vertices: make([]geom.Vec3, solid.MaxVertices)},
		"f 1 2 3": {corners: make([]int32, solid.MaxTriangles, solid.MaxTriangles+3)},
	} {
		if err := p.parse(strings.Fields(statement), 1); err == nil || !strings.Contains(err.Error(), "more than the limit") {
			t.Errorf("%s gave %v", statement, err)
		}
	}
}

// heapWatch notes the largest live heap while it is read.
type heapWatch struct {
	*strings.Reader
	largest uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (w *heapWatch) Read(p []byte) (int, error) {
	if w.Len() <= len(p) {
		w.largest = max(w.largest, liveHeap())
	}
	return w.Reader.Read(p)
}

// Each vertex is continued on a long line, so that some span two pieces of the file.
func TestTheTextOfALargeFileIsNotHeld(t *testing.T) {
	const count = 10_000
	text := strings.Repeat("v 1 \\\r\n"+strings.Repeat(" ", 800)+"2 3\r\n", count)
	w, before := heapWatch{Reader: strings.NewReader(text)}, liveHeap()
	vertices, _, err := Read(&w)
	if err != nil || !slices.Equal(vertices, slices.Repeat([]geom.Vec3{{X: 1, Y: 2, Z: 3}}, count)) {
		t.Errorf("got %d vertices, %v", len(vertices), err)
	}
	if w.largest == 0 || w.largest > before+uint64(len(text)/4) {
		t.Errorf("the heap went from %d to %d bytes for a file of %d", before, w.largest, len(text))
	}
}
