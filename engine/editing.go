package engine

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// ContactEdit is a contact that is about to be solved, of which a collider's material is Editable.
// It is valid until the editor returns, and its changes last for that step.
type ContactEdit struct {
	A, B BodyID
	// Contact has the gap and the approach before the step, and no impulse.
	Contact
	terms *sim.Terms
}

// Disable lets the two colliders pass through each other here. They do not count as touching.
func (c *ContactEdit) Disable() { c.terms.Disabled = true }

// Friction returns the pair's, as combined or as set.
func (c *ContactEdit) Friction() float32 { return c.terms.Friction }

// Restitution is the same for the restitution.
func (c *ContactEdit) Restitution() float32 { return c.terms.Restitution }

// SurfaceVelocity returns that at which A carries B along like a belt, in the world.
func (c *ContactEdit) SurfaceVelocity() geom.Vec3 { return c.terms.SurfaceVelocity }

// SetFriction sets the pair's.
func (c *ContactEdit) SetFriction(friction float32) error {
	return setTerm(c, &c.terms.Friction, friction)
}

// SetRestitution sets the pair's, from 0 to 1.
func (c *ContactEdit) SetRestitution(restitution float32) error {
	return setTerm(c, &c.terms.Restitution, restitution)
}

// SetSurfaceVelocity has A carry B along. For B to carry A, give the opposite.
func (c *ContactEdit) SetSurfaceVelocity(velocity geom.Vec3) error {
	return setTerm(c, &c.terms.SurfaceVelocity, velocity)
}

func setTerm[T any](c *ContactEdit, term *T, value T) error {
	old := *term
	*term = value
	err := c.terms.Check()
	if err != nil {
		*term = old
	}
	return refusal(err)
}

// SetContactEditor has a function called for each contact of the awake bodies whose colliders ask for
// it, from the next step that an update begins; nil ends that. It runs where hooks do, in the middle of
// the step, and in the same order on every run. It may use nothing of the world but its argument.
//
// A recording holds its edits. After a restore it is asked again, and must give the same answers.
func (w *World) SetContactEditor(editor func(*ContactEdit)) error {
	err := w.view.Gate.Enter()
	if err == nil {
		w.editor = editor
	}
	return err
}

// contactEditor stands between the simulation and the game's function.
type contactEditor struct {
	call    func(*ContactEdit)
	offered ContactEdit
	// bound is runner.offer, since a method value allocates.
	bound func(*sim.Editable)
}

func (r *runner) useEditor(call func(*ContactEdit)) {
	if r.editor.call, r.state.Editing.Editor = call, nil; call != nil {
		r.state.Editing.Editor = r.editor.bound
	}
}

func (r *runner) offer(c *sim.Editable) {
	r.view.Gate.Hooking.Store(true)
	defer r.view.Gate.Hooking.Store(false)
	r.editor.offered = ContactEdit{A: BodyID(c.A), B: BodyID(c.B), Contact: Contact(c.Contact), terms: &c.Terms}
	r.editor.call(&r.editor.offered)
}
