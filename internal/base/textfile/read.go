package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"strings"
)

// ErrTooLarge is the error for input beyond its limit.
var ErrTooLarge = errors.New("the file is larger than the limit")

// pieceSize is how many bytes are read at a time.
const pieceSize = 1 << 16

// Read is [Decode] for the rest of r, of at most limit bytes. If r can tell that it holds more,
// nothing is read.
func Read(r io.Reader, limit int64) (string, error) {
	in, size, err := within(r, limit)
	if err != nil {
		return "", err
	}
	var data strings.Builder
	data.Grow(int(size))
	if _, err := io.Copy(&data, in); err != nil {
		return "", err
	} else if in.N == 0 {
		return "", ErrTooLarge
	}
	return Decode(data.String())
}

// Pieces is [Read] for a file that is too large to hold. It yields whole lines, many at a time, and
// ends after an error. Each piece is taken as UTF-8 or as Latin-1 on its own.
func Pieces(r io.Reader, limit int64) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		in, left, err := within(r, limit)
		if err != nil {
			yield("", err)
			return
		}
		var d *decoder
		for rest, more := "", true; more; {
			// A line that outgrows a piece is copied into ever larger ones, and so only a few times.
			want := max(pieceSize, 8*int64(len(rest)))
			var data strings.Builder
			data.Grow(len(rest) + int(max(min(want, left), 0)))
			data.WriteString(rest)
			n, err := io.CopyN(&data, in, want)
			if more, left = err == nil, left-n; in.N == 0 {
				err = ErrTooLarge
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield("", err)
				return
			}
			piece := data.String()
			if d == nil {
				d = newDecoder(piece)
			}
			if more {
				piece, rest = d.cutAfterLastLine(piece)
			}
			if text, err := d.decode(piece); !yield(text, err) || err != nil {
				return
			}
		}
	}
}

// cutAfterLastLine cuts after the last line end, or NUL, which decode will refuse.
// A CR at the very end may be half of a CRLF.
func (d *decoder) cutAfterLastLine(data string) (lines, rest string) {
	lf, cr, nul := d.unit("\n"), d.unit("\r"), d.unit("\x00")
	last := len(data) - len(data)%d.width
	for end := last; end > 0; end -= d.width {
		if unit := data[end-d.width : end]; unit == lf || unit == nul || unit == cr && end < last {
			return data[:end], data[end:]
		}
	}
	return "", data
}

// unit encodes an ASCII character.
func (d *decoder) unit(character string) string {
	if d.wide != nil {
		character, _ = d.wide.NewEncoder().String(character)
	}
	return character
}

// within returns the rest of r and its size, if that is at most limit. A file that grows past the
// limit afterwards uses up N.
func within(r io.Reader, limit int64) (in *io.LimitedReader, size int64, err error) {
	in = &io.LimitedReader{R: r, N: limit + 1}
	if size = knownSize(r); size == 0 {
		// A stream is measured before it is parsed, which takes far more time and memory than its bytes.
		var pieces []io.Reader
		for more := true; more; {
			piece := bytes.NewBuffer(make([]byte, 0, pieceSize))
			n, err := io.CopyN(piece, in, pieceSize-bytes.MinRead) // with less room to spare, it would grow
			if more = err == nil; !more && !errors.Is(err, io.EOF) {
				return nil, 0, err
			}
			pieces, size = append(pieces, piece), size+n
		}
		in.R, in.N = io.MultiReader(pieces...), limit+1
	}
	if size > limit {
		return nil, 0, ErrTooLarge
	}
	return in, size, nil
}

// knownSize returns how many bytes r has left, or 0 if only reading can tell.
func knownSize(r io.Reader) (size int64) {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case interface{ Size() int64 }:
		size = r.Size()
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if seeker, ok := r.(io.Seeker); ok && size > 0 {
		at, _ := seeker.Seek(0, io.SeekCurrent)
		size -= at
	}
	return max(size, 0)
}
