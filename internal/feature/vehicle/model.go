package vehicle

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

const radiansPerRPM = 2 * math.Pi / 60

// Model is a definition with its defaults filled in. It never changes, so snapshots share it.
type Model struct {
	// Given is the definition as it came, and the embedded one has the defaults that do not depend on the body.
	Given components.VehicleDef
	components.VehicleDef
	// tyres holds the cylinder of each wheel that casts one.
	tyres []*solid.Shape
	// reach holds the casts of a vehicle at rest, in its own axes.
	reach geom.AABB
	// pivot is the point in plan about whose line the vehicle turns: the middle of the wheels that do not steer.
	pivot geom.Vec3
	// lead is the wheel that steers the most, and driven counts those with a share of the torque.
	lead, driven int
	// drive sums the shares.
	drive float32
}

// Clone copies a definition's slices.
func Clone(def components.VehicleDef) components.VehicleDef {
	def.Wheels, def.AntiRollBars, def.Differentials = slices.Clone(def.Wheels), slices.Clone(def.AntiRollBars), slices.Clone(def.Differentials)
	def.Engine.Curve, def.Engine.Gears = slices.Clone(def.Engine.Curve), slices.Clone(def.Engine.Gears)
	return def
}

// NewModel checks a definition.
func NewModel(def components.VehicleDef) (m *Model, err error) {
	if err := checkDef(&def); err != nil {
		return nil, err
	}
	m = &Model{Given: Clone(def), VehicleDef: Clone(def), tyres: make([]*solid.Shape, len(def.Wheels))}
	for i := range m.Wheels {
		w, t := &m.Wheels[i], &m.Wheels[i].Tyre
		w.Travel = cmp.Or(w.Travel, 0.7*w.Radius)
		t.Friction, t.PeakSlip, t.PeakAngle, t.Sliding = cmp.Or(t.Friction, 1), cmp.Or(t.PeakSlip, 0.1), cmp.Or(t.PeakAngle, 0.1), cmp.Or(t.Sliding, 0.8)
		if w.Width > 0 {
			if m.tyres[i], err = solid.NewCylinder(w.Radius, w.Width/2); err != nil {
				return nil, err
			}
		}
		box := geom.AABB{Min: w.Position, Max: w.Position.Add(geom.V(0, w.Travel, 0))}.Expand(float32(1.5*w.Radius) + w.Width)
		if i == 0 {
			m.reach = box
		}
		m.reach = m.reach.Union(box)
		if m.drive += w.Drive; w.Drive > 0 || m.Tracked {
			m.driven++
		}
		if geom.Abs(w.Steer) > geom.Abs(m.Wheels[m.lead].Steer) {
			m.lead = i
		}
	}
	m.findPivot()
	if m.hasEngine() {
		m.Engine = withDefaults(m.Engine)
	}
	return m, nil
}

func withDefaults(e components.Engine) components.Engine {
	if len(e.Curve) == 0 {
		e.Curve = []float32{0.6, 0.85, 1, 1, 0.85}
	}
	if len(e.Gears) == 0 {
		e.Gears = []float32{12, 7.8, 5.5, 4.2, 3.4}
	}
	e.MaxRPM = cmp.Or(e.MaxRPM, 6000)
	e.IdleRPM, e.Inertia, e.Drag = cmp.Or(e.IdleRPM, e.MaxRPM/6), cmp.Or(e.Inertia, e.Torque/1000), cmp.Or(e.Drag, 0.15)
	e.Clutch, e.Reverse, e.ShiftTime = cmp.Or(e.Clutch, 1.5*e.Torque), cmp.Or(e.Reverse, e.Gears[0]), cmp.Or(e.ShiftTime, 0.25)
	return e
}

func (m *Model) findPivot() {
	var all, straight geom.Vec3
	var count float32
	for i := range m.Wheels {
		if all = all.Add(m.Wheels[i].Position); m.Wheels[i].Steer == 0 {
			straight, count = straight.Add(m.Wheels[i].Position), count+1
		}
	}
	if m.pivot = all.Scale(1 / float32(len(m.Wheels))); count > 0 {
		m.pivot.Z = straight.Z / count
	}
}

func (m *Model) hasEngine() bool { return m.Engine.Torque > 0 }

// hubs counts the things that spin by themselves: wheels or tracks.
func (m *Model) hubs() int {
	if m.Tracked {
		return 2
	}
	return len(m.Wheels)
}

func (m *Model) hubOf(wheel int) int {
	switch {
	case !m.Tracked:
		return wheel
	case m.Wheels[wheel].Position.X < 0:
		return 0
	}
	return 1
}

// ratio returns the turns of the engine for one of the wheels.
func (m *Model) ratio(gear int32) float32 {
	switch {
	case gear > 0:
		return m.Engine.Gears[gear-1]
	case gear < 0:
		return -m.Engine.Reverse
	}
	return 0
}

// torqueAt returns the engine's at full throttle.
func (m *Model) torqueAt(rpm float32) float32 {
	curve := m.Engine.Curve
	at := float32(clamp(rpm/m.Engine.MaxRPM, 0, 1) * float32(len(curve)-1))
	i := int(at)
	return m.Engine.Torque * lerp(curve[i], curve[min(i+1, len(curve)-1)], at-float32(i))
}

func clamp(x, least, most float32) float32 { return max(least, min(x, most)) }

func lerp(from, to, t float32) float32 { return from + float32((to-from)*t) }
