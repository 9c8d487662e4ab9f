// Package engine is the physics by itself, for a game on any ECS or on none. Everything is named by
// ID. A game on arche uses package archipelago instead, which mirrors this one in components.
//
// [New] makes a [World]. The game spawns bodies, calls [World.Update] once a frame, and copies
// [World.AppendMoved] or [World.AppendInterpolated] to whatever it draws. Each body and joint can
// carry a tag, such as the game's own entity, which comes back in hits, events and saves.
//
// One goroutine owns a world and calls its methods. Any may use its [Queries], [World.Commands],
// [World.AddShape] and [World.AddMaterial].
//
// The same calls at the same steps give the same bits, for any number of workers, on any back
// end, inline or threaded. Units are metres, kilograms, seconds and radians; Y is up.
//
// The files, by what a game does:
//
//   - set up: world.go, config.go, catalog.go, errors.go
//   - make and change: bodies.go, colliders.go, mass.go, forces.go, blast.go, loads.go, commands.go
//   - the same for other things: joints.go, linkages.go, character.go, character_shape.go, vehicles.go, soft.go, fluid.go
//   - advance: time.go, thread.go, backlog.go, hooks.go, tick.go, editing.go
//   - read: motion.go, events.go, touches.go, sensed.go, queries.go, rays.go, stats.go, extremes.go, islands.go, draw.go
//   - keep: snapshot.go, save.go, recording.go, replay.go
package engine
