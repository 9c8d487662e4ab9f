package main

import (
	"fmt"
	"strings"

	"github.com/mlange-42/arche/ecs"
)

// islands says what keeps each island awake, largest first. A file's bodies go by its own names.
func (t *trial) islands() ([]string, error) {
	islands, err := t.physics.AppendIslands(nil)
	lines := make([]string, len(islands))
	for i, island := range islands {
		if lines[i] = island.String(); t.file != nil {
			lines[i] = strings.NewReplacer(
				entityLabel(island.Keeper), t.file.Describe(island.Keeper),
				entityLabel(island.Kinematic), "body "+t.file.Describe(island.Kinematic),
			).Replace(lines[i])
		}
	}
	return lines, err
}

// entityLabel is how the engine writes an entity.
func entityLabel(e ecs.Entity) string { return fmt.Sprintf("entity %d.%d", e.ID(), e.Generation()) }

func printIslands(b *strings.Builder, lines []string) {
	const most = 40
	if len(lines) == 0 {
		b.WriteString("\nNo island is awake.\n")
		return
	}
	b.WriteString("\nWhat keeps each island awake:\n")
	for _, line := range lines[:min(len(lines), most)] {
		fmt.Fprintf(b, "  %s\n", line)
	}
	if len(lines) > most {
		fmt.Fprintf(b, "  and %d more, which -json lists\n", len(lines)-most)
	}
}
