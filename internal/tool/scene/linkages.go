package scene

import (
	"strings"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	joints "github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// axes reads what a generic joint leaves free.
func (r *reader) axes(v *value) (axes components.JointAxes) {
	names := strings.Fields(strings.ToLower(strings.Join(joints.AxisNames[:], " ")))
	if !r.object(v, `"free"`, names...) {
		return axes
	}
	for i, x := range joints.AxesOf(&axes) {
		if item := v.field(names[i]); r.object(item, "an axis", "limits", "motor", "spring", "friction") {
			*x = components.JointAxis{
				Free: true, Limit: r.limit(item.field("limits"), -sim.MaxCoordinate, sim.MaxCoordinate), Motor: r.motor(item.field("motor")),
				Spring: r.spring(item.field("spring"), components.Generic, 0), Friction: r.number(item.field("friction"), 0, 0, sim.MaxLoad),
			}
		}
	}
	return axes
}

// gear finds a gear's joints, which may come after it in the file.
func (r *reader) gear(v *value, j *joint) {
	for _, name := range []string{"a", "b"} {
		if field := v.field(name); field != nil {
			r.refuse(field, `a gear couples two "joints", and has no bodies of its own`)
		}
	}
	names := r.tuple(r.need(v, "joints"), 2, "[first, second]")
	for i, name := range names {
		index, ok := lookUp(r, name, "joint", r.joints)
		if !ok {
			return
		}
		meshed := &r.file.joints[index]
		if !joints.Meshes(meshed.def.Type) {
			r.refuse(name, "%v is a %v joint: a gear couples hinges and sliders", name, meshed.def.Type)
		}
		j.meshed[i], j.spawn = index, max(j.spawn, meshed.spawn)
	}
	if j.meshed[0] == j.meshed[1] {
		r.refuse(names[1], "the joint %v cannot be geared to itself", names[1])
	}
	field := r.need(v, "ratio")
	if j.def.Ratio = r.number(field, 1, -joints.MaxRatio, joints.MaxRatio); geom.Abs(j.def.Ratio) < joints.MinRatio {
		r.refuse(field, "got %v, want at least %v, of either sign", field, joints.MinRatio)
	}
}

func (r *reader) pulley(v *value, def *components.JointDef) {
	over := r.tuple(r.need(v, "over"), 2, "[point, point]")
	def.Over = [2]geom.Vec3{r.point(over[0]), r.point(over[1])}
	def.Ratio, def.Limit = r.number(v.field("ratio"), 1, joints.MinRatio, joints.MaxRatio), r.limit(v.field("limits"), 0, sim.MaxCoordinate)
}

// pathOf reads a path's curve, and returns the distance along it at which an anchor starts.
func (r *reader) pathOf(v *value, j *joint, anchor geom.Vec3) (start float32) {
	const radius = 1 // nothing collides with it, and a thick tube takes the fewest capsules
	j.def.Follow, j.curve = r.flag(v.field("follow"), false), r.curve(v, radius)
	if j.curve == nil {
		return 0
	}
	return float32((*solid.Shape)(j.curve).Spline().Nearest(vec64.From(anchor)))
}

// curve returns nil after a refusal.
func (r *reader) curve(v *value, radius float32) *shape.Shape {
	field := r.need(v, "points")
	points, closed := r.points(field), r.flag(v.field("closed"), false)
	if r.err != nil {
		return nil
	}
	s, err := shape.Curve(points, closed, radius)
	if err != nil {
		r.refuse(field, "%w", err)
	}
	return s
}
