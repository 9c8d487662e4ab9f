// Package archive is the content of saves and recordings, as docs/file-formats.md describes it.
//
// header.go has the frames' tags and the versions; catalog.go the shapes and materials; values.go
// and commands.go the components and inputs. world.go is the simulation as plain data, which
// describe.go takes from a sim.State, and build.go checks and turns into one. replay.go plays a recording.
//
// Format 1 is frozen: a new field needs a new format, and a way to read the old one without it.
package archive
