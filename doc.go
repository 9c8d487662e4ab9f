// Package archipelago is 3D physics, of rigid and soft bodies, for games built on the arche ECS.
//
// [New] attaches a [Physics] to an arche world. From then on, an entity with the components of
// package components is a body: the game writes them to change it, and reads them to draw it.
// [Physics.Update] runs the fixed steps that are due, inline or on a thread of their own.
//
// Only the goroutine that owns the arche world may call the methods of [Physics], except for its
// [Queries], [Physics.Commands], [Physics.AddShape] and [Physics.AddMaterial], which any may call.
//
// The same calls at the same steps give the same bits, for any number of workers, on any back
// end, inline or threaded. Units are metres, kilograms, seconds and radians; Y is up.
//
// This package only maps entities to IDs and mirrors components. Package engine has every
// operation, and is what a game on another ECS, or on none, uses.
package archipelago
