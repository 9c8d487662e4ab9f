package watch

import (
	"fmt"
	"image/color"

	"github.com/archipelago-physics/archipelago/internal/tool/draw"
)

// keyEntry says what some colours mean. They are as CSS writes them.
type keyEntry struct {
	Colours []string `json:"colours"`
	Text    string   `json:"text"`
}

// colourKey returns the key to each of the page's switches that adds colours.
func colourKey() map[string][]keyEntry {
	meanings, key := draw.Key(), map[string][]keyEntry{}
	meanings["keepers"] = []draw.Meaning{{Colours: []color.NRGBA{markColour}, Text: "keeps its island awake"}}
	for overlay, list := range meanings {
		for _, meaning := range list {
			entry := keyEntry{Text: meaning.Text}
			for _, c := range meaning.Colours {
				entry.Colours = append(entry.Colours, fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B))
			}
			key[overlay] = append(key[overlay], entry)
		}
	}
	return key
}
