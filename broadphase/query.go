package broadphase

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// AppendOverlaps appends to dst each id whose box overlaps the given one.
func (t *Tree) AppendOverlaps(dst []int32, box geom.AABB) []int32 {
	return t.AppendOverlapsAmong(dst, box, AllGroups)
}

// AppendOverlapsAmong is AppendOverlaps for a caller that wants only some groups. It leaves out most
// ids of the others, at no cost however many they are, but not those that share a leaf with one that is wanted.
func (t *Tree) AppendOverlapsAmong(dst []int32, box geom.AABB, among Groups) []int32 {
	if t.root == 0 {
		return dst
	}
	root := &t.nodes[t.root]
	if root.height > 0 {
		return t.appendBeneath(dst, []int32{t.root}, root.height, &box, among)
	}
	var hits kernel.BoxHits
	kernel.OverlapBoxes(&root.boxes, (*kernel.Box)(&box), &hits)
	for lanes := laneSet(hits.Met) & root.used; lanes != 0; lanes = lanes.rest() {
		dst = append(dst, root.entries[lanes.first()])
	}
	return dst
}

// appendBeneath searches nodes of one height. Going level by level leaves few branches to predict,
// and lets the processor fetch many nodes at once.
func (t *Tree) appendBeneath(dst, indices []int32, height uint8, box *geom.AABB, among Groups) []int32 {
	var buffers [2]found
	for ; len(indices) > batch; indices = indices[batch:] {
		dst = t.appendBeneath(dst, indices[:batch], height, box, among)
	}
	for ; ; height-- {
		out := &buffers[height%2]
		indices = out[:overlapping(t.nodes, indices, box, among, out)]
		if height == 0 || len(indices) == 0 {
			return append(dst, indices...)
		}
		if len(indices) > batch {
			return t.appendBeneath(dst, indices, height-1, box, among)
		}
	}
}

// eachOverlap visits the ids whose boxes overlap the given one, with no list to hold them.
func (t *Tree) eachOverlap(box *geom.AABB, visit func(id int32)) {
	if t.root != 0 {
		t.eachBeneath([]int32{t.root}, box, visit)
	}
}

func (t *Tree) eachBeneath(indices []int32, box *geom.AABB, visit func(id int32)) {
	var out found
	entries := out[:overlapping(t.nodes, indices, box, AllGroups, &out)]
	if t.nodes[indices[0]].height == 0 {
		for _, id := range entries {
			visit(id)
		}
		return
	}
	for first := 0; first < len(entries); first += batch {
		t.eachBeneath(entries[first:min(first+batch, len(entries))], box, visit)
	}
}

// Cast moves the box from, which is a point for a ray, along the unit vector dir for up to
// maxDistance, which may be infinite. It visits each id whose box is touched on the way, and perhaps
// some that are missed by a rounding error: once each, and roughly from near to far.
//
// The visitor returns the distance beyond which it wants no more, or a negative number to stop. The
// cast never gets longer. One that is given a NaN visits nothing.
func (t *Tree) Cast(from geom.AABB, dir geom.Vec3, maxDistance float32, visit func(id int32) (newMaxDistance float32)) {
	var s sweep
	s.start(&from, dir, maxDistance)
	t.cast(&s, visit)
}

func (t *Tree) cast(s *sweep, visit func(id int32) float32) {
	if t.root != 0 {
		t.castBeneath(&t.nodes[t.root], s, visit)
	}
}

func (t *Tree) castBeneath(n *node, s *sweep, visit func(id int32) float32) {
	var hits kernel.CastHits
	kernel.CastBoxes(&n.boxes, &s.BoxCast, &hits)
	distances, lanes := &hits.Distance, laneSet(hits.Met)&n.used|n.stale
	for stale := n.stale; stale != 0; stale = stale.rest() {
		distances[stale.first()] = 0
	}
	for lanes != 0 {
		lane := cheapest(distances, lanes)
		lanes &^= only(lane)
		switch {
		case distances[lane] > s.Limit:
		case n.height == 0:
			s.shorten(visit(n.entries[lane]))
		default:
			t.castBeneath(&t.nodes[n.entries[lane]], s, visit)
		}
	}
}

// AppendCastAmong appends the ids that [Tree.Cast] would visit, in any order. It treats groups as
// [Tree.AppendOverlapsAmong] does.
func (t *Tree) AppendCastAmong(dst []int32, from geom.AABB, dir geom.Vec3, maxDistance float32, among Groups) []int32 {
	var s sweep
	if s.start(&from, dir, maxDistance); t.root == 0 || s.Limit < 0 {
		return dst
	}
	return t.appendCast(dst, &t.nodes[t.root], &s, among)
}

func (t *Tree) appendCast(dst []int32, n *node, s *sweep, among Groups) []int32 {
	if n.groups&among == 0 {
		return dst
	}
	var hits kernel.CastHits
	kernel.CastBoxes(&n.boxes, &s.BoxCast, &hits)
	for lanes := laneSet(hits.Met)&n.used | n.stale; lanes != 0; lanes = lanes.rest() {
		if entry := n.entries[lanes.first()]; n.height == 0 {
			dst = append(dst, entry)
		} else {
			dst = t.appendCast(dst, &t.nodes[entry], s, among)
		}
	}
	return dst
}

// Walk visits the bounds of every node, parents first, for drawing. The root's depth is 0.
func (t *Tree) Walk(visit func(box geom.AABB, depth int)) {
	if t.root != 0 {
		t.walk(&t.nodes[t.root], 0, visit)
	}
}

func (t *Tree) walk(n *node, depth int, visit func(box geom.AABB, depth int)) {
	var bounds geom.AABB
	unite(n, &bounds)
	visit(bounds, depth)
	for lanes := n.used; lanes != 0 && n.height > 0; lanes = lanes.rest() {
		t.walk(&t.nodes[n.entries[lanes.first()]], depth+1, visit)
	}
}
