// Package textfile turns a file, as an editor or an exporter saved it, into plain UTF-8 text.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\ufeff"
	sampleSize    = 4096 // bytes that tell the encoding
)

// Decode returns the text with no byte-order mark and with every line ended by LF. It reads UTF-8,
// UTF-16 of either order with or without a mark, and UTF-32 with one; what is not valid UTF-8 is
// taken as Latin-1. It refuses binary data and broken UTF-16 or UTF-32, naming the line.
func Decode(data string) (string, error) { return newDecoder(data).decode(data) }

// decoder decodes a file in one piece or in several.
type decoder struct {
	// wide is UTF-16, UTF-32 or nil, and width the bytes in a code unit.
	wide  encoding.Encoding
	width int
	// lines counts those of the pieces so far.
	lines int
}

// newDecoder takes the file's first sampleSize bytes, or more.
func newDecoder(start string) *decoder {
	wide, width := wideEncoding(start)
	return &decoder{wide: wide, width: width}
}

func (d *decoder) decode(data string) (text string, err error) {
	var fault string
	if d.wide != nil {
		text, fault = decodeWide(data, d.wide, d.width)
	} else if text = strings.TrimPrefix(data, byteOrderMark); !utf8.ValidString(text) {
		text, _ = charmap.ISO8859_1.NewDecoder().String(text) // every byte is a character
	}
	text = strings.TrimLeft(text, byteOrderMark)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if at := strings.IndexByte(text, 0); at >= 0 {
		text, fault = text[:at], "a NUL character: this is not a text file"
	}
	if d.lines += strings.Count(text, "\n"); fault != "" {
		return "", fmt.Errorf("line %d: %s", 1+d.lines, fault)
	}
	return text, nil
}

// wideEncoding returns UTF-16 or UTF-32 with the bytes in its code unit, or nil. unicode.BOMOverride
// knows neither UTF-32 nor UTF-16 without a mark, and such files must go on opening.
func wideEncoding(data string) (wide encoding.Encoding, width int) {
	// Our formats are mostly ASCII, which UTF-16 pads with zeros, all on the same side.
	sample := data[:min(len(data), sampleSize)]
	var zeros [2]int
	for i := range len(sample) {
		if sample[i] == 0 {
			zeros[i%2]++
		}
	}
	padded := func(side int) bool { return zeros[side] > max(len(sample)/8, 8*zeros[1-side]) }
	starts := func(mark string) bool { return strings.HasPrefix(data, mark) }
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), 4
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), 4
	case starts("\xff\xfe"), padded(1) && !starts("\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 2
	case starts("\xfe\xff"), padded(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 2
	}
	return nil, 1
}

// decodeWide returns the text up to the first fault, and what that is. A decoder reports none, but
// writes U+FFFD, which a sound file may hold too: only a fault fails to encode back.
func decodeWide(data string, wide encoding.Encoding, width int) (text, fault string) {
	if text, _ = wide.NewDecoder().String(data); !strings.Contains(text, "\ufffd") {
		return text, ""
	}
	again, _ := wide.NewEncoder().String(text)
	for at := 0; at < len(data) && fault == ""; at += width {
		if at+width > len(data) {
			fault = fmt.Sprintf("the file ends in the middle of a UTF-%d character", 8*width)
		} else if unit := data[at : at+width]; !strings.HasPrefix(again[at:], unit) {
			fault = fmt.Sprintf("the bytes % x are not a UTF-%d character", unit, 8*width)
		} else {
			continue
		}
		text, _ = wide.NewDecoder().String(data[:at])
	}
	return text, fault
}
