// Package immerse measures how much of a solid lies in each of some convex cells, and where the
// centroid of that part is.
//
// Each piece of the solid is cut by the planes that cross it (clip.go). That is exact for boxes and
// hulls. A ball or an ellipsoid that one plane crosses has a closed form. Other round pieces are cut
// as facets, and the share of those is taken of the true volume.
package immerse

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Cell is the points that are behind all of its planes, and in no earlier cell.
type Cell struct {
	// Planes are in the solid's frame.
	Planes []hull.Plane
	// Volume is that of the solid within the cell, and Moment that volume times its centroid.
	Volume float64
	Moment vec64.Vec
}

func (c *Cell) add(volume float64, centroid vec64.Vec) {
	c.Volume, c.Moment = c.Volume+volume, c.Moment.AddScaled(centroid, volume)
}

// Workspace is the memory of one goroutine. Its zero value is ready, and no result depends on its earlier use.
type Workspace struct {
	search solid.Search
	// faces is a stack of the faces of convex fragments.
	faces solid.Polygons
	rim   []rimPoint
	// scale and shift take the volume and the centroid of a piece's facets to its own.
	scale float64
	shift vec64.Vec
	// flush is the distance within which a corner counts as on a plane. Cells that share a side would
	// otherwise cut the same face twice, along its rounding.
	flush float32
}

// Measure adds a solid to the cells. Where its pieces overlap each counts, as in its mass. up is the
// direction about which facets are symmetric.
func (w *Workspace) Measure(s *solid.Shape, cells []Cell, up geom.Vec3) {
	switch mass, _ := s.Mass(); {
	case len(cells) == 0:
	case len(cells[0].Planes) == 0:
		cells[0].add(float64(mass.Volume), vec64.From(mass.Center))
	case s.IsConvex():
		w.measurePiece(s.Piece(), cells, up)
	default:
		w.search.Each(s, s.LocalBounds().Expand(s.Reach()), geom.Vec3{}, 0, func(p *solid.Piece) float32 {
			w.measurePiece(p, cells, up)
			return 0
		})
	}
}

func (w *Workspace) measurePiece(p *solid.Piece, cells []Cell, up geom.Vec3) {
	var first *Cell
	var cut hull.Plane
	cuts, met := 0, 0
	for i := range cells {
		count, last := crossings(p, cells[i].Planes)
		if count < 0 {
			continue
		}
		if met++; met > 1 {
			break
		}
		first, cuts, cut = &cells[i], count, last
	}
	switch {
	case met == 0:
	case cuts == 0:
		first.add(p.Volume(), vec64.From(p.Center))
	case cuts == 1 && met == 1 && p.Kind == solid.Sphere:
		first.add(ballCap(p, cut))
	default:
		w.faces.Truncate(0)
		p.AppendFacets(&w.faces, up)
		whole := fragment{0, len(w.faces.Ends)}
		const rounding = 2e-6
		bounds := p.Bounds()
		w.flush = rounding * bounds.Min.Abs().Max(bounds.Max.Abs()).Length()
		if w.scale, w.shift = 1, (vec64.Vec{}); p.IsRound() {
			volume, centroid := w.measure(whole)
			if volume == 0 { // it is lost in the rounding of its position
				return
			}
			w.scale, w.shift = p.Volume()/volume, vec64.From(p.Center).Sub(centroid)
		}
		w.deal(whole, cells)
	}
}

// crossings counts the planes that cross a piece, and returns the last. It is −1 if one has the piece in front.
func crossings(p *solid.Piece, planes []hull.Plane) (count int, last hull.Plane) {
	for _, plane := range planes {
		if p.Support(plane.Normal.Neg()).Dot(plane.Normal) >= plane.Offset {
			return -1, last
		}
		if p.Support(plane.Normal).Dot(plane.Normal) > plane.Offset {
			count, last = count+1, plane
		}
	}
	return count, last
}

// ballCap returns the part of a ball or an ellipsoid that is behind a plane. On the unit ball, a cap of
// height t has the share t²(3 − t)/4 of the volume, and its centroid is 3(2 − t)²/(4(3 − t)) from the centre.
func ballCap(p *solid.Piece, plane hull.Plane) (volume float64, centroid vec64.Vec) {
	normal, radius := vec64.From(p.LocalDirection(plane.Normal)), float64(p.Half.X)
	t := max(0, min(1+float64(plane.Offset-plane.Normal.Dot(p.Position))/(radius*normal.Length()), 2))
	arm := vec64.FromMat3(p.Basis).MulVec(normal.Normalize())
	return float64(p.Volume() * t * t * (3 - t) / 4), vec64.From(p.Position).AddScaled(arm, -0.75*radius*(2-t)*(2-t)/(3-t))
}

// deal adds a fragment to the first cell that it meets, and what is left of it to the later ones.
func (w *Workspace) deal(f fragment, cells []Cell) {
	for len(cells) > 0 && w.isOutside(f, cells[0].Planes) {
		cells = cells[1:]
	}
	if len(cells) == 0 {
		return
	}
	for _, plane := range cells[0].Planes {
		if _, high := w.span(f, plane); high <= w.flush {
			continue
		}
		if kept := len(w.faces.Ends); len(cells) > 1 {
			w.deal(w.clip(f, hull.Plane{Normal: plane.Normal.Neg(), Offset: -plane.Offset}), cells[1:])
			w.faces.Truncate(kept)
		}
		f = w.clip(f, plane)
	}
	volume, centroid := w.measure(f)
	cells[0].add(float64(volume*w.scale), centroid.Add(w.shift))
}

func (w *Workspace) isOutside(f fragment, planes []hull.Plane) bool {
	for _, plane := range planes {
		if low, _ := w.span(f, plane); low >= -w.flush {
			return true
		}
	}
	return f.first == f.end
}

// span returns the least and the greatest height of a fragment in front of a plane.
func (w *Workspace) span(f fragment, plane hull.Plane) (low, high float32) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for _, v := range w.corners(f) {
		height := v.Dot(plane.Normal) - plane.Offset
		if height < low {
			low = height
		}
		if height > high {
			high = height
		}
	}
	return low, high
}
