// Package draw turns a simulation's state into coloured shapes, boxes, lines and points. It only
// reads the state, which no step may be changing.
//
//   - bodies.go: which bodies to show, and in what colour
//   - overlays.go: bounds, contacts, sweeps, the tree and the grid
//   - joints.go, linkages.go: anchors, axes and limits
//   - wheels.go, liquids.go, soft.go: what has no rigid shape
//   - colours.go, key.go: the palette, and what it means
package draw
