package sim

import (
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// codeChildren codes the children and members of a composite pair of the shapes a and b. It follows the manifolds.
func (s *State) codeChildren(c *Codec, id int32, a, b *solid.Shape) {
	store := &s.Pairs.Children
	children, members := store.Of(id), s.Pairs.Members(id)
	wire.List(c.Coder, "child", &children, func(_ *wire.Coder, child *manifold.Child) { codeChild(c, child, a, b) })
	wire.List(c.Coder, "member", &members, func(_ *wire.Coder, m *pair.Member) {
		codePoints(c, &m.Count, &m.Points)
		codeLeaves(c, &m.LeafA, &m.LeafB, a, b)
		wire.U32(c.Coder, &m.Shared)
		wire.U32(c.Coder, &m.Place)
	})
	if !c.Reading || c.Err != nil {
		return
	}
	for i := range children {
		child := &children[i]
		if i > 0 && child.Leaf <= children[i-1].Leaf {
			c.Fail(fmt.Errorf("child %d is out of order", i))
		}
		read := child.Lists
		child.Lists = manifold.Lists{}
		store.Pools.Set(&child.Lists, read.Pairs, read.Planes)
	}
	store.Set(id, children)
	store.SetMembers(id, members)
	c.Fail(checkMembers(members, s.Pairs.All[id].Count))
}

func codeChild(c *Codec, child *manifold.Child, a, b *solid.Shape) {
	if wire.U32(c.Coder, &child.Leaf); !b.IsConvexLeaf(int64(child.Leaf)) {
		c.Fail(fmt.Errorf("its shape has no convex leaf %d", child.Leaf))
	}
	q := &child.Rotation
	c.VecWithin("the place", MaxSavedPlace, &child.Center, &child.Half, &child.At)
	c.Within("the reach", MaxSavedPlace, &child.Reach)
	c.Within("the rotation", 2, &q.X, &q.Y, &q.Z, &q.W)
	c.Within("the budget", math.MaxFloat32, &child.Budget)
	c.VecWithin("the bounds", manifold.Unbounded, &child.Fat.Min, &child.Fat.Max)
	wire.U32(c.Coder, &child.Triangles)

	wire.List(c.Coder, "leaf", &child.Pairs, func(_ *wire.Coder, p *manifold.ChildPair) {
		leaf := uint64(p.Leaf)
		if wire.U64(c.Coder, &leaf); !a.IsConvexLeaf(int64(leaf)) {
			c.Fail(fmt.Errorf("the other shape has no convex leaf %d", leaf))
		} else if c.Reading {
			p.Leaf = int64(leaf)
		}
		c.Within("the gap", math.MaxFloat32, &p.Gap)
		codeSearchCache(c, &p.Cache)
	})
	wire.List(c.Coder, "eight planes", &child.Planes, func(_ *wire.Coder, p *kernel.Planes) {
		for lane := range kernel.Width {
			c.Within("a normal", 1.01, &p.Normal.X[lane], &p.Normal.Y[lane], &p.Normal.Z[lane])
			c.Within("an offset", manifold.Unbounded, &p.Offset[lane])
		}
	})
	if child.Triangles < 0 || len(child.Planes) != buffer.Blocks(int(child.Triangles), kernel.Width) {
		c.Fail(fmt.Errorf("it has %d planes for %d triangles", kernel.Width*len(child.Planes), child.Triangles))
	}
}

// checkMembers checks that members name each of a pair's last manifolds in turn, and take a place each.
func checkMembers(members []pair.Member, manifolds int32) error {
	if len(members) == 0 {
		return nil
	}
	shared := members[0].Shared
	if shared < 0 || shared >= manifolds || members[len(members)-1].Shared != manifolds-1 {
		return errors.New("its members do not share its last manifolds")
	}
	taken := make([]bool, int(shared)+len(members))
	for i, m := range members {
		if m.Shared != shared && m.Shared != shared+1 || m.Place < 0 || int(m.Place) >= len(taken) || taken[m.Place] {
			return fmt.Errorf("member %d is out of order", i)
		}
		shared, taken[m.Place] = m.Shared, true
	}
	return nil
}
