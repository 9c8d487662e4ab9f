package lanes

// Square returns a·a.
func (a Float) Square() Float { return a.Mul(a) }

// Times returns a multiplied by a constant.
func (a Float) Times(c float32) Float { return a.Mul(Const(c)) }

// Clamp returns a, held within ±limit.
func (a Float) Clamp(limit Float) Float { return a.Min(limit).Max(limit.Neg()) }

// Positive reports where a is above zero.
func (a Float) Positive() Mask { return a.Greater(Const(0)) }

// tiny stands in for zero under a division.
const tiny = 1e-30

// Over returns a / b for b ≥ 0, and zero where b is zero.
func (a Float) Over(b Float) Float {
	return b.Greater(Const(tiny)).Select(a.Div(b.Max(Const(tiny))), Const(0))
}

// Inverse returns 1 / a for a ≥ 0, and zero where a is zero: an infinite mass does not move.
func (a Float) Inverse() Float { return Const(1).Over(a) }

// Flush returns a, or zero where it is smaller than least. Values that decay for ever would
// otherwise become denormal, which is very slow.
func (a Float) Flush(least Float) Float { return a.Abs().Less(least).Select(Const(0), a) }

// Sum adds the terms from left to right.
func Sum(terms ...Float) Float {
	total := terms[0]
	for _, term := range terms[1:] {
		total = total.Add(term)
	}
	return total
}

// Splat returns the vector (a, a, a).
func Splat(a Float) Vec3 { return Vec3{a, a, a} }

// Map applies f to each component.
func (v Vec3) Map(f func(Float) Float) Vec3 { return Vec3{f(v.X), f(v.Y), f(v.Z)} }

// Zip applies f to each pair of components.
func (v Vec3) Zip(w Vec3, f func(a, b Float) Float) Vec3 {
	return Vec3{f(v.X, w.X), f(v.Y, w.Y), f(v.Z, w.Z)}
}

// Array returns X, Y and Z.
func (v Vec3) Array() [3]Float { return [3]Float{v.X, v.Y, v.Z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return v.Zip(w, Float.Add) }

// Sub returns v − w.
func (v Vec3) Sub(w Vec3) Vec3 { return v.Zip(w, Float.Sub) }

// Mul multiplies component by component.
func (v Vec3) Mul(w Vec3) Vec3 { return v.Zip(w, Float.Mul) }

// Scale returns s·v.
func (v Vec3) Scale(s Float) Vec3 { return v.Mul(Splat(s)) }

// AddScaled returns v + s·w.
func (v Vec3) AddScaled(w Vec3, s Float) Vec3 { return v.Add(w.Scale(s)) }

// Neg returns −v.
func (v Vec3) Neg() Vec3 { return v.Map(Float.Neg) }

// Dot returns v · w.
func (v Vec3) Dot(w Vec3) Float { return Sum(v.X.Mul(w.X), v.Y.Mul(w.Y), v.Z.Mul(w.Z)) }

// Cross returns v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		v.Y.Mul(w.Z).Sub(v.Z.Mul(w.Y)),
		v.Z.Mul(w.X).Sub(v.X.Mul(w.Z)),
		v.X.Mul(w.Y).Sub(v.Y.Mul(w.X)),
	}
}

// Length returns the Euclidean length.
func (v Vec3) Length() Float { return v.Dot(v).Sqrt() }

// Shortening returns the factor, at most 1, that brings a vector of the given squared length
// within limit.
func Shortening(lengthSq, limit Float) Float {
	return limit.Div(lengthSq.Max(Const(tiny)).Sqrt()).Min(Const(1))
}

// Limit returns v, shortened to at most limit.
func (v Vec3) Limit(limit Float) Vec3 { return v.Scale(Shortening(v.Dot(v), limit)) }

// Flush applies [Float.Flush] to each component.
func (v Vec3) Flush(least Float) Vec3 { return v.Zip(Splat(least), Float.Flush) }

// Tangents completes the unit vector v to a right-handed basis (s, t, v) without a branch, after
// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
func (v Vec3) Tangents() (s, t Vec3) {
	sign := v.Z.Less(Const(0)).Select(Const(-1), Const(1))
	a := Const(-1).Div(sign.Add(v.Z))
	b := v.X.Mul(v.Y).Mul(a)
	s = Vec3{Const(1).Add(sign.Mul(v.X.Square().Mul(a))), sign.Mul(b), sign.Mul(v.X).Neg()}
	t = Vec3{b, sign.Add(v.Y.Square().Mul(a)), v.Y.Neg()}
	return s, t
}

// SelectVec is [Mask.Select] for vectors.
func (m Mask) SelectVec(ifTrue, ifFalse Vec3) Vec3 { return ifTrue.Zip(ifFalse, m.Select) }

// SelectQuat is [Mask.Select] for quaternions.
func (m Mask) SelectQuat(ifTrue, ifFalse Quat) Quat {
	return MakeQuat(m.SelectVec(ifTrue.Vec(), ifFalse.Vec()), m.Select(ifTrue.W, ifFalse.W))
}

// MakeQuat joins a vector part and a scalar part.
func MakeQuat(v Vec3, w Float) Quat { return Quat{v.X, v.Y, v.Z, w} }

// Vec returns the vector part: the axis times the sine of half the angle.
func (q Quat) Vec() Vec3 { return Vec3{q.X, q.Y, q.Z} }

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return MakeQuat(q.Vec().Neg(), q.W) }

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	u, v := q.Vec(), r.Vec()
	return MakeQuat(v.Scale(q.W).AddScaled(u, r.W).Add(u.Cross(v)), q.W.Mul(r.W).Sub(u.Dot(v)))
}

// Rotate turns v by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := q.Vec().Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(q.Vec().Cross(t))
}

// Normalize returns q at unit length.
func (q Quat) Normalize() Quat {
	s := Const(1).Div(q.Vec().Dot(q.Vec()).Add(q.W.Square()).Sqrt())
	return MakeQuat(q.Vec().Scale(s), q.W.Mul(s))
}

// Shortest returns q or −q, whichever turns by at most half a turn.
func (q Quat) Shortest() Quat {
	return q.W.Less(Const(0)).SelectQuat(MakeQuat(q.Vec().Neg(), q.W.Neg()), q)
}

// Basis returns the images of the three axes under q.
func (q Quat) Basis() Basis {
	d := q.Vec().Add(q.Vec())
	xx, yy, zz := q.X.Mul(d.X), q.Y.Mul(d.Y), q.Z.Mul(d.Z)
	xy, xz, yz := q.X.Mul(d.Y), q.X.Mul(d.Z), q.Y.Mul(d.Z)
	w, one := d.Scale(q.W), Const(1)
	return Basis{
		{one.Sub(yy.Add(zz)), xy.Add(w.Z), xz.Sub(w.Y)},
		{xy.Sub(w.Z), one.Sub(xx.Add(zz)), yz.Add(w.X)},
		{xz.Add(w.Y), yz.Sub(w.X), one.Sub(xx.Add(yy))},
	}
}

// Basis is a frame's three axes.
type Basis [3]Vec3

// Out takes a vector from the frame to the outer one.
func (b Basis) Out(v Vec3) Vec3 { return b[0].Scale(v.X).AddScaled(b[1], v.Y).AddScaled(b[2], v.Z) }

// In takes a vector from the outer frame to this one.
func (b Basis) In(v Vec3) Vec3 { return Vec3{b[0].Dot(v), b[1].Dot(v), b[2].Dot(v)} }
