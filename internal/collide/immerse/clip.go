package immerse

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// fragment is a convex polyhedron: a run of Workspace.faces, which may be empty.
type fragment struct{ first, end int }

// rimPoint is where an edge crosses the plane of a cut.
type rimPoint struct {
	at geom.Vec3
	// bearing grows with the angle about the rim's middle.
	bearing float32
}

func (w *Workspace) corners(f fragment) []geom.Vec3 {
	if f.first == f.end {
		return nil
	}
	return w.faces.Corners[int(w.faces.Ends[f.first])-len(w.faces.At(f.first)) : w.faces.Ends[f.end-1]]
}

// clip pushes the part of a fragment that is behind a plane.
func (w *Workspace) clip(f fragment, plane hull.Plane) fragment {
	faces, first := &w.faces, len(w.faces.Ends)
	w.rim = w.rim[:0]
	for i := f.first; i < f.end; i++ {
		polygon, start := faces.At(i), len(faces.Corners)
		from := polygon[len(polygon)-1]
		fromHeight := from.Dot(plane.Normal) - plane.Offset
		for _, to := range polygon {
			toHeight := to.Dot(plane.Normal) - plane.Offset
			// A crossing is found from behind the plane, so that an edge's two faces get the same point.
			switch {
			case fromHeight < 0 && toHeight < 0:
				faces.Corners = append(faces.Corners, to)
			case fromHeight < 0:
				faces.Corners = append(faces.Corners, from.Lerp(to, fromHeight/(fromHeight-toHeight)))
			case toHeight < 0:
				crossing := to.Lerp(from, toHeight/(toHeight-fromHeight))
				faces.Corners, w.rim = append(faces.Corners, crossing, to), append(w.rim, rimPoint{at: crossing})
			}
			from, fromHeight = to, toHeight
		}
		if len(faces.Corners) > start {
			faces.Add()
		}
	}
	w.closeCut(plane.Normal)
	return fragment{first, len(faces.Ends)}
}

// closeCut pushes the rim as a face, counter-clockwise about the normal.
func (w *Workspace) closeCut(normal geom.Vec3) {
	if len(w.rim) < 3 {
		return
	}
	var sum geom.Vec3
	for _, p := range w.rim {
		sum = sum.Add(p.at)
	}
	middle, u := sum.Scale(1/float32(len(w.rim))), normal.Perpendicular()
	v := normal.Cross(u)
	for i := range w.rim {
		arm := w.rim[i].at.Sub(middle)
		x, y := arm.Dot(u), arm.Dot(v)
		if w.rim[i].bearing = y / cmp.Or(geom.Abs(x)+geom.Abs(y), 1); x < 0 {
			w.rim[i].bearing = 2 - w.rim[i].bearing
		}
	}
	slices.SortFunc(w.rim, func(a, b rimPoint) int { return cmp.Compare(a.bearing, b.bearing) })
	for _, p := range w.rim {
		w.faces.Corners = append(w.faces.Corners, p.at)
	}
	w.faces.Add()
}

// measure sums the tetrahedra between one corner of a fragment and its faces.
func (w *Workspace) measure(f fragment) (volume float64, centroid vec64.Vec) {
	if f.first == f.end {
		return 0, centroid
	}
	apex := w.corners(f)[0]
	var moment vec64.Vec
	for i := f.first; i < f.end; i++ {
		polygon := w.faces.At(i)
		a, b := polygon[0].Sub(apex), polygon[1].Sub(apex)
		for _, corner := range polygon[2:] {
			c := corner.Sub(apex)
			sixfold := float64(a.Dot(b.Cross(c)))
			volume, moment, b = volume+sixfold, moment.AddScaled(vec64.From(a.Add(b).Add(c)), sixfold), c
		}
	}
	if !(volume > 0) {
		return 0, centroid
	}
	return volume / 6, vec64.From(apex).AddScaled(moment, 0.25/volume)
}
