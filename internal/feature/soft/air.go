package soft

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

const (
	airDensity = 1.2     // kg/m³
	atmosphere = 101_325 // Pa
	// skinDrag is the drag along a surface, over that across it.
	skinDrag = 0.02
)

// blow adds the drag to what pushes the particles.
func (b *Body) blow() {
	if b.Air == (components.Air{}) {
		return
	}
	b.facings = buffer.Extend(b.facings[:0], len(b.Particles))
	for i := range b.Model.Faces {
		if f := &b.Model.Faces[i]; !f.Twin && !b.Torn.Has(i) {
			facing := b.Model.Facing(b.Particles[f.Ends[0]].Position, b.Particles[f.Ends[1]].Position, b.Particles[f.Ends[2]].Position)
			for _, end := range f.Corners() {
				b.facings[end] = b.facings[end].Add(facing)
			}
		}
	}
	for i := range b.Particles {
		batch, lane := b.laneOf(i)
		batch.External.Set(lane, batch.External.At(lane).AddScaled(b.drag(i), b.substep*b.substep))
	}
}

// drag returns a particle's acceleration by the air: ½·ρ·C·A·|v|·v/m across the surface. It is taken
// implicitly, so no step blows a particle faster than the wind.
func (b *Body) drag(i int) geom.Vec3 {
	m, flow, normal := b.Model, b.Air.Wind.Sub(b.Particles[i].Velocity), b.facings[i].Normalize()
	across := normal.Scale(normal.Dot(flow))
	along, factor := flow.Sub(across), airDensity/2*cmp.Or(b.Air.Drag, 1)*m.Areas[i]*b.rows[i].InverseMass
	if m.Kind == softshape.Rope {
		across, along = along, across
	} else if m.Kind == softshape.Solid || b.inflated {
		factor /= 2 // the air meets only one side of it
	}
	pull := func(flow geom.Vec3, factor float32) geom.Vec3 {
		rate := factor * flow.Length()
		return flow.Scale(rate / (1 + float32(rate*b.table.settings.Step())))
	}
	return pull(across, factor).Add(pull(along, factor*skinDrag))
}

// inflate pushes along the gradient of the volume V, by the pressure of a gas at one temperature.
//
//	p = (p₀ + atmosphere)·V₀/V − atmosphere    λ = h²·p/(1 + h²·Σw|∇V|²·(p + atmosphere)/V)
func (b *Body) inflate() {
	m := b.Model
	b.facings = buffer.Extend(b.facings[:0], len(b.Particles))
	at := func(i int32) geom.Vec3 { return b.Particles[i].Position.Add(b.rows[i].Move) }
	var sum float64
	for i := range m.Faces {
		ends := &m.Faces[i].Ends
		facing := m.Facing(at(ends[0]), at(ends[1]), at(ends[2]))
		sum += float64(facing.Dot(at(ends[0])))
		for _, end := range ends {
			b.facings[end] = b.facings[end].Add(facing)
		}
	}
	var weight float32
	for i, facing := range b.facings {
		weight += float32(facing.LengthSq() * b.rows[i].InverseMass)
	}
	// In shares of V₀, whose sign then does for a mesh that faces inwards.
	const flattest = 0.05
	hh, perVolume := b.substep*b.substep, 1/(6*m.Enclosed)
	volume := max(float32(sum)*perVolume, flattest)
	absolute, size := (m.Pressure+atmosphere)/volume, geom.Abs(m.Enclosed)
	push := hh * (absolute - atmosphere) * size / (1 + hh*weight*perVolume*perVolume*size*absolute/volume)
	for i, facing := range b.facings {
		b.rows[i].Move = b.rows[i].Move.AddScaled(facing, push*perVolume*b.rows[i].InverseMass)
	}
}
