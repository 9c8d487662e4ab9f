package hull

import (
	"math"
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// blockSize is the number of points in a kernel.Cloud.
const blockSize = kernel.Width * len(kernel.Cloud{}.Groups)

// cloud holds points in lanes, for searches that look at them all. Each lane of a block holds a run
// of points, so that the first lane to lead has the first point that does. The last point fills what is left.
type cloud struct {
	blocks []kernel.Cloud
	groups int // in use in each block: 1, 2, 4 or 8
}

func newCloud(count int, point func(int) geom.Vec3) cloud {
	c := cloud{make([]kernel.Cloud, buffer.Blocks(count, blockSize)), 1}
	for kernel.Width*c.groups < min(count, blockSize) {
		c.groups *= 2
	}
	for i := range len(c.blocks) * kernel.Width * c.groups {
		c.blocks[i/blockSize].Groups[i%c.groups].Set(i%blockSize/c.groups, point(min(i, count-1)))
	}
	return c
}

// farthest returns the first point that lies farthest along dir. If dir is not finite, that may be
// one of the fillers.
func (c *cloud) farthest(dir geom.Vec3) int {
	index, greatest := c.farthestIn(0, dir)
	for block := 1; block < len(c.blocks); block++ {
		if other, height := c.farthestIn(block, dir); height > greatest {
			index, greatest = block*blockSize+other, height
		}
	}
	return index
}

// farthestIn is farthest within one block.
func (c *cloud) farthestIn(block int, dir geom.Vec3) (index int, height float32) {
	var summits kernel.Summits
	var leaders kernel.Leaders
	switch points, dir := &c.blocks[block], (*kernel.Direction)(&dir); c.groups {
	case 1:
		kernel.Climb8(points, dir, &summits)
	case 2:
		kernel.Climb16(points, dir, &summits)
	case 4:
		kernel.Climb32(points, dir, &summits)
	default:
		kernel.Climb64(points, dir, &summits)
	}
	kernel.FindLeaders(&summits, kernel.OctetOf(&summits.Height), &leaders)
	lane := bits.TrailingZeros8(leaders.Greatest) % kernel.Width
	return lane*c.groups + int(summits.Group[lane]), summits.Height[lane]
}

// bounds returns the bounds of the first block under a linear map.
func (c *cloud) bounds(m *geom.Mat3) (box geom.AABB) {
	boxes := noBoxes
	for i := range c.groups {
		kernel.BoundPoints((*kernel.Points)(&c.blocks[0].Groups[i]), (*kernel.LinearMap)(m), &boxes)
	}
	boxes.Unite(&box)
	return box
}

// noBoxes is eight empty boxes.
var noBoxes = func() (boxes kernel.Boxes) {
	const huge = math.MaxFloat32
	for lane := range kernel.Width {
		boxes.Min.Set(lane, geom.V(huge, huge, huge))
		boxes.Max.Set(lane, geom.V(-huge, -huge, -huge))
	}
	return boxes
}()
