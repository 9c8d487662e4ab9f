package archipelago

import "github.com/mlange-42/arche/ecs"

// System has the methods of an arche-model system. It attaches a [Physics] to the model's world,
// runs one fixed step for each of the model's ticks, and closes it at the end:
//
//	m.AddSystem(&archipelago.System{})
//
// Model.Reset drops systems without finalising them. The workers then end when the System is collected.
type System struct {
	Config Config
	// OnError gets the errors that a system cannot return. If it is nil they panic.
	OnError func(error)
	// Physics is set by Initialize, unless it is set already. It is a resource of the world too.
	Physics *Physics
}

// Initialize attaches the physics.
func (s *System) Initialize(w *ecs.World) {
	if s.Physics == nil || s.Physics.view.Gate.Closed.Load() {
		var err error
		if s.Physics, err = New(w, s.Config); err != nil {
			s.report(err)
			return
		}
	}
	s.offer(w)
}

// offer makes the physics a resource of the world, which a reset undoes.
func (s *System) offer(w *ecs.World) {
	if id := ecs.ResourceID[Physics](w); !w.Resources().Has(id) && s.Physics.enter() == nil {
		w.Resources().Add(id, s.Physics)
	}
}

// Update advances by one step's time.
func (s *System) Update(*ecs.World) {
	if s.Physics != nil {
		s.offer(s.Physics.world)
		s.report(s.Physics.Update(s.Physics.StepTime()))
	}
}

// Finalize closes the physics.
func (s *System) Finalize(w *ecs.World) {
	if s.Physics == nil {
		return
	}
	if id := ecs.ResourceID[Physics](w); w.Resources().Get(id) == any(s.Physics) {
		w.Resources().Remove(id)
	}
	if !s.Physics.view.Gate.Closed.Load() {
		s.report(s.Physics.Close())
	}
}

func (s *System) report(err error) {
	switch {
	case err == nil:
	case s.OnError == nil:
		panic(err)
	default:
		s.OnError(err)
	}
}
