package softshape

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// The limits.
const (
	MaxVertices = 1 << 18
	MaxElements = 1 << 20 // triangles, or tetrahedra
	// MaxValence bounds the elements that meet in one vertex, and with them the colours.
	MaxValence = 256

	MaxCoordinate = 1e4  // m
	MinSize       = 1e-4 // m, of an edge or the radius
	MaxStiffness  = 1e12
	MaxPoisson    = 0.499
)

// flatness is the least height of a triangle or a tetrahedron, over its longest edge.
const flatness = 1e-4

func (d *Def) blame(err error) error { return fmt.Errorf("%v: %w", d.Kind, err) }

func within(field string, value, least, most float32) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v: it must be between %v and %v", field, value, least, most)
}

func count(field string, n, least, most int) error {
	if n >= least && n <= most {
		return nil
	}
	return fmt.Errorf("%s has %d entries: it must have %d to %d", field, n, least, most)
}

func (d *Def) check() error {
	if d.Kind > Solid {
		return fmt.Errorf("shape: kind is %d: there is no such soft shape", d.Kind)
	}
	err := cmp.Or(
		count("vertices", len(d.Vertices), 2+int(d.Kind), MaxVertices), within("radius", cmp.Or(d.Radius, defaultRadius), MinSize, MaxCoordinate),
		within("stretch", d.Stretch, 0, MaxStiffness), within("shear", d.Shear, 0, MaxStiffness), within("bend", d.Bend, 0, MaxStiffness),
		within("pressure", d.Pressure, 0, MaxStiffness), within("tear", d.Tear, 0, 100), within("poisson", d.Poisson, 0, MaxPoisson),
	)
	if err == nil {
		err = CheckVertices(d.Vertices)
	}
	if err == nil {
		err = [...]func() error{Rope: d.checkRope, Cloth: d.checkCloth, Solid: d.checkSolid}[d.Kind]()
	}
	if err != nil {
		return d.blame(err)
	}
	return nil
}

// CheckVertices names the first that is out of range.
func CheckVertices(vertices []geom.Vec3) error {
	for i, v := range vertices {
		if a := v.Abs(); !(max(a.X, a.Y, a.Z) <= MaxCoordinate) {
			return fmt.Errorf("vertex %d is %v: it must be within ±%v", i, v, MaxCoordinate)
		}
	}
	return nil
}

// CheckIndices names an element's first corner that is no vertex.
func CheckIndices(element string, i int, corners []int32, vertices int) error {
	for _, corner := range corners {
		if corner < 0 || int(corner) >= vertices {
			return fmt.Errorf("%s %d has the index %d: there are %d vertices, counted from 0", element, i, corner, vertices)
		}
	}
	return nil
}

func (d *Def) checkRope() error {
	if len(d.Triangles)+len(d.Tetrahedra) > 0 || d.Shear+d.Pressure > 0 {
		return errors.New("it has what only a cloth or a solid can")
	}
	for i, v := range d.Vertices[1:] {
		if length := v.Sub(d.Vertices[i]).Length(); length < MinSize {
			return fmt.Errorf("vertices %d and %d are %v apart: the least is %v", i, i+1, length, MinSize)
		}
	}
	return nil
}

func (d *Def) checkCloth() error {
	if err := cmp.Or(count("triangles", len(d.Triangles), 1, MaxElements), count("tetrahedra", len(d.Tetrahedra), 0, 0)); err != nil {
		return err
	}
	for i, t := range d.Triangles {
		if err := CheckIndices("triangle", i, t[:], len(d.Vertices)); err != nil {
			return err
		}
		shortest, longest := d.edgeRange(t[:])
		if shortest < MinSize || 2*area(d.Vertices, t) < flatness*longest*longest {
			return fmt.Errorf("triangle %d is degenerate: its vertices %v lie on one line, or within %v of each other", i, t, MinSize)
		}
	}
	return nil
}

func (d *Def) checkSolid() error {
	if len(d.Triangles) > 0 || d.Stretch+d.Shear+d.Bend+d.Pressure+d.Tear > 0 {
		return errors.New("it has what only a rope or a cloth can")
	}
	if err := cmp.Or(count("tetrahedra", len(d.Tetrahedra), 1, MaxElements), within("young", d.Young, 1, MaxStiffness)); err != nil {
		return err
	}
	for i, t := range d.Tetrahedra {
		if err := CheckIndices("tetrahedron", i, t[:], len(d.Vertices)); err != nil {
			return err
		}
		shortest, longest := d.edgeRange(t[:])
		if volume := SignedVolume(d.Vertices, t); shortest < MinSize || 6*max(volume, -volume) < flatness*longest*longest*longest {
			return fmt.Errorf("tetrahedron %d is flat: its vertices %v lie in one plane, or within %v of each other", i, t, MinSize)
		}
	}
	return nil
}

func (d *Def) edgeRange(corners []int32) (shortest, longest float64) {
	shortest = 4 * MaxCoordinate
	for i, a := range corners {
		for _, b := range corners[:i] {
			length := between(d.Vertices, a, b).Length()
			shortest, longest = min(shortest, length), max(longest, length)
		}
	}
	return shortest, longest
}

func between(points []geom.Vec3, from, to int32) vec64.Vec {
	return vec64.From(points[to]).Sub(vec64.From(points[from]))
}

func area(points []geom.Vec3, t [3]int32) float64 {
	return float64(between(points, t[0], t[1]).Cross(between(points, t[0], t[2])).Length() / 2)
}

// SignedVolume is positive if a tetrahedron's first three corners run counter-clockwise, seen from the fourth.
func SignedVolume(points []geom.Vec3, t [4]int32) float64 {
	return between(points, t[0], t[1]).Cross(between(points, t[0], t[2])).Dot(between(points, t[0], t[3])) / 6
}

func (m *Model) checkValence() (err error) {
	valence := make([]int32, len(m.Rest))
	m.eachCorner(func(vertex int32) {
		p := m.ParticleOf[vertex]
		if valence[p]++; valence[p] > MaxValence && err == nil {
			err = fmt.Errorf("more than %d elements meet in vertex %d", MaxValence, vertex)
		}
	})
	return err
}

func (m *Model) checkClosed() error {
	if err := CheckClosed(m.Vertices, m.Triangles); err != nil {
		return fmt.Errorf("pressure needs a closed mesh: %w", err)
	}
	if geom.Abs(m.Enclosed) < flatness*m.Cell*m.Cell*m.Cell {
		return errors.New("pressure needs a volume, and the mesh encloses none")
	}
	return nil
}

// CheckClosed names an edge at which a mesh is open, or at which its triangles face opposite ways.
func CheckClosed(vertices []geom.Vec3, triangles [][3]int32) error {
	first, excess := pointset.FirstAtPosition(vertices), make(map[[2]int32]int, len(triangles))
	for _, t := range triangles {
		for i, from := range t {
			a, b := first[from], first[t[(i+1)%3]]
			excess[[2]int32{min(a, b), max(a, b)}] += cmp.Compare(a, b)
		}
	}
	for number, t := range triangles {
		for i, from := range t {
			if a, b := first[from], first[t[(i+1)%3]]; excess[[2]int32{min(a, b), max(a, b)}] != 0 {
				return fmt.Errorf("it is open between vertices %d and %d, where no triangle runs against triangle %d", from, t[(i+1)%3], number)
			}
		}
	}
	return nil
}
