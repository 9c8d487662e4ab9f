// Package suggest finds the name that a user most likely meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns ` (did you mean "name"?)` for the name nearest to word, or "" if none is near.
func Hint(word string, names []string) string {
	const longest = 100
	if word == "" || len(word) > longest {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", len(word)/3+2
	for _, name := range names {
		if len(name) > longest {
			continue
		}
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(word, lower)
		if len(word) >= 3 && strings.Contains(lower, word) {
			distance = min(distance, 2)
		}
		if distance == 2 && sameLetters(word, lower) {
			distance = 1 // two letters that changed places are one slip
		}
		if distance < min(least, len(word)) || distance == least && best != "" && name < best {
			best, least = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
