package components

import "github.com/mlange-42/arche/ecs"

// AttachedCollider makes an entity one more collider of a body, with its own material, filter and
// sensor flag. A solid one adds to a dynamic body's mass. The entity is removed with the body.
type AttachedCollider struct {
	// Body cannot be changed.
	Body ecs.Entity
	// Offset is where the shape stands in the body's axes.
	Offset Transform
	Collider
}

// ColliderID names an attached collider for as long as it lives. Zero stands for a body's own [Collider].
type ColliderID uint64
