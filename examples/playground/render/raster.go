package render

import (
	"embed"
	"errors"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/archipelago-physics/archipelago/geom"
)

const (
	near, far  = 0.2, 300 // m
	shadowSize = 2048     // pixels
	shadowCell = 0.035    // m
)

var sun = geom.V(0.5, 0.75, -0.43).Normalize() // the way to it

//go:embed shaders
var shaders embed.FS

// raster draws triangles in depth. Ebitengine has no depth buffer, but it can blend by keeping the
// greater value: one pass finds the high byte of each pixel's nearness, a second the low byte, and
// a third paints what is that near. The shadow map keeps the greatest height along each ray of the sun.
type raster struct {
	shaders                      map[string]*ebiten.Shader
	heights, high, low, coloured *ebiten.Image
	vertices                     []ebiten.Vertex
	indices                      []uint32
}

func newRaster() (*raster, error) {
	r := &raster{shaders: map[string]*ebiten.Shader{}, heights: newImage(image.Pt(shadowSize, shadowSize))}
	for _, name := range []string{"height", "high", "low", "paint", "sky", "smooth"} {
		common, noCommon := shaders.ReadFile("shaders/common.kage")
		own, noOwn := shaders.ReadFile("shaders/" + name + ".kage")
		shader, err := ebiten.NewShader(slices.Concat(common, own))
		if err = errors.Join(noCommon, noOwn, err); err != nil {
			return nil, err
		}
		r.shaders[name] = shader
	}
	return r, nil
}

// newImage returns a texture of its own, so that a pixel has the same position in all of them.
func newImage(size image.Point) *ebiten.Image {
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}

func (r *raster) draw(screen *ebiten.Image, camera *Camera, backdrop mesh, solids ...mesh) {
	size := screen.Bounds().Size()
	for _, target := range []**ebiten.Image{&r.high, &r.low, &r.coloured} {
		if old := *target; old == nil || old.Bounds().Size() != size {
			if old != nil {
				old.Deallocate()
			}
			*target = newImage(size)
		}
		(*target).Clear()
	}
	r.heights.Clear()
	matrix := camera.matrix(float32(size.X) / float32(size.Y))

	// The map lies ahead of the camera, and moves by whole cells so that shadows do not crawl.
	corner := onMap(camera.target.AddScaled(camera.back().Mul(geom.V(1, 0, 1)), -18), mgl32.Vec2{})
	corner = mgl32.Vec2{float32(int(corner.X()) - shadowSize/2), float32(int(corner.Y()) - shadowSize/2)}
	horizon := matrix.Mul4x1(vec(camera.back().Mul(geom.V(-1, 0, -1))).Vec4(0))
	uniforms := map[string]any{
		"Far": float32(far), "Sun": vec(sun), "ShadowCell": float32(shadowCell), "ShadowCorner": corner,
		"Horizon": (1 - horizon.Y()/horizon.W()) / 2,
	}
	pass := func(name string, target *ebiten.Image, blend ebiten.Blend, sources ...*ebiten.Image) {
		options := &ebiten.DrawTrianglesShaderOptions{Blend: blend, Uniforms: uniforms}
		copy(options.Images[:], sources)
		for len(r.indices) < len(r.vertices) {
			r.indices = append(r.indices, uint32(len(r.indices)))
		}
		target.DrawTrianglesShader32(r.vertices, r.indices[:len(r.vertices)], r.shaders[name], options)
	}
	greater := ebiten.Blend{BlendOperationRGB: ebiten.BlendOperationMax, BlendOperationAlpha: ebiten.BlendOperationMax}

	r.vertices = r.vertices[:0]
	for _, m := range solids {
		r.addShadows(m, corner)
	}
	pass("height", r.heights, greater)

	r.vertices = r.vertices[:0]
	for _, m := range append([]mesh{backdrop}, solids...) {
		r.addFaces(m, camera.eye(), &matrix, size)
	}
	r.coloured.DrawRectShader(size.X, size.Y, r.shaders["sky"], &ebiten.DrawRectShaderOptions{Uniforms: uniforms})
	pass("high", r.high, greater)
	pass("low", r.low, greater, r.high)
	pass("paint", r.coloured, ebiten.BlendCopy, r.high, r.low, r.heights)
	screen.DrawRectShader(size.X, size.Y, r.shaders["smooth"], &ebiten.DrawRectShaderOptions{Images: [4]*ebiten.Image{r.coloured}})
}
