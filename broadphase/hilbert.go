package broadphase

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// curve describes Hilbert's curve in each of its twelve orientations. At 8·orientation + octant it holds
// 8·(the orientation within that octant) + the octant's rank along the curve.
const curve = "\010\027\031\046\053\054\032\045\030\063\077\064\001\002\106\105" +
	"\114\047\113\120\005\006\102\101\000\011\123\012\137\116\124\115" +
	"\026\007\025\074\061\130\062\073\072\125\003\004\071\126\110\067" +
	"\132\131\055\056\013\040\014\127\044\015\107\016\043\112\050\111" +
	"\076\121\017\020\075\122\134\133\136\135\051\052\037\024\070\023" +
	"\022\033\021\100\065\034\066\057\104\103\035\042\117\060\036\041"

const (
	// A cube is halved twice strideLevels times. Each stride gives one digit of a place on the curve.
	strideLevels = 3
	digits       = 1 << (3 * strideLevels)
	cellsASide   = 1 << (2 * strideLevels)
)

// strides is curve for three levels at once. At digits·orientation + x + 8y + 64z it holds
// digits·(the orientation within that cell) + the cell's rank.
type strides [16 * digits]uint16

func newStrides() *strides {
	s := new(strides)
	for i := range len(curve) / 8 * digits {
		step, rank := uint8(i/digits*8), 0
		for level := strideLevels - 1; level >= 0; level-- {
			step = curve[int(step&^7)|i>>level&1|i>>(level+2)&2|i>>(level+4)&4]
			rank = rank<<3 | int(step&7)
		}
		s[i] = uint16(int(step/8)*digits + rank)
	}
	return s
}

// place numbers a cell of the cube.
func (s *strides) place(x, y, z uint32) uint32 {
	coarse := uint32(s[(x>>3|y&^7|z&^7<<3)%digits])
	fine := uint32(s[(coarse&^(digits-1)|x&7|y&7<<3|z&7<<6)%uint32(len(s))])
	return coarse%digits*digits | fine%digits
}

// sortAlongCurve sorts keys, whose low halves are indices of entries, by those entries' centres. The
// cube holds every so many of them. A crowd that shares a cell, as all do if one box is far away,
// is sorted again within its own bounds.
func (b *builder) sortAlongCurve(entries []Entry, keys []uint64, every int) {
	bounds := emptyBox()
	for i := 0; i < len(keys); i += every {
		box := &entries[uint32(keys[i])].Box
		if c := box.Min.Add(box.Max); c.IsFinite() {
			bounds = bounds.Union(geom.AABB{Min: c, Max: c})
		}
	}
	size := bounds.Max.Sub(bounds.Min)
	scale := cellsASide / max(size.X, size.Y, size.Z)
	if !(scale > 0 && geom.IsFinite(scale)) {
		if every > 1 {
			b.sortAlongCurve(entries, keys, 1)
		}
		return
	}
	// Whatever integer an offset out of range becomes, it only costs the tree some quality.
	cell := func(offset float32) uint32 { return uint32(min(max(int32(offset*scale), 0), cellsASide-1)) }
	x, y, z, strides := bounds.Min.X, bounds.Min.Y, bounds.Min.Z, b.strides
	for i, key := range keys {
		box := &entries[uint32(key)].Box
		place := strides.place(cell(box.Min.X+box.Max.X-x), cell(box.Min.Y+box.Max.Y-y), cell(box.Min.Z+box.Max.Z-z))
		keys[i] = uint64(place)<<32 | uint64(uint32(key))
	}
	sortKeys(keys, b.spare)
	for first := 0; first+width < len(keys); first++ {
		if place := keys[first] >> 32; place == keys[first+width]>>32 {
			end := first + width
			for end < len(keys) && keys[end]>>32 == place {
				end++
			}
			if end-first < len(keys) {
				b.sortAlongCurve(entries, keys[first:end], 1)
			}
			first = end - 1
		}
	}
}

// sortKeys sorts by the two digits of the high halves.
func sortKeys(keys, spare []uint64) {
	const few = 64
	if len(keys) <= few {
		slices.Sort(keys)
		return
	}
	var low, high [digits]int32
	for _, key := range keys {
		low[key>>32%digits]++
		high[key>>32/digits%digits]++
	}
	var lows, highs int32
	for d := range digits {
		low[d], lows = lows, lows+low[d]
		high[d], highs = highs, highs+high[d]
	}
	for _, key := range keys {
		next := &low[key>>32%digits]
		spare[*next] = key
		*next++
	}
	for _, key := range spare[:len(keys)] {
		next := &high[key>>32/digits%digits]
		keys[*next] = key
		*next++
	}
}
