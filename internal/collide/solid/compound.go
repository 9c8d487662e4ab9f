package solid

import (
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// Child is a shape placed in a compound. Rotation may have any length; zero is the identity.
type Child struct {
	Shape    *Shape
	Position geom.Vec3
	Rotation geom.Quat
}

// child is a shape inside a compound or a decorator.
type child struct {
	Child     // as it was given
	index     int32
	firstLeaf int64
	frame     frame
	inverse   vec64.Mat // of frame.basis
}

// NewCompound joins shapes into one.
func NewCompound(children []Child) (*Shape, error) {
	if len(children) == 0 || len(children) > MaxChildren {
		return nil, fmt.Errorf("compound: children has %d entries: it needs 1 to %d", len(children), MaxChildren)
	}
	s := &Shape{kind: Compound, children: make([]child, len(children))}
	for i, c := range children {
		if err := c.check(); err != nil {
			return nil, fmt.Errorf("compound: child %d: %w", i, err)
		}
		s.children[i] = c.place(i)
	}
	if err := s.adopt(1, 1); err != nil {
		return nil, fmt.Errorf("compound: %w", err)
	}
	return s, nil
}

// NewTransformed returns inner placed at pose.
func NewTransformed(inner *Shape, pose geom.Pose) (*Shape, error) {
	c := Child{inner, pose.Position, pose.Rotation}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("transformed: %w", err)
	}
	s := &Shape{kind: Transformed, children: []child{c.place(0)}}
	if err := s.adopt(1, 1); err != nil {
		return nil, fmt.Errorf("transformed: position %v: %w", pose.Position, err)
	}
	return s, nil
}

// NewScaled returns inner stretched along its axes. A negative factor mirrors.
func NewScaled(inner *Shape, scale geom.Vec3) (*Shape, error) {
	if err := (Child{Shape: inner}).check(); err != nil {
		return nil, fmt.Errorf("scaled: %w", err)
	}
	size := scale.Abs()
	least, greatest := min(size.X, size.Y, size.Z), max(size.X, size.Y, size.Z)
	if !scale.IsFinite() || least < MinScale || greatest > MaxScale {
		return nil, fmt.Errorf("scale is %v: each factor's magnitude must be between %v and %v", scale, MinScale, MaxScale)
	}
	c := child{Child: Child{Shape: inner}, frame: frame{basis: geom.Diagonal(scale), placement: Skewed}}
	if scale == geom.V(1, 1, 1) {
		c.frame.placement = AtOrigin
	}
	c.inverse = vec64.FromMat3(c.frame.basis).Inverse()
	s := &Shape{kind: Scaled, children: []child{c}}
	if err := s.adopt(float64(least), float64(greatest)); err != nil {
		return nil, fmt.Errorf("scale is %v: %w", scale, err)
	}
	return s, nil
}

func (c Child) check() error {
	switch {
	case !c.Shape.IsValid():
		return errors.New("shape is nil or was not made by a constructor")
	case c.Shape.kind == Soft:
		return errors.New("shape is soft, and cannot be part of another shape: scale and place its vertices instead")
	case c.Shape.kind == Plane:
		return errors.New("shape is a plane, which cannot be part of another shape: place its body instead")
	case !inRange(c.Position):
		return rangeError("position", c.Position)
	case !c.Rotation.IsFinite():
		return fmt.Errorf("rotation is %v: it must be finite", c.Rotation)
	}
	return nil
}

func (c Child) place(index int) child {
	basis := identity()
	if c.Rotation != (geom.Quat{}) {
		basis = vec64.Rotation(c.Rotation).Round()
	}
	return child{
		Child: c, index: int32(index), inverse: vec64.FromMat3(basis).Inverse(),
		frame: frame{basis, c.Position, rigidPlacement(basis, c.Position)},
	}
}

// adopt derives all else from the children, whose frames stretch lengths by least to greatest.
func (s *Shape) adopt(least, greatest float64) error {
	s.leastStretch, s.innerRadius = math.Inf(1), math.MaxFloat32
	parts := make([]moments, 0, len(s.children))
	for i := range s.children {
		c := &s.children[i]
		c.firstLeaf, s.pieces = s.pieces, s.pieces+c.Shape.pieces
		s.depth, s.leaves = max(s.depth, c.Shape.depth+1), s.leaves+c.Shape.leaves
		if s.leaves > MaxLeaves {
			return fmt.Errorf("the children hold more than the limit of %d leaves in all", MaxLeaves)
		}
		s.leastStretch = min(s.leastStretch, least*c.Shape.leastStretch)
		s.greatestStretch = max(s.greatestStretch, greatest*c.Shape.greatestStretch)
		s.innerRadius = min(s.innerRadius, float32(least)*c.Shape.innerRadius)
		if c.Shape.massive {
			parts = append(parts, c.Shape.moments.mapped(vec64.FromMat3(c.frame.basis), vec64.From(c.frame.position)))
		}
	}
	switch {
	case s.depth > MaxDepth:
		return fmt.Errorf("the nesting is %d levels deep: the limit is %d", s.depth, MaxDepth)
	case float32(s.leastStretch) < MinScale || float32(s.greatestStretch) > MaxScale:
		return fmt.Errorf("nested scales multiply to between %.3g and %.3g: the limits are %v and %v",
			s.leastStretch, s.greatestStretch, MinScale, MaxScale)
	case len(parts) < len(s.children):
	case len(parts) == 1:
		s.setMass(parts[0])
	default:
		s.setMass(combine(parts))
	}
	s.measure(greatest)
	if !inRange(s.bounds.Min) || !inRange(s.bounds.Max) {
		return rangeError("the resulting extent", s.bounds)
	}
	if size := s.bounds.HalfExtents(); max(size.X, size.Y, size.Z) < MinSize || s.massive && s.mass.Volume < minVolume {
		return fmt.Errorf("the resulting half extents are %v: the least size is %v", size, MinSize)
	}
	return nil
}

// measure sets the bounds and the reach, and a compound's tree.
func (s *Shape) measure(stretch float64) {
	if first := &s.children[0]; s.kind != Compound && first.Shape.convex {
		p := first.Shape.piece
		p.moveTo(&first.frame)
		s.setPiece(&p)
		return
	}
	items := make([]bvh.Item, len(s.children))
	for i := range s.children {
		bounds, reach := s.children[i].measure(s.moments.center, stretch)
		items[i], s.reach = bvh.Item{Bounds: bounds, Index: int32(i)}, max(s.reach, float32(reach))
	}
	s.tree = bvh.Build(items)
	s.bounds = s.tree.Bounds()
	ordered := make([]child, len(items))
	s.given = make([]int32, len(items))
	for i, item := range items {
		ordered[i], s.given[item.Index] = s.children[item.Index], int32(i)
	}
	s.children = ordered
	s.setExtent()
}

// measure returns the child's bounds in the outer frame, and its reach from a point there.
func (c *child) measure(from vec64.Vec, stretch float64) (geom.AABB, float64) {
	inner := c.Shape
	p := inner.piece
	if !inner.convex {
		p = boxPiece(inner.bounds)
	}
	p.moveTo(&c.frame)
	bounds, reach := p.Bounds(), p.farthestFrom(from)
	if !inner.convex {
		center := vec64.From(c.frame.apply(inner.mass.Center))
		reach = min(reach, center.Sub(from).Length()+float64(stretch*float64(inner.reach)))
	}
	// Rays are cast in the child's frame, so the bounds must cover the rounding of the map.
	largest := max(vec64.From(bounds.Min).Largest(), vec64.From(bounds.Max).Largest())
	return bounds.Expand(float32(roundingPad * largest)), reach
}
