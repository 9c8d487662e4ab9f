package geom

import "math"

// Abs returns the magnitude of x.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Sqrt returns the correctly rounded square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// SinCos returns the sine and cosine of an angle in radians.
func SinCos(angle float32) (sin, cos float32) {
	quarters := math.Floor(float64(float64(angle)*(2/math.Pi)) + 0.5)
	x := float64(angle) - float64(quarters*(math.Pi/2))
	xx := float64(x * x)
	s := float32(x * polynomial(xx, 1, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800))
	c := float32(polynomial(xx, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800))
	switch quarters - float64(4*math.Floor(quarters/4)) {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	}
	return -c, s
}

// Atan2 returns the angle of the point (x, y), in [−π, π]. It is 0 at the origin.
func Atan2(y, x float32) float32 {
	ax, ay := float64(Abs(x)), float64(Abs(y))
	if ax == 0 && ay == 0 {
		return 0
	}
	// Two halvings, tan(a/2) = t / (1 + √(1+t²)), bring the series within 0.2 of zero.
	t := min(ax, ay) / max(ax, ay)
	for range 2 {
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	angle := float64(4 * t * polynomial(float64(t*t), 1, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11))
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		angle = -angle
	}
	return float32(angle)
}

// Exp returns e to the power x.
func Exp(x float32) float32 {
	const beyondFloat32 = 110
	if math.IsNaN(float64(x)) {
		return x
	}
	clamped := float64(max(-beyondFloat32, min(x, beyondFloat32)))
	doublings := math.Floor(float64(clamped*math.Log2E) + 0.5)
	r := clamped - float64(doublings*math.Ln2)
	series := polynomial(r, 1, 1, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040, 1.0/40320)
	return float32(math.Ldexp(series, int(doublings)))
}

// polynomial evaluates c[0] + c[1]·x + c[2]·x² + … by Horner's rule.
func polynomial(x float64, c ...float64) float64 {
	sum := 0.0
	for i := len(c) - 1; i >= 0; i-- {
		sum = float64(sum*x) + c[i]
	}
	return sum
}
