// Package scene reads scene files and plays them through the public API, as a game would.
// docs/scene-files.md describes the format.
//
// Reading has three layers: syntax.go turns the text into values that know their place, reader.go
// checks single values, and world.go and the other files each read the part of the format that they
// are named for. run.go plays the result, and trajectory.go writes down what happened.
package scene
