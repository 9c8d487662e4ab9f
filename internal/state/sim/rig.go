package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Rig is what follows from all the colliders of a body that has several. An edit makes a new one, so
// snapshots share it.
type Rig struct {
	Members []Member
	// fittedTo is what the rest was made for.
	fittedTo rigInputs
	// bounds, in the body's axes, and reach hold every collider.
	bounds geom.AABB
	reach  float32
	// inner is the least inner radius of any, and blocks is set unless all are sensors.
	inner  float32
	blocks bool
	// bulk joins those of a dynamic body that have mass.
	bulk *solid.Shape
}

type rigInputs struct {
	own     components.Collider
	center  geom.Vec3
	dynamic bool
}

// Place returns an attachment's shape in its body's axes.
func (c *Catalog) Place(a *Attachment) (*solid.Shape, error) {
	shape, pose := c.Shape(a.Shape), PoseOf(a.Offset)
	if pose == (geom.Pose{Rotation: geom.Identity()}) {
		return shape, nil
	}
	return solid.NewTransformed(shape, pose)
}

func about(shape *solid.Shape, center geom.Vec3) *solid.Shape {
	if shape.Center() == center {
		return shape
	}
	moved := new(solid.Shape)
	moved.SetAbout(shape, center)
	return moved
}

// fitRig follows Recentre, and returns the body's rig or nil.
func (s *Bodies) fitRig(slot int32) *Rig {
	old := s.Rigs.Get(slot)
	if old == nil {
		return nil
	}
	c, row := s.At(slot)
	own := s.Shape(slot)
	in := rigInputs{c.Collider[row], own.Center(), c.Rigid[row].Type == components.Dynamic}
	if old.fittedTo == in {
		return old
	}
	r := &Rig{Members: old.Members, fittedTo: in, bounds: own.LocalBounds(), reach: own.Reach(), inner: own.InnerRadius(), blocks: !in.own.Sensor}
	var solids []solid.Child
	if r.blocks {
		solids = append(solids, solid.Child{Shape: own})
	}
	for i := range r.Members {
		a := s.FindAttached(r.Members[i].ID)
		if a.Shape == nil || a.Shape.Center() != in.center {
			placed, _ := s.catalog.Place(&a.Attachment) // its command was checked
			a.Shape = about(placed, in.center)
		}
		_, hasMass := a.Shape.Mass()
		r.bounds, r.reach = r.bounds.Union(a.Shape.LocalBounds()), max(r.reach, a.Shape.Reach())
		if a.idle = in.dynamic && !hasMass || own.Soft() != nil; a.idle {
			continue
		}
		if r.inner = min(r.inner, a.Shape.InnerRadius()); !a.Sensor {
			r.blocks, solids = true, append(solids, solid.Child{Shape: a.Shape})
		}
	}
	if in.dynamic && len(solids) > 0 {
		if !in.own.Sensor {
			solids[0].Shape = s.catalog.Shape(in.own.Shape) // the recentred copy is written to
		}
		if joined, err := solid.NewCompound(solids); err == nil {
			r.bulk = about(joined, in.center)
		}
	}
	s.Rigs.Set(s.Slots[slot].ID, r)
	return r
}

// Bulk returns what a dynamic body displaces: all its colliders that have mass, or its own if they
// exceed the limits of a compound.
func (s *Bodies) Bulk(slot int32) *solid.Shape {
	if r := s.Rigs.Get(slot); r != nil && r.bulk != nil {
		return r.bulk
	}
	return s.Shape(slot)
}

// Reach returns the radius of a ball about a body's centre of mass that holds all its colliders.
func (s *Bodies) Reach(slot int32) float32 {
	if r := s.Rigs.Get(slot); r != nil {
		return r.reach
	}
	return s.Shape(slot).Reach()
}

// OnlySenses reports whether all a body's colliders are sensors.
func (s *Bodies) OnlySenses(slot int32) bool {
	if r := s.Rigs.Get(slot); r != nil {
		return !r.blocks
	}
	return s.Collider(slot).Sensor
}

// boundAttached gives fresh fat bounds to the attached colliders of a body whose shape is at pose:
// to all, or to those that have left theirs. It returns a box that holds the new ones and box.
func (s *Bodies) boundAttached(slot int32, pose geom.Pose, box geom.AABB, all bool) (_ geom.AABB, renewed bool) {
	for _, m := range s.Members(slot) {
		a := s.FindAttached(m.ID)
		fat := a.Shape.Bounds(pose)
		if s.Slots[slot].Kind != body.Static {
			if fat = fat.Expand(Margin); !all && s.BoxOf(NumberOf(m.ID)).Contains(fat) {
				continue
			}
			fat = fat.Expand(MaxPadding)
		}
		a.Fat.Min, a.Fat.Max, box, renewed = fat.Min, fat.Max, box.Union(fat), true
	}
	return box, renewed
}

// FollowAttached has the bodies look for pairs whose attached colliders have left their fat bounds.
func (s *Space) FollowAttached() {
	for _, r := range s.bodies.Rigs.All {
		slot := r.ID.Slot()
		if kind := s.bodies.Slots[slot].Kind; kind == body.Static || kind == body.Asleep {
			continue
		}
		old := s.bodies.FatBounds(slot)
		if box, renewed := s.bodies.boundAttached(slot, s.bodies.Transform(slot), old, false); renewed {
			// The body's own bounds hold its rig, unless it was moved before the step, as a character is.
			if s.Search(slot); s.bodies.Slots[slot].Kind == body.Kinematic && box != old {
				s.SetFatBounds(slot, s.bodies.BoundRig(slot, s.bodies.Transform(slot)))
			}
		}
	}
}

// BoundRig renews the fat bounds of a body's attached colliders, and returns new ones for the body.
func (s *Bodies) BoundRig(slot int32, pose geom.Pose) geom.AABB {
	box := s.Shape(slot).Bounds(pose)
	if s.Slots[slot].Kind != body.Static {
		box = box.Expand(Margin + s.FatOf(slot).Padding)
	}
	box, _ = s.boundAttached(slot, pose, box, true)
	return box
}
