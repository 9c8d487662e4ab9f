package manifold

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// The bits of kernel.Triangle.Edges, above those of the front.
const (
	backShift = 3
	twoSided  = 1 << (2 * backShift)
)

// fewLeaves are all listed, for good.
const fewLeaves = 4

// AppendChildren appends the leaves of B that may be near A, in rising order. It also returns a
// bound on the distance of the others.
func (w *Workspace) AppendChildren(dst []int64, in *Input) ([]int64, float32) {
	first, reach, box := len(dst), float32(Unbounded), in.B.LocalBounds()
	if in.B.Leaves() > fewLeaves {
		reach = in.Margin + float32(lookRatio*in.B.InnerRadius())
		box = in.A.Bounds(in.Pose.Inverse()).Expand(reach)
	}
	if dst = w.finder.AppendLeaves(dst, in.B, box); int64(len(dst)-first) == in.B.Leaves() {
		return dst, Unbounded
	}
	return dst, reach
}

// updateLists searches A again if the child, whose centre is now at, has left its fat bounds. It
// returns a bound on the distance of all that the child does not list.
func (w *Workspace) updateLists(in *Input, c *Child, pools *Pools, at geom.Vec3, fresh bool) float32 {
	if !fresh && c.Fat.Max.X == Unbounded {
		return Unbounded
	}
	var axes geom.Mat3
	basis.SetRotation(&axes, in.Pose.Rotation)
	half := axes.X.Abs().Scale(c.Half.X).AddScaled(axes.Y.Abs(), c.Half.Y).AddScaled(axes.Z.Abs(), c.Half.Z)
	r := w.b.Radius
	half = geom.V(lesser(half.X, c.Reach)+r, lesser(half.Y, c.Reach)+r, lesser(half.Z, c.Reach)+r)
	if room := roomIn(&c.Fat, at, half); !fresh && room >= in.Margin {
		if len(c.Nearby) == int(c.Triangles) {
			return room
		}
		// Only a damaged file gives another count.
		if w.gather(in.A, c.Fat); len(w.met) == int(c.Triangles) {
			c.Nearby = pools.triangles.Set(c.Nearby, w.met)
			return room
		}
	}

	w.fatten(in, c, geom.AABB{Min: at.Sub(half), Max: at.Add(half)}, at.Sub(c.At), c.drift(&in.Pose))
	c.Triangles, c.Nearby = int32(len(w.met)), pools.triangles.Set(c.Nearby, w.met)
	c.Planes = pools.planes.Resize(c.Planes, buffer.Blocks(len(w.met), kernel.Width))
	for i := range c.Planes {
		c.Planes[i] = kernel.Planes{Offset: farLanes()} // which reject nothing
	}
	c.Pairs = pools.pairs.Set(c.Pairs, w.pairLeaves(c.Pairs))
	return roomIn(&c.Fat, at, half)
}

// roomIn returns how far a box about at is from leaving fat.
func roomIn(fat *geom.AABB, at, half geom.Vec3) float32 {
	low, high := at.Sub(fat.Min), fat.Max.Sub(at)
	return lesser(lesser(low.X, high.X)-half.X, lesser(lesser(low.Y, high.Y)-half.Y, lesser(low.Z, high.Z)-half.Z))
}

// fatten gives new fat bounds to a child, and gathers what meets them. Since its last call, its centre
// has moved and its surface has drifted so far.
func (w *Workspace) fatten(in *Input, c *Child, bounds geom.AABB, moved geom.Vec3, drift float32) {
	all := in.A.LocalBounds()
	w.met, w.leaves = w.met[:0], w.leaves[:0]
	if _, isSolid := in.A.Mass(); isSolid && in.A.Leaves() <= fewLeaves {
		w.leaves, c.Fat = w.finder.AppendLeaves(w.leaves, in.A, all), geom.AABB{}.Expand(Unbounded)
		return
	}
	padding := in.Margin + float32(lookRatio*w.sizeB)
	if _, outside := largest(bounds.Min.Sub(all.Max).Max(all.Min.Sub(bounds.Max))); outside > 2*padding {
		c.Fat = bounds.Expand(float32(0.99 * outside))
		return
	}
	c.Fat = w.stretch(bounds.Expand(padding), c, moved, drift)
	if w.gather(in.A, c.Fat); len(w.met)+len(w.leaves) > 0 {
		return
	}
	// A wider gap spares the next few steps this search.
	for range widenings {
		wider := c.Fat.Expand(float32((widening - 1) * padding))
		if in.A.MayMeet(wider) {
			break
		}
		c.Fat, padding = wider, float32(widening*padding)
	}
}

