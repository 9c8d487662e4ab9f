package render

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/archipelago-physics/archipelago/geom"
)

func (f *face) normal() geom.Vec3 {
	return f.corners[1].Sub(f.corners[0]).Cross(f.corners[2].Sub(f.corners[0]))
}

// onMap returns the pixel of the shadow map where a point's shadow falls at height 0.
func onMap(p geom.Vec3, corner mgl32.Vec2) mgl32.Vec2 {
	p = p.AddScaled(sun, -p.Y/sun.Y).Scale(1 / shadowCell)
	return mgl32.Vec2{p.X, p.Z}.Sub(corner)
}

func (r *raster) addShadows(m mesh, corner mgl32.Vec2) {
	for i := range m {
		// The sides away from the sun are enough, and a lit side then never shades itself.
		if f := &m[i]; f.normal().Dot(sun) < 0 {
			for _, p := range f.corners {
				at := onMap(p, corner)
				r.vertices = append(r.vertices, ebiten.Vertex{DstX: at.X(), DstY: at.Y(), ColorR: p.Y})
			}
		}
	}
}

// addFaces projects those that face the eye, less what is behind the near plane.
func (r *raster) addFaces(m mesh, eye geom.Vec3, matrix *mgl32.Mat4, size image.Point) {
	row := func(i int, p geom.Vec3) float32 {
		return matrix[i]*p.X + matrix[4+i]*p.Y + matrix[8+i]*p.Z + matrix[12+i]
	}
	for i := range m {
		f := &m[i]
		normal := f.normal()
		if normal.Dot(eye.Sub(f.corners[0])) <= 0 {
			continue
		}
		polygon := make([]geom.Vec3, 0, 4)
		for k, a := range f.corners {
			b := f.corners[(k+1)%3]
			depthA, depthB := row(3, a)-near, row(3, b)-near
			if depthA >= 0 {
				polygon = append(polygon, a)
			}
			if (depthA >= 0) != (depthB >= 0) {
				polygon = append(polygon, a.Lerp(b, depthA/(depthA-depthB)))
			}
		}
		normal = normal.Normalize()
		skylight, sunlight := 0.87+0.13*normal.Y+0.04*normal.X, max(normal.Dot(sun), 0)
		paint := f.colour.Scale(skylight)
		for k := 2; k < len(polygon); k++ {
			for _, p := range [...]geom.Vec3{polygon[0], polygon[k-1], polygon[k]} {
				// What is divided by depth can be interpolated across the screen.
				w, outside := 1/row(3, p), p.AddScaled(normal, shadowCell)
				r.vertices = append(r.vertices, ebiten.Vertex{
					DstX: (1 + row(0, p)*w) * float32(size.X) / 2, DstY: (1 - row(1, p)*w) * float32(size.Y) / 2,
					ColorR: paint.X, ColorG: paint.Y, ColorB: paint.Z, ColorA: sunlight / skylight,
					Custom0: outside.X * w, Custom1: outside.Y * w, Custom2: outside.Z * w, Custom3: w,
				})
			}
		}
	}
}
