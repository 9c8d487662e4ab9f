package draw

import "image/color"

// Meaning is a line in the key to an overlay.
type Meaning struct {
	Colours []color.NRGBA
	Text    string
}

// Key says what the colours of each overlay mean, by the overlay's name in lower case.
func Key() map[string][]Meaning {
	one := func(c color.NRGBA, text string) Meaning { return Meaning{[]color.NRGBA{c}, text} }
	many := func(text string) Meaning { return Meaning{[]color.NRGBA{nth(0), nth(1), nth(2), nth(3)}, text} }
	return map[string][]Meaning{
		"static":   {one(staticColour, "static"), one(liquidColour, "liquid")},
		"moving":   {many("dynamic"), one(kinematicColour, "kinematic, character"), one(jointColour, "pulley, path")},
		"sleep":    {one(asleepColour, "asleep")},
		"islands":  {many("a colour for each island")},
		"bounds":   {one(boundsColour, "fat bounds"), one(asleepColour, "a sleeper's bounds")},
		"contacts": {one(touchingColour, "touching"), one(apartColour, "near, not touching")},
		"joints":   {one(jointColour, "anchor, axis, path, held vertex"), one(limitColour, "limit"), one(leverColour, "centre to anchor")},
		"sweeps":   {one(sweepColour, "a fast body's start and path")},
		"tree":     {many("tree nodes by depth, from the root")},
		"grid":     {many("grid cells by level")},
		"centers":  {one(centerColour, "centre of mass, axes"), one(liquidColour, "liquid's surface, flow")},
	}
}

// IsLimit reports whether a stroke shows a joint's limit, which may reach far beyond its bodies.
func IsLimit(c color.NRGBA) bool { return c == limitColour }
