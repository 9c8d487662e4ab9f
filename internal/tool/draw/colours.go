package draw

import "image/color"

var (
	staticColour    = rgb(0x8b95a5)
	kinematicColour = rgb(0xcfc9b8)
	asleepColour    = rgb(0xa3b4d6)
	boundsColour    = rgb(0x7fe3c3)
	touchingColour  = rgb(0xff3b4e)
	apartColour     = rgb(0xffd84a)
	leverColour     = rgb(0x9fb4d8)
	jointColour     = rgb(0x3df2ff)
	limitColour     = rgb(0xff9b2f)
	wheelColour     = rgb(0xe8e8e8)
	sweepColour     = rgb(0xff5cf0)
	centerColour    = rgb(0xc6ff3d)
	liquidColour    = rgb(0x2f8fe8)

	palette = [...]uint32{0xf2994a, 0x3fb8af, 0xe85d5d, 0x5b9df0, 0xf2cf5b, 0xa983e8, 0x7cc65f, 0xf08fb7}
)

const sensorAlpha = 96

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// nth returns the colours of the palette in turn.
func nth(n int) color.NRGBA { return rgb(palette[n%len(palette)]) }

// scattered returns a colour and a shade of it for a serial. The serial is hashed, or a stack whose
// rows are a multiple of the palette's length would come out striped.
func scattered(serial uint32) color.NRGBA {
	hash := serial * 0x9e3779b9
	hash = (hash ^ hash>>15) * 0x85ebca6b
	c, shade := nth(int(hash>>24)), 208+16*(hash>>16&3)
	dim := func(channel uint8) uint8 { return uint8(uint32(channel) * shade >> 8) }
	return color.NRGBA{R: dim(c.R), G: dim(c.G), B: dim(c.B), A: 255}
}
