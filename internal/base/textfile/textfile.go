// Package textfile turns a file, as an editor or an exporter saved it, into plain UTF-8 text.
package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns the text with no byte-order mark and with every line ended by LF. It reads UTF-8,
// UTF-16 of either order with or without a mark, and UTF-32 with one; what is not valid UTF-8 is
// taken as Latin-1. It refuses binary data and broken UTF-16 or UTF-32, naming the line.
func Decode(data []byte) (string, error) {
	var text, fault string
	switch width, order := encoding(data); width {
	case 1:
		text = decodeBytes(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	default:
		text, fault = decodeUnits(data, width, order)
	}
	text = strings.TrimLeft(text, byteOrderMark)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if at := strings.IndexByte(text, 0); at >= 0 {
		text, fault = text[:at], "a NUL character: this is not a text file"
	}
	if fault != "" {
		return "", fmt.Errorf("line %d: %s", 1+strings.Count(text, "\n"), fault)
	}
	return text, nil
}

const byteOrderMark = "\ufeff"

// encoding returns the width of a code unit in bytes, and their order.
func encoding(data []byte) (int, binary.ByteOrder) {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"):
		return 4, binary.LittleEndian
	case starts("\x00\x00\xfe\xff"):
		return 4, binary.BigEndian
	case starts("\xff\xfe"):
		return 2, binary.LittleEndian
	case starts("\xfe\xff"):
		return 2, binary.BigEndian
	}
	// Our formats are mostly ASCII, which UTF-16 pads with zeros, all on the same side.
	const sampleSize = 4096
	sample := data[:min(len(data), sampleSize)]
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch enough := len(sample) / 8; {
	case zeros[1] > enough && zeros[1] > 8*zeros[0]:
		return 2, binary.LittleEndian
	case zeros[0] > enough && zeros[0] > 8*zeros[1]:
		return 2, binary.BigEndian
	}
	return 1, nil
}

func decodeBytes(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text strings.Builder
	text.Grow(len(data))
	for _, b := range data {
		text.WriteRune(rune(b))
	}
	return text.String()
}

// decodeUnits returns the text up to the first fault, and what that is.
func decodeUnits(data []byte, width int, order binary.ByteOrder) (decoded, fault string) {
	var text strings.Builder
	text.Grow(len(data) / width)
	for ; len(data) >= width; data = data[width:] {
		r := rune(order.Uint16(data))
		if width == 4 {
			r = rune(order.Uint32(data))
		} else if utf16.IsSurrogate(r) && len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		if !utf8.ValidRune(r) {
			return text.String(), fmt.Sprintf("%#x is not a UTF-%d character", uint32(r), 8*width)
		}
		text.WriteRune(r)
	}
	if len(data) > 0 {
		fault = fmt.Sprintf("the file ends in the middle of a UTF-%d character", 8*width)
	}
	return text.String(), fault
}
