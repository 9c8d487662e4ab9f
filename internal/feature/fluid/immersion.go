package fluid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/immerse"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// immersion is one worker's memory, and the body that it is measuring.
type immersion struct {
	shape *solid.Shape
	// pose is that of the centre of mass.
	pose geom.Pose

	cells []immerse.Cell
	// dips runs parallel to cells, whose planes lie in planes.
	dips           []*dip
	planes, bounds []hull.Plane
	search         solid.Search
	workspace      immerse.Workspace
}

// immerse fills w.cells with how much of a body is in each convex piece of its liquids.
func (s *Volumes) immerse(w *immersion, dips []dip, up geom.Vec3) {
	w.cells, w.dips, w.planes = w.cells[:0], w.dips[:0], w.planes[:0]
	for i := range dips {
		d := &dips[i]
		if d.volume == body.World {
			surface := s.surfaces.Find(d.slot)
			normal := Normal(surface)
			w.bounds = append(w.bounds[:0], hull.Plane{Normal: normal, Offset: surface.Point.Sub(w.pose.Position).Dot(normal)})
			w.addCell(d, w.pose.Rotation.Inverse())
			continue
		}
		seen := s.bodies.Transform(d.volume).Relative(w.pose)
		near := geom.AABB{Min: seen.Position, Max: seen.Position}.Expand(w.shape.Reach())
		w.search.Each(s.bodies.Shape(d.volume), near, geom.Vec3{}, 0, func(p *solid.Piece) float32 {
			if p.Kind == solid.Triangle {
				return solid.Stop
			}
			w.bounds = p.AppendPlanes(w.bounds[:0], seen.Position)
			w.addCell(d, seen.Rotation.Inverse())
			return 0
		})
	}
	w.workspace.Measure(w.shape, w.cells, w.pose.Rotation.Unrotate(up))
}

// addCell adds the cell within w.bounds, whose offsets count from the centre of mass, unless that
// is out of reach. toShape turns their axes into the shape's.
func (w *immersion) addCell(d *dip, toShape geom.Quat) {
	first, reach := len(w.planes), w.shape.Reach()
	for _, plane := range w.bounds {
		if plane.Offset <= -reach {
			w.planes = w.planes[:first]
			return
		}
		if plane.Offset < reach {
			normal := toShape.Rotate(plane.Normal)
			w.planes = append(w.planes, hull.Plane{Normal: normal, Offset: plane.Offset + normal.Dot(w.shape.Center())})
		}
	}
	w.cells, w.dips = append(w.cells, immerse.Cell{Planes: w.planes[first:]}), append(w.dips, d)
}
