// Package draw turns a simulation's state into coloured shapes, boxes, lines and points. It only
// reads the state, which no step may be changing.
//
//   - bodies.go: which bodies to show, and in what colour
//   - overlays.go: bounds, contacts, sweeps, the tree and the grid
//   - joints.go: anchors, axes and limits
//   - colours.go: the palette
package draw
