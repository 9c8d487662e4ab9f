package scene

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/shape"
)

var (
	shapeTypes  = []string{"sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightfield", "compound", "cone", "taperedCapsule", "plane", "decomposed", "curve"}
	shapeFields = [][]string{
		{"radius"}, {"halfExtents"}, {"radius", "halfHeight"}, {"radius", "halfHeight"}, {"points", "file", "maxVertices"},
		{"vertices", "triangles", "file", "twoSided"}, {"heights", "cell", "twoSided"}, {"children"},
		{"radius", "halfHeight"}, {"bottomRadius", "topRadius", "halfHeight"}, {},
		{"vertices", "triangles", "file", "twoSided", "maxPieces", "tolerance", "maxVertices"}, {"points", "closed", "radius"},
	}
)

// namedShapes builds every named shape, used or not, so that no fault goes unseen.
func (r *reader) namedShapes(v *value) {
	if !r.is(v, object) {
		return
	}
	for _, item := range v.items {
		if first := r.definitions[item.key]; first != nil {
			r.refuse(item, "the shape is defined twice, first on line %d", first.line)
		}
		r.definitions[item.key] = item
	}
	for _, item := range v.items {
		r.namedShape(item, item)
	}
}

func (r *reader) namedShape(definition, use *value) *shape.Shape {
	name := definition.key
	s, begun := r.built[name]
	if !begun {
		r.built[name] = nil
		s = r.shape(definition)
		r.built[name] = s
	} else if s == nil {
		r.refuse(use, "the shape %.60q contains itself", name)
	}
	return s
}

// shape reads a shape or the name of one. It returns nil after a refusal.
func (r *reader) shape(v *value) *shape.Shape {
	r.shapeDepth++
	defer func() { r.shapeDepth-- }()
	switch {
	case r.err != nil:
	case r.shapeDepth > maxNesting:
		r.refuse(v, "shapes and their names are nested deeper than the limit of %d", maxNesting)
	case v.kind == text:
		if definition, ok := lookUp(r, v, "shape", r.definitions); ok {
			return r.namedShape(definition, v)
		}
	default:
		if i, ok := r.variant(v, "shape", shapeTypes, shapeFields, "type", "scale"); ok {
			return r.scaled(r.unscaled(v, shapeTypes[i]), v.field("scale"))
		}
	}
	return nil
}

func (r *reader) unscaled(v *value, shapeType string) (s *shape.Shape) {
	if v.field("file") != nil {
		return r.shapeFromFile(v, shapeType)
	}
	var err error
	switch shapeType {
	case "sphere":
		s, err = shape.Sphere(r.size(r.need(v, "radius")))
	case "box":
		c := r.tuple(r.need(v, "halfExtents"), 3, "[x, y, z]")
		s, err = shape.Box(geom.V(r.size(c[0]), r.size(c[1]), r.size(c[2])))
	case "capsule":
		s, err = shape.Capsule(r.size(r.need(v, "radius")), r.number(r.need(v, "halfHeight"), 0, 0, solid.MaxCoordinate))
	case "cylinder":
		s, err = shape.Cylinder(r.size(r.need(v, "radius")), r.size(r.need(v, "halfHeight")))
	case "cone":
		s, err = shape.Cone(r.size(r.need(v, "radius")), r.size(r.need(v, "halfHeight")))
	case "taperedCapsule":
		s, err = shape.TaperedCapsule(r.size(r.need(v, "bottomRadius")), r.size(r.need(v, "topRadius")), r.size(r.need(v, "halfHeight")))
	case "plane":
		s = shape.Plane()
	case "curve":
		s = r.curve(v, r.size(r.need(v, "radius")))
	case "hull":
		s, err = r.build(r.recipe(v, shapeType), shape.MeshDef{Vertices: r.points(r.need(v, "points"))})
	case "mesh", "decomposed":
		s, err = r.build(r.recipe(v, shapeType), r.mesh(v))
	case "heightfield":
		s, err = shape.Heightfield(r.heightfield(v))
	case "compound":
		s, err = shape.Compound(r.children(r.need(v, "children")))
	}
	if err != nil {
		r.refuse(v, "%w", err)
	}
	return s
}

func (r *reader) scaled(s *shape.Shape, v *value) *shape.Shape {
	scale := r.vector(v, solid.MaxScale)
	if v == nil || r.err != nil {
		return s
	}
	s, err := shape.Scaled(s, scale)
	if err != nil {
		r.refuse(v, "%w", err)
	}
	return s
}

func (r *reader) size(v *value) float32 { return r.number(v, 1, solid.MinSize, solid.MaxCoordinate) }

func (r *reader) points(v *value) (points []geom.Vec3) {
	for _, item := range r.list(v) {
		points = append(points, r.point(item))
	}
	return points
}

func (r *reader) mesh(v *value) (def shape.MeshDef) {
	def.Vertices = r.points(r.need(v, "vertices"))
	for _, item := range r.list(r.need(v, "triangles")) {
		var triangle [3]int32
		for i, corner := range r.tuple(item, 3, "indices into vertices") {
			if triangle[i] = int32(r.integer(corner, 0, 0, math.MaxInt32)); int(triangle[i]) >= len(def.Vertices) {
				r.refuse(corner, "there is no vertex %v: the mesh has %d, counted from 0", corner, len(def.Vertices))
			}
		}
		def.Triangles = append(def.Triangles, triangle)
	}
	return def
}

func (r *reader) heightfield(v *value) (def shape.HeightfieldDef) {
	for _, row := range r.list(r.need(v, "heights")) {
		var heights []float32
		for _, item := range r.list(row) {
			heights = append(heights, r.number(item, 0, -solid.MaxCoordinate, solid.MaxCoordinate))
		}
		if def.Heights = append(def.Heights, heights); len(heights) != len(def.Heights[0]) {
			r.refuse(row, "the row has %d heights, but the first has %d", len(heights), len(def.Heights[0]))
		}
	}
	cell := r.tuple(r.need(v, "cell"), 2, "[dx, dz]")
	def.CellX, def.CellZ, def.TwoSided = r.size(cell[0]), r.size(cell[1]), r.flag(v.field("twoSided"), false)
	return def
}

func (r *reader) children(v *value) (children []shape.Child) {
	for _, item := range r.list(v) {
		if r.object(item, "a child", "shape", "position", "rotation") {
			children = append(children, shape.Child{
				Shape: r.shape(r.need(item, "shape")), Position: r.point(item.field("position")), Rotation: r.rotation(item.field("rotation")),
			})
		}
	}
	return children
}
