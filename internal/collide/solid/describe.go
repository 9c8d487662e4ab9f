package solid

import (
	"fmt"
	"maps"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// Description is the plain data that a shape is made from. Kind says which fields count.
type Description struct {
	Kind               Kind
	Radius, HalfHeight float32     // Sphere, Capsule, Cylinder, Cone, TaperedCapsule
	TopRadius          float32     // TaperedCapsule
	HalfExtents        geom.Vec3   // Box
	Points             []geom.Vec3 // Hull, Curve
	Closed             bool        // Curve
	Mesh               MeshDef
	Heightfield        HeightfieldDef
	Children           []Child   // Compound; Scaled and Transformed have exactly one
	Scale              geom.Vec3 // Scaled
	Soft               softshape.Def
}

// Describe returns a copy of the data from which Build makes a shape that gives the same bits.
func (s *Shape) Describe() Description {
	if c := s.curve; c != nil {
		return Description{Kind: Curve, Points: slices.Clone(c.points), Closed: c.Closed(), Radius: c.radius}
	}
	d := Description{Kind: s.kind}
	switch s.kind {
	case Sphere:
		d.Radius = s.piece.Half.X
	case Box:
		d.HalfExtents = s.piece.Half
	case Capsule, Cylinder, Cone:
		d.Radius, d.HalfHeight = s.piece.Half.X, s.piece.Half.Y
	case TaperedCapsule:
		d.Radius, d.TopRadius, d.HalfHeight = s.piece.Half.X, s.piece.Half.Z, s.piece.Half.Y
	case Plane:
	case Soft:
		d.Soft = s.soft.Clone()
	case Hull:
		d.Points = slices.Clone(s.points)
	case Mesh:
		// A dropped triangle stays as a degenerate one, so that the others keep their numbers.
		m := s.mesh
		d.Mesh = MeshDef{slices.Clone(m.vertices), make([][3]int32, m.given), slices.Clone(m.materials), m.twoSided}
		for _, t := range m.triangles {
			d.Mesh.Triangles[t.part] = t.corners
		}
	case Heightfield:
		f := s.field
		heights := slices.Collect(slices.Chunk(slices.Clone(f.heights), f.columns+1))
		d.Heightfield = HeightfieldDef{heights, f.cellX, f.cellZ, slices.Clone(f.materials), f.twoSided}
	default:
		d.Children = make([]Child, len(s.children))
		for i := range s.children {
			d.Children[s.children[i].index] = s.children[i].Child
		}
		if basis := s.children[0].frame.basis; s.kind == Scaled {
			d.Scale = geom.V(basis.X.X, basis.Y.Y, basis.Z.Z)
		}
	}
	return d
}

// Build makes a shape, with the same checks as its constructor.
func Build(d Description) (*Shape, error) {
	if (d.Kind == Scaled || d.Kind == Transformed) && len(d.Children) != 1 {
		return nil, fmt.Errorf("shape: children has %d entries: a scaled or transformed shape has 1", len(d.Children))
	}
	switch d.Kind {
	case Sphere:
		return NewSphere(d.Radius)
	case Box:
		return NewBox(d.HalfExtents)
	case Capsule:
		return NewCapsule(d.Radius, d.HalfHeight)
	case Cylinder:
		return NewCylinder(d.Radius, d.HalfHeight)
	case Cone:
		return NewCone(d.Radius, d.HalfHeight)
	case TaperedCapsule:
		return NewTaperedCapsule(d.Radius, d.TopRadius, d.HalfHeight)
	case Plane:
		return NewPlane(), nil
	case Soft:
		return NewSoft(d.Soft)
	case Hull:
		return NewHull(d.Points)
	case Curve:
		return NewCurve(d.Points, d.Closed, d.Radius)
	case Mesh:
		return NewMesh(d.Mesh)
	case Heightfield:
		return NewHeightfield(d.Heightfield)
	case Compound:
		return NewCompound(d.Children)
	case Scaled:
		return NewScaled(d.Children[0].Shape, d.Scale)
	case Transformed:
		c := d.Children[0]
		return NewTransformed(c.Shape, geom.Pose{Position: c.Position, Rotation: c.Rotation})
	}
	return nil, fmt.Errorf("shape: kind is %d: there is no such shape", d.Kind)
}

// Materials returns the handles that the shape's triangles have, each once, in order.
func (s *Shape) Materials() []uint32 {
	if s.massive {
		return nil
	}
	found := map[uint32]bool{}
	s.findMaterials(found, map[*Shape]bool{})
	return slices.Sorted(maps.Keys(found))
}

func (s *Shape) findMaterials(found map[uint32]bool, visited map[*Shape]bool) {
	if s.massive || visited[s] {
		return
	}
	visited[s] = true
	var materials []uint32
	if s.mesh != nil {
		materials = s.mesh.materials
	} else if s.field != nil {
		materials = s.field.materials
	}
	for i, m := range materials {
		if i == 0 || m != materials[i-1] {
			found[m] = true
		}
	}
	for i := range s.children {
		s.children[i].Shape.findMaterials(found, visited)
	}
}
