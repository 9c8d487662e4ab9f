package hull

import "slices"

const none = -1

// triangle is one facet of the hull on the grid.
type triangle struct {
	corners [3]int32 // counter-clockwise from outside
	across  [3]int32 // the triangle beyond the edge from each corner to the next
	normal  node
	origin  node // the first corner

	outside  int32 // head of the list of points in front of it; the highest comes first
	highest  int64
	replaced bool
}

// height is positive exactly when p is in front of the triangle.
func (t *triangle) height(p node) int64 { return t.normal.dot(p.sub(t.origin)) }

// quickhull grows a hull by one point at a time. Each turn removes a point from the outside
// lists for good, which is why it ends.
type quickhull struct {
	nodes     []node
	triangles []triangle
	next      []int32 // for each point, the next in its outside list
	fanAt     []int32 // for each point on the horizon, the new triangle that starts there

	free, visible, fan []int32

	// metric, if set, ranks outside points by their distance in metres, in place of their height.
	metric *grid
}

// begin makes a tetrahedron of some of the points, and lists the others with its faces.
func (q *quickhull) begin(points []int32, start [4]int32) {
	q.next, q.fanAt = make([]int32, len(q.nodes)), make([]int32, len(q.nodes))
	a, b, c, d := start[0], start[1], start[2], start[3]
	q.fan = append(q.fan,
		q.add([3]int32{a, b, c}, [3]int32{1, 2, 3}), q.add([3]int32{b, a, d}, [3]int32{0, 3, 2}),
		q.add([3]int32{c, b, d}, [3]int32{0, 1, 3}), q.add([3]int32{a, c, d}, [3]int32{0, 2, 1}))
	for _, p := range points {
		q.assign(p)
	}
}

// triangulate returns the hull of some of the grid's points, starting from a tetrahedron of them.
func (g *grid) triangulate(points []int32, start [4]int32) []triangle {
	q := quickhull{nodes: g.nodes}
	q.begin(points, start)
	// Breadth first keeps the hull evenly refined, and so each horizon short.
	for queue := slices.Clone(q.fan); len(queue) > 0; queue = queue[1:] {
		if t := &q.triangles[queue[0]]; t.replaced || t.outside == none {
			continue
		}
		q.extend(queue[0])
		for _, t := range q.fan {
			if q.triangles[t].outside != none {
				queue = append(queue, t)
			}
		}
	}
	return q.compact()
}

func (q *quickhull) add(corners, across [3]int32) int32 {
	a, b, c := q.nodes[corners[0]], q.nodes[corners[1]], q.nodes[corners[2]]
	t := triangle{corners: corners, across: across, normal: b.sub(a).cross(c.sub(a)), origin: a, outside: none}
	if n := len(q.free); n > 0 {
		slot := q.free[n-1]
		q.free, q.triangles[slot] = q.free[:n-1], t
		return slot
	}
	q.triangles = append(q.triangles, t)
	return int32(len(q.triangles) - 1)
}

// assign lists a point with the first new triangle that it is in front of, if there is one.
func (q *quickhull) assign(point int32) {
	if q.metric != nil {
		q.assignNearest(point)
		return
	}
	p := q.nodes[point]
	for _, i := range q.fan {
		t := &q.triangles[i]
		switch height := t.height(p); {
		case height > t.highest:
			q.next[point], t.outside, t.highest = t.outside, point, height
			return
		case height > 0:
			q.next[point], q.next[t.outside] = q.next[t.outside], point
			return
		}
	}
}

// extend replaces all that the highest point over a triangle can see by a fan to that point.
func (q *quickhull) extend(from int32) {
	apex := q.triangles[from].outside
	q.triangles[from].replaced = true
	q.visible, q.fan = append(q.visible[:0], from), q.fan[:0]
	for i := 0; i < len(q.visible); i++ {
		old := q.triangles[q.visible[i]]
		for edge, beyond := range old.across {
			switch t := &q.triangles[beyond]; {
			case t.replaced:
			case t.height(q.nodes[apex]) > 0:
				t.replaced = true
				q.visible = append(q.visible, beyond)
			default:
				a, b := old.corners[edge], old.corners[(edge+1)%3]
				added := q.add([3]int32{a, b, apex}, [3]int32{beyond})
				t = &q.triangles[beyond]
				t.across[slices.Index(t.corners[:], b)] = added
				q.fanAt[a], q.fan = added, append(q.fan, added)
			}
		}
	}
	for _, i := range q.fan {
		following := q.fanAt[q.triangles[i].corners[1]]
		q.triangles[i].across[1], q.triangles[following].across[2] = following, i
	}
	for _, i := range q.visible {
		for p := q.triangles[i].outside; p != none; {
			next := q.next[p]
			q.assign(p)
			p = next
		}
	}
	q.free = append(q.free, q.visible...)
}

// compact returns the triangles that remain, renumbered.
func (q *quickhull) compact() []triangle {
	number, kept := make([]int32, len(q.triangles)), q.triangles[:0]
	for i, t := range q.triangles {
		if !t.replaced {
			number[i], kept = int32(len(kept)), append(kept, t)
		}
	}
	for i := range kept {
		for edge, beyond := range kept[i].across {
			kept[i].across[edge] = number[beyond]
		}
	}
	return kept
}
