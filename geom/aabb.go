package geom

// AABB is a box whose sides follow the axes. It includes its boundary.
type AABB struct{ Min, Max Vec3 }

// Overlaps reports whether the boxes share a point.
func (b AABB) Overlaps(c AABB) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Contains reports whether all of c lies in b.
func (b AABB) Contains(c AABB) bool {
	return b.Min.X <= c.Min.X && c.Max.X <= b.Max.X &&
		b.Min.Y <= c.Min.Y && c.Max.Y <= b.Max.Y &&
		b.Min.Z <= c.Min.Z && c.Max.Z <= b.Max.Z
}

// Union returns the smallest box that contains both.
func (b AABB) Union(c AABB) AABB { return AABB{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Expand moves every side outwards by margin.
func (b AABB) Expand(margin float32) AABB {
	m := Vec3{margin, margin, margin}
	return AABB{b.Min.Sub(m), b.Max.Add(m)}
}

// Translate moves the box by offset.
func (b AABB) Translate(offset Vec3) AABB { return AABB{b.Min.Add(offset), b.Max.Add(offset)} }

// Center returns the middle of the box.
func (b AABB) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// HalfExtents returns half the length of each side.
func (b AABB) HalfExtents() Vec3 { return b.Max.Sub(b.Min).Scale(0.5) }

// Transform returns the bounds of the box once it is placed at pose.
func (b AABB) Transform(pose Pose) AABB {
	m, h := pose.Rotation.Mat3(), b.HalfExtents()
	center := m.MulVec(b.Center()).Add(pose.Position)
	half := m.X.Abs().Scale(h.X).AddScaled(m.Y.Abs(), h.Y).AddScaled(m.Z.Abs(), h.Z)
	return AABB{center.Sub(half), center.Add(half)}
}
