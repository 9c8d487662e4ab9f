package decompose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// The limits, which docs/limits.md lists for users.
const (
	MaxPieces    = 256
	MaxTriangles = 1 << 20
)

const (
	defaultPieces    = 32
	defaultTolerance = 0.01  // of the diagonal of the bounds
	finestTolerance  = 0.001 // likewise
)

// Options are those of shape.DecomposeOptions.
type Options struct {
	MaxPieces   int
	Tolerance   float32
	MaxVertices int
}

func (o Options) check() error {
	switch {
	case o.MaxPieces < 0 || o.MaxPieces > MaxPieces:
		return fmt.Errorf("maxPieces is %d: it must be between 1 and %d, or 0 for the default", o.MaxPieces, MaxPieces)
	case !(o.Tolerance >= 0 && o.Tolerance <= solid.MaxCoordinate):
		return fmt.Errorf("tolerance is %v: it must be between 0 and %v", o.Tolerance, solid.MaxCoordinate)
	case o.MaxVertices != 0 && o.MaxVertices < hull.MinVertices:
		return fmt.Errorf("maxVertices is %d: it must be at least %d, or 0 for no limit", o.MaxVertices, hull.MinVertices)
	}
	return nil
}

// model is the mesh and what is known about it. Lengths are in metres.
type model struct {
	voxels voxels
	tree   tree
	faces  []plane // the planes in which the triangles lie
	open   bool

	tolerance float64
	shortfall float64 // how far the mesh may stick out of a piece, which saves vertices
	skin      float64 // the least thickness of a piece
	epsilon   float64 // a point this near a plane lies in it
}

// Pieces returns the vertices of each convex piece, and how far the pieces and the solid are apart.
func Pieces(def solid.MeshDef, o Options) (pieces [][]geom.Vec3, deviation float32, err error) {
	if len(def.Triangles) > MaxTriangles {
		return nil, 0, fmt.Errorf("triangles has %d entries: the limit is %d", len(def.Triangles), MaxTriangles)
	}
	if err := cmp.Or(o.check(), def.Check()); err != nil {
		return nil, 0, err
	}
	m, whole, err := newModel(def, float64(o.Tolerance))
	if err != nil {
		return nil, 0, err
	}
	found := m.cover(whole, cmp.Or(o.MaxPieces, defaultPieces))
	for _, p := range found {
		outline := p.Outline
		if o.MaxVertices != 0 && len(outline.Vertices) > o.MaxVertices {
			if outline, err = hull.Reduce(p.Vertices, o.MaxVertices, 0); err != nil {
				return nil, 0, err
			}
			outline.Shortfall += p.Shortfall
		}
		pieces, deviation = append(pieces, outline.Vertices), max(deviation, float32(p.excess), float32(outline.Shortfall))
	}
	return pieces, deviation, nil
}

func newModel(def solid.MeshDef, tolerance float64) (*model, *part, error) {
	whole := &part{vertices: def.Vertices}
	var area float64
	for _, corners := range solid.Weld(def.Vertices, def.Triangles) {
		if corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0] {
			whole.triangles = append(whole.triangles, triangle{corners: corners})
			t := whole.at(corners)
			area += float64(t.Normal().Length() / 2)
		}
	}
	if area == 0 {
		return nil, nil, fmt.Errorf("all %d triangles are degenerate: none has any area", len(def.Triangles))
	}
	whole.compact()
	bounds := pointset.Bounds(whole.vertices)
	size := vec64.From(bounds.Max).Sub(vec64.From(bounds.Min)).Length()
	rounding := float64(2.4e-7 * max(vec64.From(bounds.Min).Largest(), vec64.From(bounds.Max).Largest()))
	if size < 1000*solid.MinSize {
		return nil, nil, fmt.Errorf("the mesh is %.3g across: the least is %v", size, 1000*solid.MinSize)
	} else if size < 200*rounding {
		return nil, nil, errors.New("the mesh is so far from its origin that a float32 cannot resolve it: centre it")
	}
	m := &model{open: whole.patchHoles(!def.TwoSided), epsilon: float64(1e-5*size) + rounding}
	m.tolerance = max(cmp.Or(tolerance, defaultTolerance*size), finestTolerance*size)
	// A loose tolerance means few pieces. It is no reason to round off corners or to swell sheets.
	detail := min(m.tolerance, defaultTolerance*size)
	m.shortfall, m.skin = max(detail/4, m.epsilon), max(detail/4, 8*m.epsilon)
	m.voxels = newVoxels(whole, bounds, float64(detail/2), area)
	m.tree = newTree(whole)
	m.faces = whole.findFaces(size)
	whole.cell = boxCell(bounds.Expand(float32(m.voxels.size)))
	return m, whole, nil
}

// cover returns at most limit pieces.
func (m *model) cover(whole *part, limit int) []*piece {
	pieces := m.refine([]*piece{m.wrap(whole)}, limit)
	if worst(pieces) <= m.tolerance || limit == 1 {
		return m.merge(pieces, limit)
	}
	merged := m.merge(m.refine(slices.Clone(pieces), 2*limit+8), limit)
	if worst(merged) < worst(pieces) {
		return merged
	}
	return m.merge(pieces, limit)
}

// refine cuts the worst piece until all are within the tolerance, or there are limit of them.
func (m *model) refine(pieces []*piece, limit int) []*piece {
	for len(pieces) < limit {
		at := -1
		for i, p := range pieces {
			if p.part != nil && p.excess > m.tolerance && (at < 0 || p.excess > pieces[at].excess) {
				at = i
			}
		}
		if at < 0 {
			break
		}
		p := pieces[at]
		if cut, ok := m.bestCut(p); ok {
			if below, above := m.wrap(m.clip(p.part, cut)), m.wrap(m.clip(p.part, cut.flip())); below != nil && above != nil {
				pieces[at] = below
				pieces = append(pieces, above)
			}
		}
		p.part = nil
	}
	return pieces
}

func worst(pieces []*piece) (excess float64) {
	for _, p := range pieces {
		excess = max(excess, p.excess)
	}
	return excess
}
