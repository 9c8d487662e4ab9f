// Package showcase holds small scenes to play with in the viewer. Each is a scene file in scenes/,
// whose first line is a comment that says what it shows.
package showcase

import (
	"embed"
	"strings"
)

//go:embed scenes/*.json
var files embed.FS

// Scene is a line in a list of the scenes.
type Scene struct{ Name, About string }

// Scenes lists the scenes in the order of their names.
func Scenes() (scenes []Scene) {
	entries, _ := files.ReadDir("scenes") // the compiler has found it
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".json")
		text, _ := Text(name)
		first, _, _ := strings.Cut(string(text), "\n")
		scenes = append(scenes, Scene{name, strings.TrimSpace(strings.TrimPrefix(first, "//"))})
	}
	return scenes
}

// Text returns the scene file of that name, if there is one.
func Text(name string) ([]byte, bool) {
	text, err := files.ReadFile("scenes/" + name + ".json")
	return text, err == nil
}
