package broadphase

// Group sorts ids into up to 64 kinds, so that a query can pass over the kinds that it has no use
// for. Only its lowest six bits count.
type Group uint8

// Groups has a bit for each Group.
type Groups uint64

const (
	// GroupCount is the number of groups.
	GroupCount = 64
	// AllGroups leaves none out.
	AllGroups Groups = 1<<GroupCount - 1
)

// Only returns the set of just this group.
func (g Group) Only() Groups { return 1 << (g % GroupCount) }

// SetGroup puts an id in a group, whether or not it has a box, until the next SetGroup or Clear.
// Every id starts in group 0. It ignores a negative id.
func (t *Tree) SetGroup(id int32, group Group) {
	if id < 0 || group == t.Group(id) {
		return
	}
	*t.groups.At(id) = group
	at := t.find(id)
	if at == noSlot {
		return
	}
	leaf := &t.nodes[at.node()]
	leaf.groups = 0
	for lanes := leaf.used; lanes != 0; lanes = lanes.rest() {
		leaf.groups |= t.Group(leaf.entries[lanes.first()]).Only()
	}
	// Optimize takes the old group out of the ancestors.
	t.changes++
	for up := leaf.parent; up != noSlot; up = t.nodes[up.node()].parent {
		n := &t.nodes[up.node()]
		n.groups, n.changed = n.groups|group.Only(), n.changed|only(up.lane())
	}
}

// Group returns the group of an id.
func (t *Tree) Group(id int32) Group {
	if group := t.groups.Peek(id); group != nil {
		return *group
	}
	return 0
}