// stretch extends fat bounds along the way that a child is going. Longer ones last for more calls
// but cost more in each, and more so where the last list was long.
func (w *Workspace) stretch(fat geom.AABB, c *Child, moved geom.Vec3, drift float32) geom.AABB {
	const shortList = 32
	most, distance := greater(float32(4*w.sizeB), c.Reach), moved.Length()
	if len(c.Pairs)+int(c.Triangles) > shortList {
		most = float32(0.25 * most)
	}
	if !(distance <= most) {
		return fat
	}
	ahead := moved.Scale(lesser(lookCalls, most/greater(distance, 1e-9)))
	// A body that bounces strays from its line, and one that turns sweeps out more.
	stray := float32(0.125*ahead.Length()) + lesser(float32(2*(drift-distance)), float32(0.125*most))
	return fat.Union(fat.Translate(ahead)).Expand(greater(0, stray))
}

// gather sets w.met to the triangles of a whose bounds meet box, and w.leaves to its convex leaves that do.
func (w *Workspace) gather(a *solid.Shape, box geom.AABB) {
	w.met, w.leaves = w.met[:0], w.leaves[:0]
	w.finder.Each(a, box, geom.Vec3{}, 0, func(p *solid.Piece) float32 {
		if p.Kind == solid.Triangle {
			w.met = append(w.met, kernel.Triangle{})
			packTriangle(&w.met[len(w.met)-1], p)
		} else {
			w.leaves = append(w.leaves, p.Leaf)
		}
		return 0
	})
	slices.Sort(w.leaves)
}

// pairLeaves returns an entry for each of w.leaves: its old one, if it has one.
func (w *Workspace) pairLeaves(old []ChildPair) []ChildPair {
	w.pairs = w.pairs[:0]
	for _, leaf := range w.leaves {
		for len(old) > 0 && old[0].Leaf < leaf {
			old = old[1:]
		}
		if len(old) > 0 && old[0].Leaf == leaf {
			w.pairs = append(w.pairs, old[0])
		} else {
			w.pairs = append(w.pairs, ChildPair{Leaf: leaf})
		}
	}
	return w.pairs
}

func packTriangle(to *kernel.Triangle, p *solid.Piece) {
	to.Corners, to.Normal, to.Leaf, to.Material = p.Corners, p.Normal, kernel.SplitLeaf(p.Leaf), uint32(p.Material)
	if to.Edges = uint32(p.ActiveEdges) | uint32(p.ActiveBack)<<backShift; p.TwoSided {
		to.Edges |= twoSided
	}
}

// unpackTriangle sets the fields of a piece that colliding a triangle reads, about origin.
func unpackTriangle(p *solid.Piece, t *kernel.Triangle, origin geom.Vec3) {
	const edges = 1<<backShift - 1
	a, b, c := t.Corners[0].Sub(origin), t.Corners[1].Sub(origin), t.Corners[2].Sub(origin)
	p.Kind, p.Placement, p.Radius, p.Leaf, p.Material = solid.Triangle, solid.AtOrigin, 0, kernel.JoinLeaf(t.Leaf), int32(t.Material)
	p.Corners[0], p.Corners[1], p.Corners[2], p.Normal, p.Center = a, b, c, t.Normal, a.Add(b.Add(c)).Scale(1.0/3)
	p.ActiveEdges, p.ActiveBack, p.TwoSided = uint8(t.Edges&edges), uint8(t.Edges>>backShift&edges), t.Edges&twoSided != 0
}
