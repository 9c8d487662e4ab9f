package benchmarks

import "github.com/archipelago-physics/archipelago/geom"

// random is a linear congruential generator whose value is its state. The scene convex_pile fixes
// its constants.
type random uint32

func (r *random) next() uint32 {
	*r = *r*2147001325 + 715136305
	return uint32(*r)
}

// lowBits draws from −0.5 to 0.5 as convex_pile must. The other draws use the high bits, whose
// period is longer.
func (r *random) lowBits() float32 { return float32(r.next()%65536)/65535 - 0.5 }

// below draws from 0 to n−1.
func (r *random) below(n int) int { return int(uint64(r.next()) * uint64(n) >> 32) }

// signed draws from −1 to 1.
func (r *random) signed() float32 { return float32(float32(r.next()>>8)/(1<<23)) - 1 }

// within draws a point of the box with the given half extents.
func (r *random) within(half geom.Vec3) geom.Vec3 {
	return geom.V(r.signed(), r.signed(), r.signed()).Mul(half)
}

func (r *random) direction() geom.Vec3 {
	for {
		v := r.within(geom.V(1, 1, 1))
		if l := v.LengthSq(); l > 0.01 && l <= 1 {
			return v.Normalize()
		}
	}
}

func (r *random) rotation() geom.Quat {
	return geom.AxisAngle(r.direction(), float32(180*degree*r.signed()))
}
