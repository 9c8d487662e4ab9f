// Package persist writes and reads saves and recordings, as docs/file-formats.md describes them.
//
//   - header.go: the frames' tags, and the versions
//   - catalog.go, catalog_reader.go, geometry.go: shapes and materials; merge.go: their handles in a running world
//   - sections.go, world.go: a simulation as tagged sections, each coded by its owner
//   - save.go: a simulation with the game's side of it
//   - recorder.go, player.go, edits.go: recordings
//
// The layout of a released section never changes: a new fact gets a new section, which older files
// simply lack. Package format1 turns the frames of format 1 into these sections.
package persist
