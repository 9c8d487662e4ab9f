package scene

import (
	"cmp"
	"math"
	"strconv"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// softness is what a soft body has beside what every body does.
type softness struct {
	holds []hold
	air   components.Air
	watch []int
}

// hold pins a vertex where it is, to a body that is given by index, or to the world.
type hold struct{ vertex, body int }

var (
	softTypes  = []string{"rope", "cloth", "solid"}
	softFields = [][]string{
		{"vertices", "stretch", "bend", "tear"},
		{"vertices", "triangles", "file", "grid", "stretch", "shear", "bend", "pressure", "tear"},
		{"vertices", "tetrahedra", "triangles", "file", "cell", "young", "poisson"},
	}
)

// allSoftBodies appends them to the bodies, so that actions can name them too.
func (r *reader) allSoftBodies(v *value) {
	f := r.file
	for _, item := range r.list(v) {
		kind, ok := r.variant(item, "soft body", softTypes, softFields, "type", "name", "spawn", "position", "rotation", "velocity", "angularVelocity",
			"mass", "density", "friction", "damping", "gravityScale", "layer", "mask", "radius", "selfCollision", "pinned", "attach", "watch", "wind", "drag")
		if ok {
			f.bodies = append(f.bodies, r.softBody(item, softshape.Kind(kind)))
		}
	}
	f.bodyOrder = orderBy(len(f.bodies), func(i int) int { return f.bodies[i].spawn })
}

func (r *reader) softBody(v *value, kind softshape.Kind) body {
	b := r.anyBody(v, len(r.file.bodies))
	b.RigidBody.LinearDamping = r.number(v.field("damping"), 0, 0, sim.MaxRate)
	var vertices int
	b.shape, vertices = r.softShape(v, kind)
	b.soft = &softness{air: components.Air{Wind: r.rate(v.field("wind")), Drag: r.amount(v.field("drag"))}}
	b.soft.holds = r.holds(v, b.spawn, vertices)
	watched := map[int]bool{}
	for _, item := range r.list(v.field("watch")) {
		vertex := r.index(item, vertices)
		r.need(v, "name")
		if _, taken := r.bodies[watchName(b.name, vertex)]; taken {
			r.refuse(item, "a body is named %q already", watchName(b.name, vertex))
		} else if watched[vertex] {
			r.refuse(item, "vertex %d is listed twice", vertex)
		}
		b.soft.watch, watched[vertex] = append(b.soft.watch, vertex), true
	}
	return b
}

func (r *reader) holds(v *value, spawn, vertices int) (holds []hold) {
	holders := map[int]int{}
	add := func(v *value, holder int) {
		vertex := r.index(v, vertices)
		if other, held := holders[vertex]; held && other != holder {
			r.refuse(v, "vertex %d is held already, and can have only one holder", vertex)
		}
		holds, holders[vertex] = append(holds, hold{vertex, holder}), holder
	}
	for _, item := range r.list(v.field("pinned")) {
		add(item, none)
	}
	for _, item := range r.list(v.field("attach")) {
		r.object(item, "an attachment", "vertex", "body")
		holder, ok := r.rigid(r.need(item, "body"))
		if ok && r.file.bodies[holder].spawn > spawn {
			r.refuse(item.field("body"), "the body %v spawns after the soft body that it is to hold", item.field("body"))
		}
		add(r.need(item, "vertex"), holder)
	}
	return holds
}

// rigid looks up a body that must not be soft. The one that is being read is not in the list yet.
func (r *reader) rigid(v *value) (int, bool) {
	i, ok := lookUp(r, v, "body", r.bodies)
	if ok && (i >= len(r.file.bodies) || r.file.bodies[i].soft != nil) {
		r.refuse(v, `the body %v is soft: want a rigid one, to which a soft body can "attach" its vertices`, v)
		return i, false
	}
	return i, ok
}

// checkHoldersAreThere refuses the removal of a body that a soft one is yet to be attached to.
func (r *reader) checkHoldersAreThere(fates []fate, steps []int) {
	for _, b := range r.file.bodies {
		if b.soft == nil || r.err != nil {
			continue
		}
		for _, h := range b.soft.holds {
			if h.body != none && fates[h.body].removal != nil && steps[fates[h.body].removal.index] < b.spawn {
				r.refuse(fates[h.body].removal.field("remove"), "%s needs this body at step %d, when it spawns", b.place.path, b.spawn)
			}
		}
	}
}

func watchName(name string, vertex int) string { return name + "." + strconv.Itoa(vertex) }

func (r *reader) index(v *value, vertices int) int {
	i := int(r.integer(v, 0, 0, math.MaxInt32))
	if i >= vertices {
		r.refuse(v, "there is no vertex %v: the shape has %d, counted from 0", v, vertices)
	}
	return i
}

func (r *reader) softShape(v *value, kind softshape.Kind) (s *shape.Shape, vertices int) {
	stiffness := func(name string) float32 { return r.positive(v.field(name), softshape.MaxStiffness) }
	radius, selfCollision := r.positive(v.field("radius"), softshape.MaxCoordinate), r.flag(v.field("selfCollision"), false)
	stretch, bend, tear := stiffness("stretch"), r.amount(v.field("bend")), r.positive(v.field("tear"), math.MaxFloat32)
	var err error
	switch kind {
	case softshape.Rope:
		def := shape.RopeDef{Vertices: r.points(r.need(v, "vertices")), Radius: radius, Stretch: stretch, Bend: bend, Tear: tear, SelfCollision: selfCollision}
		s, err = shape.Rope(def)
		vertices = len(def.Vertices)
	case softshape.Cloth:
		mesh := r.softMesh(v)
		s, err = shape.Cloth(shape.ClothDef{
			Vertices: mesh.Vertices, Triangles: mesh.Triangles, Radius: radius, Stretch: stretch, Shear: stiffness("shear"), Bend: bend,
			Pressure: r.amount(v.field("pressure")), Tear: tear, SelfCollision: selfCollision,
		})
		vertices = len(mesh.Vertices)
	case softshape.Solid:
		def := r.tetrahedra(v)
		def.Young, def.Poisson = r.positive(r.need(v, "young"), softshape.MaxStiffness), r.number(v.field("poisson"), 0.3, 0, softshape.MaxPoisson)
		def.Radius, def.SelfCollision = radius, selfCollision
		s, err = shape.SoftSolid(def)
		vertices = len(def.Vertices)
	}
	if err != nil {
		r.refuse(v, "%w", err)
	}
	return s, vertices
}

// only refuses the fields that another takes the place of.
func (r *reader) only(v *value, name string, others ...string) {
	for _, other := range others {
		if field := v.field(other); field != nil {
			r.refuse(field, "give either %q or %q, not both", other, name)
		}
	}
}

func (r *reader) softMesh(v *value) (def shape.MeshDef) {
	switch grid := v.field("grid"); {
	case grid != nil:
		r.only(v, "grid", "vertices", "triangles", "file")
		r.object(grid, "a grid", "size", "cells")
		size, cells := r.tuple(r.need(grid, "size"), 2, "[x, z]"), r.tuple(r.need(grid, "cells"), 2, "[nx, nz]")
		x, z := r.integer(cells[0], 1, 1, softshape.MaxVertices), r.integer(cells[1], 1, 1, softshape.MaxVertices)
		if r.spend(grid, (x+1)*(z+1)); r.err == nil {
			sheet := shape.Sheet(r.size(size[0]), r.size(size[1]), int(x), int(z))
			def.Vertices, def.Triangles = sheet.Vertices, sheet.Triangles
		}
		return def
	case v.field("file") != nil:
		r.only(v, "file", "vertices", "triangles")
		if file := r.openOBJ(v.field("file")); file != nil {
			def = file.def
		}
	default:
		def = r.mesh(v)
	}
	r.spend(v, int64(len(def.Vertices)))
	return def
}

// maxSoftVertices bounds those of a whole scene: a line of a file can ask for a great many.
const maxSoftVertices = 1 << 20

func (r *reader) spend(v *value, vertices int64) {
	if vertices > softshape.MaxVertices {
		r.refuse(v, "it has %d vertices: the limit is %d", vertices, softshape.MaxVertices)
	}
	if r.softVertices += vertices; r.softVertices > maxSoftVertices {
		r.refuse(v, "the soft bodies have more vertices than a scene's limit of %d", maxSoftVertices)
	}
}

func (r *reader) tetrahedra(v *value) (def shape.SoftSolidDef) {
	if v.field("tetrahedra") == nil {
		if v.field("cell") == nil {
			r.refuse(v, `give "tetrahedra", or a closed mesh and the "cell" to fill it with`)
		}
		mesh, cell := r.softMesh(v), r.size(v.field("cell"))
		if r.err != nil {
			return def
		}
		def, err := shape.Fill(mesh, cell)
		if r.spend(v, int64(len(def.Vertices))); err != nil {
			r.refuse(v, "%w", err)
		}
		return def
	}
	r.only(v, "tetrahedra", "triangles", "file", "cell")
	def.Vertices = r.points(r.need(v, "vertices"))
	for _, item := range r.list(r.need(v, "tetrahedra")) {
		var corners [4]int32
		for i, corner := range r.tuple(item, 4, "indices into vertices") {
			corners[i] = int32(r.index(corner, len(def.Vertices)))
		}
		def.Tetrahedra = append(def.Tetrahedra, corners)
	}
	return def
}

func (r *Run) soften(s *softness, live *liveBody) (err error) {
	for i := 0; i < len(s.holds) && err == nil; i++ {
		h := s.holds[i]
		var holder archipelago.BodyID
		if h.body != none {
			holder, err = r.physics.ID(r.bodies[h.body].entity)
		}
		err = cmp.Or(err, r.physics.PinVertex(live.entity, h.vertex, holder))
	}
	return cmp.Or(err, r.physics.SetAir(live.entity, s.air))
}

// Watched returns the vertices of a soft body that a trajectory lists.
func (r *Run) Watched(e ecs.Entity) []int { return r.names[e].watch }

// addWatched lists a soft body's vertices as bodies that never turn.
func (t *Trajectory) addWatched(e ecs.Entity) {
	for _, vertex := range t.Watched(e) {
		if position, velocity, ok := t.physics.SoftVertex(e, vertex); ok {
			t.separate()
			t.addText(watchName(t.name(e), vertex))
			t.addState(components.Transform{Position: position, Rotation: geom.Identity()}, components.Velocity{Linear: velocity}, t.physics.Asleep(e))
		}
	}
}
