package kernels

import (
	"fmt"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// Points are eight points, laid out as one group of a Cloud.
type Points struct{ X, Y, Z Float }

// Cloud is up to 64 points, such as a hull's vertices or the normals of its faces.
type Cloud struct{ Groups [8]Vec3 }

// Direction is a vector of any length, laid out as a geom.Vec3.
type Direction struct{ X, Y, Z Float }

// Summits holds, for each lane, the greatest height among its points and the first group that has it.
type Summits struct{ Height, Group Float }

// Leaders says which lanes hold the greatest number.
type Leaders struct{ Greatest Mask }

// LinearMap takes the axes to X, Y and Z. It is laid out as a geom.Mat3.
type LinearMap struct{ X, Y, Z Vec3 }

// No operation crosses lanes, so a search takes two calls: ClimbN leaves a candidate in each lane,
// and FindLeaders reads those back as a uniform.
func pointKernels() []Definition {
	all := []Definition{
		{Name: "FindLeaders", Group: "points", Body: findLeaders, Direct: true,
			Doc: "finds the summits that are as high as any of the heights."},
		{Name: "BoundPoints", Group: "points", Body: boundPoints, Direct: true,
			Doc: "grows each box to hold the image of its point."},
	}
	for _, groups := range []int{1, 2, 4, 8} {
		all = append(all, Definition{
			Name: fmt.Sprint("Climb", 8*groups), Group: "points", Body: func(k *Kernel) { climb(k, groups) }, Direct: true,
			Doc: fmt.Sprintf("finds each lane's farthest point along a direction, among a cloud's first %d.", 8*groups),
		})
	}
	return all
}

func climb(k *Kernel, groups int) {
	cloud, dir, out := Batch[Cloud](k, "cloud"), Uniform[Direction](k, "dir"), Batch[Summits](k, "summits")
	// A knockout, for the shortest wait. The earlier group wins a tie.
	var best func(from, count int) Summits
	best = func(from, count int) Summits {
		if count == 1 {
			return Summits{cloud.Groups[from].Dot(Vec3(*dir)), Const(float32(from))}
		}
		a, b := best(from, count/2), best(from+count/2, count/2)
		return Summits{b.Height.Max(a.Height), b.Height.Greater(a.Height).Select(b.Group, a.Group)}
	}
	*out = best(0, groups)
}

func findLeaders(k *Kernel) {
	summits, h := Batch[Summits](k, "summits"), Uniform[Octet](k, "heights").Values
	greatest := h[0].Max(h[1]).Max(h[2].Max(h[3])).Max(h[4].Max(h[5]).Max(h[6].Max(h[7])))
	Batch[Leaders](k, "leaders").Greatest = summits.Height.Eq(greatest)
}

func boundPoints(k *Kernel) {
	p, m, boxes := Batch[Points](k, "points"), Uniform[LinearMap](k, "m"), Batch[Boxes](k, "boxes")
	image := Basis{m.X, m.Y, m.Z}.Out(Vec3(*p))
	boxes.Min, boxes.Max = image.Zip(boxes.Min, Float.Min), image.Zip(boxes.Max, Float.Max)
}
