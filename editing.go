package archipelago

import "github.com/archipelago-physics/archipelago/engine"

// ContactEdit is a contact that is about to be solved, of which a collider's material is Editable.
type ContactEdit = engine.ContactEdit

// SetContactEditor has a function called for each such contact of the awake bodies; nil ends that.
// It runs where hooks do, in the middle of the step, and in the same order on every run. It may use
// nothing of the world but its argument.
func (p *Physics) SetContactEditor(editor func(*ContactEdit)) error {
	return p.engine.SetContactEditor(editor)
}
