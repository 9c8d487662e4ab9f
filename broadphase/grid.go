package broadphase

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// Grid holds boxes that rarely move. The zero value is empty and ready to use.
//
// It is a spatial hash with a level of cells for each size of box, and each box is in just one cell.
// A small query looks its cells up, in a time that does not depend on the number of boxes. Large
// queries and long casts would cross too many empty cells, so they search a tree of the occupied ones.
type Grid struct {
	byKey     table   // a cell's key to its index
	levels    []level // those in use
	cells     []cell
	freeCells []int32
	occupied  Tree // the bounds of each cell's boxes, by the cell's index

	members     []member // index 0 is never used, and ends a list
	freeMembers int32    // a list
	byID        []int32  // an id's member
	overflow    Tree     // by member: the first few boxes, which one test covers, and those that no level or cell can hold

	groups  Groups // at least those of the boxes
	count   int
	version uint64
}

// cellCapacity bounds the list that a query scans in each cell.
const cellCapacity = 32

type cell struct {
	key   uint64
	head  int32 // of its list of members
	count int32
}

type member struct {
	box  geom.AABB
	id   int32
	next int32
}

// Set stores the box of an id, in place of any it had. It ignores a negative id.
func (g *Grid) Set(id int32, box geom.AABB) { g.SetInGroup(id, box, 0) }

// SetInGroup is Set for an id that belongs to a group.
func (g *Grid) SetInGroup(id int32, box geom.AABB, group Group) {
	if id < 0 {
		return
	}
	g.Remove(id)
	g.count++
	index := g.newMember()
	g.members[index] = member{box: box, id: id}
	g.byID = extend(g.byID, int(id)+1)
	g.byID[id] = index
	g.groups |= group.Only()
	if g.count <= width && g.overflow.count < width || !g.link(index) {
		g.overflow.SetGroup(index, group)
		g.overflow.Set(index, box)
		g.overflow.settle()
	}
}

// Remove forgets an id, if it is present.
func (g *Grid) Remove(id int32) {
	g.version++
	index := g.find(id)
	if index == 0 {
		return
	}
	if g.overflow.find(index) != noSlot {
		g.overflow.Remove(index)
		g.overflow.settle()
	} else {
		g.unlink(index)
	}
	g.members[index].next, g.freeMembers = g.freeMembers, index
	g.byID[id] = 0
	g.count--
}

// Box returns the box of an id, and whether it has one.
func (g *Grid) Box(id int32) (geom.AABB, bool) {
	index := g.find(id)
	if index == 0 {
		return geom.AABB{}, false
	}
	return g.members[index].box, true
}

// Len returns the number of boxes.
func (g *Grid) Len() int { return g.count }

// Version returns a number that grows with each Set, Remove and Clear.
func (g *Grid) Version() uint64 { return g.version }

// Clear removes every box and keeps the memory.
func (g *Grid) Clear() {
	g.byKey.clear()
	g.occupied.Clear()
	g.overflow.Clear()
	g.levels, g.cells, g.freeCells = g.levels[:0], g.cells[:0], g.freeCells[:0]
	g.members, g.byID = g.members[:0], g.byID[:0]
	g.freeMembers, g.groups, g.count = 0, 0, 0
	g.version++
}

func (g *Grid) find(id int32) int32 {
	if uint(id) >= uint(len(g.byID)) {
		return 0
	}
	return g.byID[id]
}

func (g *Grid) newMember() int32 {
	if index := g.freeMembers; index != 0 {
		g.freeMembers = g.members[index].next
		return index
	}
	index := max(len(g.members), 1)
	g.members = extend(g.members, index+1)
	return int32(index)
}

// levelIndex finds the level with an exponent, and adds it if there is none.
func (g *Grid) levelIndex(exponent int) int {
	for i := range g.levels {
		if g.levels[i].exponent == exponent {
			return i
		}
	}
	g.levels = append(g.levels, newLevel(exponent))
	return len(g.levels) - 1
}

// link adds a member to its cell and reports whether it could.
func (g *Grid) link(index int32) bool {
	m := &g.members[index]
	exponent, ok := exponentFor(&m.box)
	if !ok {
		return false
	}
	li := g.levelIndex(exponent)
	key := g.levels[li].admit(&m.box)
	at, ok := g.byKey.get(key)
	if !ok {
		g.levels[li].cells++
		g.openCell(cell{key: key, head: index, count: 1}, &m.box)
		return true
	}
	c := &g.cells[at]
	if c.count == cellCapacity {
		return false
	}
	m.next, c.head = c.head, index
	c.count++
	g.occupied.enlarge(at, &m.box)
	return true
}

func (g *Grid) openCell(c cell, box *geom.AABB) {
	at := int32(len(g.cells))
	if last := len(g.freeCells) - 1; last >= 0 {
		at, g.freeCells = g.freeCells[last], g.freeCells[:last]
	}
	g.cells = extend(g.cells, int(at)+1)
	g.cells[at] = c
	g.byKey.put(c.key, at)
	g.occupied.Set(at, *box)
	g.occupied.settle()
}

// unlink takes a member out of its cell. The cell keeps its bounds until it is empty: they are at
// most half as long again as its side.
func (g *Grid) unlink(index int32) {
	m := &g.members[index]
	exponent, _ := exponentFor(&m.box)
	li := g.levelIndex(exponent)
	at, _ := g.byKey.get(g.levels[li].admit(&m.box))
	c := &g.cells[at]
	link := &c.head
	for *link != index {
		link = &g.members[*link].next
	}
	*link = m.next
	if c.count--; c.count > 0 {
		return
	}
	g.byKey.delete(c.key)
	g.freeCells = append(g.freeCells, at)
	g.occupied.Remove(at)
	g.occupied.settle()
	if g.levels[li].cells--; g.levels[li].cells == 0 {
		g.levels = slices.Delete(g.levels, li, li+1)
	}
}
