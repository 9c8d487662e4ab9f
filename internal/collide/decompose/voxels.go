package decompose

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

const (
	maxVoxels = 1 << 23
	// maxMarks bounds the work on a mesh whose triangles lie in thousands of layers.
	maxMarks = 1 << 25
)

type matter uint8

const (
	inside  matter = iota // what the air cannot reach
	surface               // a triangle passes through
	air
)

// voxels is a grid about the mesh, with a layer of air all round.
type voxels struct {
	origin  vec64.Vec
	size    float64 // m
	x, y, z int
	cells   []matter
}

// newVoxels makes them of the given size, or as much larger as the limits need.
func newVoxels(p *part, bounds geom.AABB, size, area float64) voxels {
	const margin = 1.5
	extent := vec64.From(bounds.Max).Sub(vec64.From(bounds.Min))
	v := voxels{size: max(size, math.Sqrt(area/maxMarks))}
	for ; ; v.size *= 1.05 {
		v.x, v.y, v.z = int(extent.X/v.size)+4, int(extent.Y/v.size)+4, int(extent.Z/v.size)+4
		if int64(v.x)*int64(v.y)*int64(v.z) <= maxVoxels {
			break
		}
	}
	v.origin = vec64.From(bounds.Min).AddScaled(vec64.Vec{X: 1, Y: 1, Z: 1}, -margin*v.size)
	v.cells = make([]matter, v.x*v.y*v.z)
	for _, t := range p.triangles {
		corners := p.at(t.corners)
		v.mark([]vec64.Vec{v.local(corners[0]), v.local(corners[1]), v.local(corners[2])}, 2, 0)
	}
	v.flood()
	return v
}

func (v *voxels) local(p vec64.Vec) vec64.Vec { return p.Sub(v.origin).Scale(1 / v.size) }

func (v *voxels) at(p vec64.Vec) matter {
	p = v.local(p)
	if min(p.X, p.Y, p.Z) < 0 || p.X >= float64(v.x) || p.Y >= float64(v.y) || p.Z >= float64(v.z) {
		return air
	}
	return v.cells[(int(p.Z)*v.y+int(p.Y))*v.x+int(p.X)]
}

// mark sets every voxel that a polygon meets, by slicing it into layers, and those into rows.
func (v *voxels) mark(polygon []vec64.Vec, axis, row int) {
	const pad = 1e-6 // so that no rounding leaves a leak
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range polygon {
		low, high = min(low, p.At(axis)), max(high, p.At(axis))
	}
	first, last := int(low-pad), int(high+pad)
	for i := first; i <= last; i++ {
		if axis == 0 {
			v.cells[row*v.x+i] = surface
			continue
		}
		slice := polygon
		var one, two [8]vec64.Vec
		if first < last {
			slice = plane{axes[axis], float64(i+1) + pad}.clip(one[:0], slice)
			slice = plane{axes[axis], float64(i) - pad}.flip().clip(two[:0], slice)
		}
		if len(slice) > 0 {
			v.mark(slice, axis-1, row*v.y+i)
		}
	}
}

// flood spreads air from a corner. A step off one side lands in the air on the other, so only the ends need a check.
func (v *voxels) flood() {
	v.cells[0] = air
	for front, next := []int32{0}, []int32(nil); len(front) > 0; front, next = next, front[:0] {
		for _, at := range front {
			for _, step := range [...]int{1, -1, v.x, -v.x, v.x * v.y, -v.x * v.y} {
				if to := int(at) + step; to >= 0 && to < len(v.cells) && v.cells[to] == inside {
					v.cells[to], next = air, append(next, int32(to))
				}
			}
		}
	}
}
