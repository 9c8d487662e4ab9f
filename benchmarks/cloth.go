package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// A sheet is sheetSize wide, in m, and has sheetCells along each side.
const sheetSize, sheetCells = 4, 63

func cloth() Scene {
	const spacing, cell = 6, 0.5
	return Scene{
		Name: "cloth", About: "16 sheets of 64 × 64 vertices that fall over spheres, boxes and mesh hills",
		Steps: 300, Bodies: 16, Config: archipelago.Config{NoSleep: true},
	}.with(func(b *builder, count int) Script {
		const mostSheets = 1024
		sheets := make([]ecs.Entity, min(count, mostSheets))
		side, def := root(len(sheets), 2), shape.Sheet(sheetSize, sheetSize, sheetCells, sheetCells)
		cells, height := int(float32(side*spacing)/cell), hills(0.15)
		mesh := static(b.body(shape.Mesh(terrain(cells, cells, cell, height))))
		aboveGround := b.above(b.place(mesh, geom.Vec3{}), mesh.Collider.Shape)
		sheet, props := b.body(shape.Cloth(def)), []archipelago.Body{static(b.body(shape.Sphere(0.8))), static(b.box(0.7, 0.8, 0.7))}
		for i := range sheets {
			at := lattice(geom.V(spacing/2, 0, spacing/2), geom.V(spacing, 0, spacing), i%side, 0, i/side)
			b.place(props[i%2], at.Add(geom.V(0.2, 0.4, 0.1)))
			sheets[i] = b.place(sheet, at.Add(geom.V(0, 1.6, 0)))
		}
		return Script{Check: b.keepsItsShape(sheets, def, aboveGround)}
	})
}

func (b *builder) keepsItsShape(sheets []ecs.Entity, def shape.ClothDef, aboveGround func(geom.Vec3) bool) func() (string, error) {
	return func() (string, error) {
		var vertices []components.SoftVertex
		var edges, strained, inside int
		var total float64
		rigid := archipelago.Filter{SkipDynamic: true}
		for _, e := range sheets {
			vertices = b.AppendSoftVertices(vertices[:0], e)
			for _, v := range vertices {
				hit, err := b.ClosestPoint(v.Position, 0.001, rigid)
				if b.note(err); hit.Body != 0 && hit.Distance == 0 || !aboveGround(v.Position) {
					inside++
				}
			}
			for _, t := range def.Triangles {
				for i, from := range t {
					to := t[(i+1)%3]
					strain := geom.Abs(vertices[to].Position.Sub(vertices[from].Position).Length()/def.Vertices[to].Sub(def.Vertices[from]).Length() - 1)
					if edges, total = edges+1, total+float64(strain); !(strain <= 0.02) {
						strained++
					}
				}
			}
		}
		return b.verdict(100*strained <= edges && inside == 0, "99% of the edges within 2% of their length, and no vertex inside a shape",
			"%.2f%% of the edges within 2%%, at a mean of %.3f%%; %d vertices inside", 100-100*float64(strained)/float64(edges), 100*total/float64(edges), inside)
	}
}
