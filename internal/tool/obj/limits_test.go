package obj

import (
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
