package textfile

import (
	"errors"
	"io"
	"io/fs"
	"strings"
)

// ErrTooLarge is what [Read] returns for input beyond its limit.
var ErrTooLarge = errors.New("the file is larger than the limit")

// Read is [Decode] for the rest of r, of at most limit bytes. If r can tell that it holds more,
// nothing is read.
func Read(r io.Reader, limit int64) (string, error) {
	size := knownSize(r)
	if size > limit {
		return "", ErrTooLarge
	}
	// Growing by pieces copies nothing, so an endless stream costs no more memory than the limit.
	const pieceSize = 4 << 20
	var pieces []string
	for total := int64(0); total <= limit; size = 0 {
		var piece strings.Builder
		piece.Grow(int(max(size, min(total, pieceSize))))
		want := min(max(size+1, pieceSize), limit+1-total)
		n, err := io.CopyN(&piece, r, want)
		pieces, total = append(pieces, piece.String()), total+n
		if err == io.EOF {
			return Decode(strings.Join(pieces, ""))
		} else if err != nil {
			return "", err
		}
	}
	return "", ErrTooLarge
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
