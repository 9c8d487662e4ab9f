package broadphase

import (
	"github.com/archipelago-physics/archipelago/geom"
)

// mostLookups is how many cells a query may look up before searching the tree of cells is cheaper.
const mostLookups = 24

// AppendOverlaps appends to dst each id whose box overlaps the given one.
func (g *Grid) AppendOverlaps(dst []int32, box geom.AABB) []int32 {
	return g.AppendOverlapsAmong(dst, box, AllGroups)
}

// AppendOverlapsAmong is AppendOverlaps for a caller that wants only some groups. Of a crowd of
// others it returns no more than a cell holds.
func (g *Grid) AppendOverlapsAmong(dst []int32, box geom.AABB, among Groups) []int32 {
	if g.groups&among == 0 {
		return dst
	}
	if g.occupied.count > 0 {
		dst = g.appendFromCells(dst, &box)
	}
	if g.overflow.count > 0 {
		first := len(dst)
		dst = g.overflow.AppendOverlapsAmong(dst, box, among)
		for i := first; i < len(dst); i++ {
			dst[i] = g.members[dst[i]].id
		}
	}
	return dst
}

func (g *Grid) appendFromCells(dst []int32, box *geom.AABB) []int32 {
	var cells [mostLookups]int32
	if count, ok := g.lookUp(box, &cells); ok {
		for _, at := range cells[:count] {
			dst = g.appendFromCell(dst, at, box)
		}
	} else {
		g.occupied.eachOverlap(box, func(at int32) { dst = g.appendFromCell(dst, at, box) })
	}
	return dst
}

// lookUp lists the occupied cells whose boxes may overlap a box, unless it spans too many cells.
func (g *Grid) lookUp(box *geom.AABB, cells *[mostLookups]int32) (count int, ok bool) {
	var lookups int64
	var r cellRange
	for i := range g.levels {
		l := &g.levels[i]
		covered := l.cover(box, &r)
		if covered == 0 {
			continue
		}
		if lookups += covered; lookups > mostLookups {
			return 0, false
		}
		for x := r.first[0]; x <= r.last[0]; x++ {
			for y := r.first[1]; y <= r.last[1]; y++ {
				for z := r.first[2]; z <= r.last[2]; z++ {
					at, present := g.byKey.get(l.key(x, y, z))
					cells[count] = at
					count += bit(present)
				}
			}
		}
	}
	return count, true
}

func (g *Grid) appendFromCell(dst []int32, at int32, box *geom.AABB) []int32 {
	for index := g.cells[at].head; index != 0; {
		m := &g.members[index]
		b := &m.box
		if bit(b.Min.X <= box.Max.X)&bit(box.Min.X <= b.Max.X)&
			bit(b.Min.Y <= box.Max.Y)&bit(box.Min.Y <= b.Max.Y)&
			bit(b.Min.Z <= box.Max.Z)&bit(box.Min.Z <= b.Max.Z) != 0 {
			dst = append(dst, m.id)
		}
		index = m.next
	}
	return dst
}

// Cast visits the ids whose boxes a moving box may touch, as [Tree.Cast] does.
func (g *Grid) Cast(from geom.AABB, dir geom.Vec3, maxDistance float32, visit func(id int32) (newMaxDistance float32)) {
	var s sweep
	s.start(&from, dir, maxDistance)
	visitCell := func(at int32) float32 {
		g.castInCell(at, &s, visit)
		return s.Limit
	}
	var near node
	if g.cellsNear(&from, dir, s.Limit, &near) {
		g.occupied.castBeneath(&near, &s, visitCell)
	} else {
		g.occupied.cast(&s, visitCell)
	}
	g.overflow.cast(&s, func(index int32) float32 { return visit(g.members[index].id) })
}

// cellsNear looks up the cells around a short cast, and reports whether they fit the lanes of a leaf.
func (g *Grid) cellsNear(from *geom.AABB, dir geom.Vec3, distance float32, leaf *node) bool {
	travel := dir.Scale(distance * (1 + sweepSlack))
	if !travel.IsFinite() {
		return false
	}
	var cells [mostLookups]int32
	bounds := from.Union(from.Translate(travel))
	count, ok := g.lookUp(&bounds, &cells)
	if !ok || count > width {
		return false
	}
	for lane, at := range cells[:count] {
		bounds, _ = g.occupied.Box(at)
		leaf.setBox(lane, &bounds)
		leaf.entries[lane] = at
		leaf.used |= only(lane)
	}
	return true
}

// castInCell tests a cell's boxes eight at a time, as the lanes of a leaf.
func (g *Grid) castInCell(at int32, s *sweep, visit func(id int32) float32) {
	var leaf node
	for index := g.cells[at].head; index != 0; {
		leaf.used = 0
		for lane := 0; lane < width && index != 0; lane++ {
			m := &g.members[index]
			leaf.setBox(lane, &m.box)
			leaf.entries[lane] = m.id
			leaf.used |= only(lane)
			index = m.next
		}
		g.occupied.castBeneath(&leaf, s, visit)
	}
}

// Walk visits the bounds of the boxes in each occupied cell, for drawing. A cell's depth is the
// number of levels with larger cells. Boxes that are in no cell come last, one by one, deeper still.
func (g *Grid) Walk(visit func(box geom.AABB, depth int)) {
	for _, c := range g.cells {
		if c.count == 0 {
			continue
		}
		bounds, depth := emptyBox(), 0
		for index := c.head; index != 0; index = g.members[index].next {
			bounds = bounds.Union(g.members[index].box)
		}
		for i := range g.levels {
			depth += bit(g.levels[i].exponent > exponentOf(c.key))
		}
		visit(bounds, depth)
	}
	for index := range g.overflow.slots.Len() {
		if g.overflow.find(index) != noSlot {
			visit(g.members[index].box, len(g.levels))
		}
	}
}
