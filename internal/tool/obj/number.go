package obj

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func parseCoordinate(word string) (float32, error) {
	x, err := parseDecimal(word)
	switch {
	case err != nil:
		return 0, err
	case !geom.IsFinite(x):
		return 0, notDecimal(word)
	case geom.Abs(x) > solid.MaxCoordinate:
		return 0, fmt.Errorf("the coordinate %.40s is beyond the limit of ±%v", word, solid.MaxCoordinate)
	}
	return x, nil
}

// parseDecimal returns an infinity for a number that is too large.
func parseDecimal(word string) (float32, error) {
	x, err := strconv.ParseFloat(word, 32)
	switch {
	case strings.Contains(word, ","):
		return 0, fmt.Errorf("%.40q has a comma: write decimals with a point, and spaces between numbers", word)
	case err != nil && !errors.Is(err, strconv.ErrRange) || strings.ContainsAny(word, "xX_"):
		return 0, notDecimal(word)
	}
	return float32(x), nil
}

func notDecimal(word string) error { return fmt.Errorf("%.40q is not a finite decimal number", word) }

// isNonFinite reports whether word is a NaN or an infinity as some program prints it.
func isNonFinite(word string) bool {
	word = strings.ToLower(strings.TrimLeft(word, "+-"))
	fraction, ok := strings.CutPrefix(word, "1.")
	if !ok {
		word, _, _ = strings.Cut(word, "(") // nan(ind), nan(0x8000)
		return slices.Contains([]string{"nan", "nanq", "nans", "qnan", "snan", "inf", "infinity", "∞"}, word)
	}
	// Microsoft's old C library treats these letters as digits: it pads them with zeros, gives them an
	// exponent, and rounds them, so that %.2f of an infinity is 1.#J.
	fraction, _, _ = strings.Cut(fraction, "e+")
	return slices.Contains([]string{
		"#inf", "#ind", "#qnan", "#snan", "#qnb", "#snb", "#io", "#qo", "#so", "#j", "#r", "#t", "$",
	}, strings.TrimRight(fraction, "0"))
}

// withoutComment cuts a line at its first "#" that is not part of a number such as 1.#INF.
func withoutComment(line string) string {
	for at := 0; ; at++ {
		next := strings.IndexByte(line[at:], '#')
		if next < 0 {
			return line
		}
		if at += next; !strings.HasSuffix(line[:at], "1.") || !isNonFinite(numberAt(line, at)) {
			return line[:at]
		}
	}
}

// numberAt returns the word that begins with "1." just before the "#" at an offset.
func numberAt(line string, at int) string {
	if n := strings.IndexFunc(line[at+1:], func(r rune) bool { return unicode.IsSpace(r) || r == '#' || r == '\\' }); n >= 0 {
		line = line[:at+1+n]
	}
	return line[at-len("1."):]
}

func isOptionalIndex(word string) bool {
	if word == "" {
		return true
	}
	_, err := strconv.ParseInt(word, 10, 32)
	return err == nil
}
